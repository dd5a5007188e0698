"""cpWER and tcpWER beside agwer and meeteval, and DER beside spy-der.

Needs the asrmark wheel, those peers and the built program. Their totals must agree with ours.
"""

from __future__ import annotations

import json
import logging
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import agwer
import spyder
from meeteval.io import SegLST
from meeteval.wer import api as meeteval

import asrmark
import harness

COLLAR_S = 5
Calls = dict[str, list[dict[str, Any]]]
Meetings = dict[str, list[tuple[str, float, float]]]

# agwer has no command for these metrics, so this is the least that one would have to do.
AGWER_COMMAND = """
import agwer, json, sys
metric, sides = sys.argv[1], [{}, {}]
for side, path in zip(sides, sys.argv[2:]):
    for row in json.load(open(path)):
        if metric == "cpwer":
            call = side.setdefault(row["session_id"], {})
            call.setdefault(row["speaker"], []).append(row["words"])
        else:
            side.setdefault(row["session_id"], []).append(row)
count = agwer.cp_statistics if metric == "cpwer" else agwer.tcp_statistics
print(sum(count(said, sides[1][id])["errors"] for id, said in sides[0].items()))
"""


def read_calls(path: Path) -> Calls:
    calls: Calls = defaultdict(list)
    for row in sorted(json.loads(path.read_text()), key=lambda row: row["start_time"]):
        calls[row["session_id"]].append(row)
    return dict(calls)


def read_meetings(path: Path) -> Meetings:
    meetings: Meetings = defaultdict(list)
    for fields in map(str.split, path.read_text().splitlines()):
        start = float(fields[3])
        meetings[fields[1]].append((fields[7], start, start + float(fields[4])))
    return dict(meetings)


def by_speaker(segments: list[dict[str, Any]]) -> dict[str, str]:
    texts = defaultdict(list)
    for segment in segments:
        texts[segment["speaker"]].append(segment["words"])
    return {speaker: " ".join(own) for speaker, own in texts.items()}


def crowded_call() -> tuple[Calls, Calls]:
    """An hour of 30 speakers. A tenth of the words and of the labels are wrong."""
    draw, said, heard = random.Random(1), [], []
    for turn in range(900):
        words, speaker = [f"w{draw.randrange(2000)}" for _ in range(10)], draw.randrange(30)
        times = {"session_id": "call", "start_time": 4.0 * turn, "end_time": 4.0 * turn + 4}
        said.append({**times, "speaker": f"r{speaker}", "words": " ".join(words)})
        speaker = draw.randrange(30) if draw.random() < 0.1 else speaker
        wrote = " ".join("x" if draw.random() < 0.1 else word for word in words)
        heard.append({**times, "speaker": f"h{speaker}", "words": wrote})
    return {"call": said}, {"call": heard}


def compared(work: str, peer: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> list[str]:
    if (own := ours()) != (other := theirs()):
        sys.exit(f"{work}: asrmark gives {own}, and {peer} {other}")
    costs = harness.race({"ours": ours, "theirs": theirs}, rounds=3)
    mine, peers = costs["ours"], costs["theirs"]
    times = [f"{1000 * cost.wall_s:.1f} ms" for cost in (mine, peers)]
    ratios = f"{peers.wall_s / mine.wall_s:.1f}x", f"{peers.cpu_s / mine.cpu_s:.1f}x"
    return [work, times[0], f"{peer} {times[1]}", *ratios]


def words_in_python(work: str, metric: str, said: Calls, heard: Calls) -> list[str]:
    """agwer's cpWER is handed each speaker's text ready joined, which is not timed."""
    joined = [(by_speaker(said[id]), by_speaker(heard[id])) for id in said]

    def theirs() -> Any:
        if metric == "cpwer":
            return sum(agwer.cp_statistics(*pair)["errors"] for pair in joined)
        return sum(agwer.tcp_statistics(said[id], heard[id], COLLAR_S)["errors"] for id in said)

    def ours() -> Any:
        return asrmark.score(said, heard, metrics=metric, normalize="none")[metric].errors

    return compared(f"{metric}, {work}, Python", "agwer", ours, theirs)


def command(said: Path, heard: Path, metric: str, rules: str = "none") -> Any:
    flags = ("--ref", said, "--hyp", heard, "--metrics", metric, "--normalize", rules, "--json")
    return json.loads(harness.run(harness.ASRMARK, "score", *flags).stdout)["engines"][0][metric]


def words_as_command(metric: str, said: Path, heard: Path) -> list[str]:
    return compared(
        f"{metric}, 11 calls, command",
        "agwer",
        lambda: command(said, heard, metric)["errors"],
        lambda: int(harness.run(sys.executable, "-c", AGWER_COMMAND, metric, said, heard).stdout),
    )


def der_rows(said: Path, heard: Path) -> list[list[str]]:
    turns, found = read_meetings(said), read_meetings(heard)
    program = Path(sys.executable).with_name("spyder")
    return [
        compared(
            "der, 16 meetings, Python",
            "spy-der",
            lambda: round(asrmark.score(turns, found, metrics="der")["der"].rate, 4),
            lambda: round(spyder.DER(turns, found)["Overall"].der, 4),
        ),
        compared(
            "der, 16 meetings, command",
            "spy-der",
            lambda: f"{command(said, heard, 'der')['rate']:.2%}",
            lambda: harness.run(program, said, heard).stdout.split("│")[-2].strip(),
        ),
    ]


def once(work: Callable[..., object], *arguments: Any, **keywords: Any) -> str:
    started = time.perf_counter()
    work(*arguments, **keywords)
    return f"{1000 * (time.perf_counter() - started):.0f} ms"


def main() -> None:
    folder = harness.data("speakers")
    files = folder / "earnings21/ref.seglst.json", folder / "earnings21/hyp.seglst.json"
    said, heard = map(read_calls, files)
    rows = []
    for metric in ("cpwer", "tcpwer"):
        rows.append(words_in_python("11 calls", metric, said, heard))
        rows.append(words_as_command(metric, *files))
        rows.append(words_in_python("30 speakers", metric, *crowded_call()))
    rows += der_rows(folder / "ami/ref.rttm", folder / "ami/sc.rttm")
    header = ["work", "asrmark", "the fastest peer", "faster by, wall", "faster by, CPU"]
    harness.table("Speakers", header, rows)

    logging.disable(logging.WARNING)
    sides = [SegLST([row for call in side.values() for row in call]) for side in (said, heard)]
    usual = {
        "cpwer": once(meeteval.cpwer, *sides),
        "tcpwer": once(meeteval.tcpwer, *sides, collar=COLLAR_S),
    }
    harness.table(
        "The 11 calls from Python, once each",
        ["metric", "meeteval, no rules", "asrmark, lenient rules"],
        (
            [name, took, once(asrmark.score, said, heard, metrics=name)]
            for name, took in usual.items()
        ),
    )


if __name__ == "__main__":
    main()
