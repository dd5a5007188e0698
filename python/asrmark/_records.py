"""The parts of a result. They have the fields of the JSON that the command prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal


class Record:
    """Fields to be read as attributes, or by name as from a dict."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return _wrap(name, self._fields[name])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields.items())
        return f"{type(self).__name__}({fields})"

    def keys(self) -> list[str]:
        return list(self._fields)

    def to_dict(self) -> dict[str, Any]:
        """Plain dicts and lists, ready for `json.dumps`."""
        from copy import deepcopy

        return deepcopy(self._fields)


class Errors(Record):
    """Pooled counts of words or characters. `rate` is a fraction, and `None` over no reference."""

    rate: float | None
    errors: int
    reference: int
    substitutions: int
    deletions: int
    insertions: int
    ci95: list[float] | None


class AsWritten(Record):
    """The errors under `standard`, where style counts too. `None` beside other rules than it and
    `lenient`."""

    wer: Errors
    cer: Errors


class Numbers(Errors):
    """Numbers judged whole and by value. The errors are the wrong, missing and invented ones."""

    right: int
    total: int
    invented: int


class Punctuation(Errors):
    """The punctuation error rate, with each mark's `precision` and `recall`."""

    marks: list[Record]


class Der(Record):
    """The diarisation error rate, and its parts in seconds."""

    rate: float | None
    ci95: list[float] | None
    missed_s: float
    false_alarm_s: float
    confusion_s: float
    reference_s: float


class Statistics(Record):
    """How the intervals and tests were made."""

    method: str
    grouped_by: str
    groups: int


class Difference(Record):
    """A paired test of the worse engine's WER less the better one's, or of CER where that
    ranks. `p` is Holm-adjusted."""

    wer_difference: float | None
    wer_difference_ci95: list[float] | None
    cer_difference: float | None
    cer_difference_ci95: list[float] | None
    p: float | None
    significant: bool | None


class Pair(Difference):
    better: str
    worse: str


class Metrics(Record):
    """What a ranked engine and a single score both have."""

    wer: Errors
    cer: Errors
    as_written: AsWritten
    numbers: Numbers
    punctuation: Punctuation
    case: Errors
    cpwer: Errors
    tcpwer: Errors
    der: Der


class Engine(Metrics):
    """One engine's figures. `rank` is `None` where `unranked_because` gives a reason."""

    name: str
    rank: int | None
    unranked_because: str | None
    covered: int
    missing: list[str]
    versus_winner: Difference | None


class ReviewSummary(Record):
    """What a person has checked. With `is_estimate`, the rates are estimates for the corpus."""

    items: int
    words: int
    decided: bool
    items_remaining: int | None
    is_estimate: bool


class Suspect(Record):
    """Words on which most engines agree against the reference."""

    recording: str
    reference: str
    heard: str


class Utterance(Record):
    """One pair of texts, as they were given, with its counts."""

    id: Any
    reference: str | None
    hypothesis: str | None
    wer: Errors
    cer: Errors


class Edit(Record):
    """One step of an alignment of normalised words. The side that it lacks is empty."""

    kind: Literal["equal", "substitute", "delete", "insert"]
    reference: str
    hypothesis: str


_TYPES: dict[str, type[Record]] = {
    "as_written": AsWritten,
    "as_written_cer": Errors,
    "as_written_wer": Errors,
    "case": Errors,
    "cer": Errors,
    "cpwer": Errors,
    "der": Der,
    "engines": Engine,
    "numbers": Numbers,
    "pairs": Pair,
    "punctuation": Punctuation,
    "review": ReviewSummary,
    "statistics": Statistics,
    "suspect_references": Suspect,
    "tcpwer": Errors,
    "versus_winner": Difference,
    "wer": Errors,
}


def _wrap(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return _TYPES.get(name, Record)(value)
    if isinstance(value, list):
        return [_wrap(name, item) for item in value]
    return value
