"""`asrmark.jiwer` against jiwer itself."""

import copy
import dataclasses
import json
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading

import pytest

from asrmark import jiwer as ours

theirs = pytest.importorskip("jiwer")

MEASURES = ["wer", "mer", "wil", "wip", "cer"]
PROCESSES = ["process_words", "process_characters"]


def assert_same(*args, names=MEASURES + PROCESSES, **kwargs):
    for name in names:
        found, expected = (getattr(module, name)(*args, **kwargs) for module in (ours, theirs))
        # repr also tells 0 from 0.0.
        assert repr(found) == repr(expected), name


def transcripts(path):
    lines = path.read_text(encoding="utf-8").split("\n")
    return {key: " ".join(words) for key, *words in map(str.split, filter(None, lines))}


def test_random_texts_with_odd_whitespace():
    rng = random.Random(1)
    pieces = [*"aabcя语😀      \t\n\x1c\x85\xa0\u2003\u3000\u200c\ud800"]

    def texts(count):
        return ["".join(rng.choices(pieces, k=rng.randrange(14))) for _ in range(count)]

    for _ in range(1500):
        count = rng.randrange(4)
        assert_same(texts(count), texts(count))
        assert_same(*texts(2))


@pytest.mark.parametrize("pair", [("", ""), ("", "a b"), ("a b", ""), ([], []), ([], ["a"])])
def test_empty_texts(pair):
    assert_same(*pair)


@pytest.mark.parametrize(("vocabulary", "rate"), [(3, 0.3), (40, 0.01), (9000, 0.2), (9000, 1)])
def test_long_texts_align_alike(vocabulary, rate):
    rng = random.Random(vocabulary)

    def words(count):
        return " ".join(f"w{rng.randrange(vocabulary)}" for _ in range(count))

    reference = words(12_000)
    heard = (words(rng.randrange(3)) if rng.random() < rate else w for w in reference.split())
    assert_same(reference, " ".join(heard), names=PROCESSES)


def test_every_published_total_and_split(shared_data):
    sets = json.loads((shared_data / "expected.json").read_text())["sets"]
    for name, published in sets.items():
        folder = shared_data / "transcripts" / name
        references = transcripts(folder / "ref.txt")
        for system, totals in published["systems"].items():
            heard = transcripts(folder / f"hyp.{system}.txt")
            pair = list(references.values()), [heard.get(key, "") for key in references]
            for unit, process in [("word", ours.process_words), ("char", ours.process_characters)]:
                output = process(*pair)
                for kind in ("substitutions", "deletions", "insertions"):
                    assert getattr(output, kind) == totals[unit][kind], (name, system, unit, kind)


def test_jiwers_transforms_work_under_either_import():
    pair = ["It's the  END, [noise] really.", "Go!"], ["it is the end really", "go on"]
    steps = [ours.ToLowerCase(), ours.RemovePunctuation(), ours.ReduceToListOfListOfWords()]
    for transform in (ours.Compose(steps), theirs.wer_standardize, ours.cer_contiguous):
        assert_same(*pair, transform, transform)
        assert_same(*pair, hypothesis_transform=transform, reference_transform=transform)
    assert_same(*pair, reference_transform=ours.wer_standardize)
    assert_same(["a b", "c"], "a c", theirs.wer_contiguous, theirs.wer_contiguous)
    chained = theirs.Compose([theirs.ToLowerCase(), ours.wer_default])
    assert ours.wer("A b", "a B", chained, chained) == 0


@pytest.mark.parametrize(
    "args",
    [
        (["a", "b"], ["a"]),
        (("a",), ("a",)),
        (None, "a"),
        (["a", None], ["a", "b"]),
        ([["a"]], [["a"]]),
        ("a", "a", theirs.ToLowerCase()),
        ("a", "a", theirs.wer_default, lambda _: [[1]]),
    ],
)
@pytest.mark.parametrize("name", ["wer", "process_characters"])
def test_bad_input_raises_what_jiwer_raises(name, args):
    with pytest.raises((ValueError, TypeError, AttributeError)) as expected:
        getattr(theirs, name)(*args)
    with pytest.raises(expected.type):
        getattr(ours, name)(*args)


@pytest.mark.parametrize("name", PROCESSES)
def test_results_serve_wherever_jiwers_do(name):
    pair = ["open the old gate", "stop"], ["open a gate now", "stop"]
    expected = getattr(theirs, name)(*pair)
    uses = [
        theirs.visualize_alignment,
        theirs.visualize_error_counts,
        dataclasses.asdict,
        vars,
        copy.deepcopy,
        lambda output: pickle.loads(pickle.dumps(output)),
        lambda output: dataclasses.replace(output, hits=0),
        lambda output: output.alignments,
    ]
    for use in uses:
        assert use(getattr(ours, name)(*pair)) == use(expected)


def test_a_result_ignores_later_changes_to_the_input():
    references = ["a b"]
    output = ours.process_words(references, ["a c"])
    references[0] = "x"
    assert output.references == [["a", "b"]]


def test_it_works_without_jiwer():
    script = """
import sys
sys.modules["jiwer"] = None
from asrmark import jiwer
print(jiwer.process_words("a b", "a c").alignments[0][1].type)
jiwer.Compose
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "substitute\n"
    assert "pip install jiwer" in result.stderr


def test_it_can_stand_in_for_jiwer(monkeypatch):
    monkeypatch.setitem(sys.modules, "jiwer", ours)
    assert __import__("jiwer").wer("a b", "a c") == 0.5
    with pytest.raises(AttributeError, match="come from jiwer itself, which"):
        _ = ours.Compose


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_works_in_a_forked_process():
    pair = ["one two"] * 20_000, ["one three"] * 20_000
    assert ours.wer(*pair) == 0.5
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(ours.wer, pair).get(timeout=120) == 0.5


def test_ctrl_c_stops_a_long_alignment():
    # A shell starts background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Hours of work, if it were let finish.
    pair = ["ab" * 8_000_000] * 20, ["cd" * 8_000_000] * 20
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ours.cer(*pair)
