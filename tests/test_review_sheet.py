"""`review --export` and `--import`, and the corpus that `--out` writes."""

import csv
import json

import pytest
from review_runs import read_wav, tone_run

import asrmark

HEARD = {
    "0007": ["открой ворота", "открой ворота", "открой борода"],
    "2024-01-05": ["=1+1 плюс", "=1+1 плюс", "один плюс"],
    "-dash": ['он сказал "да"; -5, нет', 'он сказал "да"; -5, нет', "он сказал да"],
    "digits": ["1/2", "1/2", "12"],
    "quiet": ["", "", "спасибо"],
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def texts_of(run, out):
    written = asrmark.review(run, out=out)
    recordings = json.loads((out / "corpus.json").read_text(encoding="utf-8"))["recordings"]
    assert written.recordings == len(recordings)
    return {each["id"]: each["text"] for each in recordings}


@pytest.fixture
def run(tmp_path):
    return tone_run(tmp_path, HEARD, language="ru")


@pytest.fixture
def rows(run, tmp_path):
    """The exported rows, by recording."""
    assert asrmark.review(run, export=tmp_path / "batch.csv", count=9).items == len(HEARD)
    return {row["recording"].lstrip("'"): row for row in read(tmp_path / "batch.csv")}


def test_an_export_has_its_clips_and_no_formula_or_engine(rows, tmp_path):
    for name, row in rows.items():
        assert list(row) == ["item", "recording", "audio", "draft", "text"]
        assert row["text"] == ""
        assert not any(cell.startswith(("=", "-")) or "secret" in cell for cell in row.values())
        clip, source = tmp_path / row["audio"], tmp_path / f"calls/{name}.wav"
        assert list(read_wav(str(clip))) == list(read_wav(str(source)))


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ";"), ("utf-16", "\t"), ("cp1251", ";")]
)
def test_a_file_comes_back_from_a_spreadsheet(run, rows, tmp_path, encoding, separator):
    for row in rows.values():
        row |= {"item": row["item"].upper(), "text": row["draft"], "Notes": "ок"}
    rows["0007"] |= {"recording": "7", "text": " открой\nворота "}
    rows["2024-01-05"] |= {"recording": "05.01.2024"}
    rows["digits"] |= {"draft": "01.фев", "text": "[Cannot tell]"}
    rows["quiet"] |= {"text": "[SILENCE]"}
    path = write(tmp_path / "back.csv", [*rows.values()][::-1], encoding, delimiter=separator)
    named = "windows-1251" if encoding == "cp1251" else None
    assert asrmark.review(run, import_=path, encoding=named).taken == 5
    again = asrmark.review(run, import_=path, encoding=named)
    assert (again.taken, again.unchanged) == (0, 5)
    expected = {name: texts[0] for name, texts in HEARD.items() if name != "digits"}
    with pytest.warns(asrmark.AsrmarkWarning, match="drawn mostly"):
        assert texts_of(run, tmp_path / "checked") == expected


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"item": "i999-ffff"}, "i999-ffff"),
        ({"item": ""}, "names no item"),
        ({"recording": "quiet"}, "its recording is `0007`"),
        ({"audio": "batch-audio/i99-ffff_0000.wav"}, "its audio"),
        ({"draft": "закрой ворота", "text": ""}, "corrections go in the column `text`"),
        ({"draft": "?????? ??????"}, "CSV UTF-8"),
        ({"text": "#ИМЯ?"}, "spreadsheet's error"),
        ({"text": "-"}, "[silence]"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_taken(cli, run, rows, tmp_path, change, said):
    before, bad = (run / "review.jsonl").read_bytes(), rows.pop("0007") | {"text": "да"} | change
    path = write(tmp_path / "back.csv", [row | {"text": "да"} for row in rows.values()] + [bad])
    stderr = cli("review", run, "--import", path, status=2).stderr
    assert all(part in stderr for part in ["back.csv, line 6", bad["item"], said]), stderr
    assert (run / "review.jsonl").read_bytes() == before


def test_blanks_stay_open_and_work_is_never_exported_over(cli, run, rows, tmp_path):
    path, done = tmp_path / "batch.csv", rows["0007"]
    done["text"] = "открой"
    write(path, [*rows.values(), done | {"text": "закрой"}])
    assert "another text" in cli("review", run, "--import", path, status=2).stderr
    write(path, list(rows.values()))
    assert "not imported yet" in cli("review", run, "--export", path, status=2).stderr
    taken = json.loads(cli("review", run, "--import", path, "--json").stdout)
    assert (taken["taken"], taken["blank"], taken["review"]["items"]) == (1, 4, 1)
    cli("review", run, "--export", path)
    assert {row["item"] for row in read(path)} == {it["item"] for it in rows.values()} - {
        done["item"]
    }
    assert not (tmp_path / done["audio"]).exists()


def test_a_file_is_taken_although_engines_added_since_have_changed_its_drafts(run, rows, tmp_path):
    others = ["совсем другое дело"] * 3
    tone_run(tmp_path, {name: texts + others for name, texts in HEARD.items()}, language="ru")
    asrmark.review(run, export=tmp_path / "later.csv")
    assert "совсем" in read(tmp_path / "later.csv")[0]["draft"]
    path = write(tmp_path / "back.csv", [row | {"text": "да"} for row in rows.values()])
    assert asrmark.review(run, import_=path).taken == 5


def test_a_corrected_reference_reaches_the_report_and_the_corpus(tmp_path):
    references = {"wrong": "please open the late now", "right": "close the door"}
    heard = {"wrong": ["please open the gate now"] * 3, "right": ["close the door"] * 3}
    run, path = tone_run(tmp_path, heard, references), tmp_path / "batch.csv"
    asrmark.review(run, export=path)
    [row] = read(path)
    assert row["draft"] == references["wrong"]
    asrmark.review(run, import_=write(path, [row | {"text": heard["wrong"][0]}]))
    assert asrmark.load(run).engines[0].wer.errors == 0
    assert texts_of(run, tmp_path / "fixed") == {name: it[0] for name, it in heard.items()}


def test_no_row_is_marked_as_the_winner_before_the_review_is_decided(cli, run, rows, tmp_path):
    done = write(tmp_path / "done.csv", [rows["0007"] | {"text": "открой борода"}])
    assert not asrmark.review(run, import_=done).review.decided
    cli("report", run, "--html", tmp_path / "page.html", "--no-audio")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "No winner yet" in page
    assert '<tr class="best">' not in page
