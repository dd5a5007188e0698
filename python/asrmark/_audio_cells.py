"""Audio that is in memory, as the bytes of a file."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from typing import Any

from .errors import InputError

_PCM, _FLOAT = 1, 3
_RATE_NAMES = ("sampling_rate", "sample_rate", "sr")
# Resampling overshoots 1 a little; whole numbers stored as floats go far beyond this.
_LOUDEST_FLOAT = 8


def is_audio(cell: Any) -> bool:
    """Whether a cell holds audio, and not only a file's name."""
    if isinstance(cell, Mapping):
        return "bytes" in cell or "array" in cell
    if isinstance(cell, tuple):
        return len(cell) == 2 and hasattr(cell[0], "__len__") and not isinstance(cell[0], str)
    return isinstance(cell, (bytes, bytearray)) or hasattr(cell, "get_all_samples")


def file_of(cell: Any, row: Mapping[str, Any]) -> bytes:
    """`row` may give the sample rate of a bare array."""
    if isinstance(cell, (bytes, bytearray)):
        return bytes(cell)
    if hasattr(cell, "get_all_samples"):
        decoded = cell.get_all_samples()
        return _wav(decoded.data, decoded.sample_rate)
    if isinstance(cell, tuple):
        return _wav(*cell)
    if not isinstance(cell, Mapping):
        return _wav(cell, _rate_in(row))
    if cell.get("bytes") is not None:
        return bytes(cell["bytes"])
    return _wav(cell.get("array"), _rate_in(cell) or _rate_in(row))


def _rate_in(fields: Mapping[str, Any]) -> Any:
    return next((fields[name] for name in _RATE_NAMES if name in fields), None)


def _wav(samples: Any, rate: Any) -> bytes:
    import numpy as np

    array = np.asarray(samples.detach().cpu() if hasattr(samples, "detach") else samples)
    if array.dtype.kind not in "fi" or array.ndim not in (1, 2) or array.size == 0:
        raise InputError("it holds no audio; give a path, a file's bytes, or (samples, rate)")
    if rate is None or not 0 < rate < 1e6:
        raise InputError("its samples have no rate; give (samples, rate), or add `sampling_rate`")
    # Libraries differ in which axis counts the channels.
    frames = array.reshape(len(array), -1)
    frames = frames.T if array.ndim == 2 and frames.shape[0] < frames.shape[1] else frames
    peak = max(-float(frames.min()), float(frames.max()))
    if array.dtype.kind == "f" and peak <= _LOUDEST_FLOAT:
        form, stored = _FLOAT, "<f4"
    elif array.dtype.kind == "i" and array.dtype.itemsize > 1 and peak <= 2**15:
        form, stored = _PCM, "<i2"
    elif array.dtype == np.int32:
        form, stored = _PCM, "<i4"
    else:
        raise InputError(f"its samples reach {peak:g}; give floats from -1 to 1, or int16")
    data, channels, rate = frames.astype(stored).tobytes(), frames.shape[1], round(rate)
    width = np.dtype(stored).itemsize
    layout = (form, channels, rate, rate * channels * width, channels * width, 8 * width)
    header = (b"RIFF", 36 + len(data), b"WAVEfmt ", 16, *layout, b"data", len(data))
    return struct.pack("<4sI8sIHHIIHH4sI", *header) + data
