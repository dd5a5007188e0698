"""What every benchmark shares: the program, the data, side-by-side timing and tables."""

from __future__ import annotations

import itertools
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ASRMARK = Path(os.environ.get("ASRMARK", ROOT / "target/release/asrmark"))


def data(name: str) -> Path:
    """A path in the public test data beside the checkout; without it the benchmark is skipped."""
    path = ROOT.parent / "shared/data" / name
    if not path.exists():
        print(f"skipped: ../shared/data/{name} is absent")
        sys.exit(0)
    return path


def is_wanted(name: str) -> bool:
    """Whether the script's arguments, if it has any, hold a part of this name."""
    return any(part in name for part in sys.argv[1:] or [""])


def read_kaldi(path: Path) -> dict[str, str]:
    rows = (line.partition(" ") for line in path.read_text("utf-8").split("\n") if line)
    return {key: text for key, _, text in rows}


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float


@dataclass(frozen=True)
class Finished(Cost):
    peak_mb: float
    stdout: str


def run(*command: str | Path, ok: Sequence[int] = (0,)) -> Finished:
    """Runs a program to its end. GNU time reads its peak memory, free of this process's own."""
    with tempfile.NamedTemporaryFile("r") as usage:
        cpu_before, started = _cpu_s(), time.perf_counter()
        result = subprocess.run(
            ["time", "--quiet", "--format=%M", f"--output={usage.name}", *map(str, command)],
            capture_output=True,
            text=True,
            check=False,
        )
        wall_s, cpu_s = time.perf_counter() - started, _cpu_s() - cpu_before
        if result.returncode not in ok:
            sys.exit(f"{command[0]} exited with {result.returncode}:\n{result.stderr}")
        return Finished(wall_s, cpu_s, int(usage.read()) * 1024 / 1e6, result.stdout)


def race(contenders: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, Cost]:
    """Each contender's quickest round. They take turns, so that drift in load hits all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, work in contenders.items():
            cpu_before, started = _cpu_s(), time.perf_counter()
            work()
            costs[name].append(Cost(time.perf_counter() - started, _cpu_s() - cpu_before))
    return {name: min(all_, key=lambda cost: cost.wall_s) for name, all_ in costs.items()}


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table."""
    print(f"\n### {title}\n")
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def _cpu_s() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
