"""Small recordings for the tests of data sets, with the hashes that they must get."""

import hashlib
import io
import json
import wave

import numpy as np


def samples(number, length=None):
    """Noise, which does not compress, and which is longer for each later number."""
    size = length or 1600 + 160 * number
    return np.random.default_rng(number).integers(-9000, 9000, size, dtype="<i2")


def wav(pcm, rate=16000):
    file = io.BytesIO()
    with wave.open(file, "wb") as audio:
        audio.setparams((pcm.shape[1] if pcm.ndim == 2 else 1, 2, rate, 0, "NONE", ""))
        audio.writeframes(pcm.tobytes())
    return file.getvalue()


def sha256(pcm):
    return hashlib.sha256(pcm.tobytes()).hexdigest()


def rows(numbers, length=None):
    """As a data set on the hub has them."""
    return [
        {
            "audio": {"bytes": wav(samples(number, length)), "path": f"clip{number}.wav"},
            "text": f"words {number}",
            "speaker_id": number % 3,
        }
        for number in numbers
    ]


def expected(numbers, length=None):
    return [(f"clip{n}", f"words {n}", sha256(samples(n, length))) for n in numbers]


def imported(folder):
    return json.loads((folder / "corpus.json").read_text("utf-8"))["recordings"]


def journaled(folder, kind="recording"):
    lines = map(json.loads, (folder / "raw.jsonl").read_text("utf-8").splitlines())
    return [line for line in lines if line["type"] == kind]


def essentials(recordings):
    return [(each["id"], each["text"], each["pcm_sha256"]) for each in recordings]
