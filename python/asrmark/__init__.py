"""Tells you which speech recogniser to use, with numbers you can defend.

>>> import asrmark
>>> asrmark.score(["Open the gate."], ["open a gate"]).wer.errors
1
"""

from . import corpus
from ._commands import calibrate, engines, review, rtf, schema, serve
from ._engines import FunctionEngine
from ._native import __version__
from ._records import Difference, Edit, Engine, Errors, Pair, Record, Statistics, Utterance
from ._results import Comparison, Plan, Report, Score
from ._runs import compare, demo, live, load, report, run
from ._scoring import normalize, score
from .errors import (
    AsrmarkError,
    AsrmarkWarning,
    EngineError,
    InputError,
    JournalError,
    OutputError,
    UsageError,
)

__all__ = [
    "AsrmarkError",
    "AsrmarkWarning",
    "Comparison",
    "Difference",
    "Edit",
    "Engine",
    "EngineError",
    "Errors",
    "FunctionEngine",
    "InputError",
    "JournalError",
    "OutputError",
    "Pair",
    "Plan",
    "Record",
    "Report",
    "Score",
    "Statistics",
    "UsageError",
    "Utterance",
    "__version__",
    "calibrate",
    "compare",
    "corpus",
    "demo",
    "engines",
    "live",
    "load",
    "normalize",
    "report",
    "review",
    "rtf",
    "run",
    "schema",
    "score",
    "serve",
]
