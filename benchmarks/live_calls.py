"""Live calls: how exactly known delays are recovered, and pacing under load."""

from __future__ import annotations

import argparse
import json
import statistics
import tempfile
from pathlib import Path

import harness
import loopback

TURN_S = 10
PARTIAL_MS = 1000
DELAY_MS = 200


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


def pacing(scratch: Path, address: str, calls: int, seconds: int) -> None:
    corpus = loopback.corpus(scratch / "pacing", 40, TURN_S, files=40)
    flags = ("--calls", str(calls), "--duration", str(seconds))
    summary, cost = loopback.measure(
        "live", corpus, f"linto:ws://{address}", corpus / "run", *flags
    )
    live = summary["live"]
    chunks = live["turns"] * TURN_S * 10
    figures = {
        **{
            f"pacing error, {name}": f"{live['pacing_error'][f'{name}_ms']:.2f} ms"
            for name in ("median", "p99", "max")
        },
        "final text, median error": f"{live['final']['median_ms'] - DELAY_MS:+.2f} ms",
        "drift": f"{drift_ms(corpus / 'run/raw.jsonl'):+.2f} ms",
        "peak memory": f"{cost.peak_mb:.0f} MB",
        "CPU a chunk": f"{cost.cpu_s / chunks * 1e6:.1f} µs",
    }
    title = f"{calls:,} calls for {seconds} s, in 100 ms chunks, with a partial text a second"
    harness.table(title, list(figures), [list(figures.values())])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000)
    parser.add_argument("--seconds", type=int, default=40, help="600 shows ten minutes' drift")
    arguments = parser.parse_args()
    behaviour = ("--delay-ms", str(DELAY_MS), "--partial-ms", str(PARTIAL_MS))
    with tempfile.TemporaryDirectory() as folder, loopback.engine(*behaviour) as address:
        known_delays(Path(folder), address)
        pacing(Path(folder), address, arguments.calls, arguments.seconds)
