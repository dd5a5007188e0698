"""Whisper in CTranslate2, which reads a long recording window by window itself."""

import contextlib
import ctypes
import site
from pathlib import Path
from typing import Any

import ctranslate2
from faster_whisper import WhisperModel, download_model

from ..function import Answer, parameters_of
from ..model import Model, Options, refuse_unknown, take, whisper_code
from ..system import CUDA_LIBRARIES


class Runtime(Model):
    packages = ("faster-whisper", "ctranslate2")

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        loading = take(options, "device", "device_index", "compute_type", "cpu_threads")
        loading.setdefault("cpu_threads", options.pop("threads", 0))
        revision = str(options.pop("revision", "main"))
        refuse_unknown(options, list(parameters_of(WhisperModel.transcribe)))
        is_folder = Path(target).is_dir()
        self.files = Path(target if is_folder else download_model(target, revision=revision))
        if ctranslate2.get_cuda_device_count():
            load_cuda_libraries()
        # Whisper samples where its first attempt fails.
        ctranslate2.set_random_seed(0)
        self.model, self.options = WhisperModel(str(self.files), **loading), options
        self.dtype, self.device = self.model.model.compute_type, self.model.model.device

    def transcribe(self, samples: Any, language: str | None) -> Answer:
        lazy, _ = self.model.transcribe(samples, language=whisper_code(language), **self.options)
        segments = list(lazy)
        words = [
            {"text": it.word, "start_s": it.start, "end_s": it.end, "confidence": it.probability}
            for segment in segments
            for it in segment.words or ()
        ]
        stretches = [
            {"text": it.text, "start_s": it.start, "end_s": it.end, "is_segment": True}
            for it in segments
        ]
        return {"text": "".join(it.text for it in segments).strip(), "words": words or stretches}


def load_cuda_libraries() -> None:
    """CTranslate2 does not look in NVIDIA's wheels, but finds a library that is already loaded."""
    for pattern in CUDA_LIBRARIES:
        for folder in site.getsitepackages():
            for library in Path(folder, "nvidia").glob(pattern):
                with contextlib.suppress(OSError):
                    ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
