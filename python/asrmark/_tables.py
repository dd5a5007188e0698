"""Results as pandas tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

_FIRST = ("engine", "name", "id", "reference", "hypothesis")


def table(rows: Iterable[dict[str, Any]]) -> DataFrame:
    """Nested fields become columns such as `wer`, `wer_errors` and `wer_ci95_low`."""
    import pandas

    frame = pandas.DataFrame([dict(_flatten(row, "")) for row in rows]).dropna(axis=1, how="all")
    first = [name for name in _FIRST if name in frame]
    return frame[first + [name for name in frame if name not in first]]


def _flatten(fields: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}_")
        elif name.endswith("ci95") and value:
            yield f"{prefix}{name}_low", value[0]
            yield f"{prefix}{name}_high", value[1]
        elif name == "rate" and prefix:
            yield prefix[:-1], value
        elif value is not None:
            yield prefix + name, value
