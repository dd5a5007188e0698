"""Making many small objects quickly."""

import gc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def without_collector(make: Callable[[], T]) -> T:
    """For long lists that hold no cycle. The cycle collector would go over them again and again as
    they grow, for most of the time taken."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return make()
    finally:
        if was_enabled:
            gc.enable()
