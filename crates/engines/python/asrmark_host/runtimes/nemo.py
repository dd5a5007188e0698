"""NVIDIA NeMo's models, from the hub or a `.nemo` file."""

from pathlib import Path
from typing import Any

import torch
from nemo.collections.asr.models import ASRModel, EncDecMultiTaskModel

from ..files import files_of
from ..function import Answer, parameters_of
from ..model import Model, Options, refuse_unknown
from ..pieces import LONGEST_S, Pieces

PROMPT_SLOTS = ("source_lang", "target_lang", "pnc", "taskname", "context")


class Runtime(Model):
    packages = ("nemo-toolkit", "torch")

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        if "threads" in options:
            torch.set_num_threads(options.pop("threads"))
        device = options.pop("device", "cuda" if torch.cuda.is_available() else "cpu")
        file = next(Path(target).glob("*.nemo"), Path(target))
        load = ASRModel.restore_from if file.is_file() else ASRModel.from_pretrained
        self.model = load(str(file), map_location=torch.device(device)).eval()
        if "dtype" in options:
            self.model.to(getattr(torch, options.pop("dtype")))
        weights = next(self.model.parameters())
        self.dtype, self.device = str(weights.dtype).removeprefix("torch."), weights.device.type
        self.files = files_of(str(file))

        # Canary writes a limited number of tokens, and assumes English unless it is told.
        self.is_canary = isinstance(self.model, EncDecMultiTaskModel)
        self.pieces = Pieces(options, 30 if self.is_canary else LONGEST_S)
        slots = PROMPT_SLOTS if self.is_canary else ("target_lang",)
        refuse_unknown(options, [*parameters_of(self.model.transcribe), *slots])
        # Canary's times take a second model's work, or change its prompt.
        self.options = {"verbose": False} | ({} if self.is_canary else {"timestamps": True})
        self.options |= options

    def transcribe(self, samples: Any, language: str | None) -> Answer:
        told = {"source_lang": language, "target_lang": language}
        options = (told if self.is_canary and language else {}) | self.options

        def recognise(piece: Any) -> Answer:
            (result,) = self.model.transcribe([piece], batch_size=1, **options)
            times = result.timestamp if isinstance(result.timestamp, dict) else {}
            words = [
                {"text": it["word"], "start_s": it.get("start"), "end_s": it.get("end")}
                for it in times.get("word", ())
            ]
            if len(result.word_confidence or ()) == len(words):
                for word, confidence in zip(words, result.word_confidence or (), strict=True):
                    word["confidence"] = confidence
            return {"text": result.text, "words": words}

        return self.pieces.transcribe(samples, recognise)
