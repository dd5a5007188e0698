"""Keyword arguments as the values of the command's flags, which Rust then checks."""

from __future__ import annotations

import os
from collections.abc import Iterable, Set
from typing import Any


def keywords(**settings: Any) -> list[tuple[str, list[str]]]:
    """`None` leaves a setting out. A name that Python reserves ends in `_`, as `import_` does."""
    given = ((name, value) for name, value in settings.items() if value is not None)
    return [(name.removesuffix("_"), _values(value)) for name, value in given]


def _values(value: Any) -> list[str]:
    if isinstance(value, (str, bytes, os.PathLike)):
        return [os.fsdecode(value)]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Iterable):
        items = sorted(value) if isinstance(value, Set) else value
        return [text for item in items for text in _values(item)]
    return [str(value).lower() if isinstance(value, bool) else str(value)]
