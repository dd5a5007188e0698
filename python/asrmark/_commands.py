"""The commands whose result is what `--json` prints."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from . import _native
from ._records import Record
from ._results import AnyPath
from ._settings import keywords
from ._signals import cleared_up_first


def _print_address(url: str) -> None:
    print(url, flush=True)


def command(
    name: str, settings: dict[str, Any], ready: Callable[[str], object] = _print_address
) -> Any:
    """Runs a command with these flags, and gives the fields of its JSON."""
    with cleared_up_first():
        return _native.command(name, keywords(**settings), ready)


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
    return Record(command("review", named | settings, ready))


def engines(*specs: str, **settings: Any) -> Record:
    """Tries each `NAME=KIND:TARGET` on a short English clip, and gives the `engines`. With none,
    it gives the `kinds` of engine."""
    return Record(command("engines", {"specs": specs, **settings}))


def serve(engine: str, *, ready: Callable[[str], object] = _print_address, **settings: Any) -> None:
    """Puts a `NAME=KIND:TARGET` behind the worker protocol until Ctrl-C raises `KeyboardInterrupt`.

    ready: called with its URL once the model is loaded. By default that is printed.
    """
    command("serve", {"engine": engine, **settings}, ready)


def rtf(*pairs: str | Iterable[float], from_: AnyPath | None = None, **settings: Any) -> Record:
    """The real-time factor of files, each given as `(audio_s, processing_s)` or in a table."""
    spelled = [pair if isinstance(pair, str) else ":".join(map(str, pair)) for pair in pairs]
    return Record(command("rtf", {"pairs": spelled, "from": from_, **settings}))


def calibrate(**settings: Any) -> Record:
    """Measures this machine's timing error, and the most live calls that it can pace."""
    return Record(command("calibrate", settings))


def schema(document: str) -> dict[str, Any]:
    """The JSON Schema of `corpus`, `journal`, `summary` or `comparison`."""
    return dict(command("schema", {"document": document}))
