"""Manifests that the real lhotse wrote. It needs PyTorch, and so is tested with the runtimes."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from environments import python


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lhotse")
    script = Path(__file__).with_name("write_lhotse.py")
    subprocess.run([python("lhotse"), script, folder], check=True)
    return folder


def imported(cli, source, out):
    cli("corpus", "import", source, "--out", out)
    return json.loads((out / "corpus.json").read_text("utf-8"))["recordings"]


@pytest.mark.parametrize("source", ["trimmed.jsonl.gz", "set_supervisions_test.jsonl.gz", "."])
def test_cuts_and_supervisions_give_the_audio_that_lhotse_loads(cli, folder, tmp_path, source):
    recordings = imported(cli, folder / source, tmp_path / "out")
    assert [each["text"] for each in recordings] == [f"words {id}" for id in "abcd"]
    assert [each["tags"]["speaker"] for each in recordings] == ["Ann", "Bob"] * 2
    for each in recordings:
        loaded = (folder / f"{each['id']}.pcm").read_bytes()
        assert (each["pcm_sha256"], each["language"]) == (hashlib.sha256(loaded).hexdigest(), "fa")


def test_a_cut_with_several_supervisions_keeps_them_as_segments(cli, folder, tmp_path):
    mono, call = imported(cli, folder / "whole.json", tmp_path / "out")
    assert (mono["text"], call["text"], call["duration_s"]) == (
        "words a words b",
        "words c words d",
        4,
    )
    assert mono["segments"][1] == {"speaker": "Bob", "start_s": 2, "end_s": 4, "text": "words b"}


@pytest.mark.parametrize("source", ["faster.jsonl", "padded.jsonl"])
def test_a_cut_whose_audio_is_in_no_file_is_refused(cli, folder, source):
    assert "save_audios" in cli("corpus", "verify", folder / source, status=2).stderr
