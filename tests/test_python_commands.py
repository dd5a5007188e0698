"""Whatever a command does, Python does under the same name."""

import json
import keyword
import re
import shutil

import pandas as pd
import pytest
from clips import essentials, expected, imported, journaled, rows, samples, wav

import asrmark

ECHO = "echo=command:echo hello {audio}"


@pytest.fixture
def table(tmp_path):
    for number in range(3):
        (tmp_path / f"clip{number}.wav").write_bytes(wav(samples(number)))
    lines = [f"clip{number}.wav,words {number}" for number in range(3)]
    (tmp_path / "calls.csv").write_text("\n".join(["Rec,text", *lines]))
    return tmp_path / "calls.csv"


@pytest.mark.parametrize(("words", "module"), [([], asrmark), (["corpus"], asrmark.corpus)])
def test_every_command_has_its_name_in_python(cli, words, module):
    listed = cli(*words, "--help").stdout.split("Commands:")[1].split("\n\n")[0]
    names = set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - {"help", "completions"}
    assert len(names) > 3
    assert {name + "_" * keyword.iskeyword(name) for name in names} <= set(module.__all__)


def test_results_are_what_the_commands_print(cli, table):
    def printed(*words, status=0):
        return json.loads(cli(*words, "--json", status=status).stdout)

    assert asrmark.rtf((10, 2), "100:90").to_dict() == printed("rtf", "10:2", "100:90")
    assert asrmark.engines().to_dict() == printed("engines")
    assert asrmark.schema("corpus") == printed("schema", "corpus")
    assert asrmark.corpus.verify(table, audio_column="Rec").to_dict() == printed(
        "corpus", "verify", table, "--audio-column=Rec"
    )


def test_a_file_and_rows_in_memory_import_alike(table, tmp_path):
    written = asrmark.corpus.import_(table, tmp_path / "file", audio_column="Rec", language="en")
    assert (written.recordings, written.language) == (3, "en")
    asrmark.corpus.import_(rows(range(3)), tmp_path / "rows")
    for folder in ["file", "rows"]:
        assert essentials(imported(tmp_path / folder)) == expected(range(3))
    with pytest.raises(asrmark.UsageError, match="did you mean channel"):
        asrmark.corpus.import_(table, chanel=0)


def test_degrade_makes_the_commands_bytes(cli, table, tmp_path):
    asrmark.corpus.degrade(
        table, tmp_path / "ours", audio_column="Rec", snr=["clean", -3], telephone=True
    )
    flags = ["--audio-column=Rec", "--snr=clean,-3", "--telephone", "--out", tmp_path / "its"]
    cli("corpus", "degrade", table, *flags)
    assert len(imported(tmp_path / "ours")) == 6
    assert imported(tmp_path / "ours") == imported(tmp_path / "its")


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not on PATH")
def test_synth_speaks_a_list_of_phrases(tmp_path):
    (tmp_path / "phrases.txt").write_text("open the gate\n")
    written = asrmark.corpus.synth(tmp_path / "phrases.txt", tmp_path / "c", voice="espeak:en")
    assert written.synthetic
    assert {each["text"] for each in imported(tmp_path / "c")} == {"open the gate"}


def test_an_engine_is_tried():
    (tried,) = asrmark.engines(ECHO).engines
    assert tried.ok
    assert tried.text.startswith("hello")


def test_what_ready_raises_ends_a_server():
    def ready(url):
        raise LookupError(url)

    with pytest.raises(LookupError, match=r"http://127\.0\.0\.1:\d+"):
        asrmark.serve(ECHO, listen="127.0.0.1:0", ready=ready)


@pytest.mark.parametrize(
    ("suite", "names"),
    [
        (lambda frame, path: {"new": frame, "old": path}, ["new", "old"]),
        (lambda frame, path: [frame, path], ["corpus-1", "calls"]),
    ],
)
def test_a_suite_joins_frames_and_files(suite, names, table, tmp_path):
    frame = pd.DataFrame({"id": ["x"], "Rec": [wav(samples(7))], "text": ["words"]})
    engines = {"e": lambda samples: "words"}
    report = asrmark.run(suite(frame, table), engines, out=tmp_path / "run", audio_column="Rec")
    assert {each.name for each in report.suite.corpora} == set(names)
    ids = [each["id"] for each in journaled(tmp_path / "run")]
    assert ids == [f"{names[0]}/x", *(f"{names[1]}/clip{number}" for number in range(3))]
