"""Tries an installed asrmark where systems differ: paths, encodings, programs and the Python host.

Usage: try_program.py PROGRAM

It needs only Python, so that it runs on every system for which a release is built.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import wave
from pathlib import Path
from typing import Any

SAID = "привет سلام"
ENGINE = f"""
def transcribe(samples):
    print({SAID!r})
    return {SAID!r}

if __name__ == "__main__":
    transcribe(None)
"""


def try_in(folder: Path, program: str) -> None:
    def asrmark(*arguments: str | Path) -> Any:
        return json.loads(subprocess.check_output([program, "--json", *arguments], cwd=folder))

    def error_rates(summary: Any) -> dict[str, float]:
        return {engine["name"]: engine["wer"]["rate"] for engine in summary["engines"]}

    calls, engine = folder / "звонки 1", folder / "engine.py"
    calls.mkdir()
    engine.write_text(ENGINE, "utf-8")
    (calls / "a.txt").write_text(f"{SAID} one two", "utf-8")
    with wave.open(str(calls / "a.wav"), "wb") as audio:
        audio.setparams((1, 2, 16_000, 0, "NONE", ""))
        audio.writeframes(bytes(range(250)) * 128)

    run = [
        *("run", "--corpus", str(calls), "--out", "run"),
        *("--engine", f'program=command:"{sys.executable}" "{engine}" {{audio}}'),
        *("--engine", f"host=python:{engine}:transcribe,python={sys.executable}"),
    ]
    expected = {"program": 0.5, "host": 0.5}
    for what in (run, run, ["report", "run"]):
        found = error_rates(asrmark(*what))
        assert found == expected, f"{what[0]} gave {found}"
    journal = (folder / "run" / "raw.jsonl").read_text("utf-8")
    assert folder.name not in journal, "the journal holds an absolute path"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try_in(Path(scratch), str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).absolute()))
    print("asrmark ran a program and a Python function, resumed, and reported")
