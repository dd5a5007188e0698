"""jiwer's functions. Rates over no reference follow jiwer, not `asrmark.score`."""

from __future__ import annotations

from typing import Any

from .._native import jiwer_align, jiwer_count
from ._outputs import AlignmentChunk, CharacterOutput, WordOutput, deferred
from ._transforms import Texts, Tokens, Transform, cer_default, transformed, wer_default


class _Pair:
    """All the sentences of a call, and their errors."""

    def __init__(self, reference: Any, hypothesis: Any, *transforms: Transform) -> None:
        # Copies, so that what is made later does not see the caller's later changes.
        self._sentences = said, heard = _own_list(reference), _own_list(hypothesis)
        first, second = transforms[0], transforms[1]
        is_default = first is second and (first is wer_default or first is cer_default)
        self._characters: bool | None = first is cer_default
        totals = None
        if is_default and type(said) is type(heard) is list and len(said) == len(heard) > 0:
            totals = jiwer_count(said, heard, self._characters)
        if totals is None:
            tokens = transformed(said, heard, (first, second))
            self._sentences = list(map(list, tokens[0])), list(map(list, tokens[1]))
            self._characters = None
            totals = jiwer_count(*self._sentences, None) or []
        self.substitutions, self.deletions, self.insertions, self.said = totals
        self.hits = self.said - self.substitutions - self.deletions
        self.errors = self.substitutions + self.deletions + self.insertions

    def references(self) -> Tokens:
        return self._tokens(0)

    def hypotheses(self) -> Tokens:
        return self._tokens(1)

    def alignments(self) -> list[list[AlignmentChunk]]:
        return jiwer_align(*self._sentences, self._characters, AlignmentChunk)

    def _tokens(self, side: int) -> Tokens:
        sentences = self._sentences[side]
        if self._characters is None:
            return list(map(list, sentences))
        return (cer_default if self._characters else wer_default)(sentences)

    def counts(self) -> dict[str, int]:
        names = ("hits", "substitutions", "insertions", "deletions")
        return {name: getattr(self, name) for name in names}

    def error_rate(self) -> float:
        return self.errors / self.said if self.said else self.insertions

    def match_error_rate(self) -> float:
        return self.errors / (self.hits + self.errors) if self.said else min(self.errors, 1)

    def preserved(self) -> float:
        heard = self.hits + self.substitutions + self.insertions
        if self.said and heard:
            return (self.hits / self.said) * (self.hits / heard)
        return int(self.said == heard)


def _own_list(texts: Any) -> Any:
    if isinstance(texts, str):
        return [texts]
    return list(texts) if isinstance(texts, list) else texts


def wer(
    reference: Texts | None = None,
    hypothesis: Texts | None = None,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The word error rate, pooled over the sentences."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    return pair.error_rate()


def cer(
    reference: Texts | None = None,
    hypothesis: Texts | None = None,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> float:
    """The character error rate, pooled over the sentences. By default spaces count."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    return pair.error_rate()


def mer(
    reference: Texts | None = None,
    hypothesis: Texts | None = None,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The match error rate: errors over errors and hits."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    return pair.match_error_rate()


def wip(
    reference: Texts | None = None,
    hypothesis: Texts | None = None,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information preserved: the hits' share of the reference times that of the hypothesis."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    return pair.preserved()


def wil(
    reference: Texts | None = None,
    hypothesis: Texts | None = None,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information lost: one minus `wip`."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    return 1 - pair.preserved()


def process_words(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> WordOutput:
    """Every word measure, with the words and their alignments."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    wip = pair.preserved()
    rates = {"wer": pair.error_rate(), "mer": pair.match_error_rate(), "wil": 1 - wip, "wip": wip}
    return deferred(WordOutput, pair, **rates, **pair.counts())


def process_characters(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> CharacterOutput:
    """The character error rate, with the characters and their alignments."""
    pair = _Pair(reference, hypothesis, reference_transform, hypothesis_transform)
    return deferred(CharacterOutput, pair, cer=pair.error_rate(), **pair.counts())
