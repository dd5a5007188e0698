"""Whole-file requests: timing error, requests a second beside AIPerf, and memory.

AIPerf is the program that AIPERF names, or else the one on the PATH (`pip install aiperf`).
The arguments `timing_error`, `throughput` and `memory` each choose one table.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import socket
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import harness
import loopback

# 222 KB as WAV.
CLIP_S = 7.1
ROUNDS = 5
REQUESTS_A_ROUND = 40
# AIPerf takes seconds of CPU time to start, so a request's cost is the difference of two runs.
FEW_REQUESTS, MANY_REQUESTS = 100, 4000


def bare_client_ms(address: str, body: bytes) -> list[float]:
    """The least that a client can do: one write, and reads to the end of the answer."""
    host, port = address.split(":")
    request = f"POST / HTTP/1.1\r\nHost: {host}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
    request += body
    times = []
    with socket.create_connection((host, int(port))) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for _ in range(1 + REQUESTS_A_ROUND):
            answer, started = b"", time.perf_counter()
            connection.sendall(request)
            while not answer.endswith(b"}"):
                answer += connection.recv(4096)
            times.append((time.perf_counter() - started) * 1e3)
            assert loopback.TEXT.encode() in answer
    return times[1:]


def timing_error(scratch: Path) -> None:
    corpus = loopback.corpus(scratch / "timing", REQUESTS_A_ROUND, CLIP_S)
    ours, bare = [], []
    with loopback.engine("--delay-ms", "50") as address:
        for number in range(ROUNDS):
            out = scratch / f"timing-{number}"
            summary, _ = loopback.measure("run", corpus, f"openai:http://{address}/v1", out)
            ours.append(summary["timing"]["request"]["median_ms"])
            bare.append(statistics.median(bare_client_ms(address, (corpus / "0.wav").read_bytes())))
    ours_ms, bare_ms = statistics.median(ours), statistics.median(bare)
    harness.table(
        "Request time of an engine that takes 50 ms",
        ["asrmark", "bare socket client", "difference"],
        [[f"{ours_ms:.3f} ms", f"{bare_ms:.3f} ms", f"{ours_ms - bare_ms:+.3f} ms"]],
    )


def run_aiperf(
    aiperf: str, address: str, clip: Path, concurrency: int, out: Path, requests: int
) -> tuple[float, float]:
    """Its requests a second, and its CPU time from start to exit."""
    inputs = out.with_suffix(".jsonl")
    inputs.write_text(json.dumps({"audio": str(clip)}) + "\n")
    flags = (
        f"--model whisper --url http://{address} --endpoint-type audio_transcription "
        f"--custom-dataset-type single_turn --concurrency {concurrency} --request-count {requests} "
        "--no-gpu-telemetry --no-server-metrics --ui none"
    )
    files = "--input-file", inputs, "--artifact-dir", out
    cost = harness.run(aiperf, "profile", *flags.split(), *files)
    export = json.loads((out / "profile_export_aiperf.json").read_text())
    assert export["request_count"]["avg"] == requests
    return float(export["request_throughput"]["avg"]), cost.cpu_s


def wall_per_s(journal: Path) -> float:
    """Attempts over the whole time from the first to the last, as AIPerf counts."""
    text = journal.read_text().partition('{"type":"attempt"')[2]
    due, done = (
        [int(ns) for ns in re.findall(rf'"{key}":(\d+)', text)] for key in ("due_ns", "done_ns")
    )
    return len(done) / ((max(done) - min(due)) / 1e9)


def throughput(scratch: Path) -> None:
    aiperf = os.environ.get("AIPERF") or shutil.which("aiperf")
    recordings, repeats = 50, 600
    corpus = loopback.corpus(scratch / "throughput", recordings, CLIP_S)
    rows = []
    with loopback.engine() as address:
        for concurrency in (1, 64):
            out = scratch / f"throughput-{concurrency}"
            flags = ("--concurrency", str(concurrency), "--repeats", str(repeats))
            _, cost = loopback.measure("run", corpus, f"openai:http://{address}/v1", out, *flags)
            ours = wall_per_s(out / "raw.jsonl")
            own_us = cost.cpu_s / recordings / repeats * 1e6
            row = [concurrency, f"{ours:,.0f} ({own_us:,.0f})"]
            if aiperf:
                peer = partial(run_aiperf, aiperf, address, corpus / "0.wav", concurrency)
                _, few_s = peer(out / "aiperf-few", FEW_REQUESTS)
                theirs, many_s = peer(out / "aiperf", MANY_REQUESTS)
                peer_us = (many_s - few_s) / (MANY_REQUESTS - FEW_REQUESTS) * 1e6
                ratios = f"{ours / theirs:.1f}x", f"{peer_us / own_us:.1f}x"
                rows.append([*row, f"{theirs:,.0f} ({peer_us:,.0f})", *ratios])
            else:
                rows.append([*row, "not installed", "", ""])
    harness.table(
        "Requests a second (µs of CPU time a request) to an instant engine, 222 KB each",
        ["concurrency", "asrmark, report included", "AIPerf", "faster by, wall", "faster by, CPU"],
        rows,
    )


def memory(scratch: Path) -> None:
    rows = []
    with loopback.engine() as address:
        for hours in (0.5, 2, 8):
            corpus = loopback.corpus(scratch / f"{hours}-hours", int(hours * 120), 30, files=60)
            _, cost = loopback.measure("run", corpus, f"worker:http://{address}", corpus / "run")
            rows.append([hours, f"{cost.peak_mb:.0f} MB", f"{cost.wall_s:.1f} s"])
    harness.table("A whole run on 30 s recordings", ["hours of audio", "peak memory", "time"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (timing_error, throughput, memory):
            if harness.is_wanted(benchmark.__name__):
                benchmark(Path(folder))
