"""How a Python function is called and what it may return.

The host calls every model this way, and `asrmark.run` its functions, so this file stands alone.
"""

import array
import inspect
import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

Answer = dict[str, Any]


def floats_of(pcm: bytes) -> Any:
    """16-bit samples as float32 from -1 to 1, in a NumPy array if NumPy is installed."""
    try:
        import numpy
    except ImportError:
        return memoryview(array.array("f", [it / 32768 for it in memoryview(pcm).cast("h")]))
    samples = numpy.frombuffer(pcm, "<i2").astype(numpy.float32)
    samples *= numpy.float32(1 / 32768)
    return samples


def encode(message: Answer) -> bytes:
    return json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n"


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # Some built-in functions have no signature.
        return {}


def wait_for_torch() -> None:
    """Waits for the GPUs that PyTorch is using, if the model uses PyTorch at all."""
    torch = sys.modules.get("torch")
    if torch is None:
        return
    if torch.cuda.is_initialized():
        for device in range(torch.cuda.device_count()):
            # Waiting for an unused GPU would take memory on it.
            if torch.cuda.memory_reserved(device):
                torch.cuda.synchronize(device)
    elif torch.backends.mps.is_available():
        torch.mps.synchronize()


class Function:
    def __init__(
        self, function: Callable[..., Any], sync: Callable[[], object] | None = None
    ) -> None:
        self.function, self.sync = function, sync or wait_for_torch
        # A language that `functools.partial` has set is the user's choice.
        is_set = "language" in getattr(function, "keywords", ())
        self.language = None if is_set else parameters_of(function).get("language")

    def __call__(self, samples: Any, language: str | None) -> Answer:
        """The function's answer in the form of the worker protocol."""
        told = {}
        if self.language and (language or self.language.default is self.language.empty):
            told["language"] = language
        self.sync()
        started = time.perf_counter()
        try:
            returned = self.function(samples, **told)
        finally:
            self.sync()
        timings = {"worker_decode_ms": (time.perf_counter() - started) * 1e3}
        return {**transcript_of(returned), "timings": {"asr": timings}}


def transcript_of(returned: Any) -> Answer:
    fields = returned if hasattr(returned, "keys") else {"text": returned}
    if "error" in fields and fields["error"]:  # noqa: RUF019
        raise RuntimeError(f"the function reports an error: {fields['error']}")
    text = fields["text"] if "text" in fields else returned  # noqa: SIM401
    if not isinstance(text, str):
        raise TypeError(f"the function returned {type(text).__name__}; return the text as a str")
    words = fields["words"] if "words" in fields else None  # noqa: SIM401
    if not isinstance(words, list | tuple) or not all(map(is_word, words)):
        return {"text": text}
    return {"text": text, "words": [word_of(word) for word in words if word["text"].strip()]}


def is_word(word: object) -> bool:
    return isinstance(word, Mapping) and isinstance(word.get("text"), str)


def word_of(word: Mapping[str, Any]) -> Answer:
    """Leaves out what is unknown or out of range, and turns NumPy's numbers into those of JSON."""
    plain: Answer = {"text": word["text"].strip()}
    for name, most in (("start_s", 1e9), ("end_s", 1e9), ("confidence", 1)):
        value: Any = word.get(name)
        if hasattr(value, "__float__") and 0 <= round(float(value), 6) <= most:
            plain[name] = round(float(value), 6)
    if word.get("speaker") is not None:
        plain["speaker"] = str(word["speaker"])
    if word.get("is_segment"):
        plain["is_segment"] = True
    return plain
