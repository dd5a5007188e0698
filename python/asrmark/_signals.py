"""Lets a run clear up before a signal ends the process."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Windows has only the first three, and the others lack `SIGBREAK`.
_NAMES = ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP", "SIGQUIT")
_ENDING = [each for each in signal.Signals if each.name in _NAMES]


class _Signalled(BaseException):
    """Stops a job as `KeyboardInterrupt` does."""


@contextmanager
def cleared_up_first() -> Iterator[None]:
    """Holds back a signal that would end the process at once, until the job inside has stopped.

    A signal that the program handles or ignores, as under `nohup`, is left alone. Only the main
    thread can do this; elsewhere the engines' watchdog clears up after the process has ended.
    """
    is_main = threading.current_thread() is threading.main_thread()
    caught = [each for each in _ENDING if is_main and signal.getsignal(each) == signal.SIG_DFL]
    received: list[int] = []

    def restore() -> None:
        for each in caught:
            if signal.getsignal(each) is stop:
                signal.signal(each, signal.SIG_DFL)

    def stop(number: int, _: FrameType | None) -> None:
        received.append(number)
        restore()
        raise _Signalled

    try:
        for each in caught:
            signal.signal(each, stop)
        yield
    finally:
        restore()
        if received:
            signal.raise_signal(received[0])
