from os import PathLike
from typing import Any, TypeAlias, TypeVar, final

from ._engines import FunctionEngine

_Path: TypeAlias = str | PathLike[str]
# language, normalize and rules
_Text: TypeAlias = tuple[str | None, str | None, _Path | None]
_Texts: TypeAlias = tuple[Any, ...]
_Keywords: TypeAlias = list[tuple[str, list[str]]]
_Fields: TypeAlias = dict[str, Any]
_Chunk = TypeVar("_Chunk")

__version__: str

@final
class Scores:
    def totals(self) -> _Fields: ...
    def utterances(self) -> _Fields: ...
    def diff(self, at: int) -> list[_Fields]: ...

@final
class Report:
    def summary(self) -> _Fields: ...
    def text(self) -> str: ...
    def markdown(self) -> str: ...
    def utterances(self) -> _Fields: ...
    def names(self) -> tuple[list[str], list[str]]: ...
    def diff(self, engine: int, at: int) -> list[_Fields]: ...
    def save(self, paths: tuple[_Path | None, ...], page: _Keywords) -> None: ...

def main(args: list[str]) -> int: ...
def score(
    references: _Texts,
    hypotheses: _Texts,
    groups: list[str] | None,
    text: _Text,
    metrics: str,
) -> Scores: ...
def rank(
    references: _Texts,
    systems: list[tuple[str, _Texts]],
    ids: list[str] | None,
    groups: list[str] | None,
    terms: str,
    text: _Text,
    metrics: str,
) -> Report: ...
def normalize(texts: _Texts, text: _Text) -> list[str | None]: ...
def measure(
    is_live: bool,
    bench: _Path | None,
    settings: _Keywords,
    engines: str,
    functions: list[tuple[str, FunctionEngine]],
) -> tuple[Report, str] | tuple[_Fields, str]: ...
def load(settings: _Keywords) -> Report: ...
def compare(settings: _Keywords) -> tuple[_Fields, str, str]: ...
def jiwer_count(
    references: list[Any], hypotheses: list[Any], characters: bool | None
) -> list[int] | None: ...
def jiwer_align(
    references: list[Any], hypotheses: list[Any], characters: bool | None, chunk: type[_Chunk]
) -> list[list[_Chunk]]: ...
