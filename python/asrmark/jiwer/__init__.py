"""jiwer's measures, with its arguments, defaults and results, on asrmark's aligner.

    from asrmark import jiwer
    jiwer.wer("open the gate", "open a gate")

The measures need no jiwer. Its other names, such as its transforms, are passed on from the
installed package.
"""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

from ._measures import cer, mer, process_characters, process_words, wer, wil, wip
from ._outputs import AlignmentChunk, CharacterOutput, WordOutput
from ._transforms import cer_default, wer_default

__all__ = [
    "AlignmentChunk",
    "CharacterOutput",
    "WordOutput",
    "cer",
    "cer_default",
    "mer",
    "process_characters",
    "process_words",
    "wer",
    "wer_default",
    "wil",
    "wip",
]


def __getattr__(name: str) -> Any:
    missing = f"module {__name__!r} has no attribute {name!r}"
    if name.startswith("_"):
        raise AttributeError(missing)
    missing += "; transforms and visualisation come from jiwer itself"
    try:
        jiwer = import_module("jiwer")
    except ModuleNotFoundError:
        raise AttributeError(f"{missing}: pip install jiwer") from None
    if jiwer is sys.modules[__name__]:
        raise AttributeError(f"{missing}, which sys.modules['jiwer'] = asrmark.jiwer hides")
    return getattr(jiwer, name)
