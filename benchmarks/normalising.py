"""The text rules' speed, with `whisper-en` beside the whisper-normalizer package.

Needs the asrmark wheel and whisper-normalizer. The two must give the same text.
"""

from __future__ import annotations

import os
import sys
from functools import partial

from whisper_normalizer.english import EnglishTextNormalizer

import asrmark
from harness import data, race, table

# Megabytes of each language, so that the time of a call is lost in that of the work.
SIZE_MB = 5


def texts(*names: str) -> list[str]:
    lines = (
        line
        for name in names
        for line in data(f"transcripts/{name}.txt").read_text("utf-8").splitlines()
    )
    return [line.partition(" ")[2] for line in lines]


def megabytes(work: list[str]) -> float:
    return sum(len(text.encode()) for text in work) / 1e6


def beside_the_package(name: str, work: list[str]) -> list[str]:
    package = EnglishTextNormalizer()
    ours = partial(asrmark.normalize, work, normalize="whisper-en")
    if asrmark.normalize(work, normalize="whisper-en") != [package(text).strip() for text in work]:
        sys.exit(f"the results differ on {name}")
    costs = race({"theirs": lambda: [package(text) for text in work], "ours": ours}, rounds=3)
    theirs_s, ours_s = costs["theirs"].cpu_s, costs["ours"].cpu_s
    times = [f"{theirs_s * 1e3:.0f}", f"{ours_s * 1e3:.1f}", f"{theirs_s / ours_s:.0f}x"]
    return [name, f"{megabytes(work):.2f}", *times]


def rule_sets(language: str, sample: list[str]) -> list[str]:
    work = sample * round(SIZE_MB / megabytes(sample))
    normalize = partial(asrmark.normalize, work, language=language)
    costs = race(
        {
            "none": partial(normalize, normalize="none"),
            "standard": partial(normalize, normalize="standard"),
            "lenient": partial(normalize, normalize="lenient"),
        }
    )
    return [language, *(f"{megabytes(work) / cost.cpu_s:.0f}" for cost in costs.values())]


def main() -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    calls = texts(
        *(f"en-earnings21-eval10/{name}" for name in ("ref", "hyp.google", "hyp.rev-kaldi"))
    )
    utterances = texts("en-librispeech-test-clean/ref", "en-voxpopuli/ref")
    table(
        "`whisper-en` beside whisper-normalizer, on one thread: ms of CPU time",
        ["text", "MB", "whisper-normalizer", "`asrmark.normalize`", "faster by"],
        [beside_the_package("earnings calls", calls), beside_the_package("utterances", utterances)],
    )
    samples = {
        "en": utterances,
        "ru": texts("ru-fleurs/ref", "ru-golos-crowd/ref"),
        "fa": texts("fa-fleurs/ref"),
        "zh": texts("zh-fleurs/ref"),
    }
    table(
        "`asrmark.normalize` on one thread: MB of text a second, with Python's strings made",
        ["language", "`none`", "`standard`", "`lenient`"],
        [rule_sets(language, sample) for language, sample in samples.items()],
    )


if __name__ == "__main__":
    main()
