"""jiwer's result classes."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any, TypeVar

from .._collector import without_collector
from ._transforms import Tokens

Output = TypeVar("Output", bound="_Output")

_KINDS = ("equal", "substitute", "delete", "insert")
_DEFERRED = ("references", "hypotheses", "alignments")


class _StandIn:
    """Passes for jiwer's class of the same name, once jiwer has been imported.

    jiwer's visualisers tell words from characters by `isinstance`. Inheriting from its classes
    would mean importing it, which takes longer than most scoring does.
    """

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        own = type(self)
        return getattr(sys.modules.get("jiwer.process"), own.__name__, own)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)  # type: ignore[attr-defined]


@dataclass
class AlignmentChunk(_StandIn):
    """Neighbouring edits of one `type`: equal, substitute, delete or insert."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int

    def __post_init__(self) -> None:
        if self.type == "replace":
            self.type = "substitute"
        if self.type not in _KINDS:
            raise ValueError(f"a chunk's type is one of {_KINDS}, not {self.type!r}")
        if self.ref_start_idx > self.ref_end_idx or self.hyp_start_idx > self.hyp_end_idx:
            raise ValueError("a chunk cannot end before it starts")


@dataclass
class _Output(_StandIn):
    """Makes each list when it is first read, since they cost far more than the figures do."""

    references: Tokens
    hypotheses: Tokens
    alignments: list[list[AlignmentChunk]]

    def __getattr__(self, name: str) -> Any:
        fields = super().__dict__
        if name in _DEFERRED and (source := fields.get("_source")):
            fields.setdefault(name, without_collector(getattr(source, name)))
        return object.__getattribute__(self, name)

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        for name in _DEFERRED:
            getattr(self, name)
        fields = super().__dict__
        fields.pop("_source", None)
        return fields


def deferred(kind: type[Output], source: object, **figures: float) -> Output:
    """`source` has a method for each list, which makes it."""
    output = object.__new__(kind)
    super(_Output, output).__dict__.update(figures, _source=source)
    return output


@dataclass
class WordOutput(_Output):
    """The words of each sentence, their alignments, and the measures over all sentences."""

    wer: float
    mer: float
    wil: float
    wip: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


@dataclass
class CharacterOutput(_Output):
    """The characters of each sentence, their alignments, and the error rate over all sentences."""

    cer: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int
