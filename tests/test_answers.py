"""The plain-words answer, where the first in the table is not simply the one to pick."""

import csv
import re

import pytest
from review_runs import tone_run
from scripted_runs import WORDS, corpus, serving

RUSSIAN = ["мы", "хотим", "узнать", "когда", "будет", "готов", "наш", "новый", "большой", "заказ"]


def wrong(count, words=WORDS):
    return " ".join([f"x{at}" for at in range(count)] + words[count:])


@pytest.fixture
def said(cli, tmp_path):
    return lambda *args: " ".join(cli(*args, cwd=tmp_path).stdout.split())


@pytest.fixture
def score(said, tmp_path):
    """Takes a list of texts for `ref` and for each engine, with `None` for no result."""

    def run(**texts):
        for name, own in texts.items():
            # Each row has wrong words of its own, since copies of a row count as one.
            own = [text and re.sub(r"\bx(?=\d)", f"x{at}y", text) for at, text in enumerate(own)]
            lines = [f"u{at} {text}\n" for at, text in enumerate(own) if text]
            (tmp_path / f"{name}.txt").write_text("".join(lines), "utf-8")
        engines = [f"--hyp={name}.txt" for name in texts if name != "ref"]
        return said("score", "--ref=ref.txt", *engines)

    return run


@pytest.fixture
def run(said, tmp_path):
    def run(transcribed=True, **scripts):
        table = corpus(tmp_path / "calls", 30, transcribed)
        with serving() as engine:
            engines = [engine(name, **script) for name, script in scripts.items()]
            return said("run", "--corpus", table, *engines, "--out=run", "--no-audio")

    return run


@pytest.fixture
def check_six(said, tmp_path):
    def check():
        said("review", "run", "--export=batch.csv", "--count=6")
        with (tmp_path / "batch.csv").open(encoding="utf-8-sig") as file:
            rows = [row | {"text": wrong(0)} for row in csv.DictReader(file)]
        with (tmp_path / "batch.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        said("review", "run", "--import=batch.csv")

    return check


def test_a_far_better_engine_with_gaps_is_said_first(score):
    texts = {"ref": [wrong(0)] * 20, "a": [wrong(2)] * 20, "b": [wrong(0)] * 15}
    # With this one, no recording is completed by all.
    text = score(**texts, c=[None] * 17 + [wrong(5)] * 3)
    assert text.startswith(
        "b, which is not ranked, does better than a on the 15 recordings that both completed: "
        "a WER of 0.0% against 20.0%."
    )
    assert "Pick: None yet. b may be better than a" in text

    text = score(**texts | {"b": [wrong(0)] * 2})
    assert text.startswith("a, the only engine ranked") and "Pick: a, for now. b may be" in text


def test_no_language_goes_unmentioned_where_another_engine_is_ahead(score):
    def texts(english, russian):
        return [wrong(it) for it in english] + [wrong(it, RUSSIAN) for it in russian]

    ref = texts([0] * 60, [0] * 4)
    text = score(ref=ref, a=texts([1] * 60, [6] * 4), b=texts([4] * 60, [0] * 4))
    assert "Pick: a, with care." in text
    assert "In Russian (ru), b does better (0.0% against 60.0% on 4 recordings)" in text

    ref = texts([0] * 30, [0] * 8)
    text = score(ref=ref, a=texts([0, 4] * 15, [3] * 8), b=texts([5, 0] * 15, [2] * 8))
    assert "Pick: b for Russian (ru); no sure pick for English (en)." in text


def test_a_saving_is_not_claimed_past_an_unpriced_equal(run):
    text = run(a={"wrong": 1, "price": 2}, b={"wrong": 1, "slips": 2}, c={"wrong": 7, "price": 6})
    assert "Cheaper than c, which costs three times as much, but there is no price for b." in text


def test_costs_name_their_engine_where_the_pick_does_not(run):
    text = run(a={"wrong": 10, "price": 2}, b={"wrong": 11, "price": 1})
    assert "Pick: None." in text and "How sure: Sure only of the order." in text
    assert "Money: a costs twice as much as b." in text


def test_an_estimate_shows_its_checked_recordings_and_a_better_engine(
    run, check_six, said, tmp_path
):
    run(transcribed=False, a={"wrong": 4}, b={"wrong": 1, "refuses": 3})
    check_six()

    text = said("report", "run", "--csv=rows.csv")
    assert text.startswith("b, which is not ranked, does better than a on the 29 recordings")
    assert "an estimated WER of 10.0% against 40.0%" in text and "Pick: None yet." in text
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        errors = [row["word_errors"] for row in csv.DictReader(file) if row["engine"] == "a"]
    assert sorted(errors) == [""] * 24 + ["4"] * 6


def test_an_estimate_over_several_languages_says_so(check_six, said, tmp_path):
    languages = [WORDS, RUSSIAN] * 8
    tone_run(tmp_path, {f"r{n}": [wrong(0, it), wrong(1, it)] for n, it in enumerate(languages)})
    check_six()
    assert "estimates all languages together" in said("report", "run")
