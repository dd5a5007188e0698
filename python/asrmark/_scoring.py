"""Scoring and normalising texts that are already in memory."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from os import PathLike
from typing import Any, Literal, overload

from . import _native, _segments
from ._columns import References, as_tuple, short_list
from ._console import warn
from ._results import AnyPath, Report, Score, ScoreOfReport
from .errors import InputError, UsageError

RuleSet = Literal["none", "standard", "lenient", "whisper-en"]
Texts = str | Iterable[str | None]
Languages = str | Iterable[str | None] | None
Terms = Iterable[str | Mapping[str, Any]]
Segment = dict[str, Any] | tuple[Any, ...]
Segments = Sequence[Segment] | Mapping[Any, Sequence[Segment]]


@overload
def score(
    references: Mapping[Any, str],
    hypotheses: Mapping[Any, str | None],
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    metrics: str | Iterable[str] | None = None,
    groups: Iterable[Any] | None = None,
    rules: AnyPath | None = None,
    exclude: AnyPath | None = None,
) -> Score: ...
@overload
def score(  # type: ignore[overload-overlap]
    references: Texts,
    hypotheses: Mapping[str, Texts],
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    metrics: str | Iterable[str] | None = None,
    groups: Iterable[Any] | None = None,
    rules: AnyPath | None = None,
    exclude: AnyPath | None = None,
    terms: Terms | None = None,
) -> Report: ...
@overload
def score(
    references: Texts,
    hypotheses: Texts,
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    metrics: str | Iterable[str] | None = None,
    groups: Iterable[Any] | None = None,
    rules: AnyPath | None = None,
    exclude: AnyPath | None = None,
) -> Score: ...
@overload
def score(
    references: Segments | PathLike[str],
    hypotheses: Any,
    *,
    language: str | None = None,
    normalize: RuleSet = "lenient",
    metrics: str | Iterable[str] | None = None,
    groups: Mapping[Any, Any] | AnyPath | None = None,
    rules: AnyPath | None = None,
    exclude: AnyPath | None = None,
    terms: Terms | AnyPath | None = None,
    **settings: Any,
) -> Any: ...
def score(
    references: Any,
    hypotheses: Any,
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    metrics: str | Iterable[str] | None = None,
    groups: Any = None,
    rules: AnyPath | None = None,
    exclude: AnyPath | None = None,
    terms: Any = None,
    **settings: Any,
) -> Score | Report:
    """Scores one system or, given `{name: hypotheses}`, ranks several with every pair tested.

    Texts are a string, which is one utterance; a list, array or series, paired by position; or
    dicts, joined by id. A hypothesis that is `None` or NaN is missing: its words count as deleted.
    For speakers and times, give segments, as a SegLST list or a list for each id, or give `Path`s.
    Those also take the command's other flags, such as `collar` and `uem`.

    language: a code such as `ru`, or one for each utterance. Without one, the text tells it.
    normalize: the text rules. `rules` is a file of your own replacements and fillers.
    metrics: names as for `--metrics`. By default a ranking has all that the texts support, and one
        system WER and CER.
    groups: each utterance's speaker or other group, over which intervals and tests are made.
    exclude: a file of ids to leave out, one a line. Without ids, it lists positions from 0.
    terms: for a ranking, strings or `{"written": "JSON", "spoken": ["jason"]}`.
    """
    wanted = _metrics(metrics)
    is_file = _segments.is_file(references, wanted)
    if is_file or _segments.are_segments(references):
        settings |= {"language": language, "normalize": _rule_set(normalize), "rules": rules}
        settings |= {"metrics": wanted and wanted.replace(" ", ""), "exclude": exclude}
        if is_file:
            settings |= {"groups": groups, "terms": terms}
            report, are_named = _segments.rank_files(references, hypotheses, settings)
        else:
            listed = _terms_json(() if terms is None else terms)
            report, are_named = _segments.rank_segments(
                references, hypotheses, groups, listed, settings
            )
        return report if are_named else ScoreOfReport(report)
    for name in settings:
        raise TypeError(f"score() takes no argument {name!r} for plain texts")
    said = References(references, exclude)
    text = _text(said, language, normalize, rules)
    grouped = said.groups(groups)

    def rank(systems: list[tuple[str, tuple[Any, ...]]]) -> Report:
        ids = None if said.ids is None else [str(id) for id in said.ids]
        listed = _terms_json(() if terms is None else terms)
        return Report(
            _native.rank(said.texts, systems, (ids, said.excluded), grouped, listed, text, wanted)
        )

    if said.names_systems(hypotheses):
        report = rank(
            [
                (str(name), said.hypotheses(texts, f"hypotheses of {name!r}"))
                for name, texts in hypotheses.items()
            ]
        )
        for engine in report.engines:
            _warn_of_gaps(f"hypotheses of {engine.name!r}", engine.missing)
        return report
    if terms is not None:
        raise UsageError("terms are part of a ranking; give the hypotheses as {name: hypotheses}")
    heard = said.hypotheses(hypotheses, "hypotheses")
    scores = _native.score(said.texts, heard, grouped, text, wanted)
    names = {name.strip().lower() for name in (wanted or "wer").split(",")}
    further = rank([("the system", heard)]) if names - {"wer", "cer"} else None
    result = Score(scores, said.ids or range(len(heard)), said.excluded, further)
    _warn_of_gaps("hypotheses", result.missing)
    return result


@overload
def normalize(  # type: ignore[overload-overlap]
    texts: str,
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    rules: AnyPath | None = None,
) -> str: ...
@overload
def normalize(
    texts: Iterable[str],
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    rules: AnyPath | None = None,
) -> list[str]: ...
def normalize(
    texts: Any,
    *,
    language: Languages = None,
    normalize: RuleSet = "lenient",
    rules: AnyPath | None = None,
) -> Any:
    """The words that `score` would compare, joined by single spaces: a string for a string, and
    otherwise a list. `None` and NaN give `None`."""
    said = References(as_tuple(texts, "texts"))
    normalised = _native.normalize(said.texts, _text(said, language, normalize, rules))
    return normalised[0] if isinstance(texts, str) else normalised


def _text(
    said: References, language: Languages, normalize: object, rules: AnyPath | None
) -> tuple[tuple[str | None, str, AnyPath | None], list[str | None]]:
    if language is None or isinstance(language, str):
        return (language, _rule_set(normalize), rules), []
    named = said.matching(language, "languages")
    if len(named) != len(said.texts):
        raise InputError(f"there are {len(said.texts)} references and {len(named)} languages")
    codes = [code if isinstance(code, str) and code.strip() else None for code in named]
    return (None, _rule_set(normalize), rules), codes


def _rule_set(name: object) -> str:
    """`None` could mean no rules or the default ones, so it is refused like any other non-name."""
    if not isinstance(name, str):
        raise UsageError(
            f"normalize is {name!r}; use 'none', 'standard', 'lenient' or 'whisper-en'"
        )
    return name


def _metrics(metrics: str | Iterable[str] | None) -> str | None:
    return metrics if metrics is None or isinstance(metrics, str) else ",".join(map(str, metrics))


def _terms_json(terms: Terms) -> str:
    import json

    return json.dumps(as_tuple(sorted(terms) if isinstance(terms, Set) else terms, "terms"))


def _warn_of_gaps(what: str, missing: list[Any]) -> None:
    if missing:
        warn(
            f"{len(missing)} of the {what} are missing ({short_list(missing)}), and their words "
            'count as deleted. For a system that heard nothing, give "".'
        )
