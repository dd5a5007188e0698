"""Results as pandas tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

_FIRST = ("engine", "name", "id", "reference", "hypothesis")
# Other columns are left out where they hold nothing.
_ALWAYS = (*_FIRST, "rank", "wer", "cer", "p", "significant")


def table(rows: list[dict[str, Any]]) -> DataFrame:
    """Nested fields become columns such as `wer`, `wer_errors` and `wer_ci95_low`."""
    import pandas

    columns = dict(_columns(rows, ""))
    return pandas.DataFrame({name: columns[name] for name in _FIRST if name in columns} | columns)


def _columns(rows: list[dict[str, Any]], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for field in {field: None for row in rows for field in row}:
        name = (
            prefix[:-1] if field == "rate" and prefix.endswith(("wer_", "cer_")) else prefix + field
        )
        values = [row.get(field) for row in rows]
        example = next((value for value in values if value is not None), None)
        if isinstance(example, dict):
            nested = [value if isinstance(value, dict) else {} for value in values]
            yield from _columns(nested, f"{name}_")
        elif example and name.endswith("ci95"):
            yield f"{name}_low", [value and value[0] for value in values]
            yield f"{name}_high", [value and value[1] for value in values]
        elif example is not None or name in _ALWAYS:
            yield name, values
