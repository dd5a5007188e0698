"""A person's check of a run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _native
from ._records import Record
from ._results import AnyPath
from ._settings import keywords


def _print_address(url: str) -> None:
    print(url, flush=True)


def review(
    run: AnyPath,
    *,
    export: AnyPath | None = None,
    count: int | None = None,
    import_: AnyPath | None = None,
    out: AnyPath | None = None,
    ready: Callable[[str], object] = _print_address,
    **settings: Any,
) -> Record:
    """Has a person check a run's items, as `asrmark review` does. `load` uses the decisions.

    With no file named, it serves the page until Ctrl-C raises `KeyboardInterrupt`.

    export: a CSV to write the next `count` items to, with their clips beside it.
    import_: such a file, with its column `text` filled in.
    out: a folder for the corrected references and the checked items, as a corpus.
    ready: called with the page's address, such as `webbrowser.open`. By default it is printed.
    settings: the command's other flags, such as `listen="127.0.0.1:8701"` or `seed=1`.
    """
    named = {"run": run, "export": export, "count": count, "import": import_, "out": out}
    return Record(_native.review(keywords(**named) + keywords(**settings), ready))
