"""A replay makes rows by the hundred thousand, and no cycles for Python's collector to find."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Pauses the collector, whose passes would take two fifths of a long correction's time."""
    if not gc.isenabled():  # Whoever paused it will resume it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
