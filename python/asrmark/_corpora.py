"""A corpus that is in memory, written to a temporary folder so that it is read like any other."""

from __future__ import annotations

import heapq
import json
import os
import re
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._audio_cells import file_of, is_audio
from ._console import note
from .errors import InputError, UsageError

_Row: TypeAlias = Mapping[str, Any]
_Result = TypeVar("_Result")

_AUDIO_NAMES = ("audio", "array", "samples", "speech", "waveform")
# The column that asrmark takes for the audio before any other.
_AUDIO_FILE = "audio_filepath"


def members_of(corpus: Any, settings: Mapping[str, Any]) -> list[tuple[str | None, Any]]:
    """Each name and corpus of a suite, or none for one corpus. A path in a list needs no name."""
    if type(corpus) is dict and not _are_splits(corpus, settings):
        members = list(corpus.items())
    elif isinstance(corpus, (list, tuple)) and any(map(_is_table, corpus)):
        members = [
            (f"{_name_of(each)}-{number}" if _is_table(each) else None, each)
            for number, each in enumerate(corpus, 1)
        ]
    else:
        return []
    are_corpora = all(_is_table(it) or isinstance(it, (str, os.PathLike)) for _, it in members)
    return members if are_corpora else []


def with_suite(
    members: list[tuple[str | None, Any]],
    settings: dict[str, Any],
    job: Callable[[list[Any]], _Result],
    may_choose_rows: bool,
) -> _Result:
    """As `with_path`. `settings` stay whole, since they also apply to the other members."""
    if not members:
        return job([])
    (name, corpus), *others = members

    def go_on(path: str) -> _Result:
        first = path if name is None else f"{path},name={name}"
        return with_suite(others, settings, lambda rest: job([first, *rest]), may_choose_rows)

    if not _is_table(corpus):
        return go_on(os.fspath(corpus))
    column = f",audio_column={_AUDIO_FILE}" if settings.get("audio_column") else ""
    return with_path(corpus, dict(settings), lambda it: go_on(f"{it}{column}"), may_choose_rows)


def with_path(
    corpus: Any,
    settings: dict[str, Any],
    job: Callable[[Path], _Result],
    may_choose_rows: bool,
) -> _Result:
    """Gives `job` the corpus as a path, and takes from `settings` those that it applies itself."""
    corpus = _one_split(corpus, settings)
    folder = tempfile.TemporaryDirectory(prefix="asrmark-")
    manifest = _Manifest(Path(folder.name, _name_of(corpus)), settings.pop("audio_column", None))
    try:
        manifest.write(_chosen_rows(corpus, settings if may_choose_rows else {}))
        result = job(manifest.path)
    except BaseException as error:
        folder.cleanup()
        if isinstance(error, InputError):
            raise manifest.reworded(error) from None
        raise
    # A page that is saved later plays the audio.
    weakref.finalize(result, folder.cleanup)
    return result


class _Manifest:
    def __init__(self, folder: Path, audio_column: str | None) -> None:
        self.path, self._named = folder / "manifest.jsonl", audio_column
        self._names: set[str] = set()
        self._numbers: list[int] = []

    def write(self, rows: Iterable[tuple[int, _Row]]) -> None:
        self.path.parent.mkdir()
        with self.path.open("w", encoding="utf-8") as manifest:
            for number, row in rows:
                try:
                    print(json.dumps(self._stored(number, row), default=str), file=manifest)
                except InputError as error:
                    raise InputError(f"the corpus, row {number}: {error}") from None
                self._numbers.append(number)

    def reworded(self, error: InputError) -> InputError:
        """The error without the temporary files' names, which mean nothing to the caller."""
        message = str(error)
        if message.startswith(str(self.path)):
            rows = {f"line {line}": f"row {row}" for line, row in enumerate(self._numbers, 1)}
            message = message.replace(str(self.path), "the corpus")
            message = re.sub(r"line \d+", lambda line: rows.get(line[0], "row 0"), message)
        return InputError(message.replace(f"{self.path.parent}{os.sep}", ""))

    def _stored(self, number: int, row: _Row) -> dict[str, Any]:
        column = self._named or _audio_column(row)
        fields = {str(name): _plain(name, cell) for name, cell in row.items() if name != column}
        if column is not None:
            if column not in row:
                raise InputError(f"it has no {column!r}; its columns are {', '.join(fields)}")
            fields[_AUDIO_FILE] = self._audio_file(number, row[column], row)
        return fields

    def _audio_file(self, number: int, cell: Any, row: _Row) -> str:
        path = cell.get("path") if isinstance(cell, Mapping) else None
        if (
            isinstance(path, (str, os.PathLike))
            and cell.get("bytes") is None
            and cell.get("array") is None
        ):
            cell = path
        if isinstance(cell, (str, os.PathLike)):
            return str(Path(cell).absolute() if Path(cell).exists() else cell)
        # The file's name becomes the id, if no column gives one.
        name = PureWindowsPath(path).stem[:60] if isinstance(path, str) and path else str(number)
        name = f"{name}-{number}" if name.lower() in self._names else name
        self._names.add(name.lower())
        file = self.path.with_name(f"{name}.wav")
        file.write_bytes(file_of(cell, row))
        return str(file)


def _one_split(corpus: Any, settings: dict[str, Any]) -> Any:
    """A `DatasetDict` gives the split that is asked for, or its only one, or `test`."""
    is_splits = isinstance(corpus, Mapping) and all(map(_is_dataset, corpus.values()))
    if not is_splits:
        return corpus
    asked = settings.pop("split", None)
    name = asked or (next(iter(corpus)) if len(corpus) == 1 else "test")
    if name not in corpus:
        raise UsageError(f"the data set has no split {name!r}; give split= one of {list(corpus)}")
    if asked is None and len(corpus) > 1:
        note(f"of the splits {', '.join(corpus)}, only test is read; split= names another")
    return corpus[name]


def _are_splits(corpora: dict[Any, Any], settings: Mapping[str, Any]) -> bool:
    """Whether a plain dict stands for a `DatasetDict`, and not for a suite."""
    has_split = "test" in corpora or settings.get("split") is not None
    return has_split and all(map(_is_dataset, corpora.values()))


def _name_of(corpus: Any) -> str:
    return Path(getattr(getattr(corpus, "info", None), "dataset_name", None) or "corpus").name


def _is_table(corpus: Any) -> bool:
    is_frame = any(hasattr(corpus, rows) for rows in ("itertuples", "iter_rows", "to_batches"))
    return is_frame or _is_dataset(corpus)


def _is_dataset(corpus: Any) -> bool:
    return hasattr(corpus, "cast_column") and hasattr(corpus, "features")


def _chosen_rows(corpus: Any, settings: Mapping[str, Any]) -> Iterable[tuple[int, _Row]]:
    """Only what the run will use, drawn as it would be from a file."""
    sample, limit, seed = settings.get("sample"), settings.get("limit"), settings.get("seed") or 0
    # A split is taken before the sample.
    is_known = not settings.get("split") and _is_count(seed, 0)
    corpus = _undecoded(corpus) if _is_dataset(corpus) else corpus
    if is_known and _is_count(sample, 1):
        if _is_dataset(corpus) and hasattr(corpus, "select"):
            drawn = _draw(enumerate(range(len(corpus))), sample, seed)
            numbers = [number for number, _ in drawn]
            return zip(numbers, corpus.select(numbers), strict=True)
        return _draw(enumerate(_rows(corpus)), sample, seed)
    return islice(enumerate(_rows(corpus)), limit if is_known and _is_count(limit, 1) else None)


def _is_count(value: Any, least: int) -> bool:
    return type(value) is int and least <= value < 2**63


def _draw(rows: Iterable[tuple[int, Any]], size: Any, seed: int) -> list[tuple[int, Any]]:
    lowest = heapq.nsmallest(size, rows, key=lambda row: _native.sample_rank(seed, row[0]))
    return sorted(lowest, key=lambda row: row[0])


def _undecoded(dataset: Any) -> Any:
    """With its audio files' own bytes, which give the same hashes as those files do."""
    for name, feature in (dataset.features or {}).items():
        if type(feature).__name__ == "Audio":
            dataset = dataset.cast_column(name, type(feature)(decode=False))
    return dataset.with_format(None)


def _rows(corpus: Any) -> Iterator[_Row]:
    if hasattr(corpus, "itertuples"):
        frame = corpus.reset_index() if any(corpus.index.names) else corpus
        corpus = (dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(False))
    elif hasattr(corpus, "iter_rows"):
        corpus = corpus.iter_rows(named=True)
    elif hasattr(corpus, "to_batches"):
        corpus = (row for batch in corpus.to_batches(64) for row in batch.to_pylist())
    elif isinstance(corpus, Mapping):
        columns = corpus
        if len({len(it) if _is_list(it) else object() for it in columns.values()}) != 1:
            raise InputError("a dict as a corpus needs a list for each column, all of one length")
        corpus = (
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        )
    for row in corpus:
        if isinstance(row, (tuple, list)) and len(row) == 2:
            row = {"audio": row[0], "text": row[1]}
        elif isinstance(row, (str, os.PathLike)):
            row = {"audio": row}
        if not isinstance(row, Mapping):
            kind = type(row).__name__
            raise TypeError(f"a row of the corpus is of type {kind}; give a dict, or (audio, text)")
        yield row


def _is_list(cell: Any) -> bool:
    return isinstance(cell, Sized) and not isinstance(cell, (str, bytes))


def _audio_column(row: _Row) -> str | None:
    """`None` where the row only names its file, in a column that asrmark may know."""
    usual = (name for name in row if str(name).lower() in _AUDIO_NAMES)
    return next(usual, None) or next((name for name in row if is_audio(row[name])), None)


def _plain(name: Any, cell: Any) -> Any:
    """The cell as JSON takes it. Bulk that no run uses becomes `None`, as a missing value does."""
    if name in ("segments", "terms") or getattr(cell, "ndim", None) == 0:
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
    elif isinstance(cell, (bytes, Iterable)) and not isinstance(cell, str):
        return None
    return None if type(cell).__name__ in ("NAType", "NaTType") or cell != cell else cell
