"""The Python host, through `python:` and `pocketsphinx:`, which need no large download."""

import hashlib
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import pytest
from hosted_runs import SAMPLES, measure, read_wav, request_ms, tone, write_corpus
from pocketsphinx import Decoder

import asrmark

PYTHON = f"python={sys.executable}"
#: A recording's length in tenths of a second tells which it is.
TONES = {f"r{tenths}": (tone(tenths / 10), f"tone {tenths}") for tenths in (1, 2, 3)}


@pytest.fixture
def run(program, tmp_path):
    """Runs the function `f` of a file with this source."""

    def run(source, *flags, options=PYTHON, **how):
        (tmp_path / "model.py").write_text(textwrap.dedent(source))
        corpus = write_corpus(tmp_path / "corpus", TONES, "Persian")
        engine = f"f=python:model.py:f,{options}".strip(",")
        return measure(program, corpus, tmp_path / "out", engine, *flags, cwd=tmp_path, **how)

    return run


def test_prints_cannot_corrupt_an_answer_and_the_model_loads_once(run, tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit('the working folder is on the path')")
    (tmp_path / "neighbour.py").write_text("WORD = 'tone'")
    done = run("""
        import os, sys
        from neighbour import WORD
        open("loads", "a").write("x")
        print('{"text": "loading"}')
        def f(samples):
            assert sys.stdin.read() == "" and samples.dtype == "float32"
            os.write(1, b'{"text": "wrong"}\\n\\xff ' * 20000)
            os.system("echo child >&2")
            return f"{WORD} {len(samples) // 1600}"
    """)
    assert done.texts == {name: text for name, (_, text) in TONES.items()}
    assert (tmp_path / "loads").read_text() == "x"
    for name, answer in done.answers.items():
        assert answer["input_sha256"] == hashlib.sha256(TONES[name][0]).hexdigest()
    assert done.engine["input_check"] == "verified"
    assert done.engine["timing"]["decode"]["median_ms"] > 0


TELLS = """
    import numpy as np
    def f(samples, language):
        word = {"text": language, "start_s": np.float32(0.25), "end_s": float("nan"), "speaker": 0}
        return {"text": language, "words": [word | {"confidence": 0.5}]}
"""


def test_a_file_and_asrmark_run_follow_one_convention(run, tmp_path):
    hosted = run(TELLS, "--warmup=0", options=f"{PYTHON},price_per_hour=3600")
    exec(textwrap.dedent(TELLS), names := {})
    engines = {"f": asrmark.FunctionEngine(names["f"], price_per_hour=3600)}
    asrmark.run(tmp_path / "corpus", engines, out=tmp_path / "own", warmup=0)
    for done in (hosted, type(hosted)(0, "", tmp_path / "own")):
        word = {"text": "fa", "start_s": 0.25, "speaker": "0", "confidence": 0.5}
        assert [answer["words"] for answer in done.attempts] == [[word]] * 3
        assert done.engine["cost"]["run"] == pytest.approx(0.6)


def test_a_function_keeps_its_own_language_where_none_is_known(run):
    done = run("f = lambda samples, language='ru': language", options=f"{PYTHON},language=none")
    assert set(done.texts.values()) == {"ru"}


def test_an_error_beside_the_text_is_a_failure(run):
    source = "f = lambda it: {'text': '', 'error': 'out of memory' if len(it) == 1600 else None}"
    done = run(source, status=1)
    assert done.texts == {"r2": "", "r3": ""}
    assert "out of memory" in done.attempts[0]["error"]


def test_telephone_audio_reaches_a_function_at_16_khz(run):
    done = run("f = lambda samples: f'tone {len(samples) / 1600:g}'", "--sample-rate=8000")
    assert done.texts == {name: text for name, (_, text) in TONES.items()}
    assert done.engine["input_check"] == "verified"


def test_options_are_typed_and_the_key_is_on_no_command_line_or_record(run, tmp_path):
    source = """
        import sys
        def f(samples, beam, fast, key):
            assert not any(key in word for word in sys.orig_argv)
            print("using", key)
            if len(samples) == 1600:
                raise ValueError(f"bad key {key}")
            return repr((beam, fast, len(key)))
    """
    key = "4f9a0c2b7d1e8f3a55"
    options = f"{PYTHON},beam=5,fast=False,key_env=SOME_NAME"
    done = run(source, options=options, status=1, env=os.environ | {"SOME_NAME": key})
    assert done.texts == {"r2": "(5, False, 18)", "r3": "(5, False, 18)"}
    assert done.attempts[0]["error"] == "ValueError: bad key [hidden]"
    assert "line 7, in f" in done.attempts[0]["raw"]["stderr"]
    assert not any(key.encode() in file.read_bytes() for file in done.out.glob("*.*"))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("print('out of memory'); os.kill(os.getpid(), 9)", "SIGKILL): out of memory"),
        ("os.fork() or time.sleep(600); os._exit(3)", "exit status: 3"),
        ("ctypes.PyDLL(None).sleep(600)", "timed out"),
    ],
)
def test_a_crash_or_hang_is_journaled_and_the_restart_is_not_timed(run, fault, cause):
    source = f"""
        import ctypes, os, time
        time.sleep(2.5 if os.path.exists("failed") else 0)
        def f(samples):
            if len(samples) == 3200 and not os.path.exists("failed"):
                open("failed", "w")
                {fault}
            return f"tone {{len(samples) // 1600}}"
    """
    done = run(source, "--timeout=2")
    first, failed, again, last = done.attempts
    assert [each["ok"] for each in (first, failed, again, last)] == [True, False, True, True]
    assert cause in failed["error"]
    assert again["clock"]["received_ns"] - again["clock"]["due_ns"] < 2e9


def test_calls_queue_for_the_one_model(run):
    source = "import time\ndef f(samples): time.sleep(0.2); return f'tone {len(samples) // 1600}'"
    done = run(source, "--concurrency=3")
    assert done.engine["wer"]["errors"] == 0
    last = max(done.attempts, key=request_ms)
    assert last["reported"]["queue_ms"] > 200 <= last["reported"]["decode_ms"]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("when", ["hang()", "f = hang"])
def test_no_host_outlives_a_killed_asrmark(program, tmp_path, when):
    """The host holds Python's lock meanwhile, so no thread of its own could end it."""
    source = f"""
        import ctypes, os, subprocess
        def hang(samples=None):
            child = subprocess.Popen(["sleep", "600"])
            open("pids.new", "w").write(f"{{os.getpid()}} {{child.pid}}")
            os.rename("pids.new", "pids")
            ctypes.PyDLL(None).sleep(600)
        {when}
    """
    (tmp_path / "model.py").write_text(textwrap.dedent(source))
    with subprocess.Popen(
        [program, "engines", f"python:model.py:f,{PYTHON}"], cwd=tmp_path
    ) as ours:
        eventually((tmp_path / "pids").exists)
        pids = (tmp_path / "pids").read_text().split()
        assert all(map(is_running, pids))
        ours.kill()
    eventually(lambda: not any(map(is_running, pids)))


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("g = 1", PYTHON, "model.py has no function f"),
        ("import no_such_package", PYTHON, "'no_such_package'; name its package in packages="),
        ("def f(:", PYTHON, "SyntaxError"),
        ("def f(samples): ...", f"{PYTHON},beam=5", "unexpected keyword argument 'beam'"),
        ("", "python=no/such/python", "cannot start no/such/python"),
        ("", "python=false", "the host ended with exit status: 1"),
    ],
)
def test_what_cannot_load_is_refused_before_the_run(run, source, options, cause):
    done = run(source, options=options, status=2)
    assert cause in done.stderr
    assert not done.out.exists()


def test_an_edited_function_does_not_resume_the_old_results(run):
    run("f = lambda samples: 'a'", "--limit=1")
    assert "model.py:f" in run("f = lambda samples: 'b'", status=2).stderr


def test_a_bench_file_names_the_function_and_the_interpreter_from_its_folder(cli, tmp_path):
    write_corpus(tmp_path / "corpus", TONES)
    (tmp_path / "env").symlink_to(sys.prefix)
    (tmp_path / "model.py").write_text("import pytest\nf = lambda samples: 'tone'")
    engine = 'kind = "python"\ntarget = "model.py:f"\npython = "env/bin/python"'
    (tmp_path / "bench.toml").write_text(f'corpus = "corpus"\n[engines.f]\n{engine}')
    cli("run", tmp_path / "bench.toml", "--out", tmp_path / "out", cwd=tmp_path / "corpus")


def test_uv_makes_an_environment_once_and_is_asked_for_where_it_is_missing(run, tmp_path):
    source = """
        # /// script
        # dependencies = ["six"]
        # ///
        import six
        f = lambda samples: f"tone {samples.size // 1600}"
    """
    cached = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    without_uv = cached | {"PATH": "", "HOME": str(tmp_path)}
    with_uv = cached | {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    missing = run(source, options="", status=2, env=without_uv)
    assert "`curl -LsSf https://astral.sh/uv/install.sh | sh`" in missing.stderr
    assert "uv is installing numpy" in run(source, options="", env=with_uv).stderr
    shutil.rmtree(tmp_path / "out")
    again = run(source, "--verbose", options="", env=without_uv)
    assert "using the environment that uv made" in again.stderr
    assert again.engine["wer"]["errors"] == 0


def sphinx_text(pcm, chunk_bytes=None):
    decoder = Decoder()
    decoder.start_utt()
    for start in range(0, len(pcm), chunk_bytes or len(pcm)):
        chunk = pcm[start : start + (chunk_bytes or len(pcm))]
        decoder.process_raw(chunk, full_utt=not chunk_bytes)
    decoder.end_utt()
    return decoder.hyp().hypstr


def check_words(answer):
    words = answer["words"]
    assert [word["text"] for word in words] == answer["text"].split()
    times = [word[at] for word in words for at in ("start_s", "end_s")]
    assert times == sorted(times)
    assert answer["sent"]["audio_s"] - 1.5 < times[-1] <= answer["sent"]["audio_s"]
    assert all(0 <= word["confidence"] <= 1 for word in words)


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    loud = read_wav(SAMPLES / "warm-up.wav")
    quiet = (np.frombuffer(loud, "<i2") // 20).astype("<i2").tobytes()
    clips = {"loud": loud, "quiet": quiet}
    folder = tmp_path_factory.mktemp("speech")
    return clips, write_corpus(folder, {name: (pcm, "words") for name, pcm in clips.items()})


def test_pocketsphinx_gives_what_a_fresh_decoder_does(program, speech, tmp_path):
    clips, corpus = speech
    done = measure(program, corpus, tmp_path, f"pocketsphinx:en-us,{PYTHON}")
    assert done.texts == {name: sphinx_text(pcm) for name, pcm in clips.items()}
    for answer in done.attempts:
        check_words(answer)
        assert answer["model"]["version"].startswith("pocketsphinx 5.")


def test_pocketsphinx_streams_to_calls_at_once(program, speech, tmp_path):
    clips, corpus = speech
    flags = ("--calls=2", "--chunk-ms=100", "--warmup=0")
    engine = f"pocketsphinx:en-us,{PYTHON}"
    done = measure(program, corpus, tmp_path, engine, *flags, command="live")
    expected = {name: sphinx_text(pcm, 3200) for name, pcm in clips.items()}
    assert len(done.attempts) == 4
    # A second sending is varied, which can tip a doubtful word.
    exact = [answer for answer in done.attempts if not answer["sent"].get("varied")]
    assert {answer["recording"]: answer["text"] for answer in exact} == expected
    for answer in done.attempts:
        assert "drifted past" in answer["text"]
        check_words(answer)
    updates = [update for event in done.records("event") for update in event["updates"]]
    assert any(update["text"] and not update["final"] for update in updates)


def test_a_long_recording_is_cut_in_its_pauses(program, speech, tmp_path):
    pcm = speech[0]["loud"] + bytes(16000)
    corpus = write_corpus(tmp_path / "corpus", {"one": (pcm, "words"), "three": (pcm * 3, "words")})
    engine = f"pocketsphinx:en-us,{PYTHON},piece_s=5"
    answers = measure(program, corpus, tmp_path / "out", engine, "--warmup=0").answers
    check_words(answers["three"])
    assert answers["three"]["text"].split() == answers["one"]["text"].split() * 3


def test_a_misspelt_option_of_the_runtime_is_refused(cli):
    tried = cli("engines", f"pocketsphinx:en-us,{PYTHON},fwdflatt=false", status=1)
    assert "did you mean fwdflat?" in tried.stdout
