"""What the tests of the Python host share: small corpora, and a run's journal."""

import json
import subprocess
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SAMPLES = Path(__file__).resolve().parent.parent / "crates/core/samples"


def read_wav(path):
    with wave.open(str(path)) as audio:
        return audio.readframes(audio.getnframes())


def write_corpus(folder, recordings, language="en"):
    """`recordings` maps each id to its 16 kHz samples and its text."""
    folder.mkdir(exist_ok=True)
    for name, (pcm, _) in recordings.items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as audio:
            audio.setparams((1, 2, 16000, 0, "NONE", ""))
            audio.writeframes(pcm)
    listed = [
        {"id": name, "audio": f"{name}.wav", "text": text} for name, (_, text) in recordings.items()
    ]
    corpus = {"format": 1, "language": language, "recordings": listed}
    (folder / "corpus.json").write_text(json.dumps(corpus))
    return folder


def tone(seconds):
    return (8000 * np.sin(np.arange(round(16000 * seconds)) / 5)).astype("<i2").tobytes()


@dataclass
class Run:
    status: int
    stderr: str
    out: Path

    def records(self, kind):
        lines = (self.out / "raw.jsonl").read_text().splitlines()
        return [record for record in map(json.loads, lines) if record["type"] == kind]

    @property
    def attempts(self):
        return self.records("attempt")

    @property
    def answers(self):
        return {each["recording"]: each for each in self.attempts if each["ok"]}

    @property
    def texts(self):
        return {name: answer["text"] for name, answer in self.answers.items()}

    @property
    def engine(self):
        return json.loads((self.out / "summary.json").read_text())["engines"][0]


def measure(program, corpus, out, engine, *flags, command="run", status=0, **how):
    words = [program, command, "--corpus", corpus, "--out", out, "--engine", engine, *flags]
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=900, **how)
    assert done.returncode == status, done.stdout + done.stderr
    return Run(done.returncode, done.stderr, out)


def request_ms(attempt):
    return (attempt["clock"]["received_ns"] - attempt["clock"]["sent_ns"]) / 1e6
