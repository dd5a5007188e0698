"""`corpus synth` beside piper-tts, on one voice, with the voice's randomness turned off for both.

Needs piper-tts, huggingface_hub, soundfile and the espeak-ng program.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import wave
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice

from harness import ASRMARK, data, race, run, table

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
CORES = len(os.sched_getaffinity(0))
#: The silence that asrmark puts round each recording.
MARGINS_S = 0.3


def steady_voice(folder: Path) -> Path:
    model = folder / "voice.onnx"
    model.symlink_to(hf_hub_download("rhasspy/piper-voices", VOICE))
    config_file = Path(hf_hub_download("rhasspy/piper-voices", f"{VOICE}.json"))
    config = json.loads(config_file.read_text(encoding="utf-8"))
    config["inference"] |= {"noise_scale": 0, "noise_w": 0}
    model.with_suffix(".onnx.json").write_text(json.dumps(config))
    return model


def ours(model: Path, phrases: Path, out: Path) -> None:
    run(ASRMARK, "corpus", "synth", phrases, "--voice", f"piper:{model}", "--out", out)


def piper_program(model: Path, phrases: Path, out: Path) -> None:
    run(sys.executable, "-m", "piper", "-m", model, "-i", phrases, "-d", out)


def piper_library(voice: PiperVoice, phrases: Path, out: Path) -> None:
    def speak(number: int, text: str) -> None:
        with wave.open(str(out / f"{number}.wav"), "wb") as file:
            voice.synthesize_wav(text, file)

    lines = phrases.read_text(encoding="utf-8").splitlines()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(speak, range(len(lines)), lines))


def compare(model: Path, lines: Sequence[str], folder: Path) -> None:
    phrases = folder / f"{len(lines)}.txt"
    phrases.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    speakers = {
        "asrmark": partial(ours, model, phrases),
        "piper-tts, the program": partial(piper_program, model, phrases),
        "piper-tts, already loaded": partial(piper_library, PiperVoice.load(model), phrases),
    }
    outs: dict[str, Path] = {}

    def speak(name: str) -> None:
        outs[name] = Path(tempfile.mkdtemp(dir=folder))
        speakers[name](outs[name])

    costs = race({name: partial(speak, name) for name in speakers}, rounds=2)
    spoken_s = {
        name: sum(soundfile.info(path).duration for path in out.rglob("*.wav"))
        for name, out in outs.items()
    }
    spoken_s["asrmark"] -= MARGINS_S * len(lines)
    if max(spoken_s.values()) > 1.05 * min(spoken_s.values()):
        sys.exit(f"the speech differs in length: {spoken_s}")
    table(
        f"Synthesis with en_US-ljspeech-medium on {CORES} cores; phrases: {len(lines)}",
        ("", "speech, s", "wall, s", "CPU, s", "times asrmark's"),
        (
            (
                name,
                f"{spoken_s[name]:.1f}",
                f"{cost.wall_s:.2f}",
                f"{cost.cpu_s:.2f}",
                f"{cost.wall_s / costs['asrmark'].wall_s:.2f}",
            )
            for name, cost in costs.items()
        ),
    )


def main() -> None:
    manifest = data("speech/en/manifest.jsonl").read_text(encoding="utf-8")
    lines = [json.loads(line)["text"] for line in manifest.splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        model = steady_voice(Path(folder))
        for count in (1, len(lines)):
            compare(model, lines[:count], Path(folder))


if __name__ == "__main__":
    main()
