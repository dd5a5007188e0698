"""Parakeet, Canary, GigaAM, T-one, Vosk and Whisper in ONNX Runtime."""

import math
from pathlib import Path
from typing import Any

import onnx_asr
import onnxruntime
from onnx_asr.resolver import model_repos

from ..channel import Failure
from ..files import files_of
from ..function import Answer
from ..model import Model, Options, refuse_unknown, take, whisper_code
from ..pieces import Pieces


class Runtime(Model):
    packages = ("onnx-asr", "onnxruntime", "onnxruntime-gpu")

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        loading = take(options, "quantization", "providers")
        if isinstance(loading.get("providers"), str):
            loading["providers"] = [loading["providers"]]
        if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
            onnxruntime.preload_dlls()
            # TensorRT is listed first, even where it is not installed.
            loading.setdefault("providers", ["CUDAExecutionProvider", "CPUExecutionProvider"])
        session = onnxruntime.SessionOptions()
        session.intra_op_num_threads = options.pop("threads", 0)
        kind, folder = options.pop("model_type", None), Path(target)
        if folder.is_dir() and not (kind or (folder / "config.json").exists()):
            why = "the folder has no config.json; give model_type=, such as nemo-conformer-tdt"
            raise Failure("engine", why)
        place = (kind, folder) if folder.is_dir() else (target,)
        self.model = onnx_asr.load_model(*place, sess_options=session, **loading).with_timestamps()

        family = type(self.model.asr).__name__.lower()
        self.is_whisper = "whisper" in family
        # onnx-asr drops what comes after Whisper's 30 s, and GigaAM was made for 25 s.
        self.pieces = Pieces(options, 25 if "gigaam" in family else 30)
        refuse_unknown(options, ["pnc", "target_language"])
        self.options = options
        self.files = files_of(model_repos.get(target, target))
        self.dtype = loading.get("quantization")
        # ONNX Runtime falls back to the CPU by itself, so only a session knows where it runs.
        parts = vars(self.model.asr).values()
        provider = next(it.get_providers()[0] for it in parts if hasattr(it, "get_providers"))
        self.device = provider.removesuffix("ExecutionProvider").lower()

    def transcribe(self, samples: Any, language: str | None) -> Answer:
        language = whisper_code(language) if self.is_whisper else language

        def recognise(piece: Any) -> Answer:
            result = self.model.recognize(piece, language=language, **self.options)
            return {"text": result.text, "words": words_of(result)}

        return self.pieces.transcribe(samples, recognise)


def words_of(result: Any) -> list[Answer]:
    """Joins tokens into words. A token has only a start, so a word ends at its last token's."""
    tokens = result.tokens or []
    unknown = [None] * len(tokens)
    words: list[Answer] = []
    timed = zip(tokens, result.timestamps or unknown, result.logprobs or unknown, strict=False)
    for token, at_s, log_probability in timed:
        if not words or token.startswith(" "):
            words.append({"text": "", "confidence": 1.0})
        if token.strip():
            word = words[-1]
            word.setdefault("start_s", at_s)
            word["text"], word["end_s"] = word["text"] + token.strip(), at_s
            word["confidence"] *= math.nan if log_probability is None else math.exp(log_probability)
    return words
