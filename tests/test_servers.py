"""Real third-party servers. Wyoming always runs; SERVERS=whispercpp,transformers adds more."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SERVERS = sorted({"wyoming", *filter(None, os.environ.get("SERVERS", "").split(","))})


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="module", params=SERVERS)
def server(request):
    """A running server, as a value for --engine."""
    script = ROOT / "scripts/servers"
    env = os.environ | {"PORT": str(free_port())}
    try:
        yield subprocess.check_output([script, "start", request.param], env=env, text=True).strip()
    finally:
        subprocess.run([script, "stop", request.param], env=env, check=True)


@pytest.fixture
def corpus(tmp_path):
    recording = {
        "id": "boat",
        "audio": str(ROOT / "crates/core/samples/warm-up.wav"),
        "text": "A small boat drifted past the quiet harbor.",
    }
    path = tmp_path / "corpus.json"
    path.write_text(json.dumps({"format": 1, "language": "en", "recordings": [recording]}))
    return path


@pytest.mark.parametrize("job", ["run", "live"])
def test_a_real_server_is_ranked(cli, server, corpus, tmp_path, job):
    flags = ["--corpus", corpus, "--out", tmp_path / "out", "--timeout", 240, "--json"]
    [engine] = json.loads(cli(job, "--engine", server, *flags).stdout)["engines"]
    assert (engine["rank"], engine["failed_attempts"]) == (1, 0)
    assert engine["wer"]["reference"] == 8
    assert engine["wer"]["errors"] <= 3


@pytest.mark.parametrize("server", ["wyoming"], indirect=True)
def test_a_wyoming_server_that_hangs_up_is_a_failure(cli, server):
    tried = cli("engines", f"{server},language=no-such-language", "--json", status=1)
    [trial] = json.loads(tried.stdout)["engines"]
    assert trial["text"] is None
    assert "hung up" in trial["error"] or "connection broke" in trial["error"]
