"""Importing and degrading 1,000 short files against sox and NumPy; true SNR; memory by the hour.

Needs sox, NumPy, soundfile, soxr, and 5 GB in the temporary folder.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
import soxr

from corpus_numpy import RATE, SNRS_DB, Samples, active_power, pink, read
from harness import ASRMARK, data, race, run, table

FILES = 1000
CORES = len(os.sched_getaffinity(0))
NUMPY_SCRIPT = Path(__file__).with_name("corpus_numpy.py")


def write_clips(folder: Path, clips: Sequence[Samples], rate: int, extension: str) -> Path:
    """Writes numbered files and their NeMo manifest."""
    folder.mkdir()
    names = [f"{number}.{extension}" for number in range(len(clips))]
    for name, clip in zip(names, clips, strict=True):
        soundfile.write(folder / name, soxr.resample(clip, RATE, rate), rate)
    rows = [json.dumps({"audio_filepath": name, "text": "words"}) for name in names]
    (folder / "manifest.jsonl").write_text("\n".join(rows))
    return folder / "manifest.jsonl"


def sox_calls(job: str, manifest: Path, out: Path) -> str:
    """One call for each output. The gains are worked out for sox, outside its time."""
    paths = [path for path in manifest.parent.iterdir() if path != manifest]
    if job == "import":
        return "\n".join(f"-D {path} -r {RATE} -b 16 {out}/{path.stem}.wav" for path in paths)
    noise = out.parent / "pink.wav"
    soundfile.write(noise, pink(), RATE)
    calls = []
    for path in paths:
        speech = read(path)
        for snr_db in SNRS_DB:
            gain = active_power(speech) ** 0.5 / 0.1 * 10 ** (-snr_db / 20)
            mixed = f"{out}/{path.stem}_{snr_db}.wav"
            calls.append(f"-D -m -v 1 {path} -v {gain} {noise} {mixed} trim 0 {len(speech)}s")
    return "\n".join(calls)


def check_alike(job: str, ours: Path, theirs: Path) -> None:
    """Imports hold the same sound, and each side of a degrade wrote as many samples."""
    if job == "degrade":
        sizes = [sorted(f.stat().st_size for f in side.glob("*.wav")) for side in (ours, theirs)]
        assert sizes[0] == sizes[1]
        return
    for number in range(0, FILES, 20):
        a, b = (read(side / f"{number}.wav") for side in (ours, theirs))
        assert abs(len(a) - len(b)) <= 1
        assert np.corrcoef(a[: len(b)], b[: len(a)])[0, 1] > 0.99


def compare(job: str, form: str, manifest: Path, work: Path) -> list[str]:
    outs = work / "outs"
    outs.mkdir()
    calls = sox_calls(job, manifest, outs / "sox")

    def sox() -> None:
        (outs / "sox").mkdir()
        loop = ["xargs", f"-P{CORES}", "-L1", "sox", "-V1"]
        subprocess.run(loop, input=calls, text=True, check=True)

    script = partial(run, sys.executable, NUMPY_SCRIPT, job, manifest)
    contenders: dict[str, Callable[[], object]] = {
        "ours": partial(run, ASRMARK, "corpus", job, manifest, "--out", outs / "ours"),
        "sox": sox,
        "numpy": partial(script, outs / "numpy", "1"),
        "pool": partial(script, outs / "pool", str(CORES)),
    }
    rounds = []
    for _ in range(2):
        rounds.append(race(contenders, rounds=1))
        for name in list(contenders)[1:]:
            check_alike(job, outs / "ours/audio", outs / name)
        for name in contenders:
            shutil.rmtree(outs / name)
    shutil.rmtree(outs)
    ours, *peers = (min(costs[name].wall_s for costs in rounds) for name in contenders)
    return [f"{job}, {form}", f"{ours:.2f} s", *(f"{s:.2f} s ({s / ours:.1f}x)" for s in peers)]


def speed(speech: Samples, work: Path) -> None:
    random = np.random.default_rng(0)
    lengths = random.integers(2 * RATE, 6 * RATE, FILES)
    starts = random.integers(0, len(speech) - 6 * RATE, FILES)
    clips = [speech[start : start + length] for start, length in zip(starts, lengths, strict=True)]
    cases = [
        ("import", "16 kHz FLAC", RATE, "flac"),
        ("import", "44.1 kHz WAV", 44_100, "wav"),
        ("degrade", "16 kHz WAV at 4 SNRs", RATE, "wav"),
    ]
    rows = []
    for job, form, rate, extension in cases:
        rows.append(compare(job, form, write_clips(work / "in", clips, rate, extension), work))
        shutil.rmtree(work / "in")
    header = ["job", "asrmark", f"sox, {CORES} at once", "NumPy", f"NumPy, {CORES} processes"]
    table(f"{FILES:,} files of 2 to 6 s", header, rows)


def snr_error_db(clean: Samples, mixed: Samples, snr_db: float) -> float:
    """A mix may have been scaled down, so the speech in it is found by regression."""
    scale = float(np.sum(clean * mixed, dtype=float) / np.sum(clean * clean, dtype=float))
    noise_power = float(np.mean((mixed - scale * clean) ** 2, dtype=float))
    return float(10 * np.log10(scale**2 * active_power(clean) / noise_power) - snr_db)


def true_snr(clips: Sequence[Samples], work: Path) -> None:
    inputs = {
        "as recorded": clips,
        "loud: peak at full scale": [clip * (0.999 / np.abs(clip).max()) for clip in clips],
        "padded with 2.5 s of zeros": [np.pad(clip, (16_123, 23_877)) for clip in clips],
    }
    rows = []
    for number, (name, variant) in enumerate(inputs.items()):
        source, out = work / f"clean{number}", work / f"noisy{number}"
        manifest = write_clips(source, variant, RATE, "wav")
        run(ASRMARK, "corpus", "degrade", manifest, "--noise", "pink,fan,rumble", "--out", out)
        errors = []
        for recording in json.loads((out / "corpus.json").read_text())["recordings"]:
            tags = recording["tags"]
            clean, mixed = read(source / f"{tags['source']}.wav"), read(out / recording["audio"])
            errors.append(abs(snr_error_db(clean, mixed, tags["snr_db"])))
        rows.append([name, len(errors), f"{np.median(errors):.3f} dB", f"{max(errors):.3f} dB"])
        shutil.rmtree(out)
    table("SNR measured back from the files", ["input", "files", "median error", "worst"], rows)


def memory(speech: Samples, work: Path) -> None:
    """One long FLAC file, as a single recording and cut into ranges of 15 s."""
    peaks: dict[str, list[str]] = {}
    for hours in (1, 10):
        minute = speech[: 60 * RATE]
        with soundfile.SoundFile(work / "long.flac", "w", RATE, 1, compression_level=0) as file:
            for _ in range(hours * 60):
                file.write(minute)
        (work / "whole.csv").write_text("audio,text\nlong.flac,words\n")
        ranges = "".join(f"long.flac,words,{at},15\n" for at in range(0, hours * 3600, 15))
        (work / "ranges.csv").write_text("audio,text,offset,duration\n" + ranges)
        commands = {
            "import, one recording": ["import", "whole.csv"],
            "import, 15 s ranges": ["import", "ranges.csv"],
            "degrade, one recording": ["degrade", "whole.csv", "--snr", "6"],
            "degrade, 15 s ranges": ["degrade", "ranges.csv", "--snr", "6"],
        }
        for name, (job, source, *flags) in commands.items():
            done = run(ASRMARK, "corpus", job, work / source, *flags, "--out", work / "out")
            peaks.setdefault(name, []).append(f"{done.peak_mb:.0f} MB in {done.wall_s:.1f} s")
            shutil.rmtree(work / "out")
    rows = [[name, *row] for name, row in peaks.items()]
    table("Peak memory on one long FLAC file", ["job", "1 hour", "10 hours"], rows)


def main() -> None:
    clips = [read(path) for path in sorted(data("speech/en").glob("*.flac"))]
    with tempfile.TemporaryDirectory() as work:
        speed(np.concatenate(clips), Path(work))
        true_snr(clips, Path(work))
        memory(np.concatenate(clips), Path(work))


if __name__ == "__main__":
    main()
