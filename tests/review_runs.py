"""Runs to review, whose engines say what a test tells them to, and the review's server."""

import http.client
import json
import subprocess
import warnings
import wave
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np

import asrmark

RATE = 16_000


def write_wav(path, samples):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())


def read_wav(source):
    with wave.open(source) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


def run_engines(corpus, out, answers, **settings):
    """`answers` has each engine's answers, by the recording's length in samples."""
    engines = {
        name: lambda samples, own=own: own.get(len(samples), "warm")
        for name, own in answers.items()
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", asrmark.AsrmarkWarning)
        asrmark.run(corpus, engines, out=out, no_audio=True, **settings)
    return out


def tone_run(folder, heard, references=None, **settings):
    """A run on tones. `heard` has each recording's texts, one for each engine."""
    answers = {}
    for number, (name, texts) in enumerate(heard.items()):
        length = RATE + 160 * number
        write_wav(folder / f"calls/{name}.wav", 8000 * np.sin(np.arange(length) / 5))
        if references and name in references:
            (folder / f"calls/{name}.txt").write_text(references[name], encoding="utf-8")
        for engine, text in enumerate(texts):
            answers.setdefault(f"secret{engine}", {})[length] = text
    return run_engines(folder / "calls", folder / "run", answers, **settings)


class Server:
    def __init__(self, process):
        self.process, self.url = process, process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:"), process.stderr.read()
        self.address = urlsplit(self.url)

    def ask(self, path, body=None, query=None, **headers):
        """The status and the body."""
        connection = http.client.HTTPConnection(self.address.netloc)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(
            "GET" if body is None else "POST",
            f"{path}?{self.address.query if query is None else query}",
            None if body is None else json.dumps(body),
            {"Content-Type": "application/json"} | headers,
        )
        with connection.getresponse() as response:
            answer = response.status, response.read()
        connection.close()
        return answer

    def state(self, path="/next", body=None):
        status, answer = self.ask(path, body)
        assert status == 200, answer
        return json.loads(answer)


@contextmanager
def serving(program, run, *flags):
    """Ends the server with SIGKILL, so that every test shows what survives that."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([program, "review", run, *flags], **pipes) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
