"""Measures wav2vec2 from `transformers` beside the built-in Whisper, under one method.

    pip install torch transformers
    python examples/wav2vec2.py CORPUS OUT

CORPUS is English speech: a `corpus.json`, or anything that `asrmark corpus import` reads.
"""

import sys
import time

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForCTC, AutoProcessor

import asrmark

MODEL = "facebook/wav2vec2-base-960h"


def wav2vec2() -> asrmark.FunctionEngine:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    started = time.perf_counter()
    processor = AutoProcessor.from_pretrained(MODEL)
    model = AutoModelForCTC.from_pretrained(MODEL).to(device).eval()
    load_ms = (time.perf_counter() - started) * 1000

    def transcribe(samples: NDArray[np.float32]) -> str:
        inputs = processor(samples, sampling_rate=16_000, return_tensors="pt").to(device)
        # The function runs on a thread of its own, so the mode is set here.
        with torch.inference_mode():
            tokens = model(**inputs).logits.argmax(-1)
        return str(processor.decode(tokens[0]))

    return asrmark.FunctionEngine(
        transcribe,
        sync=torch.cuda.synchronize if device == "cuda" else None,
        model=MODEL,
        dtype=model.dtype,
        device=device,
        load_ms=load_ms,
    )


if __name__ == "__main__":
    corpus, out = sys.argv[1:]
    engines = {"wav2vec2": wav2vec2(), "whisper-tiny": "whisper:openai/whisper-tiny"}
    print(asrmark.run(corpus, engines, out=out, language="en"))
