"""What a runtime provides, and what it is given."""

import json
from collections.abc import Callable, Collection
from importlib import metadata
from pathlib import Path
from typing import Any

from .channel import Failure
from .function import Answer, Function, floats_of

RATE = 16_000
Options = dict[str, Any]


class Model:
    """A runtime's constructor loads the model, and takes what it needs out of the options."""

    #: The distributions whose versions go on record.
    packages: Collection[str] = ()
    #: The model's own files, which give its revision.
    files: Path | None = None
    name: str | None = None
    version: str | None = None
    dtype: str | None = None
    device: str | None = None
    sync: Callable[[], object] | None = None

    def __init__(self, target: str, options: Options, key: str | None) -> None:
        raise NotImplementedError

    def prepare(self, pcm: bytes) -> Any:
        """Makes what `transcribe` takes, outside its time."""
        return floats_of(pcm)

    def transcribe(self, samples: Any, language: str | None) -> Answer:
        raise NotImplementedError

    def callee(self) -> Function:
        return Function(self.transcribe, self.sync)

    def stream(self, descriptor: int, language: str | None, finds_end: bool) -> None:
        """Starts to serve the stream on this socket, and returns at once.

        With `finds_end` the audio never ends, and the runtime says `ends_turn` where a turn does.
        """
        raise NotImplementedError

    def check(self) -> None:
        """Returns only if streams are being served."""


def options_of(pairs: list[tuple[str, str]]) -> Options:
    """Reads each value as JSON where it is that, and nests the names that have dots."""
    options: Options = {}
    for name, text in pairs:
        *tables, last = name.split(".")
        table = options
        for part in tables:
            table = table.setdefault(part, {})
        try:
            table[last] = json.loads(text.lower() if text.lower() in ("true", "false") else text)
        except ValueError:
            table[last] = text
    return options


def take(options: Options, *names: str) -> Options:
    """Moves those of `names` that are given out of `options`."""
    return {name: options.pop(name) for name in names if name in options}


def refuse_unknown(options: Options, known: Collection[str]) -> None:
    """Some runtimes would ignore a misspelt option, and the run would claim to have used it."""
    from difflib import get_close_matches

    for name in sorted(options.keys() - set(known)):
        hints = [f"; did you mean {meant}?" for meant in get_close_matches(name, known, 1)]
        raise Failure("engine", f"this model has no option {name}{''.join(hints)}")


def versions_of(packages: Collection[str]) -> list[str]:
    found = ((name, next(iter(metadata.distributions(name=name)), None)) for name in packages)
    return [f"{name} {package.version}" for name, package in found if package]


def whisper_code(language: str | None) -> str | None:
    return {"jv": "jw", "nb": "no"}.get(language or "", language)
