"""Measuring engines, and reading what was measured."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Set
from typing import Any, Literal, TypeAlias, TypeVar, overload

from . import _native
from ._engines import Engines, split_engines
from ._results import AnyPath, Comparison, Plan, Report
from ._scoring import RuleSet
from ._settings import keywords
from ._signals import cleared_up_first
from .errors import UsageError

Corpus: TypeAlias = "AnyPath | Iterable[Any]"
_Paths: TypeAlias = "AnyPath | list[AnyPath] | None"
_Result = TypeVar("_Result")


@overload
def run(
    corpus: Corpus | None = None, engines: Engines = (), *, dry_run: Literal[True], **settings: Any
) -> Plan: ...
@overload
def run(
    corpus: Corpus | None = None,
    engines: Engines = (),
    *,
    out: AnyPath | None = None,
    bench: AnyPath | None = None,
    sync: Callable[[], object] | None = None,
    **settings: Any,
) -> Report: ...
def run(corpus: Corpus | None = None, engines: Engines = (), **settings: Any) -> Report | Plan:
    """Sends a corpus to engines, writes the run folder and ranks them, as `asrmark run` does.

    corpus: a path, `hf:OWNER/NAME`, a `datasets` object, a data frame, or a list of dicts or of
        `(audio, text)`. Audio is a path, the bytes of a file, or `(samples, rate)`. A list of
        paths, frames or data sets is a suite, and so is `{name: corpus}`. A path may have its own
        settings, as in `"calls,language=ru"`.
    engines: `{name: engine}`, or a list of `NAME=KIND:TARGET` strings. An engine is a function
        from samples to text, a `FunctionEngine`, `KIND:TARGET`, or a dict as in `BENCH.toml`.
    out: the run folder. The same folder resumes, and takes new engines.
    bench: a `BENCH.toml`, over which the other arguments win. It may also come first.
    sync: called before each clock reading of a function, such as `torch.cuda.synchronize`.
    settings: the command's flags, such as `boundary="decode"`, `limit=10` or `language="ru"`.
    """
    return _measure(False, corpus, engines, **settings)


@overload
def live(
    corpus: Corpus | None = None, engines: Engines = (), *, dry_run: Literal[True], **settings: Any
) -> Plan: ...
@overload
def live(corpus: Corpus | None = None, engines: Engines = (), **settings: Any) -> Report: ...
def live(corpus: Corpus | None = None, engines: Engines = (), **settings: Any) -> Report | Plan:
    """As `run`, at the pace of speech, with the flags of `asrmark live` such as `calls=4`."""
    return _measure(True, corpus, engines, **settings)


def demo(**settings: Any) -> Report:
    """Ranks whisper-tiny against whisper-base on ten built-in commands, as `asrmark demo` does."""
    with cleared_up_first():
        report, out = _native.demo(keywords(**settings))
    return Report(report, out=out)


def _measure(
    is_live: bool,
    corpus: Corpus | None,
    engines: Engines,
    bench: AnyPath | None = None,
    sync: Callable[[], object] | None = None,
    **settings: Any,
) -> Report | Plan:
    if (
        bench is None
        and isinstance(corpus, (str, os.PathLike))
        and str(corpus).lower().endswith(".toml")
    ):
        bench, corpus = corpus, None
    specs, functions = split_engines(engines, sync)

    def measure(path: _Paths) -> Report | Plan:
        given = keywords(corpus=path, **settings)
        result, text = _native.measure(is_live, bench, given, _as_json(specs), functions)
        return Plan(result, text) if isinstance(result, dict) else Report(result, out=text)

    with cleared_up_first():
        return with_paths(corpus, settings, measure, may_choose_rows=bench is None)


def with_paths(
    corpus: Corpus | None,
    settings: dict[str, Any],
    job: Callable[[_Paths], _Result],
    may_choose_rows: bool,
) -> _Result:
    """Gives `job` the corpus, or those of a suite, as paths."""
    if corpus is None or isinstance(corpus, (str, os.PathLike)):
        return job(corpus)
    is_list = isinstance(corpus, (list, tuple)) and len(corpus) > 0
    if is_list and all(isinstance(each, (str, os.PathLike)) for each in corpus):
        return job(list(corpus))
    # Imported only now, so that the package itself imports quickly.
    from ._corpora import members_of, with_path, with_suite

    if members := members_of(corpus, settings):
        return with_suite(members, settings, job, may_choose_rows)
    return with_path(corpus, settings, job, may_choose_rows)


def _as_json(engines: object) -> str:
    import json

    try:
        return json.dumps(engines, default=_plain, allow_nan=False)
    except ValueError:
        raise UsageError("an engine's option is NaN or infinite; give a number") from None


def _plain(value: Any) -> Any:
    """A path, a set or a NumPy number, as JSON takes it."""
    if isinstance(value, Set):
        return sorted(value)
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def load(
    folder: AnyPath,
    *more: AnyPath,
    corpus: Corpus | None = None,
    group_by: str | Iterable[str] = (),
    language: str | None = None,
    normalize: RuleSet | None = None,
    rules: AnyPath | None = None,
    **settings: Any,
) -> Report:
    """Judges run folders from their journals alone, as `asrmark report` does.

    Folders measured under the first one's conditions merge with it. `corpus` gives corrected
    references for the same audio. Text rules that are not given are those of the run.
    `settings` are the command's other flags, such as `group_by="speaker"`.
    """
    given = keywords(dirs=[folder, *more], group_by=group_by)
    given += keywords(language=language, normalize=normalize, rules=rules)

    def judge(path: _Paths) -> Report:
        return Report(_native.load(given + keywords(corpus=path, **settings)))

    return with_paths(corpus, settings, judge, may_choose_rows=False)


report = load


def compare(
    base: AnyPath,
    new: AnyPath,
    *,
    max_wer_increase: float | None = None,
    max_slowdown: float | None = None,
    max_capacity_drop: float | None = None,
    language: str | None = None,
    normalize: RuleSet | None = None,
    rules: AnyPath | None = None,
    **settings: Any,
) -> Comparison:
    """The regression gate between two run folders, as `asrmark compare`."""
    given = keywords(base=base, new=new, language=language, normalize=normalize, rules=rules)
    given += keywords(max_wer_increase=max_wer_increase, max_slowdown=max_slowdown, **settings)
    given += keywords(max_capacity_drop=max_capacity_drop)
    return Comparison(*_native.compare(given))
