"""Runs of engines whose errors, times and failures a test chooses."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

from clips import samples, wav

WORDS = ["open", "the", "red", "gate", "at", "ten", "and", "call", "Kubernetes", "now"]
RECORDINGS = 12


class QuietHandler(BaseHTTPRequestHandler):
    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Worker(QuietHandler):
    """Its path gives its wrong words, its decode time and the recording that it refuses."""

    def do_POST(self):
        size = len(self.rfile.read(int(self.headers["Content-Length"])))
        number = round((size - 3244) / 320)
        script = {key: int(value) for key, value in parse_qsl(self.path.split("/")[1])}
        wrong = script.get("wrong", 0) + (number == script.get("slips"))
        text = " ".join([f"x{at}" for at in range(wrong)] + WORDS[wrong:])
        timings = {"asr": {"worker_decode_ms": script.get("ms", 1)}}
        status, body = 200, json.dumps({"text": text, "timings": timings}).encode()
        if number == script.get("refuses"):
            status, body = 400, f"recording {number} is not to this engine's taste".encode()
        self.answer(status, body)


@contextlib.contextmanager
def serving():
    """Yields a function that makes an engine's flag from its name and script."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Worker) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def engine(name, price=None, **script):
            url = f"http://127.0.0.1:{server.server_port}/{urlencode(script)}"
            priced = "" if price is None else f",price_per_hour={price}"
            return f"--engine={name}=worker:{url}{priced}"

        yield engine
        server.shutdown()


def corpus(folder, count=RECORDINGS, transcribed=True, seed=0):
    """Writes a table of recordings, each longer than the last, and returns its path."""
    folder.mkdir(parents=True)
    rows = ["audio,text,customer"]
    for number in range(count):
        audio = wav(samples(100 * seed + number, 1600 + 160 * number))
        (folder / f"r{number}.wav").write_bytes(audio)
        rows.append(f"r{number}.wav,{' '.join(WORDS) if transcribed else ''},c{number}")
    table = folder / f"{folder.name}.csv"
    table.write_text("\n".join(rows) + "\n")
    return table
