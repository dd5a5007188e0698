"""What the Python host adds to a call, to a live delay, and to a whole corpus."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import harness
import loopback

MODEL = "facebook/wav2vec2-base-960h"
DELAY_MS = 200
ENVIRONMENTS = Path(os.environ.get("ASRMARK_RUNTIMES", harness.ROOT / ".venv/runtimes"))


def python(runtime: str) -> Path:
    return ENVIRONMENTS / runtime / "bin/python"


def attempts(command: str, corpus: Path, spec: str, *flags: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as out:
        places = ("--corpus", corpus, "--out", out)
        harness.run(harness.ASRMARK, command, *places, "--engine", spec, *flags)
        records = map(json.loads, Path(out, "raw.jsonl").read_text().splitlines())
        return [record for record in records if record["type"] == "attempt"]


def spread(name: str, values_ms: list[float]) -> list[str]:
    p90 = statistics.quantiles(values_ms, n=10)[-1]
    return [name, f"{statistics.median(values_ms):.2f} ms", f"{p90:.2f} ms"]


def overhead(scratch: Path) -> None:
    (scratch / "idle.py").write_text("def answer(samples): return 'hello world'")
    idle = f"python:{scratch}/idle.py:answer,python={sys.executable}"
    clips = loopback.corpus(scratch / "files", 200, 10)
    calls = [each["clock"] for each in attempts("run", clips, idle)]
    rows = [spread("a 10 s clip", [(it["received_ns"] - it["sent_ns"]) / 1e6 for it in calls])]

    def delays(spec: str, known_ms: float) -> list[float]:
        played = attempts("live", turns, spec)
        waits_ns = [each["clock"]["received_ns"] - each["live"]["audio_end_ns"] for each in played]
        return [wait_ns / 1e6 - known_ms for wait_ns in waits_ns]

    turns = loopback.corpus(scratch / "turns", 20, 1.0)
    rows.append(spread("a live turn, to a function", delays(idle, 0)))
    mocks = [python("livekit"), harness.ROOT / "tests/runtimes/vendor_mocks.py"]
    with subprocess.Popen(mocks, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = f"ws://127.0.0.1:{server.stdout.readline().strip()}"
            os.environ["MOCK_KEY"] = "none"
            for plugin in ("deepgram", "assemblyai"):
                spec = f"livekit:{plugin},base_url={url}/{plugin}/{DELAY_MS}/none,key_env=MOCK_KEY"
                waits = delays(f"{spec},python={python('livekit')}", DELAY_MS)
                rows.append(spread(f"a live turn, with the {plugin} plugin and its mock", waits))
        finally:
            server.kill()
    harness.table("What the host adds", ["to", "median", "p90"], rows)


def plain_loop(files: list[str]) -> None:
    """Prints the time of a warm loop over audio that is already decoded, as asrmark's is."""
    import numpy
    from transformers import pipeline

    decode = ["-t", "f32", "-r", "16000", "-c", "1", "-"]
    clips = [numpy.frombuffer(subprocess.check_output(["sox", it, *decode]), "f4") for it in files]
    recognise = pipeline("automatic-speech-recognition", MODEL)
    recognise(clips[0][:48_000])
    started = time.perf_counter()
    for clip in clips:
        recognise(clip)
    print(time.perf_counter() - started)


def whole_corpus(rounds: int, limit: int) -> None:
    corpus = harness.data("speech/en")
    rows = (corpus / "manifest.jsonl").read_text().splitlines()[:limit]
    files = [corpus / json.loads(row)["audio_filepath"] for row in rows]
    spec = f"transformers:{MODEL},python={python('transformers')}"
    ours, plain = [], []
    for _ in range(rounds):
        calls = [each["clock"] for each in attempts("run", corpus, spec, "--limit", str(limit))]
        ours.append((calls[-1]["done_ns"] - calls[0]["due_ns"]) / 1e9)
        plain.append(float(harness.run(python("transformers"), __file__, "--plain", *files).stdout))
    harness.table(
        f"{len(files)} recordings through wav2vec2-base-960h, in {rounds} rounds",
        ["through", "quickest", "slowest"],
        [
            [name, f"{min(times):.2f} s", f"{max(times):.2f} s"]
            for name, times in (("`transformers:`", ours), ("a plain loop", plain))
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of the corpus; 0 leaves it out")
    parser.add_argument("--limit", type=int, default=38)
    parser.add_argument("--plain", nargs="+", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.plain:
        plain_loop(arguments.plain)
    elif not python("livekit").exists():
        print(f"skipped: run scripts/runtime-environments {ENVIRONMENTS} first")
    else:
        with tempfile.TemporaryDirectory() as folder:
            overhead(Path(folder))
        if arguments.rounds:
            whole_corpus(arguments.rounds, arguments.limit)
