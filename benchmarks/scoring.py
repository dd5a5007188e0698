"""Scoring speed beside rapidfuzz and jiwer, from Python and from the command line.

Needs the asrmark wheel, jiwer, rapidfuzz and the built program. Every contender finds the
alignment, not only the distance, and their totals must agree. Arguments choose workloads by a
part of their names.
"""

from __future__ import annotations

import itertools
import json
import random
import tempfile
import timeit
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import jiwer
from rapidfuzz.distance import Levenshtein

import asrmark
import asrmark.jiwer
import harness

ROUNDS = 3
UTTERANCE_SETS = ("en-librispeech-test-clean", "fa-fleurs", "ru-golos-crowd")

Pair = tuple[str, str]
Texts = tuple[list[str], list[str]]


@dataclass(frozen=True)
class Workload:
    name: str
    metric: str
    pairs: list[Pair]
    rounds: int = ROUNDS

    def texts(self) -> Texts:
        """New strings each time, so that no round gains from the UTF-8 that Python caches."""
        said, heard = zip(*self.pairs, strict=True)
        return "\n".join([*said, ""]).split("\n")[:-1], "\n".join([*heard, ""]).split("\n")[:-1]


def read(path: Path) -> dict[str, str]:
    """A Kaldi text in lower case, with punctuation other than apostrophes made into spaces."""
    text = path.read_text(encoding="utf-8").lower()
    marks = {c for c in set(text) if unicodedata.category(c).startswith("P") and c != "'"}
    spaces = str.maketrans(dict.fromkeys(marks, " "))
    rows = (line.partition(" ") for line in text.split("\n") if line)
    return {key: " ".join(words.translate(spaces).split()) for key, _, words in rows}


def pairs(name: str, system: str = "*") -> Iterator[Pair]:
    folder = harness.data(f"transcripts/{name}")
    references = read(folder / "ref.txt")
    for heard in map(read, sorted(folder.glob(f"hyp.{system}.txt"))):
        yield from ((said, heard.get(key, "")) for key, said in references.items() if said)


def repeated(some: list[Pair], count: int) -> list[Pair]:
    return list(itertools.islice(itertools.cycle(some), count))


def joined(some: list[Pair]) -> list[Pair]:
    return [(" ".join(said for said, _ in some), " ".join(heard for _, heard in some))]


def million_words(calls: list[Pair]) -> list[Pair]:
    """Words drawn from the calls; one in twenty is deleted, replaced or followed by another."""
    rng, words = random.Random(1), joined(calls)[0][0].split()
    said, heard = rng.choices(words, k=1_000_000), []
    for word in said:
        wrong = rng.random() < 0.05
        heard += rng.choice([[], [rng.choice(words)], [word, "uh"]]) if wrong else [word]
    return [(" ".join(said), " ".join(heard))]


def workloads() -> list[Workload]:
    utterances = repeated([pair for name in UTTERANCE_SETS for pair in pairs(name)], 100_000)
    calls = list(pairs("en-earnings21-eval10", "google"))
    return [
        Workload("100,000 utterances, WER", "wer", utterances),
        Workload("100,000 utterances, CER", "cer", utterances),
        Workload("11 calls, WER", "wer", calls),
        Workload("11 calls, CER", "cer", calls),
        Workload("one pair of 132,318 words", "wer", joined(repeated(calls, 14))),
        Workload("one pair of a million words", "wer", million_words(calls), rounds=1),
    ]


def compare(
    work: Workload, peer: Callable[[], object], ours: Callable[[list[str], list[str]], object]
) -> list[str]:
    """A table row for the two, which must give the same figure."""
    figures: set[object] = set()
    copies = [work.texts() for _ in range(work.rounds)]
    fresh = iter(copies)
    contenders = {
        "peer": lambda: figures.add(peer()),
        "ours": lambda: figures.add(ours(*next(fresh))),
    }
    theirs, own = harness.race(contenders, work.rounds).values()
    if len(figures) != 1:
        raise SystemExit(f"{work.name}: the results differ: {figures}")
    ratios = [f"{theirs.wall_s / own.wall_s:.1f}x", f"{theirs.cpu_s / own.cpu_s:.1f}x"]
    return [work.name, milliseconds(theirs), milliseconds(own), *ratios]


def milliseconds(cost: harness.Cost) -> str:
    return f"{cost.wall_s * 1e3:,.1f} ({cost.cpu_s * 1e3:,.1f})"


def beside_rapidfuzz(work: Workload, split: bool = False, spaceless: bool = False) -> list[str]:
    """Both start from the same strings, and rapidfuzz's caller only totals the edits.

    With `split` it counts each kind, as asrmark always does. With `spaceless` it is handed texts
    from which the spaces, which CER leaves out, were removed before the clock started.
    """
    sides = work.texts()
    if spaceless:
        sides = list(without_spaces(sides[0])), list(without_spaces(sides[1]))

    def tokens(texts: list[str]) -> Iterable[object]:
        if work.metric == "wer":
            return map(str.split, texts)
        return texts if spaceless else without_spaces(texts)

    def peer() -> object:
        both = zip(*map(tokens, sides), strict=True)
        edits = (Levenshtein.editops(said, heard, score_hint=64) for said, heard in both)
        if not split:
            return sum(map(len, edits))
        kinds = Counter(edit[0] for some in edits for edit in some.as_list())
        return kinds["replace"], kinds["delete"], kinds["insert"]

    def ours(references: list[str], hypotheses: list[str]) -> object:
        result = asrmark.score(references, hypotheses, normalize="none", metrics=(work.metric,))
        found = getattr(result, work.metric)
        return (found.substitutions, found.deletions, found.insertions) if split else found.errors

    notes = [", counting S, D and I"] * split + [", spaces removed for rapidfuzz"] * spaceless
    return compare(replace(work, name="".join([work.name, *notes])), peer, ours)


def without_spaces(texts: list[str]) -> Iterator[str]:
    return map(str.replace, texts, itertools.repeat(" "), itertools.repeat(""))


def beside_jiwer(work: Workload) -> list[str]:
    peer = partial(getattr(jiwer, work.metric), *work.texts())
    return compare(work, peer, getattr(asrmark.jiwer, work.metric))


def reading_alignments(work: Workload) -> list[str]:
    """asrmark makes these objects only when they are read, so here they are."""

    def chunks(module: ModuleType, references: list[str], hypotheses: list[str]) -> int:
        return sum(map(len, module.process_words(references, hypotheses).alignments))

    named = replace(work, name=f"{work.name}, reading `alignments`")
    return compare(named, partial(chunks, jiwer, *work.texts()), partial(chunks, asrmark.jiwer))


def one_short_pair(name: str) -> list[str]:
    pair = (
        "please open the old gate before the cars arrive",
        "please open a gate before the car arrives",
    )
    calls = [partial(getattr(module, name), *pair) for module in (jiwer, asrmark.jiwer)]
    if calls[0]() != calls[1]():
        raise SystemExit(f"{name}: the results differ")
    theirs, own = (min(timeit.repeat(call, number=2000, repeat=5)) / 2000 * 1e6 for call in calls)
    return [f"`{name}`", f"{theirs:.1f}", f"{own:.1f}", f"{theirs / own:.1f}x"]


def command_line(work: Workload) -> list[str]:
    """The default command beside two kinds of bare alignment, all counting the same metrics."""
    fresh = iter([work.texts() for _ in range(work.rounds)])
    results: list[Any] = []

    def in_memory() -> None:
        results.append(asrmark.score(*next(fresh), normalize="none", metrics=work.metric))

    aligning = harness.race({"": in_memory}, work.rounds)[""]
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "ref.txt"), Path(folder, "hyp.txt")
        for file, texts in zip(files, work.texts(), strict=True):
            file.write_text("".join(f"u{n} {text}\n" for n, text in enumerate(texts)), "utf-8")
        score = ["score", f"--ref={files[0]}", f"--hyp={files[1]}", "--format=kaldi", "--json"]

        def quickest(*flags: str) -> harness.Finished:
            command = [*score, "--metrics", work.metric, *flags]
            runs = [harness.run(harness.ASRMARK, *command) for _ in range(work.rounds)]
            return min(runs, key=lambda run: run.wall_s)

        bare, default = quickest("--normalize", "none"), quickest()
    printed = json.loads(bare.stdout)["engines"][0]
    if any(printed[name] != results[0].to_dict()[name] for name in ("wer", "cer")):
        raise SystemExit(f"{work.name}: the command and the module differ")
    ratios = [f"{default.wall_s / base.wall_s:.1f}x" for base in (aligning, bare)]
    times = map(milliseconds, (aligning, bare, default))
    return [work.name, *times, *ratios, f"{default.peak_mb:.0f}"]


def main() -> None:
    loads = workloads()
    words, characters, calls, _, long_pair, million = loads
    hour = joined(list(pairs("fa-fleurs", "whisper-large-v3")))
    persian = Workload("one Persian pair of 9,819 words", "wer", hour)
    ratios = ["faster by, wall", "faster by, CPU"]

    def wanted(*some: Workload) -> list[Workload]:
        return [work for work in some if harness.is_wanted(work.name)]

    harness.table(
        "`asrmark.score` with no rules, beside rapidfuzz: ms of wall (CPU) time",
        ["workload", "`editops`, `score_hint=64`", "`asrmark.score`", *ratios],
        [beside_rapidfuzz(work) for work in wanted(*loads)]
        + [beside_rapidfuzz(work, split=True) for work in wanted(words, characters)]
        + [beside_rapidfuzz(work, spaceless=True) for work in wanted(characters)],
    )
    harness.table(
        "`asrmark.jiwer` beside jiwer: ms of wall (CPU) time",
        ["workload", "jiwer", "`asrmark.jiwer`", *ratios],
        [*map(beside_jiwer, wanted(*loads[:-1])), *map(reading_alignments, wanted(words))],
    )
    harness.table(
        "One short pair: µs a call",
        ["function", "jiwer", "`asrmark.jiwer`", "faster by"],
        [one_short_pair(name) for name in ("wer", "cer", "process_words")],
    )
    both = [
        replace(work, name=work.name.removesuffix(", WER"), metric="wer,cer")
        for work in wanted(words, calls, long_pair, persian)
    ]
    harness.table(
        "The default `asrmark score`, WER and CER, from start to exit: ms of wall (CPU) time",
        [
            "workload",
            "A: alignment alone, in memory",
            "B: the command, no rules",
            "the default command",
            "over A",
            "over B",
            "peak MB",
        ],
        map(command_line, both + wanted(replace(million, name=f"{million.name}, WER"))),
    )


if __name__ == "__main__":
    main()
