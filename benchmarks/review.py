"""How long `asrmark review` takes to give the next item, in a run of 100,000 recordings.

The journal is that of benchmarks/report.py, with its references taken out. Each draft is accepted.
"""

from __future__ import annotations

import argparse
import http.client
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from harness import ASRMARK, table
from report import journal

DECISIONS = 300
# What changes in each type of line.
UNTRANSCRIBED: dict[str, dict[str, Any]] = {"run": {"format": 3}, "recording": {"text": None}}


def write_run(folder: Path, size: int) -> None:
    (folder / "run").mkdir()
    with (folder / "run/raw.jsonl").open("w", encoding="utf-8") as file:
        for record in journal(folder / "corpus", size):
            record |= UNTRANSCRIBED.get(record["type"], {})
            print(json.dumps(record, ensure_ascii=False), file=file)


def waits_ms(url: str) -> list[float]:
    """From sending each decision to having the next item and all of its clip."""
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc)

    def ask(path: str, body: Any = None) -> bytes:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body))
        headers = {"Content-Type": "application/json"}
        connection.request(method, f"{path}?{address.query}", sent and sent.encode(), headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response.read()

    waits, item = [], json.loads(ask("/next"))["item"]
    for _ in range(DECISIONS):
        text = "".join(part["readings"][0] for part in item["parts"])
        started = time.perf_counter()
        item = json.loads(ask("/decide", {"item": item["id"], "text": text}))["item"]
        ask(f"/clips/{item['id']}")
        waits.append(1000 * (time.perf_counter() - started))
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=100_000)
    size = parser.parse_args().recordings
    with tempfile.TemporaryDirectory() as folder:
        write_run(Path(folder), size)
        started = time.perf_counter()
        command = [str(ASRMARK), "review", f"{folder}/run"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().strip()
                start_s, waits = time.perf_counter() - started, waits_ms(url)
            finally:
                server.terminate()
    figures = [statistics.median(waits), statistics.quantiles(waits, n=20)[-1], max(waits)]
    table(
        f"Reviewing {size:,} recordings by five engines, over {DECISIONS} decisions",
        ["start", "next item and its clip: median", "p95", "most"],
        [[f"{start_s:.1f} s", *(f"{wait:.1f} ms" for wait in figures)]],
    )


if __name__ == "__main__":
    main()
