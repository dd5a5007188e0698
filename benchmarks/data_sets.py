"""Reading and decoding 10 hours of Parquet against `datasets`; memory by the hour; a sample.

Needs `datasets` with torchcodec and FFmpeg, soundfile, and 2 GB in the temporary folder.
"""

from __future__ import annotations

import io
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import datasets
import numpy as np
import soundfile

from harness import ASRMARK, Cost, data, race, run, table

RATE = 16_000
CLIPS_AN_HOUR, CLIP_S, HOURS = 360, 10, 10
SAMPLE = 100


def write_shard(path: Path, form: str) -> None:
    """An hour of real speech, as `datasets` writes it. No two clips are the same."""
    files = sorted(data("speech/en").glob("*.flac"))
    speech = np.concatenate([soundfile.read(file, dtype="int16")[0] for file in files])
    starts = np.linspace(0, len(speech) - CLIP_S * RATE, CLIPS_AN_HOUR, dtype=int)
    rows = []
    for start in starts:
        file = io.BytesIO()
        soundfile.write(file, speech[start : start + CLIP_S * RATE], RATE, format=form)
        rows.append({"audio": {"bytes": file.getvalue(), "path": None}, "text": "some words"})
    datasets.Dataset.from_list(rows).cast_column("audio", datasets.Audio()).to_parquet(path)


def write_set(folder: Path, shard: Path, hours: int) -> Path:
    folder.mkdir()
    for hour in range(hours):
        (folder / f"test-{hour:05}-of-{hours:05}.parquet").hardlink_to(shard)
    return folder


def with_datasets(folder: Path) -> None:
    """Streaming, which is its quickest way through a set once: nothing is converted first."""
    files = sorted(map(str, folder.iterdir()))
    rows = datasets.load_dataset("parquet", data_files=files, split="train", streaming=True)
    samples = sum(row["audio"].get_all_samples().data.shape[1] for row in rows)
    assert samples == HOURS * 3600 * RATE


def with_asrmark(folder: Path, seconds: int, *flags: str) -> float:
    """Also hashes and inspects the audio. The shards repeat each other, which is a finding."""
    ended = run(ASRMARK, "corpus", "verify", folder, "--json", *flags, ok=(0, 1))
    assert json.loads(ended.stdout)["audio_s"] == seconds
    return ended.peak_mb


def compare(form: str, work: Path) -> list[str]:
    write_shard(work / "hour.parquet", form)
    hour, whole = (write_set(work / str(n), work / "hour.parquet", n) for n in (1, HOURS))
    ours: dict[str, Callable[[], object]] = {
        "whole": lambda: with_asrmark(whole, HOURS * 3600),
        "sample": lambda: with_asrmark(whole, SAMPLE * CLIP_S, "--sample", str(SAMPLE)),
    }
    costs = race(ours, rounds=2)
    # Loads torchcodec before the clock starts.
    datasets.Dataset.from_parquet(str(work / "hour.parquet"), cache_dir=str(work))[0]
    peer: Cost = race({"datasets": lambda: with_datasets(whole)}, rounds=1)["datasets"]
    own, sample = costs["whole"], costs["sample"]
    peaks = with_asrmark(hour, 3600), with_asrmark(whole, HOURS * 3600)
    return [
        form,
        f"{peer.wall_s:.1f} s",
        f"{own.wall_s:.2f} s",
        f"{peer.wall_s / own.wall_s:.1f}x",
        f"{peer.cpu_s / own.cpu_s:.1f}x",
        f"{sample.wall_s:.2f} s, {sample.wall_s / own.wall_s:.0%} ({sample.cpu_s / own.cpu_s:.0%})",
        "{:.0f} and {:.0f} MB".format(*peaks),
    ]


def main() -> None:
    datasets.disable_progress_bars()
    rows = []
    for form in sys.argv[1:] or ["FLAC", "WAV"]:
        with tempfile.TemporaryDirectory() as work:
            rows.append(compare(form, Path(work)))
    header = ["audio", "`datasets`", "asrmark", "faster by", "in CPU time"]
    header += [f"`--sample {SAMPLE}`, of the whole (in CPU time)", "peak memory, 1 and 10 hours"]
    table(f"Ten hours of Parquet, datasets {datasets.__version__}", header, rows)


if __name__ == "__main__":
    main()
