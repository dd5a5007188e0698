"""The peer in corpus.py: `import` or `degrade` a NeMo manifest with NumPy and soundfile.

Usage: corpus_numpy.py import|degrade MANIFEST OUT PROCESSES
"""

from __future__ import annotations

import hashlib
import json
import sys
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

RATE = 16_000
SNRS_DB = (20, 12, 6, 0)
Samples = NDArray[np.float32]


def read(path: Path) -> Samples:
    samples: Samples
    samples, rate = soundfile.read(path, dtype="float32")
    if rate != RATE:
        import soxr  # The quickest resampler for Python; loaded only where it is needed.

        samples = soxr.resample(samples, rate, RATE)
    return samples


def write(path: Path, samples: Samples) -> str:
    pcm = np.rint(samples * 32768).clip(-32768, 32767).astype(np.int16)
    soundfile.write(path, pcm, RATE)
    return hashlib.sha256(pcm.data).hexdigest()


def active_power(samples: Samples) -> float:
    """The mean power of the 20 ms frames within 40 dB of the loudest."""
    frames = samples[: len(samples) // 320 * 320].reshape(-1, 320)
    powers = np.einsum("ij,ij->i", frames, frames) / 320
    return float(powers[powers > powers.max() * 1e-4].mean())


@cache
def pink() -> Samples:
    hz = np.fft.rfftfreq(1 << 19, 1 / RATE)
    white = np.fft.rfft(np.random.default_rng(0).standard_normal(1 << 19))
    noise = np.fft.irfft(white * (hz > 35) / np.sqrt(hz + 1e-9))
    return np.asarray(0.1 * noise / noise.std(), dtype=np.float32)


def convert(out: Path, path: Path) -> list[str]:
    return [write(out / f"{path.stem}.wav", read(path))]


def degrade(out: Path, path: Path) -> list[str]:
    speech = read(path)
    start = int(path.stem) * 7919 % (len(pink()) - len(speech))
    noise = pink()[start : start + len(speech)]
    gain = (active_power(speech) * len(noise) / float(noise @ noise)) ** 0.5
    hashes = []
    for snr_db in SNRS_DB:
        mix = speech + noise * (gain * 10 ** (-snr_db / 20))
        peak = np.abs(mix).max()
        hashes.append(write(out / f"{path.stem}_{snr_db}.wav", mix / peak if peak > 1 else mix))
    return hashes


def main(job: str, manifest: Path, out: Path, processes: int) -> None:
    rows = map(json.loads, manifest.read_text().splitlines())
    paths = [manifest.parent / row["audio_filepath"] for row in rows]
    out.mkdir()
    work = partial(convert if job == "import" else degrade, out)
    if processes == 1:
        hashes = list(map(work, paths))
    else:
        with Pool(processes) as pool:
            hashes = pool.map(work, paths)
    (out / "hashes.json").write_text(json.dumps(hashes))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
