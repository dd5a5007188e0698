"""Results as rows, as columns and as pandas tables."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

Columns = dict[str, Any]
"""Each field's list of values, its own columns, or `None` if no row has a value."""

_FIRST = ("engine", "name", "id", "reference", "hypothesis")
# Other columns are left out where they hold nothing.
_ALWAYS = (*_FIRST, "rank", "wer", "cer", "p", "significant")


def table(columns: Columns) -> DataFrame:
    """Nested fields become columns such as `wer`, `wer_errors` and `wer_ci95_low`."""
    import pandas

    flat = dict(_flattened(columns, ""))
    return pandas.DataFrame({name: flat[name] for name in _FIRST if name in flat} | flat)


def columns_of(rows: list[dict[str, Any]]) -> Columns:
    fields = {field: None for row in rows for field in row}
    return {field: [row.get(field) for row in rows] for field in fields}


def rows_of(columns: Columns) -> Iterator[dict[str, Any]]:
    cells = (
        rows_of(values) if isinstance(values, dict) else repeat(None) if values is None else values
        for values in columns.values()
    )
    return map(dict, map(zip, repeat(list(columns)), zip(*cells, strict=False)))


def _flattened(columns: Columns, prefix: str) -> Iterator[tuple[str, list[Any] | None]]:
    for field, values in columns.items():
        name = (
            prefix[:-1] if field == "rate" and prefix.endswith(("wer_", "cer_")) else prefix + field
        )
        if isinstance(values, dict):
            yield from _flattened(values, f"{name}_")
            continue
        example = next((value for value in values or () if value is not None), None)
        if isinstance(example, dict):
            nested = [value if isinstance(value, dict) else {} for value in values]
            yield from _flattened(columns_of(nested), f"{name}_")
        elif example and name.endswith("ci95"):
            yield f"{name}_low", [value and value[0] for value in values]
            yield f"{name}_high", [value and value[1] for value in values]
        elif example is not None or name in _ALWAYS:
            yield name, values
