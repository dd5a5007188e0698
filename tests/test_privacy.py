"""Nothing private reaches an output, and no output replaces a file of the user's."""

import base64
import csv
import gzip
import json
import re
import shutil
import sys
import wave
from pathlib import Path

import pytest

import asrmark

# Each is planted in one kind of private place.
FOLDER, COLUMN = "Zq7Folder Ltd", "Zq7Customer"
KEY, PASSWORD, INHERITED = "sk-Xk4Vb9Rt2Wm6Hs8Jd3Lp5", "Gf5Tn1Cy7Mz", "Bw3Ju6Ea9Ko2Di"
STORED = Path(__file__).parent.parent / "crates/cli/tests/stored/format-1"
REPORTS = ["--html=r.html", "--markdown=r.md", "--csv=r.csv", "--json"]

ENGINE = """\
import base64, json, os, sys, urllib.parse
key = os.environ["MY_KEY"]
print(sys.argv, dict(os.environ), key[:-2], key[3:], " ".join(key), json.dumps(key),
      base64.b64encode(f"x:{key}".encode()), "".join(f"%{ord(c):02x}" for c in key),
      f"ftp://ann:{os.environ['OTHER'][::-1]}@host/", sep="\\n", file=sys.stderr)
if os.path.getsize(sys.argv[1]) == 44 + 2 * 1600:
    raise OSError(f"cannot open {__file__}")
print("open the gate")
"""


def write_table(folder, rows=3):
    """Recordings of one name in several folders, listed by absolute path."""
    lines = ["audio,text,speaker,customer,Line"]
    for n in range(1, rows + 1):
        path = folder / f"day{n}/call.wav"
        path.parent.mkdir(parents=True)
        with wave.open(str(path), "wb") as audio:
            audio.setparams((1, 2, 16_000, 0, "NONE", ""))
            audio.writeframes(b"\x00\x10\x00\xf0" * 800 * n)
        lines.append(f"{path},open the gate,voice{n % 2}x,{COLUMN}{n},line{n % 2}x")
    (folder / "calls.csv").write_text("\n".join(lines) + "\n")
    return folder / "calls.csv"


def readable(text):
    """The text, with whatever a page packs into it."""
    packed = re.findall(r'application/gzip">([^<]+)<', text)
    markdown = re.findall(r'markdown;charset=utf-8;base64,([^"]+)"', text)
    parts = [gzip.decompress(base64.b64decode(each)) for each in packed]
    return text + b"".join(parts + [base64.b64decode(each) for each in markdown]).decode()


def written_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path: readable(str(path.relative_to(folder)) + path.read_text("latin-1")) for path in files
    }


def assert_absent(outputs, *secrets):
    for name, text in outputs.items():
        for secret in secrets:
            at = text.find(secret)
            assert at < 0, f"{name}: {text[max(at - 150, 0) : at + 100]}"


def echo(name, text="open the gate"):
    return f"--engine={name}=command:sh -c 'echo {text}' {{audio}}"


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The working folder, which holds outputs alone."""
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / FOLDER / "data")


def test_nothing_planted_reaches_any_output(cli, here, table, monkeypatch):
    private = table.parent.parent
    (private / "engine.py").write_text(ENGINE)
    (private / "tmp").mkdir()
    planted = {"MY_KEY": KEY, "DB_PASSWORD": INHERITED, "OTHER": PASSWORD[::-1], "HOME": private}
    for name, value in {**planted, "TMPDIR": private / "tmp"}.items():
        monkeypatch.setenv(name, str(value))
    target = json.dumps([sys.executable, str(private / "engine.py"), "{audio}"])
    (private / "rules.txt").write_text("uh =>\n")
    (private / "BENCH.toml").write_text(
        f"corpus = 'data/calls.csv'\nrules = 'rules.txt'\ntag = ['line']\n"
        f"[engines.loud]\nkind = 'command'\ntarget = {target}\n"
    )
    many = [
        {"audio_filepath": f"{private}/{n}.wav", "text": "a b", "pred_text": "a", "who": COLUMN}
        for n in range(300)
    ]
    for name in ["one", "two"]:
        (private / name).mkdir()
        (private / name / "m.jsonl").write_text("\n".join(map(json.dumps, many)))
    hypotheses = [f"--hyp={private / name}/m.jsonl" for name in ["one", "two"]]

    def fails(samples):
        raise OSError(f"no {private / 'model.bin'} for {KEY[:-2]}")

    printed = [
        cli("run", private / "BENCH.toml", "--out", here / "run", "--json", status=1),
        cli("run", private / "BENCH.toml", "--dry-run", "--json"),
        cli("live", "--corpus", table, "--out", here / "live", echo("quiet")),
        cli("report", here / "run", here / "live", "--corpus", table, *REPORTS, status=1),
        cli("score", "--ref", private / "one/m.jsonl", *hypotheses, "--html=s.html", "--csv=s.csv"),
        cli("corpus", "import", table, "--out=imported"),
        cli("corpus", "degrade", table, "--noise", table.parent / "day3/call.wav", "--out=noisy"),
    ]
    asrmark.run(table, {"function": fails}, out=here / "python", retries=0)

    outputs = written_in(here) | {each.args[1]: each.stdout for each in printed}
    assert "application/gzip" in outputs[here / "s.html"]
    assert "OSError" in outputs[here / "r.html"]
    assert "Traceback" in outputs[here / "python/raw.jsonl"]
    parts = [key[at : at + 6] for key in [KEY, PASSWORD, INHERITED] for at in range(len(key) - 5)]
    encoded = base64.b64encode(f"x:{KEY}".encode()).decode()[8:16]
    paths = [str(here.parent), str(Path(sys.executable).parent), str(Path(__file__).parent)]
    assert_absent(outputs, "Zq7", "X k 4 V", "%58%6b", encoded, *parts, *paths)
    assert len(list((here / "r-audio").glob("*.ogg"))) == 3
    assert json.loads(printed[3].stdout)["engines"][0]["wer"]["errors"] == 3


def test_only_named_columns_are_kept_and_one_can_be_added_afterwards(cli, here, table):
    def tags(*args):
        cli(*args, "--csv=r.csv")
        return [
            name for name in Path("r.csv").read_text().split("\n")[0].split(",") if "tag_" in name
        ]

    run = ["run", "--corpus", table, "--out=run", echo("a")]
    assert cli(*run).stderr.count("columns left out: customer, Line;") == 1
    assert tags("report", "run") == ["tag_speaker"]
    assert tags("report", "run", "--corpus", table, "--tag=line") == ["tag_Line", "tag_speaker"]
    assert tags("report", "run", "--corpus", table, "--group-by=line") == [
        "tag_Line",
        "tag_speaker",
    ]
    assert "--corpus" in cli("report", "run", "--tag=line", status=2).stderr

    grouped = json.loads(cli(*run, "--group-by=line", "--json").stdout)
    assert [each["tag"] for each in grouped["by_tag"]] == ["Line"]
    cli(*run)
    assert tags("report", "run") == ["tag_Line", "tag_speaker"]

    score = ["score", "--ref", table, "--hyp", table, "--hyp-column=text"]
    assert tags(*score) == ["tag_speaker"]
    assert tags(*score, "--tag=LINE") == ["tag_Line", "tag_speaker"]
    for flag in ["--tag=lime", "--group-by=lime", "--anonymise=lime"]:
        assert "lime" in cli(*score, flag, status=2).stderr
        assert "lime" in cli("run", "--corpus", table, "--out=no", echo("a"), flag, status=2).stderr
    assert not Path("no").exists()


def test_a_report_finds_audio_that_was_read_with_flags_after_a_move(cli, here, tmp_path):
    table = write_table(here / "project/data")
    table.write_text(
        table.read_text().replace("audio,text", "Clip,Said").replace(f"{table.parent}/", "")
    )
    columns = {"audio_column": "Clip", "text_column": "Said", "channel": 0, "tag": "line"}
    asrmark.run(table, {"a": lambda samples: "open"}, out="project/run", **columns)
    Path("project").rename("moved")
    assert "plays 3 of 3" in cli("report", "moved/run", "--html=r.html").stderr


def test_programs_of_one_name_in_two_folders_are_two_engines(cli, here, table):
    def run(folder, status):
        script = table.parent / folder / "say.sh"
        script.write_text("echo open the gate")
        engine = f"--engine=a=command:sh '{script}' {{audio}}"
        return cli("run", "--corpus", table, "--out=run", engine, status=status).stderr

    run("day1", 0)
    assert "calls left: 0" in run("day1", 0)
    assert "target is" in run("day2", 2)


def test_a_stored_journal_is_reported_without_its_paths_and_still_resumes(cli, here, table):
    script = table.parent / "say.sh"
    script.write_text("echo open the gate")
    run = ["run", "--corpus", table, "--out=run", f"--engine=a=command:sh '{script}' '{{audio}}'"]
    cli(*run, "--tag=line")
    # As the release wrote it: whole paths as ids, in the target and in the command.
    text = re.sub(r"\.\.\.\w*/", f"{table.parent}/", Path("run/raw.jsonl").read_text())
    text = re.sub(r'"(day\d/call)"', rf'"{table.parent}/\1"', text)
    records = [json.loads(line) for line in text.splitlines()]
    records[0]["format"] = 1
    records[1] |= {"corpus": None, "corpus_path": str(table)}
    records.append({**records[-1], "ok": False, "text": None, "error": f"no {script}"})
    (table.parent / "old").mkdir()
    (table.parent / "old/raw.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    shutil.rmtree("run")

    result = cli("report", table.parent / "old", *REPORTS)
    assert_absent(written_in(here) | {"json": result.stdout}, "Zq7", str(here.parent))
    assert "plays 3 of 3" in result.stderr
    assert "tag_Line" in Path("r.csv").read_text()
    run[3] = f"--out={table.parent / 'old'}"
    assert "calls left: 0" in cli(*run).stderr


@pytest.mark.parametrize(
    ("before", "after", "names"),
    [
        (["--anonymise"], [], ["A", "B", "C"]),
        (["--anonymise", "ours"], [], ["A", "ours", "B"]),
        ([], ["--anonymise=ours"], ["A", "ours", "B"]),
    ],
)
def test_an_anonymised_report_has_figures_and_nothing_else(cli, here, table, before, after, names):
    run, apart = table.parent / "run", table.parent / "rival-apart"
    rivals = [echo("rival") + ",price_per_hour=7", "--engine=rival2=command:cat /rival/x {audio}"]
    flags = ["--corpus", table, "--tag=customer", "--tag=line", *rivals, echo("ours", "shut gate")]
    cli("run", *flags, "--out", run)
    cli("run", *flags, "--out", apart, "--phase=preliminary")
    full = json.loads(cli("report", run, "--json").stdout)

    result = cli("report", *before, run, apart, *REPORTS, *after)
    summary = json.loads(result.stdout)
    assert [engine["name"] for engine in summary["engines"]] == names
    for field in ["wer", "cer", "timing", "rank", "as_written"]:
        assert [e[field] for e in summary["engines"]] == [e[field] for e in full["engines"]]
    assert (summary["winner"], summary["engines"][0]["cost"]) == ("A", None)
    assert summary["engines"][0]["setup"] is None
    outputs = written_in(here) | {"json": result.stdout}
    private = [
        "rival",
        "Zq7",
        "day1",
        "voice1x",
        "line1x",
        "shut",
        "the gate",
        "sh -c",
        "calls.csv",
    ]
    assert_absent(outputs, *private, "data:audio", ".ogg")
    assert sorted(path.name for path in here.iterdir()) == ["r.csv", "r.html", "r.md"]
    assert "Errors against speed" in outputs[here / "r.html"]
    assert len(Path("r.csv").read_text().splitlines()) == 1 + 2 * 9


def test_outsiders_are_told_a_caution_with_a_letter_for_its_engine(here):
    heard = {"secret": ["open a gate"], "secret too": ["open a gate"]}
    asrmark.score(["open the gate"], heard).save(json="shown.json", anonymise=True)
    notes = json.loads(Path("shown.json").read_text("utf-8"))["notes"]
    assert notes[0] == "A and another engine gave identical transcripts."


def test_every_way_to_a_report_can_anonymise(cli, here, table):
    Path("BENCH.toml").write_text(f"corpus = '{table}'\nout = 'run'\nanonymise = true\n")
    assert cli("run", "--anonymise", "BENCH.toml", echo("rival")).stdout.startswith("A has a word")
    cli("live", "BENCH.toml", "--out=live", echo("rival"))
    rival = [f"--hyp=rival={table}", "--hyp-column=text"]
    cli("score", "--ref", table, *rival, "--anonymise", "--html=score.html")
    asrmark.load("run").save(html="saved.html", json="saved.json", anonymise=True)
    assert asrmark.load("run", anonymise=[]).winner == "A"
    assert asrmark.load("run", anonymise=["rival"]).winner == "rival"
    assert asrmark.load("run", anonymise=False).winner == "rival"
    reports = {path: text for path, text in written_in(here).items() if path.suffix != ".jsonl"}
    del reports[here / "BENCH.toml"]
    assert len(reports) == 9
    assert_absent(reports, "rival", "day1", "the gate")


def test_no_file_of_the_users_is_replaced(cli, here, table):
    paid = here / "paid"
    run = [
        "run",
        "--corpus",
        table,
        "--out=run",
        f"--engine=a=command:sh -c 'echo >{paid}' {{audio}}",
    ]
    Path("run").mkdir()
    for name in ["report.md", "report.html", "summary.json", "report-audio", "raw.jsonl"]:
        Path("run", name).write_text("# Speech recognition on my calls\n")
        assert name in cli(*run, status=2).stderr
        assert [path.name for path in Path("run").iterdir()] == [name]
        Path("run", name).unlink()
    assert not paid.exists()

    Path("run/report-audio").mkdir()
    Path("run/report-audio/0123456789abcdef.ogg").write_text("mine")
    cli(*run)
    cli(*run, "--no-audio")
    assert [path.read_text() for path in Path("run/report-audio").iterdir()] == ["mine"]

    references = table.read_text()
    cli("report", "run", "--corpus", table.parent, "--csv", table, status=2)
    with pytest.raises(asrmark.errors.OutputError):
        asrmark.score(["a"], {"b": ["a"]}).save(json=table)
    assert table.read_text() == references

    for _ in range(2):
        cli("report", "run", *REPORTS)
    Path("r.md").write_text(Path("r.md").read_text().replace("## Method", "My notes\n## Method"))
    assert "edited" in cli("report", "run", *REPORTS, status=2).stderr


def test_a_markdown_report_of_the_release_is_rewritten(cli, here):
    cli("report", STORED / "files", "--markdown=r.md")
    now = Path("r.md").read_text()
    Path("r.md").write_text(now[: now.index("\n<!-- asrmark")])
    cli("report", STORED / "files", "--markdown=r.md")
    assert Path("r.md").read_text() == now


def test_the_csv_has_the_rows_of_a_run_that_stands_apart(cli, here, table):
    for name, boundary in [("a", "request"), ("b", "end-to-end")]:
        cli("run", "--corpus", table, "--out", name, echo(name), "--boundary", boundary)
    cli("report", "a", "b", "--csv=r.csv")
    rows = list(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))
    seen = [(row["engine"], bool(row["apart_because"]), bool(row["request_ms"])) for row in rows]
    assert seen == 3 * [("a", False, True)] + 3 * [("b", True, False)]


def test_no_recording_is_given_the_audio_or_the_words_of_another(cli, here, table):
    table.write_text(table.read_text().replace(str(table.parent), "/old"))
    cli("corpus", "import", table, "--audio-dir", table.parent, "--out=all")
    recordings = json.loads(Path("all/corpus.json").read_text())["recordings"]
    assert [each["duration_s"] for each in recordings] == [0.1, 0.2, 0.3]
    one = table.parent / "day1"
    assert "one file" in cli("corpus", "import", table, "--audio-dir", one, status=2).stderr

    with wave.open("both.wav", "wb") as audio:
        audio.setparams((2, 2, 16_000, 0, "NONE", ""))
        audio.writeframes(b"\x00\x10\x00\xf0" * 1600)
    Path("both.csv").write_text("audio,text,other\nboth.wav,hello,hi\n")
    run = ["run", "--corpus=both.csv", "--channel=split", echo("a")]
    assert "one reference" in cli(*run, status=2).stderr
    cli(*run, "--text-column=text,other")
