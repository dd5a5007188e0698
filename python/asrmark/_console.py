"""Where a job's notes, warnings and progress go."""

import sys
import warnings

from .errors import AsrmarkWarning

_WIDTH = 70


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, AsrmarkWarning, stacklevel=level)


def note(message: str) -> None:
    print(message.ljust(_WIDTH) if _is_watched() else message, file=sys.stderr)


def progress(label: str, done: int, total: int) -> None:
    if _is_watched():
        line = f"{label}: {done / total:.0%}" if done < total else ""
        print(line[:_WIDTH].ljust(_WIDTH), end="\r", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules
