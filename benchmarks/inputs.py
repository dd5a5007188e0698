"""Inputs of any size, drawn from the public transcripts and speech. Their times are invented."""

from __future__ import annotations

import csv
import itertools
import json
import random
import wave
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import harness

SETS = {"en": "en-voxpopuli", "ru": "ru-fleurs", "fa": "fa-fleurs"}
MIXED = ("en", "ru", "fa")
WORD_S = 0.4
# The reference, and three engines.
SIDES = 4

Record = dict[str, Any]
# One utterance: its reference, and then each engine's text.
Row = tuple[str, ...]


@cache
def _utterances(language: str, sides: int) -> list[Row]:
    """Engines beyond the set's own are those again, with a word in thirty left out."""
    folder, chance = harness.data(f"transcripts/{SETS[language]}"), random.Random(0)
    files = [folder / "ref.txt", *sorted(folder.glob("hyp.*.txt"))]
    real = [list(harness.read_kaldi(file).values()) for file in files]
    more = (
        [" ".join(word for word in text.split() if chance.random() > 1 / 30) for text in texts]
        for texts in itertools.cycle(real[1:])
    )
    columns = itertools.islice(itertools.chain(real, more), sides)
    return [row for row in zip(*columns, strict=True) if row[0]]


def utterances(count: int, languages: Sequence[str] = MIXED, sides: int = SIDES) -> list[Row]:
    chance = random.Random(count)
    return [chance.choice(_utterances(chance.choice(languages), sides)) for _ in range(count)]


def call(minutes: int, language: str = "en", speakers: int = 4) -> list[list[Record]]:
    """The turns of one recording, for the reference and for each engine."""
    chance, now = random.Random(minutes), 0.0
    sides: list[list[Record]] = [[] for _ in range(SIDES)]
    while True:
        row, speaker = chance.choice(_utterances(language, SIDES)), chance.randrange(speakers)
        start, now = now + 0.5, now + 0.5 + WORD_S * len(row[0].split())
        if now > 60 * minutes:
            return sides
        for side, (turns, text) in enumerate(zip(sides, row, strict=True)):
            taken_for = chance.randrange(speakers) if side and chance.random() < 0.1 else speaker
            late = chance.random() / 5 if side else 0
            times = {"start_s": round(start + late, 2), "end_s": round(now + late, 2)}
            turns.append({"speaker": f"S{taken_for}", "text": text} | times)


def words_of(turn: Record) -> Iterator[Record]:
    words = turn["text"].split()
    each_s = (turn["end_s"] - turn["start_s"]) / max(1, len(words))
    for number, word in enumerate(words):
        start, end = (round(turn["start_s"] + at * each_s, 3) for at in (number, number + 1))
        yield turn | {"text": word, "start_s": start, "end_s": end}


def text_of(turns: Iterable[Record]) -> str:
    return " ".join(turn["text"] for turn in turns)


def write(path: Path, lines: Iterable[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def write_table(path: Path, rows: Sequence[Record]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def seglst(turns: list[Record], sessions: int = 1) -> Iterator[str]:
    yield as_json(
        [
            {"session_id": f"call{number * sessions // len(turns)}", "speaker": turn["speaker"]}
            | {"start_time": turn["start_s"], "end_time": turn["end_s"], "words": turn["text"]}
            for number, turn in enumerate(turns)
        ]
    )


def rttm(turns: list[Record]) -> Iterator[str]:
    for turn in turns:
        times = f"{turn['start_s']} {turn['end_s'] - turn['start_s']:.2f}"
        yield f"SPEAKER call 1 {times} <NA> <NA> {turn['speaker']} <NA> <NA>"


def whisper_json(turns: list[Record]) -> Iterator[str]:
    def timed(part: Record, name: str) -> Record:
        return {name: f" {part['text']}", "start": part["start_s"], "end": part["end_s"]}

    segments = [
        timed(turn, "text") | {"words": [timed(word, "word") for word in words_of(turn)]}
        for turn in turns
    ]
    yield as_json({"text": text_of(turns), "segments": segments})


def vtt(turns: list[Record]) -> Iterator[str]:
    def clock(seconds: float) -> str:
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"

    yield "WEBVTT"
    for turn in turns:
        yield f"\n{clock(turn['start_s'])} --> {clock(turn['end_s'])}"
        yield f"{turn['speaker']}: {turn['text']}"


def textgrid(turns: list[Record]) -> Iterator[str]:
    """Praat's short form, with a tier of words."""
    words = [word for turn in turns for word in words_of(turn)]
    whole = ["0", str(turns[-1]["end_s"])]
    yield from [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        *whole,
        "<exists>",
        "1",
    ]
    yield from ['"IntervalTier"', '"words"', *whole, str(len(words))]
    for word in words:
        text = word["text"].replace('"', '""')
        yield f'{word["start_s"]}\n{word["end_s"]}\n"{text}"'


@cache
def _speech() -> bytes:
    clips = []
    for path in sorted(harness.data("speech/ru").glob("*.wav")):
        with wave.open(str(path)) as audio:
            clips.append(audio.readframes(audio.getnframes()))
    return b"".join(clips)


def write_speech(path: Path, seconds: float, channels: int = 1, rate: int = 16000) -> Path:
    """The Russian clips, over and over. At another rate they change their pitch."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as audio:
        audio.setparams((channels, 2, rate, 0, "NONE", ""))
        for left in range(2 * channels * int(rate * seconds), 0, -len(_speech())):
            audio.writeframesraw(_speech()[:left])
    return path


def attempts(engine: str, answers: Iterable[tuple[Record, Record]]) -> Iterator[Record]:
    """A journal's line for each recording and its answer: a `text`, and perhaps `words`."""
    chance, now = random.Random(engine), 0
    for recording, answer in answers:
        sent, now = now, now + chance.randrange(10**8, 10**9)
        hashes = dict.fromkeys(("bytes_sha256", "pcm_sha256"), recording["pcm_sha256"])
        clock = {"due_ns": sent, "sent_ns": sent, "received_ns": now, "done_ns": now}
        yield {
            "type": "attempt",
            "engine": engine,
            "recording": recording["id"],
            "ok": True,
            **answer,
            "raw": {"status": 200, "body": as_json(answer)},
            "sent": {"audio_s": recording["duration_s"]} | hashes,
            "clock": clock | {"prepare_ns": 10**6, "encode_ns": 0},
        }


def write_run(
    folder: Path, seconds: float, texts: Sequence[str | None], answers: Sequence[list[Record]]
) -> Path:
    """A finished run whose recordings share one file of audio. `answers` are by engine."""
    corpus = folder / "corpus"
    source = write_speech(folder / "audio/speech.wav", seconds)
    harness.run(harness.ASRMARK, "corpus", "import", source.parent, "--out", corpus)
    source.unlink()
    clip = json.loads((corpus / "corpus.json").read_text("utf-8"))["recordings"][0]
    recordings = [
        clip | {"id": f"u{number}", "text": text, "tags": {"speaker": f"s{number // 20}"}}
        for number, text in enumerate(texts)
    ]
    write(corpus / "corpus.json", [as_json({"format": 2, "recordings": recordings})])

    def lines() -> Iterator[Record]:
        about = {"id": "benchmark", "corpus": {"name": "drawn", "synthetic": False}}
        conditions = {"boundary": "request", "codec": "pcm", "phase": "final", "concurrency": 1}
        yield {"type": "run", "format": 3} | about | conditions
        engines = [{"name": f"e{number}"} for number in range(len(answers))]
        yield {"type": "start", "corpus_path": str(corpus), "engines": engines}
        yield from ({"type": "recording"} | recording for recording in recordings)
        for engine, own in zip(engines, answers, strict=True):
            yield from attempts(engine["name"], zip(recordings, own, strict=True))

    return write(folder / "run/raw.jsonl", map(as_json, lines())).parent
