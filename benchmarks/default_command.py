"""The default `asrmark score`, with both rule sets, WER and CER, from start to exit.

Beside jiwer with whisper-normalizer, which find WER and CER under one rule set from texts that are
already in memory; and, on the hardest long pairs, beside the same command with no rules.
Needs jiwer, whisper-normalizer and the built program. Arguments choose workloads by a part of
their names.
"""

from __future__ import annotations

import itertools
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import jiwer
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

import harness
from harness import read_kaldi

UTTERANCES = 100_000
LONG_WORDS = 100_000
HALF_SPACE = "\u200c"
NUMBER_WORDS = "one two three five seven nine ten twenty forty hundred thousand point percent"

Pair = tuple[str, str]


def pairs(name: str, system: str = "*") -> Iterator[Pair]:
    folder = harness.data(f"transcripts/{name}")
    references = read_kaldi(folder / "ref.txt")
    for heard in map(read_kaldi, sorted(folder.glob(f"hyp.{system}.txt"))):
        yield from ((said, heard.get(key, "")) for key, said in references.items() if said)


def command(folder: str, work: list[Pair]) -> Callable[..., harness.Finished]:
    """Writes the pairs, and gives the command that scores them, which takes further flags."""
    files = Path(folder, "ref.txt"), Path(folder, "hyp.txt")
    for file, texts in zip(files, zip(*work, strict=True), strict=True):
        file.write_text("".join(f"u{n} {text}\n" for n, text in enumerate(texts)), "utf-8")
    flags = f"--ref={files[0]}", f"--hyp={files[1]}", "--format=kaldi", "--json"
    return partial(harness.run, harness.ASRMARK, "score", *flags)


def peer(work: list[Pair]) -> float:
    """English has Whisper's English rules, and other languages its basic ones."""
    english, basic = EnglishTextNormalizer(), BasicTextNormalizer()
    said, heard = [], []
    for reference, hypothesis in work:
        rules = basic if max(reference[:40]) >= "\u0400" else english
        said.append(rules(reference))
        heard.append(rules(hypothesis))
    jiwer.cer(said, heard)
    return float(jiwer.wer(said, heard))


def beside_jiwer(name: str, work: list[Pair]) -> list[str]:
    rates: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        ours = command(folder, work)
        theirs = harness.race({"": lambda: rates.append(peer(work))}, rounds=2)[""]
        own = min((ours() for _ in range(5)), key=lambda run: run.wall_s)
    engine = json.loads(own.stdout)["engines"][0]
    if not (engine["cer"] and engine["as_written"]["wer"] and engine["as_written"]["cer"]):
        raise SystemExit(f"{name}: the default command left a figure out")
    ratios = f"{theirs.wall_s / own.wall_s:.0f}x", f"{theirs.cpu_s / own.cpu_s:.0f}x"
    wer = f"{rates[0]:.1%}, {engine['wer']['rate']:.1%}"
    return [name, milliseconds(theirs), milliseconds(own), *ratios, wer]


def milliseconds(cost: harness.Cost) -> str:
    return f"{cost.wall_s * 1e3:,.0f} ({cost.cpu_s * 1e3:,.0f})"


def long_pairs() -> Iterator[tuple[str, list[str], list[str]]]:
    rng = random.Random(1)

    def words(name: str) -> list[str]:
        return " ".join(read_kaldi(harness.data(f"transcripts/{name}/ref.txt")).values()).split()

    def drawn(vocabulary: list[str]) -> list[str]:
        return rng.choices(vocabulary, k=LONG_WORDS)

    def misheard(said: list[str]) -> list[str]:
        return [rng.choice(said) if rng.random() < 0.1 else word for word in said]

    english, persian = words("en-earnings21-eval10"), words("fa-fleurs")
    speech = list(itertools.islice(itertools.cycle(english), LONG_WORDS))
    loop = ["thank", "you", "very", "much"] * (LONG_WORDS // 4)
    yield "one word in ten wrong", speech, misheard(speech)
    yield "looping", speech, speech[:1000] + loop[1000:]
    yield "both looping", loop, ["thank", "you"] * (LONG_WORDS // 2)
    yield "unrelated", speech, drawn(english)
    numbers = drawn(NUMBER_WORDS.split())
    yield "number words", numbers, misheard(numbers)
    yield "number words, unrelated", numbers, drawn(NUMBER_WORDS.split())
    halved = [word for word in persian if HALF_SPACE in word]
    said = drawn(halved)
    yield "half-spaces", said, misheard(said)
    yield "half-spaces as spaces", said, [word.replace(HALF_SPACE, " ") for word in misheard(said)]
    yield "half-spaces, unrelated", said, drawn(halved)


def beside_no_rules(name: str, said: list[str], heard: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        default = command(folder, [(" ".join(said), " ".join(heard))])
        no_rules = partial(default, "--normalize=none", "--metrics=wer,cer")
        costs = harness.race({"none": no_rules, "": default}, rounds=3)
    bare, own = costs.values()
    return [name, milliseconds(bare), milliseconds(own), f"{own.wall_s / bare.wall_s:.1f}x"]


def main() -> None:
    def utterances(*names: str) -> list[Pair]:
        some = [pair for name in names for pair in pairs(name)]
        return list(itertools.islice(itertools.cycle(some), UTTERANCES))

    english = "en-librispeech-test-clean", "en-voxpopuli"
    workloads = {
        "100,000 English utterances": utterances(*english),
        "100,000 in English, Persian and Russian": utterances(
            english[0], "fa-fleurs", "ru-golos-crowd"
        ),
        "11 calls": list(pairs("en-earnings21-eval10", "google")),
    }
    harness.table(
        "The default command beside jiwer with whisper-normalizer: ms of wall (CPU) time",
        ["workload", "jiwer", "asrmark", "faster by, wall", "faster by, CPU", "WER: theirs, ours"],
        (beside_jiwer(name, work) for name, work in workloads.items() if harness.is_wanted(name)),
    )
    harness.table(
        "One pair of 100,000 words: ms of wall (CPU) time",
        ["pair", "`--normalize none`", "the default", "over no rules"],
        (beside_no_rules(*pair) for pair in long_pairs() if harness.is_wanted(pair[0])),
    )


if __name__ == "__main__":
    main()
