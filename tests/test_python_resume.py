"""Running into a folder again, the cost cap, and signals, from Python."""

import json
import os
import signal
import subprocess
import sys
import time
import wave
from pathlib import Path

import pytest

import asrmark


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Three recordings of one second each."""
    folder = tmp_path_factory.mktemp("corpus")
    for at in range(3):
        with wave.open(str(folder / f"{at}.wav"), "wb") as audio:
            audio.setparams((1, 2, 16000, 0, "NONE", ""))
            audio.writeframes(bytes([at, 1]) * 16000)
    recordings = [{"id": f"r{at}", "audio": f"{at}.wav", "text": "red fox"} for at in range(3)]
    (folder / "corpus.json").write_text(json.dumps({"recordings": recordings}))
    return folder


@pytest.mark.parametrize("measure", [asrmark.run, asrmark.live])
def test_an_edited_function_never_gets_the_old_figures(corpus, tmp_path, measure):
    for _ in range(2):
        report = measure(corpus, {"mine": lambda samples: "red box"}, out=tmp_path, limit=1)
    with pytest.raises(asrmark.JournalError, match="engine mine has changed"):
        measure(corpus, {"mine": lambda samples: "red fox"}, out=tmp_path)
    assert asrmark.load(tmp_path).to_dict() == report.to_dict()


def test_a_function_with_a_price_is_held_by_the_cap(corpus, tmp_path):
    calls = []
    paid = asrmark.FunctionEngine(lambda samples: calls.append(1) or "", price_per_hour=3600)
    with pytest.warns(asrmark.AsrmarkWarning, match="will not reach"):
        report = asrmark.run(corpus, {"paid": paid}, out=tmp_path, warmup=0, max_cost=2.5)
    assert (len(calls), report.engines[0].cost.run) == (2, 2)
    with pytest.raises(ValueError, match="price_per_hour"):
        asrmark.FunctionEngine(print, price_per_hour=float("nan"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def names_in(folder):
    return [path.name for path in folder.iterdir()]


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def start(corpus, folder, hang_up="SIG_DFL", call="run()"):
    """A program whose command engine is at work, and waits for a file named `go`."""
    (folder / "tmp").mkdir()
    waits = "echo $$ >pid.new; mv pid.new pid; until [ -e go ]; do sleep 0.05; done"
    (folder / "asr.sh").write_text(waits)
    script = f"""
import signal, sys, threading, asrmark
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)
signal.signal(signal.SIGHUP, signal.{hang_up})
def run():
    asrmark.run(sys.argv[1], ["a=command:sh asr.sh {{audio}}"], out="out")
{call}
assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
"""
    environment = {**os.environ, "TMPDIR": str(folder / "tmp")}
    command = [sys.executable, "-c", script, corpus]
    process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    wait_until((folder / "pid").exists)
    assert names_in(folder / "tmp")
    return process, (folder / "pid").read_text().strip()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
def test_a_signal_ends_the_program_once_it_has_cleared_up(corpus, tmp_path, name):
    process, engine = start(corpus, tmp_path)
    process.send_signal(getattr(signal, name))
    assert process.wait(60) == -getattr(signal, name)
    assert (names_in(tmp_path / "tmp"), names_in(tmp_path / "out")) == ([], ["raw.jsonl"])
    wait_until(lambda: has_ended(engine))


def test_a_run_on_another_thread_is_cleared_up_after(corpus, tmp_path):
    process, engine = start(corpus, tmp_path, call="threading.Thread(target=run).start()")
    process.terminate()
    process.wait(60)
    wait_until(lambda: has_ended(engine) and not names_in(tmp_path / "tmp"))


def test_an_ignored_hang_up_stays_ignored(corpus, tmp_path):
    process, _ = start(corpus, tmp_path, hang_up="SIG_IGN")
    process.send_signal(signal.SIGHUP)
    (tmp_path / "go").touch()
    assert process.wait(60) == 0
