"""Imports the host from the sources that asrmark sent, so that nothing is installed or written."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.abc import InspectLoader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import CodeType


class Sources(MetaPathFinder, InspectLoader):
    def __init__(self, files: dict[str, str]) -> None:
        self.files = files

    def file(self, name: str) -> str | None:
        stem = name.replace(".", "/")
        return next((it for it in (f"{stem}.py", f"{stem}/__init__.py") if it in self.files), None)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        file = self.file(name)
        return ModuleSpec(name, self, is_package=file.endswith("__init__.py")) if file else None

    def get_source(self, name: str) -> str:
        return self.files[self.file(name) or name]

    def get_code(self, name: str) -> CodeType:
        return compile(self.get_source(name), self.file(name) or name, "exec", dont_inherit=True)


def boot(files: dict[str, str], address: str | None) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit(f"asrmark needs Python 3.10 or later, and this is {sys.version.split()[0]}")
    sys.meta_path.insert(0, Sources(files))
    import_module("asrmark_host.serve").main(address)
