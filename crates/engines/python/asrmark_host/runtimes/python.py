"""A function in a file of the user's."""

import functools
import inspect
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

from ..channel import Failure
from ..function import Function, parameters_of
from ..model import Model, Options


class Runtime(Model):
    def __init__(self, target: str, options: Options, key: str | None) -> None:
        file, name = target.rsplit(":", 1)
        self.files = Path(file)
        self.name = f"{self.files.name}:{name}"
        found: Any = getattr(imported(self.files), name, None)
        # An `asrmark.FunctionEngine` describes its model.
        if hasattr(found, "identity") and hasattr(found, "function"):
            stated, self.version, self.dtype, self.device = found.identity
            self.name, self.sync, found = stated or self.name, found.sync, found.function
        if not callable(found):
            raise Failure("engine", f"{file} has no function {name}")
        if key is not None and "key" in parameters_of(found):
            options["key"] = key
        if parameters := parameters_of(found):
            told = {"language": None} if "language" in parameters else {}
            try:
                inspect.signature(found).bind(None, **(options | told))
            except TypeError as error:
                raise Failure("engine", f"{name}(samples) cannot be called: {error}") from None
        self.function = functools.partial(found, **options) if options else found

    def callee(self) -> Function:
        return Function(self.function, self.sync)


def imported(file: Path) -> object:
    """Under its own name where that is free, so that its neighbours and `pickle` can find it."""
    sys.path.insert(0, str(file.resolve().parent))
    name = f"{file.stem}_engine" if file.stem in sys.modules else file.stem
    loader = SourceFileLoader(name, str(file.resolve()))
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    # Cached bytecode can miss an edit, and the journal records the source's hash.
    exec(loader.source_to_code(file.read_bytes(), loader.path), vars(module))
    return module
