"""Engines as `run` and `live` take them, Python functions among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._columns import as_tuple
from .errors import UsageError

Transcribe = Callable[..., str | Mapping[str, Any]]


class FunctionEngine:
    """A Python function as an engine, with what the report should say of its model.

    function: takes a recording as mono 16 kHz float32 samples from -1 to 1, in a NumPy array, and
        returns its text or `{"text": ..., "words": [...]}`. A parameter named `language` gets the
        recording's language. An exception fails that recording only.
    sync: called before each clock reading, by default to wait for PyTorch's GPU.
    model, version, dtype, device: stand in the report. A folder refuses to resume if they change.
    load_ms: how long the model took to load.
    price_per_hour: what an hour of audio costs, for the report and `max_cost`.
    """

    def __init__(
        self,
        function: Transcribe,
        *,
        sync: Callable[[], object] | None = None,
        model: str | None = None,
        version: str | None = None,
        dtype: object = None,
        device: object = None,
        load_ms: float | None = None,
        price_per_hour: float | None = None,
    ) -> None:
        if not callable(function) or not (sync is None or callable(sync)):
            raise TypeError("an engine's function and its sync must be callable")
        if price_per_hour is not None and not 0 <= price_per_hour < float("inf"):
            raise UsageError(f"price_per_hour is {price_per_hour}; give a number, such as 0.36")
        self.function, self.sync, self.load_ms = function, sync, load_ms
        self.price_per_hour = price_per_hour
        parts = (model, version, dtype, device)
        self.identity = [None if part is None else str(part) for part in parts]

    @property
    def description(self) -> str:
        """The same in every process, which a function's `repr` is not."""
        function = getattr(self.function, "func", self.function)
        return str(getattr(function, "__qualname__", type(function).__qualname__))


Engines = str | Iterable[str] | Mapping[str, str | Mapping[str, Any] | Transcribe | FunctionEngine]


def split_engines(
    engines: Engines, sync: Callable[[], object] | None
) -> tuple[list[Any], list[tuple[str, FunctionEngine]]]:
    """The engines that settings describe, each as a value of `engines`, and the functions."""
    from copy import copy

    specs: list[Any] = []
    functions = []
    if not isinstance(engines, Mapping):
        listed = (engines,) if callable(engines) else as_tuple(engines, "engines")
        if not all(isinstance(spec, str) for spec in listed):
            raise UsageError("an engine needs a name; give the engines as {name: engine}")
        specs, engines = [[spec] for spec in listed], {}
    for name, engine in engines.items():
        if not (isinstance(name, str) and name):
            raise UsageError(f"an engine is named {name!r}; name each with a string of its own")
        if isinstance(engine, str):
            specs.append([f"{name}={engine}"])
        elif isinstance(engine, Mapping):
            specs.append({name: dict(engine)})
        else:
            own = copy(engine) if isinstance(engine, FunctionEngine) else FunctionEngine(engine)
            own.sync = own.sync or sync
            functions.append((name, own))
    if sync is not None and not functions:
        raise UsageError("sync is for engines that are Python functions, and there are none")
    return specs, functions
