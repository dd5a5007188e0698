"""What a ranking puts on the screen: at most 60 lines of 80 columns, and nothing twice."""

import re
import subprocess

import pytest
from scripted_runs import WORDS, corpus, serving

import asrmark

VENDORS = [
    "amazon",
    "google",
    "kaldi-librispeech",
    "microsoft",
    "rev-espnet",
    "rev-kaldi",
    "speechmatics",
]


@pytest.fixture(scope="module")
def engine():
    with serving() as engine:
        yield engine


@pytest.fixture
def screen(cli, tmp_path):
    """Runs a command, checks the limits on both streams together, and returns its words."""

    def run(*args, status=0):
        done = cli(*args, status=status, cwd=tmp_path)
        lines = (done.stderr + done.stdout).splitlines()
        shown = "\n".join(lines)
        assert sum(max(1, -(-len(line) // 80)) for line in lines) <= 60, shown
        assert sum(line.startswith("─") for line in lines) == 1, shown
        assert re.search("^Next: ", done.stdout, re.MULTILINE), shown
        text = " ".join(shown.split())
        sentences = [each for each in re.split(r"(?<=\.) ", text) if len(each) > 30]
        assert len(set(sentences)) == len(sentences), shown
        return text

    return run


def test_seven_real_vendors_fit_with_every_metric_asked_for(screen, shared_data, tmp_path):
    calls = shared_data / "transcripts/en-earnings21-eval10"
    for path in calls.glob("*.txt"):
        # The first minutes of each call keep the test quick.
        lines = [" ".join(line.split()[:400]) for line in path.read_text("utf-8").splitlines()]
        (tmp_path / path.name).write_text("\n".join(lines), "utf-8")
    (tmp_path / "terms.txt").write_text("quarter\nEBITDA\n")
    score = ["score", "--ref=ref.txt", *(f"--hyp={name}=hyp.{name}.txt" for name in VENDORS)]
    text = screen(*score, "--terms=terms.txt", "--metrics=wer,cer,numbers,punctuation,case")
    for words in ["word error rate", "CER", "Numbers", "Punctuation", "Case", "Terms", *VENDORS]:
        assert words in text


def test_every_engine_failing_in_a_suite_is_said_once(screen, cli, engine, tmp_path):
    corpora = [f"--corpus={corpus(tmp_path / name, 6, seed=len(name))}" for name in ("a1", "b22")]
    engines = [
        engine(name, price=at + 1, wrong=at, refuses=at % 5) for at, name in enumerate(VENDORS)
    ]
    run = ["run", *corpora, *engines, "--out=run", "--warmup=0", "--repeats=2"]
    for command in (run, ["report", "run"]):
        text = screen(*command, status=1)
        for once in ["is not ranked", "had no warm-up", "Calls failed"]:
            assert text.count(once) == 1, text
        assert "Next: Mend the cause of the missing results" in text
        assert "more caution" not in text
        assert text.count("columns left out") == (command is run)
    verbose = cli("report", "run", "--verbose", status=1, cwd=tmp_path).stdout
    assert verbose.count("had no warm-up") == 1
    assert all(f"{name} " in verbose.split("Failed attempts")[1] for name in VENDORS)


def test_missing_transcripts_are_not_told_on_both_streams(screen, cli, tmp_path):
    said = " ".join(WORDS)
    (tmp_path / "ref.txt").write_text(f"u1 {said}\nlost {said}\n")
    for at, name in enumerate(VENDORS):
        (tmp_path / f"{name}.txt").write_text(f"u1 {said} {at}\nstray {said}\n")
    score = ["score", "--format=kaldi", "--ref=ref.txt", *(f"--hyp={it}.txt" for it in VENDORS)]
    text = screen(*score, status=1)
    assert (text.count("lost"), text.count("stray")) == (1, 1), text
    # JSON prints no cautions, so there the warning stays.
    assert cli(*score, "--json", status=1, cwd=tmp_path).stderr.count("lost") == 1


def test_a_gate_that_fails_for_every_engine_fits(screen, cli, engine, tmp_path):
    table = corpus(tmp_path / "calls", 6)
    for out, worse in [("base", 0), ("new", 2)]:
        engines = [engine(it, wrong=at + worse, ms=1 + worse) for at, it in enumerate(VENDORS)]
        screen("run", "--corpus", table, *engines, "--out", out, "--boundary=decode")
    text = screen("compare", "base", "new", "--max-slowdown=1.2", status=1)
    assert (text.count("WER rose by"), text.count("FAILED"), text.count("3.00×")) == (1, 7, 7)

    comparison = asrmark.compare(tmp_path / "base", tmp_path / "new")
    report = asrmark.load(tmp_path / "new")
    for result, command in [(comparison, ["compare", "base"]), (report, ["report"])]:
        for flags in ([], ["--verbose"]):
            done = cli(*command, "new", *flags, status=int(result is comparison), cwd=tmp_path)
            assert result.text(verbose=bool(flags)) == done.stdout.rstrip()


def test_the_next_step_fits_the_state(screen, engine, tmp_path):
    def step(name, *engines, **how):
        table = corpus(tmp_path / name, **how)
        return screen("run", "--corpus", table, *engines, f"--out={name}.run").split("Next: ")[1]

    pair = [engine("one", wrong=1), engine("two", wrong=3)]
    assert step("clear", *pair).startswith("Open clear.run/report.html")
    assert step("few", *pair, count=3).startswith("Add at least 2 more recordings")
    assert "asrmark review raw.run" in step("raw", *pair, transcribed=False)
    assert "more recordings like these" in step("close", pair[0], engine("two", wrong=1, slips=2))


def test_live_calls_fit_and_answer_the_budget(screen, program, tmp_path):
    serve = [program, "loopback", "--text", " ".join(WORDS)]
    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as own:
        address = own.stdout.readline().split()[-1]
        engines = [f"--engine={name}=linto:ws://{address},price_per_hour=1" for name in VENDORS]
        live = ["live", "--corpus", corpus(tmp_path / "calls", 2), *engines, "--out=run"]
        for _ in range(2):
            text = screen(*live, "--budget-ms=5000", "--warmup=0")
            assert "budget" in text and text.count("identical transcripts") == 1
    assert text.count("has played its calls") == 1


def test_python_is_given_its_own_hints():
    report = asrmark.score(["a b", "c d"], {"one": ["a b", "c d"], "two": ["a", "c"]})
    shown = " ".join(repr(report).split())
    assert ".save(html=FILE)" in shown and ".text(verbose=True)" in shown and " --" not in shown
