"""Stands in for a listener: fills in a review's spreadsheet from what the calls really say.

Usage: python3 transcribe.py batch.csv pieces/
"""

import csv
import json
import sys
from pathlib import Path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def said_in(piece, turns):
    """The turns of the piece's side of the call whose middles lie in it."""
    start_s = piece["tags"]["cut_start_s"]
    texts = [
        turn["text"]
        for turn in turns
        if piece["id"].startswith(f"{turn['call']}-ch{turn['channel']}")
        and 0 <= (float(turn["start_s"]) + float(turn["end_s"])) / 2 - start_s < piece["duration_s"]
    ]
    return " ".join(texts) or "[silence]"


sheet, corpus = map(Path, sys.argv[1:])
recordings = json.loads((corpus / "corpus.json").read_text("utf-8"))["recordings"]
pieces = {piece["id"]: piece for piece in recordings}
turns = read_rows(Path(__file__).with_name("said.csv"))
rows = read_rows(sheet)
with sheet.open("w", encoding="utf-8-sig", newline="") as file:
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(row | {"text": said_in(pieces[row["recording"]], turns)} for row in rows)
