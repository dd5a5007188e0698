"""`asrmark.run` and its kin, with Python functions as engines."""

import json
import signal
import subprocess
import sys
import time
import wave

import numpy as np
import pytest

import asrmark

TEXTS = ["open the gate", "red fox", "old grey owl"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each recording is a tenth of a second longer than the last, which tells them apart."""
    folder = tmp_path_factory.mktemp("corpus")
    recordings = []
    for at, text in enumerate(TEXTS):
        with wave.open(str(folder / f"{at}.wav"), "wb") as audio:
            audio.setparams((1, 2, 16000, 0, "NONE", ""))
            audio.writeframes(np.full(1600 * (at + 1), 16384, "<i2").tobytes())
        recordings.append({"id": f"r{at}", "audio": f"{at}.wav", "text": text})
    (folder / "corpus.json").write_text(json.dumps({"format": 1, "recordings": recordings}))
    return folder


def oracle(samples):
    return dict(enumerate(TEXTS, 1)).get(len(samples) / 1600, "warming up")


def test_functions_are_measured_and_ranked(corpus, tmp_path):
    heard = []

    def stubborn(samples):
        heard.append(samples)
        return {"text": "red fox"}

    engines = {
        "stubborn": stubborn,
        "oracle": asrmark.FunctionEngine(oracle, model="m", dtype="f32"),
    }
    report = asrmark.run(corpus, engines, out=tmp_path, warmup=0)
    assert [(each.name, each.wer.errors) for each in report.engines] == [
        ("oracle", 0),
        ("stubborn", 6),
    ]
    assert report.engine("oracle").setup.model.dtype == "f32"
    assert report.engine("oracle").cold.load_ms is None
    assert {(samples.dtype.name, samples.min(), samples.max()) for samples in heard} == {
        ("float32", 0.5, 0.5)
    }
    assert asrmark.load(report.out).to_dict() == json.loads((tmp_path / "summary.json").read_text())
    assert report.to_pandas("utterances").time_ms.gt(0).all()


def test_sync_is_called_on_both_sides_and_its_wait_is_timed(corpus, tmp_path):
    events = []

    def launch(samples):
        events.append("launch")
        return ""

    def sync():
        time.sleep(0.05 if events[-1:] == ["launch"] else 0)
        events.append("sync")

    report = asrmark.run(corpus, {"gpu": launch}, out=tmp_path, sync=sync, warmup=0, limit=1)
    assert events[-3:] == ["sync", "launch", "sync"]
    timing = report.engines[0].timing
    assert 50 <= timing.decode.median_ms <= timing.request.median_ms


@pytest.mark.parametrize(
    ("fault", "cause"), [(lambda: 1 / 0, "ZeroDivisionError"), (list, "returned list")]
)
def test_a_fault_fails_one_recording_and_the_same_folder_mends_it(corpus, tmp_path, fault, cause):
    faults, calls = [fault], []

    def flaky(samples):
        calls.append(oracle(samples))
        return faults.pop()() if faults and calls[-1] == "red fox" else calls[-1]

    engine = asrmark.run(corpus, {"flaky": flaky}, out=tmp_path, warmup=0).engines[0]
    assert (engine.rank, engine.missing, engine.wer.deletions) == (None, ["r1"], 2)
    assert cause in (tmp_path / "raw.jsonl").read_text()
    assert asrmark.run(corpus, {"flaky": flaky}, out=tmp_path, warmup=0).winner == "flaky"
    assert calls[3:] == ["open the gate", "old grey owl", "red fox"]


def test_engines_may_be_described_as_for_the_command(corpus, tmp_path):
    says = [sys.executable, "-c", "print('red fox')", "{audio}"]
    (tmp_path / "bench.toml").write_text(f"corpus = {json.dumps(str(corpus))}\nlimit = 1\n")
    engines = {"program": {"kind": "command", "target": says}, "oracle": oracle}
    plan = asrmark.run(tmp_path / "bench.toml", engines, dry_run=True)
    assert (plan.recordings, sorted(plan.to_pandas().name)) == (1, ["oracle", "program"])
    report = asrmark.run(tmp_path / "bench.toml", engines, out=tmp_path / "out", limit=3)
    assert report.engine("program").wer.errors == 6


def test_live_and_compare(corpus, tmp_path):
    assert asrmark.live(corpus, {"e": oracle}, out=tmp_path / "live").engines[0].live.turns == 3
    asrmark.run(corpus, {"e": oracle}, out=tmp_path / "base")
    asrmark.run(corpus, {"e": lambda samples: "red fox"}, out=tmp_path / "new")
    assert not asrmark.compare(tmp_path / "base", tmp_path / "new", max_wer_increase=0.1)
    assert asrmark.compare(tmp_path / "new", tmp_path / "base", max_wer_increase=0.1).passed


def test_each_kind_of_error_has_its_exception(corpus, tmp_path):
    with pytest.raises(asrmark.UsageError, match="did you mean repeats"):
        asrmark.run(corpus, {"e": oracle}, out=tmp_path, repets=2)
    with pytest.raises(asrmark.UsageError, match="needs a name"):
        asrmark.run(corpus, [oracle], out=tmp_path)
    with pytest.raises(asrmark.UsageError, match="is named ''"):
        asrmark.run(corpus, {"": oracle}, out=tmp_path)
    with pytest.raises(asrmark.UsageError, match="infinite"):
        asrmark.run(corpus, {"e": oracle}, out=tmp_path, timeout=float("inf"))
    with pytest.raises(asrmark.InputError, match="absent"):
        asrmark.run(tmp_path / "absent", {"e": oracle}, out=tmp_path)
    with pytest.raises(asrmark.JournalError):
        asrmark.load(tmp_path / "absent")


@pytest.mark.parametrize(
    "stop", ["os.kill(os.getpid(), signal.SIGINT); time.sleep(600)", "raise KeyboardInterrupt"]
)
def test_ctrl_c_stops_a_run_and_keeps_its_results(corpus, tmp_path, stop):
    script = f"""
import os, signal, sys, time, asrmark
signal.signal(signal.SIGINT, signal.default_int_handler)
def engine(samples):
    if len(samples) > 1600:
        {stop}
    return "open the gate"
asrmark.run(sys.argv[1], {{"e": engine}}, out=sys.argv[2], warmup=0)
"""
    command = [sys.executable, "-c", script, corpus, tmp_path]
    assert subprocess.run(command, capture_output=True, timeout=60).returncode == -signal.SIGINT
    assert asrmark.load(tmp_path).engines[0].covered == 1


def test_a_commands_flags_are_keywords(corpus, tmp_path):
    bench = tmp_path / "BENCH.toml"
    bench.write_text("dry_run = true\nlimit = 1\n")
    out, engines = tmp_path / "run", {"e": oracle}
    ran = asrmark.run(corpus, engines, out=out, bench=bench, dry_run=False, limit=np.int64(2))
    assert ran.engines[0].covered == 2

    report = asrmark.load(out, metrics=["cer"], csv=tmp_path / "-rows.csv")
    assert report.engines[0].wer is None and report.ranked_by == "cer"
    assert (tmp_path / "-rows.csv").exists()
    with pytest.raises(asrmark.UsageError, match="did you mean max_slowdown"):
        asrmark.compare(out, out, max_slowdwn=2)
    with pytest.raises(asrmark.UsageError, match="takes a value"):
        asrmark.run(corpus, engines, out=False)
