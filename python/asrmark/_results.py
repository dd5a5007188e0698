"""What the package's functions return."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from . import _native
from ._collector import without_collector
from ._records import (
    Edit,
    Engine,
    Errors,
    Metrics,
    Pair,
    Record,
    ReviewSummary,
    Statistics,
    Suspect,
    Utterance,
)
from ._settings import keywords
from ._tables import Columns, columns_of, rows_of, table
from .errors import UsageError

if TYPE_CHECKING:
    from pandas import DataFrame

AnyPath = str | PathLike[str]

# The further metrics that plain texts can support.
_FURTHER = {"numbers": "Numbers", "punctuation": "Punctuation", "case": "Case", "cpwer": "cpWER"}


class _Detailed(Record):
    """Figures whose details stay in Rust until they are asked for. A pickle has only figures."""

    def __getstate__(self) -> dict[str, Any]:
        return {"_fields": self._fields}

    def __copy__(self) -> _Detailed:
        return self

    def __deepcopy__(self, memo: object) -> _Detailed:
        """Results never change, and a copy made as a pickle is would lose the details."""
        return self

    def _lost(self) -> NoReturn:
        raise UsageError("a pickled result keeps only its totals; score or load it again")


class Score(_Detailed, Metrics):
    """One system's error rates. A metric that was not asked for is `None`."""

    rules: str
    notes: list[str]
    statistics: Statistics
    missing: list[Any]
    excluded: list[str]

    _scores: _native.Scores | None = None

    def __init__(
        self,
        scores: _native.Scores,
        ids: Sequence[Any],
        excluded: list[str],
        further: Report | None,
    ) -> None:
        """`further` is a ranking of this system alone, where more than WER and CER is asked for."""
        fields = scores.totals()
        engine = further._fields["engines"][0] if further else {}
        fields |= {name: engine.get(name) for name in [*_FURTHER, "tcpwer", "der"]}
        unranked = engine.get("lacks") and engine["unranked_because"]
        fields["notes"] = further.notes if further else []
        fields["notes"] += [f"There is no figure: {unranked}."] if unranked else []
        fields["excluded"] = excluded
        super().__init__(fields | {"missing": [ids[at] for at in fields["missing"]]})
        self._scores, self._ids = scores, ids

    @cached_property
    def utterances(self) -> list[Utterance]:
        """Each pair's counts, in the order of the references."""
        return _utterances(self._columns())

    def diff(self, id: Any = 0) -> list[Edit]:
        """The aligned words of one pair, named by its position or, if it has one, its id."""
        scores = self._scores or self._lost()
        return [Edit(edit) for edit in scores.diff(self._places[id])]

    def to_pandas(self) -> DataFrame:
        """A row for each utterance."""
        return table(self._columns())

    @cached_property
    def _places(self) -> dict[Any, int]:
        return _places_of(self._ids)

    def _columns(self) -> Columns:
        columns = (self._scores or self._lost()).utterances()
        return {"id": list(self._ids), **columns}

    def __repr__(self) -> str:
        lines = [
            _describe(name, self[name.lower()]) for name in ("WER", "CER") if self[name.lower()]
        ]
        lines += [_describe(title, self[name]) for name, title in _FURTHER.items() if self[name]]
        if self.rules.startswith("lenient") and self.as_written:
            rates = [(name, self.as_written[name.lower()]) for name in ("WER", "CER")]
            shown = [f"{name} {each.rate:.2%}" for name, each in rates if each and each.reference]
            lines += [f"As written: {', '.join(shown)}"] * bool(shown)
        method = f"Rules: {self.rules}"
        if any(errors and errors.ci95 for errors in (self.wer, self.cer)):
            method += f". Intervals: {self.statistics.method}, {self.statistics.groups} groups"
        if self.missing:
            method += f". Missing, and counted as deleted: {len(self.missing)}"
        if self.excluded:
            method += f". Left out: {len(self.excluded)}"
        return "\n".join([*lines, *self.notes, method])


def _utterances(columns: Columns) -> list[Utterance]:
    return without_collector(lambda: list(map(Utterance, rows_of(columns))))


def _places_of(names: Sequence[Any]) -> dict[Any, int]:
    return {name: at for at, name in enumerate(names)}


def _describe(name: str, errors: Errors) -> str:
    rate = "n/a" if errors.rate is None else f"{errors.rate:.2%}"
    interval = " (95%: {:.2%} to {:.2%})".format(*errors.ci95) if errors.ci95 else ""
    return (
        f"{name} {rate}{interval}: {errors.errors} of {errors.reference} ({errors.substitutions} "
        f"substituted, {errors.deletions} deleted, {errors.insertions} inserted)"
    )


class Report(_Detailed):
    """A ranking, with the fields of `summary.json`. `engines` is in rank order."""

    rules: str
    winner: str | None
    engines: list[Engine]
    pairs: list[Pair]
    statistics: Statistics
    suite: Record | None
    review: ReviewSummary | None
    suspect_references: list[Suspect] | None
    notes: list[str]

    out: str | None = None
    """The folder that `run` or `live` wrote."""

    _report: _native.Report | None = None

    def __init__(self, report: _native.Report, out: str | None = None) -> None:
        super().__init__(report.summary())
        self._report, self.out = report, out

    def engine(self, name: str) -> Engine:
        """The figures of the engine of this name."""
        return {engine.name: engine for engine in self.engines}[name]

    @cached_property
    def utterances(self) -> list[Utterance]:
        """Each engine's counts on each recording, with `engine`, `time_ms` and `tags`."""
        return _utterances((self._report or self._lost()).utterances())

    def diff(self, engine: str, id: Any) -> list[Edit]:
        """The aligned words of one engine on one recording."""
        report = self._report or self._lost()
        engines, recordings = self._places
        return [Edit(edit) for edit in report.diff(engines[engine], recordings[str(id)])]

    @cached_property
    def _places(self) -> list[dict[Any, int]]:
        return [_places_of(names) for names in (self._report or self._lost()).names()]

    def to_pandas(self, rows: Literal["engines", "pairs", "utterances"] = "engines") -> DataFrame:
        """A row for each engine, for each pair of engines, or for each engine and recording."""
        if rows == "utterances":
            return table((self._report or self._lost()).utterances())
        if rows not in ("engines", "pairs"):
            raise UsageError(f"rows is {rows!r}; use 'engines', 'pairs' or 'utterances'")
        return table(columns_of(self._fields[rows]))

    def save(
        self,
        *,
        html: AnyPath | None = None,
        markdown: AnyPath | None = None,
        csv: AnyPath | None = None,
        json: AnyPath | None = None,
        audio: bool = True,
        **settings: Any,
    ) -> None:
        """Writes the files that `asrmark report` writes. `audio=False` keeps it out of the page.

        `settings` are the command's other flags for the page, such as `audio_mb=10`.
        """
        page = keywords(**{"no_audio": not audio, **settings})
        (self._report or self._lost()).save((json, markdown, html, csv), page)

    def text(self, *, verbose: bool = False, worst: int | None = None) -> str:
        """What the command prints. `verbose` gives every table, and `worst` that many diffs."""
        return (self._report or self._lost()).text(verbose, worst, self.out, False).rstrip()

    def __repr__(self) -> str:
        if not self._report:
            return super().__repr__()
        return self._report.text(False, None, self.out, True).rstrip()

    def _repr_markdown_(self) -> str | None:
        return self._report.markdown() if self._report else None


class ScoreOfReport(Score):
    """One system's figures, where they were worked out as a ranking of one."""

    _report: Report | None = None

    def __init__(self, report: Report) -> None:
        summary = report._fields
        shared = {name: summary[name] for name in ("rules", "statistics", "notes", "metrics")}
        excluded = {"excluded": summary["corpus"].get("excluded", [])}
        Record.__init__(self, summary["engines"][0] | shared | excluded)
        self._report = report

    def diff(self, id: Any = 0) -> list[Edit]:
        return (self._report or self._lost()).diff(self["name"], id)

    def _columns(self) -> Columns:
        return ((self._report or self._lost())._report or self._lost()).utterances()

    def __repr__(self) -> str:
        return repr(self._report) if self._report else Record.__repr__(self)


class Plan(Record):
    """What a dry run would send where, and at what cost."""

    def __init__(self, fields: dict[str, Any], text: str) -> None:
        super().__init__(fields)
        self._text = text

    def to_pandas(self) -> DataFrame:
        """A row for each engine."""
        return table(columns_of(self._fields["engines"]))

    def __repr__(self) -> str:
        return self._text.rstrip()


class Comparison(Record):
    """The regression gate's result. It is true if the new run passed."""

    passed: bool

    def __init__(
        self, fields: dict[str, Any], text: str, full: str, shown: str, markdown: str
    ) -> None:
        super().__init__(fields)
        self._text, self._full, self._shown, self._markdown = text, full, shown, markdown

    def text(self, *, verbose: bool = False) -> str:
        """What the command prints. `verbose` gives every table."""
        return (self._full if verbose else self._text).rstrip()

    def to_pandas(self) -> DataFrame:
        """A row for each engine."""
        return table(columns_of(self._fields["engines"]))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._shown.rstrip()

    def _repr_markdown_(self) -> str:
        return self._markdown
