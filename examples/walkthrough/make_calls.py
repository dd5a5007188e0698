"""Makes the calls again from the texts in said.csv, and writes each turn's times there.

Needs asrmark, espeak-ng, ffmpeg and NumPy.
"""

import csv
import json
import subprocess
import tempfile
import wave
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
RATE = 16000
PAUSE_S = 1.0
AGENT = "piper:en_US-ljspeech-medium"
CUSTOMERS = ["piper:en_US-john-medium", "piper:en_GB-cori-high"]


def speak(texts, voice, snr_db):
    """The samples of each text, in noise."""
    with tempfile.TemporaryDirectory() as folder:
        recipe, corpus = Path(folder, "recipe.toml"), Path(folder, "corpus")
        settings = {"voices": [voice], "noises": ["pink"], "snr_db": [snr_db], "phrases": texts}
        recipe.write_text("".join(f"{key} = {json.dumps(settings[key])}\n" for key in settings))
        subprocess.run(["asrmark", "corpus", "synth", recipe, "--out", corpus], check=True)
        for path in sorted(corpus.glob("audio/*.wav")):
            with wave.open(str(path)) as audio:
                yield np.frombuffer(audio.readframes(audio.getnframes()), "<i2")


def record(call, turns, customer):
    """Writes one call, in which the agent and the customer take turns."""
    texts = [turn["text"] for turn in turns]
    sides = [speak(texts[0::2], AGENT, 15), speak(texts[1::2], customer, 10)]
    stereo = np.zeros((0, 2), "<i2")
    for turn in turns:
        channel = int(turn["channel"])
        speech = next(sides[channel])
        turn["start_s"] = round(len(stereo) / RATE, 2)
        turn["end_s"] = round((len(stereo) + len(speech)) / RATE, 2)
        block = np.zeros((len(speech) + int(PAUSE_S * RATE), 2), "<i2")
        block[: len(speech), channel] = speech
        stereo = np.concatenate([stereo, block])
    source = f"-f s16le -ar {RATE} -ac 2 -i -".split()
    telephone = ["-ar", "8000", "-joint_stereo", "0", "-q:a", "7", "-bitexact"]
    command = ["ffmpeg", "-v", "error", "-y", *source, *telephone, HERE / f"calls/{call}.mp3"]
    subprocess.run(command, input=stereo.tobytes(), check=True)


with (HERE / "said.csv").open(newline="") as file:
    rows = list(csv.DictReader(file))
for number, call in enumerate(sorted({row["call"] for row in rows})):
    record(call, [row for row in rows if row["call"] == call], CUSTOMERS[number % 2])
with (HERE / "said.csv").open("w", newline="") as file:
    writer = csv.DictWriter(file, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
