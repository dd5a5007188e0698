"""Scoring files, and segments with speakers and times."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._columns import is_table, short_list
from ._console import warn
from ._results import Report
from ._settings import keywords
from .errors import InputError

Recordings = list[tuple[str, list[Any]]]

# What one system is called where it is given without a name.
_UNNAMED = "the system"


def is_file(references: Any, metrics: str | None) -> bool:
    """A string is an utterance, unless it names a file and a metric needs times or speakers."""
    if isinstance(references, os.PathLike):
        return True
    names = {name.strip().lower() for name in (metrics or "").split(",")}
    needs_more = names & {"cpwer", "tcpwer", "der", "times"}
    return isinstance(references, str) and bool(needs_more) and os.path.exists(references)  # noqa: PTH110


def are_segments(references: Any) -> bool:
    if is_table(references):
        return "speaker" in references.columns
    if isinstance(references, Mapping):
        return isinstance(next(iter(references.values()), None), (list, tuple))
    is_list = isinstance(references, (list, tuple)) and len(references) > 0
    return is_list and isinstance(references[0], (dict, tuple))


def rank_files(references: Any, hypotheses: Any, settings: dict[str, Any]) -> tuple[Report, bool]:
    """The ranking, and whether its systems were named."""
    are_named = isinstance(hypotheses, Mapping)
    if are_named:
        hypotheses = [f"{name}={os.fsdecode(path)}" for name, path in hypotheses.items()]
    flags = keywords(ref=references, hyp=hypotheses, **settings)
    report = Report(_native.rank_files(flags))
    return report, are_named or len(report.engines) > 1


def rank_segments(
    references: Any, hypotheses: Any, groups: Any, terms: str, settings: dict[str, Any]
) -> tuple[Report, bool]:
    """The ranking, and whether its systems were named."""
    said = _recordings(references, "references")
    ids = {id for id, _ in said}
    are_named = isinstance(hypotheses, Mapping) and (
        any(isinstance(heard, Mapping) for heard in hypotheses.values())
        or not (isinstance(references, Mapping) or any(str(key) in ids for key in hypotheses))
    )
    named = hypotheses if are_named else {_UNNAMED: hypotheses}
    systems = [(str(name), _recordings(heard, "hypotheses")) for name, heard in named.items()]
    if groups is not None:
        if not isinstance(groups, Mapping):
            raise TypeError("segments are joined by id, so the groups must be a dict by id")
        groups = [(str(id), str(group)) for id, group in groups.items() if group is not None]
    report = Report(_native.rank_segments(said, systems, groups, terms, keywords(**settings)))
    for engine in report.engines:
        if engine.missing:
            warn(f"{engine.name} has no result for {short_list(engine.missing)}: all is missed")
        if engine["extra"]:
            warn(f"{engine.name} has {short_list(engine['extra'])}, with no reference to score by")
    return report, are_named


def _recordings(given: Any, what: str) -> Recordings:
    """Segments without a `session_id` are those of one recording."""
    if is_table(given):
        given = given.to_dict("records")
    if isinstance(given, Mapping):
        if any(isinstance(segments, str) for segments in given.values()):
            raise InputError(f"some {what} are plain texts; give both sides as segments")
        return [(str(id), list(own)) for id, own in given.items() if own is not None]
    if isinstance(given, (str, os.PathLike)):
        raise InputError(f"the {what} are no segments; give both sides as segments, or as files")
    by_id: dict[Any, list[Any]] = {}
    for segment in given:
        id = segment.get("session_id", 0) if isinstance(segment, dict) else 0
        by_id.setdefault(id, []).append(segment)
    return [(str(id), segments) for id, segments in by_id.items()]
