"""Makes and checks corpora, as `asrmark corpus` does. The command's flags are keywords.

A source is a path, `hf:OWNER/NAME`, or a corpus in memory as `asrmark.run` takes it.
"""

from __future__ import annotations

from typing import Any

from ._commands import command
from ._records import Record
from ._results import AnyPath
from ._runs import Corpus, with_paths

__all__ = ["degrade", "import_", "synth", "verify"]


def import_(source: Corpus, out: AnyPath | None = None, **settings: Any) -> Record:
    """Copies recordings and their texts into a corpus of 16 kHz WAV files with hashes."""
    return _on_source("corpus import", source, {"out": out, **settings})


def degrade(source: Corpus, out: AnyPath | None = None, **settings: Any) -> Record:
    """Copies a corpus under conditions such as `snr=["clean", 6]` or `telephone=True`."""
    return _on_source("corpus degrade", source, {"out": out, **settings})


def verify(source: Corpus, **settings: Any) -> Record:
    """Checks a corpus's hashes, audio and terms. It is `ok` if there are no `findings`."""
    return _on_source("corpus verify", source, settings)


def synth(recipe: AnyPath, out: AnyPath | None = None, **settings: Any) -> Record:
    """Speaks a recipe's phrases with synthetic voices."""
    return Record(command("corpus synth", {"recipe": recipe, "out": out, **settings}))


def _on_source(name: str, source: Corpus, settings: dict[str, Any]) -> Record:
    def perform(path: object) -> Record:
        return Record(command(name, {"source": path, **settings}))

    # With `cut`, a sample is drawn from the pieces of all the rows.
    return with_paths(source, settings, perform, may_choose_rows=settings.get("cut") is None)
