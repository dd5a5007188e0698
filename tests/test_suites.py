"""Several corpora in one run."""

import csv
import json
import shutil

import pytest
from clips import journaled, samples, wav

import asrmark

WORDS = "red fox old grey owl"
ECHO = ["--engine", f"echo=command:echo {WORDS}", "--warmup", "0"]


def write_corpus(folder, numbers, text=WORDS):
    """Every corpus has the same file names, ids and speakers, and its own audio."""
    folder.mkdir(parents=True)
    lines = ["audio,text,speaker"]
    for own, number in enumerate(numbers):
        (folder / f"r{own}.wav").write_bytes(wav(samples(number)))
        lines.append(f"r{own}.wav,{text},s{own}")
    (folder / "test.csv").write_text("\n".join(lines), "utf-8")
    return folder / "test.csv"


def summary(cli, *args, **options):
    return json.loads(cli(*args, "--json", **options).stdout)


def rates(report):
    return {it["name"]: it["engines"][0]["rate"] for it in report["suite"]["corpora"]}


@pytest.fixture
def two(tmp_path):
    write_corpus(tmp_path / "a", range(6))
    write_corpus(tmp_path / "b", range(6, 12), "red fox old grey cat")
    return ["--corpus", tmp_path / "a/test.csv", "--corpus", tmp_path / "b/test.csv"]


def test_every_output_says_where_the_mean_disagrees(tmp_path):
    corpora = [
        write_corpus(tmp_path / "large", range(40)),
        write_corpus(tmp_path / "small", range(40, 46)),
    ]

    def is_small(audio):
        return len(audio) >= len(samples(40))

    engines = {
        "narrow": lambda audio: "red fox" if is_small(audio) else WORDS,
        "broad": lambda audio: WORDS if is_small(audio) else "red fox old grey",
    }
    report = asrmark.run(corpora, engines, out=tmp_path / "run", warmup=0)
    assert (report.winner, report.suite.mean.winner) == ("narrow", "broad")
    assert [it.rate for it in report.suite.mean.engines] == pytest.approx([0.3, 0.1])
    assert report.statistics.groups == 46
    files = [(tmp_path / "run" / name).read_text("utf-8") for name in ["report.md", "report.html"]]
    for text in [report.text(verbose=True), *files]:
        text = " ".join(text.split())
        assert "by the mean, broad is first, 10.0% against 30.0% for narrow" in text
        assert all(part in text for part in ["WER by corpus", "small/test.csv", "Pooled"])


def test_a_suite_resumes_grows_and_compares_in_any_order(cli, two, tmp_path):
    run = ["run", *ECHO, "--out", tmp_path / "run"]
    assert summary(cli, *run, *two, "--limit", 2)["corpus"]["recordings"] == 4
    assert rates(summary(cli, *run, *two)) == {"a/test.csv": 0, "b/test.csv": 0.2}
    assert len(journaled(tmp_path / "run", "attempt")) == 12
    tags = {each["id"]: each["tags"] for each in journaled(tmp_path / "run")}
    assert tags["b/test.csv/r0"] == {"corpus": "b/test.csv", "speaker": "b/test.csv/s0"}

    cli("run", *ECHO, *two[2:], *two[:2], "--out", tmp_path / "again")
    assert summary(cli, "compare", tmp_path / "run", tmp_path / "again")["passed"]

    third = f"{write_corpus(tmp_path / 'c', [20])},name=third"
    assert len(rates(summary(cli, *run, *two, "--corpus", third))) == 3
    assert "third/r0 is not in these corpora" in cli(*run, *two, status=2).stderr
    assert str(tmp_path) not in (tmp_path / "run/raw.jsonl").read_text("utf-8")


def test_the_page_and_the_review_find_each_corpus_s_own_audio(cli, two, tmp_path):
    for table in two[1::2]:
        table.write_text("audio\n" + "".join(f"r{own}.wav\n" for own in range(6)))
    other = ["--engine", "other=command:echo red box"]
    said = cli("run", *two, *ECHO, *other, "--out", tmp_path / "run", "--embed-audio").stderr
    assert "holds audio for 12 of 12" in said

    cli("review", tmp_path / "run", "--export", tmp_path / "batch.csv", "--count", 12)
    rows = list(csv.DictReader((tmp_path / "batch.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 12
    for row in rows:
        number = int(row["recording"][-1]) + 6 * row["recording"].startswith("b/")
        assert (tmp_path / row["audio"]).read_bytes().endswith(samples(number).tobytes())


def test_corrections_and_an_anonymous_report_keep_the_corpora_apart(cli, two, tmp_path):
    cli("run", *two, *ECHO, "--out", tmp_path / "run")
    shutil.move(tmp_path / "b", tmp_path / "moved")
    fixed = tmp_path / "moved/test.csv"
    fixed.write_text(fixed.read_text().replace("grey cat", "black cat"))
    page = ["--html", tmp_path / "page.html", "--embed-audio"]
    done = cli("report", tmp_path / "run", "--corpus", fixed, *page, "--json")
    assert rates(json.loads(done.stdout)) == {"a/test.csv": 0, "b/test.csv": 0.4}
    assert "holds audio for 12 of 12" in done.stderr

    hidden = summary(cli, "report", tmp_path / "run", "--anonymise")
    assert rates(hidden) == {"group 1": 0, "group 2": 0.2}
    assert "test.csv" not in json.dumps(hidden)


def test_the_same_corpus_or_name_twice_is_refused(cli, two, tmp_path):
    run = ["run", *ECHO, "--out", tmp_path / "run"]
    again = ["--corpus", tmp_path / "b/../a"]
    assert "are the same corpus" in cli(*run, *two, *again, status=2).stderr
    named = [f"--corpus={table},name=x" for table in two[1::2]]
    assert "two corpora are named x" in cli(*run, *named, status=2).stderr
    assert not (tmp_path / "run").exists()


def test_each_corpus_has_its_language_sample_and_rules(cli, tmp_path):
    write_corpus(tmp_path / "a", range(6))
    cli("corpus", "import", write_corpus(tmp_path / "raw", range(6, 9)), "--out", tmp_path / "b")
    manifest = tmp_path / "b/corpus.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"normalize": "none"}))
    (tmp_path / "BENCH.toml").write_text(
        "language = 'en'\n[[corpus]]\npath = 'a'\nlanguage = 'de'\nsample = 2\n"
        "[[corpus]]\npath = 'b'\nname = 'b'\n"
    )
    report = summary(cli, "run", "BENCH.toml", *ECHO, "--out", "run", cwd=tmp_path)
    languages = [each["tags"]["language"] for each in journaled(tmp_path / "run")]
    assert languages == ["de"] * 2 + ["en"] * 3
    [start] = journaled(tmp_path / "run", "start")
    assert [it["normalize"] for it in start["suite"]] == [None, "none"]
    assert any("b names the text rules none" in note for note in report["notes"])

    shutil.rmtree(tmp_path / "run")
    again = summary(cli, *start["command"][1:], cwd=tmp_path)
    assert (again["corpus"], again["rules"]) == (report["corpus"], "lenient/de,en@3")


def test_four_languages_of_real_speech_run_in_one_command(cli, shared_data, tmp_path):
    corpora = [f"--corpus={shared_data}/speech/{code}" for code in ["en", "ru", "fa", "de"]]
    report = summary(cli, "run", *corpora, *ECHO, "--out", tmp_path / "run")
    sizes = {it["name"]: it["recordings"] for it in report["suite"]["corpora"]}
    assert sizes == {"de": 10, "en": 38, "fa": 6, "ru": 10}
    assert report["corpus"]["language"] == "de,en,fa,ru"
    [mean] = report["suite"]["mean"]["engines"]
    assert mean["rate"] == pytest.approx(sum(rates(report).values()) / 4)
    assert mean["ci95"][0] < mean["rate"] < mean["ci95"][1]
