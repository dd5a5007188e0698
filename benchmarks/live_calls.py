"""Live calls: how exactly known delays are recovered, and pacing under load."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path

import harness
import loopback

TURN_S = 10
PARTIAL_MS = 1000
DELAY_MS = 200
BEHAVIOUR = ("--delay-ms", str(DELAY_MS), "--partial-ms", str(PARTIAL_MS))


def known_delays(scratch: Path, address: str) -> None:
    corpus = loopback.corpus(scratch / "delays", 3, 1.55)
    rows = []
    for name, spec, first_text_ms in (
        ("streaming", f"linto:ws://{address}", PARTIAL_MS),
        ("files only", f"worker:http://{address}", 1550 + DELAY_MS),
    ):
        live = loopback.measure("live", corpus, spec, scratch / name, "--calls", "10")[0]["live"]
        for figure, known_ms in (("first_text", first_text_ms), ("final", DELAY_MS)):
            error_ms = live[figure]["median_ms"] - known_ms
            rows.append([name, figure, f"{known_ms} ms", f"{error_ms:+.2f} ms"])
    harness.table("Known delays", ["engine", "figure", "known", "median error"], rows)


def drift_ms(journal: Path) -> float:
    """How much later than its known delay the final text is in the last tenth than in the first."""
    waits = []
    with journal.open() as lines:
        for line in lines:
            if line.startswith('{"type":"attempt"'):
                turn = json.loads(line)
                waits.append((turn["clock"]["received_ns"] - turn["live"]["audio_end_ns"]) / 1e6)
    tenth = max(1, len(waits) // 10)
    return float(statistics.median(waits[-tenth:]) - statistics.median(waits[:tenth]))


def pacing(scratch: Path, calls: int, seconds: int) -> dict[str, str]:
    corpus = loopback.corpus(scratch / f"pacing-{calls}", 40, TURN_S, files=40)
    flags = ("--calls", str(calls), "--duration", str(seconds), "--no-audio")
    before = os.times()
    with loopback.engine(*BEHAVIOUR) as address:
        summary, cost = loopback.measure(
            "live", corpus, f"linto:ws://{address}", corpus / "run", *flags
        )
    after = os.times()
    both_s = after.children_user + after.children_system
    both_s -= before.children_user + before.children_system
    live = summary["live"]
    chunks = live["turns"] * TURN_S * 10
    return {
        "calls": f"{calls:,}",
        **{
            f"pacing error, {name}": f"{live['pacing_error'][f'{name}_ms']:.2f} ms"
            for name in ("median", "p99", "max")
        },
        "final text, median error": f"{live['final']['median_ms'] - DELAY_MS:+.2f} ms",
        "drift": f"{drift_ms(corpus / 'run/raw.jsonl'):+.2f} ms",
        "peak memory": f"{cost.peak_mb:.0f} MB",
        "CPU a chunk": f"{cost.cpu_s / chunks * 1e6:.1f} µs",
        "the engine's CPU a chunk": f"{(both_s - cost.cpu_s) / chunks * 1e6:.1f} µs",
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="+", default=[10000])
    parser.add_argument("--seconds", type=int, default=30, help="600 shows ten minutes' drift")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with loopback.engine(*BEHAVIOUR) as address:
            known_delays(Path(folder), address)
        rows = [pacing(Path(folder), calls, arguments.seconds) for calls in arguments.calls]
    title = f"Calls for {arguments.seconds} s, in 100 ms chunks, with a partial text a second"
    harness.table(title, list(rows[0]), [list(row.values()) for row in rows])
