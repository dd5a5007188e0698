"""The engine with known delays, and corpora for it, which the measuring benchmarks share."""

from __future__ import annotations

import json
import random
import subprocess
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import harness

TEXT = "hello world"


@contextmanager
def engine(*options: str) -> Iterator[str]:
    """Serves in a process of its own, and yields its address."""
    command = [str(harness.ASRMARK), "loopback", "--text", TEXT, *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.stdin.close()


def corpus(folder: Path, recordings: int, seconds: float, files: int = 1) -> Path:
    """Recordings of noise. The engine hears nothing, so only their size matters."""
    folder.mkdir()
    for number in range(files):
        with wave.open(str(folder / f"{number}.wav"), "wb") as audio:
            audio.setparams((1, 2, 16000, 0, "NONE", ""))
            audio.writeframes(random.Random(number).randbytes(2 * int(16000 * seconds)))
    rows = [{"id": str(n), "audio": f"{n % files}.wav", "text": TEXT} for n in range(recordings)]
    (folder / "corpus.json").write_text(json.dumps({"recordings": rows}))
    return folder


def measure(
    job: str, corpus: Path, spec: str, out: Path, *flags: str
) -> tuple[Any, harness.Finished]:
    """The summary of one engine that answered everything rightly, and what the run cost."""
    arguments = ["--corpus", str(corpus), "--engine", f"loopback={spec}", "--out", str(out)]
    finished = harness.run(harness.ASRMARK, job, *arguments, *flags, "--json")
    summary = json.loads(finished.stdout)["engines"][0]
    assert summary["failed_attempts"] == 0 and summary["wer"]["errors"] == 0, summary
    return summary, finished
