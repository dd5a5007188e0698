"""The built-in Whisper beside transformers and faster-whisper: f32, greedy, the same threads.

Needs torch, transformers, faster-whisper and soundfile. `--clips 0` takes every English clip.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import soundfile
import torch
import transformers
from faster_whisper import WhisperModel

from harness import ASRMARK, ROOT, data, run, table

OURS = "asrmark"
Transcribe = Callable[[Any], str]


@dataclass(frozen=True)
class Pass:
    """One contender's way through the clips, with its model loaded and warm."""

    texts: list[str]
    seconds: list[float]


def built_in(model: str, threads: int, corpus: Path, clips: int) -> Pass:
    """Timed at the request boundary, which holds all that the peers' calls do."""
    out = corpus.with_name("run")
    shutil.rmtree(out, ignore_errors=True)
    engine = f"{OURS}=whisper:{model},threads={threads},language=en"
    run(ASRMARK, "run", "--corpus", corpus, "--engine", engine, "--out", out)
    lines = map(json.loads, (out / "raw.jsonl").read_text(encoding="utf-8").splitlines())
    attempts = [line for line in lines if line.get("recording") and line.get("ok")]
    if len(attempts) != clips:
        sys.exit(f"asrmark transcribed {len(attempts)} of {clips} clips")
    nanoseconds = [each["clock"]["received_ns"] - each["clock"]["sent_ns"] for each in attempts]
    return Pass([each["text"] for each in attempts], [ns / 1e9 for ns in nanoseconds])


def with_transformers(model: str, threads: int) -> Transcribe:
    torch.set_num_threads(threads)
    processor = transformers.AutoProcessor.from_pretrained(model)
    network = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(model, dtype=torch.float32)

    def transcribe(samples: Any) -> str:
        features = processor(samples, sampling_rate=16_000, return_tensors="pt").input_features
        tokens = network.generate(features, language="en", task="transcribe")
        return str(processor.batch_decode(tokens, skip_special_tokens=True)[0])

    return transcribe


def with_faster_whisper(converted: Path, threads: int) -> Transcribe:
    network = WhisperModel(str(converted), "cpu", compute_type="float32", cpu_threads=threads)

    def transcribe(samples: Any) -> str:
        segments, _ = network.transcribe(
            samples, language="en", beam_size=1, temperature=0, without_timestamps=True
        )
        return "".join(segment.text for segment in segments)

    return transcribe


def peer_pass(transcribe: Transcribe, clips: Sequence[Any]) -> Pass:
    transcribe(clips[0][:16_000])
    texts, seconds = [], []
    for samples in clips:
        started = time.perf_counter()
        texts.append(transcribe(samples).strip())
        seconds.append(time.perf_counter() - started)
    return Pass(texts, seconds)


def make_corpus(folder: Path, clips: int) -> list[dict[str, Any]]:
    """Clips from all through the English set, as the very samples that every contender gets."""
    run(ASRMARK, "corpus", "import", data("speech/en"), "--out", folder)
    corpus = json.loads((folder / "corpus.json").read_text(encoding="utf-8"))
    step = max(1, len(corpus["recordings"]) // clips) if clips else 1
    recordings = corpus["recordings"][::step][: clips or None]
    (folder / "corpus.json").write_text(json.dumps(corpus | {"recordings": recordings}))
    return list(recordings)


def word_error_rate(references: Sequence[str], texts: Sequence[str], folder: Path) -> float:
    for name, lines in (("ref.txt", references), ("hyp.txt", texts)):
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    files = ("--ref", folder / "ref.txt", "--hyp", folder / "hyp.txt", "--format", "lines")
    summary = json.loads(run(ASRMARK, "score", *files, "--language", "en", "--json").stdout)
    return float(summary["engines"][0]["wer"]["rate"])


def compare(options: argparse.Namespace, threads: int, folder: Path) -> None:
    model, corpus = options.model, folder / "corpus"
    recordings = make_corpus(corpus, options.clips)
    clips = [soundfile.read(corpus / each["audio"], dtype="float32")[0] for each in recordings]
    run(sys.executable, ROOT / "scripts/convert_whisper.py", "ctranslate2", model, folder / "ct2")
    contenders: dict[str, Callable[[], Pass]] = {
        OURS: partial(built_in, model, threads, corpus, len(clips)),
        "faster-whisper": partial(peer_pass, with_faster_whisper(folder / "ct2", threads), clips),
        "transformers": partial(peer_pass, with_transformers(model, threads), clips),
    }
    rounds = [{name: work() for name, work in contenders.items()} for _ in range(options.rounds)]

    def quickest_s(name: str) -> float:
        return sum(min(each[name].seconds[clip] for each in rounds) for clip in range(len(clips)))

    audio_s = sum(each["duration_s"] for each in recordings)
    references, expected = [each["text"] for each in recordings], rounds[0]["transformers"].texts
    rates = {
        name: word_error_rate(references, rounds[0][name].texts, folder) for name in contenders
    }
    table(
        f"{model}, f32, threads: {threads}; {len(clips)} clips, {audio_s:.0f} s of speech",
        ("", "seconds", "RTFx", "times asrmark's", "texts equal to transformers'", "WER"),
        (
            (
                name,
                f"{quickest_s(name):.2f}",
                f"{audio_s / quickest_s(name):.1f}",
                f"{quickest_s(name) / quickest_s(OURS):.2f}",
                f"{sum(map(str.__eq__, result.texts, expected))} of {len(clips)}",
                f"{rates[name]:.2%}",
            )
            for name, result in rounds[0].items()
        ),
    )
    if abs(rates[OURS] - rates["transformers"]) > 0.01:
        sys.exit("asrmark's WER is more than a point from that of transformers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai/whisper-tiny")
    parser.add_argument("--clips", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, len(os.sched_getaffinity(0))])
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for threads in dict.fromkeys(options.threads):
        with tempfile.TemporaryDirectory() as folder:
            compare(options, threads, Path(folder))


if __name__ == "__main__":
    main()
