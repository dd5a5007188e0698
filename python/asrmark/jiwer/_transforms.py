"""The default transforms, and applying any transform."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

Texts = str | list[str]
Tokens = list[list[str]]
Transform = Callable[[Any], Any]


def wer_default(sentences: Texts) -> Tokens:
    """Splits each sentence at spaces, and at any two whitespace characters in a row."""
    tidied = (re.sub(r"\s\s+", " ", sentence).strip() for sentence in _listed(sentences))
    return [sentence.split(" ") if sentence else [] for sentence in tidied]


def cer_default(sentences: Texts) -> Tokens:
    """Splits each sentence into characters, with the whitespace inside it."""
    return [list(sentence.strip()) for sentence in _listed(sentences)]


def transformed(
    references: Any, hypotheses: Any, transforms: tuple[Transform, Transform]
) -> tuple[Tokens, Tokens]:
    said = _checked(transforms[0](references), "reference")
    heard = _checked(transforms[1](hypotheses), "hypothesis")
    if len(said) != len(heard):
        raise ValueError(
            "the numbers of sentences must match, but after the transforms there are "
            f"{len(said)} reference and {len(heard)} hypothesis sentences"
        )
    return said, heard


def _listed(sentences: Texts) -> list[str]:
    if isinstance(sentences, str):
        return [sentences]
    if not isinstance(sentences, list):
        raise ValueError(f"expected a string or list of strings, not {type(sentences).__name__}")
    return sentences or [""]


def _checked(sentences: Any, side: str) -> Tokens:
    if isinstance(sentences, list) and all(isinstance(tokens, list) for tokens in sentences):
        kinds: set[type] = set()
        for tokens in sentences:
            kinds.update(map(type, tokens))
        if all(issubclass(kind, str) for kind in kinds):
            return sentences
    raise ValueError(
        f"the transform must turn each {side} into a list of strings, one for each word or "
        "character; end it with ReduceToListOfListOfWords or ReduceToListOfListOfChars"
    )
