"""LiveKit's own plugins, against mocks of their services with known delays and faults."""

import json
import os
import socket
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest
from environments import python
from hosted_runs import measure, tone, write_corpus

KEY = "4f9a0c2b7d1e8f3a55"
AUDIO = tone(0.73)
OPTIONS = {
    "deepgram": "",
    "assemblyai": "",
    "elevenlabs": ",model=scribe_v2_realtime,include_timestamps=true",
    "soniox": ",params.model=some-model",
}


@pytest.fixture(scope="module")
def address():
    command = [python("livekit"), Path(__file__).with_name("vendor_mocks.py")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as mocks:
        yield f"127.0.0.1:{mocks.stdout.readline().strip()}"
        mocks.kill()


@pytest.fixture
def run(program, address, tmp_path):
    """Gives the run, and each connection that the mock had."""

    def run(vendor, fault="none", *flags, delay_ms=0, options=None, url=None, **how):
        corpus = write_corpus(tmp_path / "corpus", {"r": (AUDIO, "red fox")}, "ru")
        url = url or f"ws://{address}/{vendor}/{delay_ms}/{fault}"
        engine = f"livekit:{vendor},base_url={url},key_env=SOME_NAME,python={python('livekit')}"
        engine += OPTIONS[vendor] if options is None else options
        flags = ("--warmup=0", "--retries=0", *flags)
        env = os.environ | {"SOME_NAME": KEY}
        done = measure(program, corpus, tmp_path / "out", engine, *flags, env=env, **how)
        assert not any(KEY.encode() in file.read_bytes() for file in done.out.glob("*.*"))
        return done, json.load(urlopen(f"http://{address}/log"))

    return run


@pytest.mark.parametrize("command", ["run", "live"])
@pytest.mark.parametrize("vendor", OPTIONS)
def test_a_plugin_gets_the_audio_key_and_language_and_its_words_are_kept(run, vendor, command):
    done, connections = run(vendor, delay_ms=400, command=command)
    (answer,), connection = done.attempts, connections[-1]
    assert answer["text"] == "red fox"
    assert bytes.fromhex(connection["audio"]) == AUDIO
    assert KEY in json.dumps(connection["headers"])
    assert "ru" in json.dumps([connection["query"], connection["sent"]]).replace("\\", "").split(
        '"'
    )
    words = [(word["text"], word["start_s"], word["end_s"]) for word in answer["words"]]
    each = [("red", 0.1, 0.3), ("fox", 0.3, 0.6)]
    assert words == ([("red fox", 0.1, 0.6)] if vendor == "soniox" else each)
    if vendor in ("deepgram", "assemblyai"):
        assert {(word["speaker"], word["confidence"]) for word in answer["words"]} == {
            ("S1" if vendor == "deepgram" else "A", 0.9)
        }
    if command == "live":
        # The mock closes 300 ms after its text, and the plugins end later still, or never.
        assert 400 <= done.engine["live"]["final"]["median_ms"] < 650


@pytest.mark.parametrize("vendor", OPTIONS)
def test_a_vendors_own_end_of_the_turn_is_timed(run, vendor):
    done, connections = run(vendor, "finds-end", "--endpointing=server", command="live")
    ends = done.engine["live"]["endpointing"]
    assert (done.texts, ends["missed"], ends["cut_offs"]) == ({"r": "red fox"}, 0, 0)
    assert 270 <= ends["delay"]["median_ms"] < 1000
    if vendor == "elevenlabs":
        assert connections[-1]["query"]["commit_strategy"] == "vad"


def test_the_handshake_is_no_part_of_the_time(run):
    done, _ = run("deepgram", "slow-handshake")
    assert done.engine["timing"]["request"]["median_ms"] < 500


def test_an_empty_final_text_ends_the_turn_when_it_comes(run):
    done, _ = run("deepgram", "silence", delay_ms=400, command="live")
    assert done.texts == {"r": ""}
    assert 400 <= done.engine["live"]["final"]["median_ms"] < 650


def test_a_slow_service_is_waited_for(run):
    done, _ = run("elevenlabs", delay_ms=1500, options=OPTIONS["elevenlabs"] + ",quiet_s=0.2")
    assert done.texts == {"r": "red fox"}


def test_a_plugin_that_takes_only_files_gets_the_whole_recording(run, address):
    done, _ = run("elevenlabs", options="", url=f"http://{address}")
    assert done.texts == {"r": "red fox"}


def test_a_model_that_takes_no_language_is_told_none(run):
    done, _ = run("assemblyai", options=",model=universal-streaming-english")
    assert done.texts == {"r": "red fox"}


@pytest.mark.parametrize(
    ("vendor", "fault", "cause"),
    [
        ("deepgram", "503", "status 503"),
        ("assemblyai", "401", "check the key"),
        ("deepgram", "error-close", "1011 overloaded"),
        ("assemblyai", "no-final", "before its final text"),
        ("soniox", "early-close", "the stream"),
    ],
)
def test_a_fault_is_a_failure_and_the_plugin_does_not_retry(run, vendor, fault, cause):
    done, connections = run(vendor, fault, status=1)
    (attempt,) = done.attempts
    assert cause in attempt["error"]
    assert len(connections) == 1


def test_a_service_that_the_plugin_gives_up_on_is_no_silence(run):
    done, _ = run("assemblyai", "silence", delay_ms=8000, status=1)
    assert "before its final text" in done.attempts[0]["error"]


def test_an_address_where_nothing_listens_stops_the_engine(run):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done, _ = run("deepgram", url=f"ws://127.0.0.1:{unused.getsockname()[1]}", status=1)
    assert "was stopped" in done.stderr
