"""Which pass an engine is running right now, so that a progress line can say whose time it is."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Activity(NamedTuple):
    """`started` is a reading of `time.monotonic`."""

    engine: str
    work: str
    started: float


_by_thread: dict[int, Activity] = {}


@contextmanager
def engine_at_work(engine: str, work: str) -> Iterator[None]:
    """For a block that does nothing but wait for the engine."""
    thread = threading.get_ident()
    try:
        _by_thread[thread] = Activity(engine, work, time.monotonic())
        yield
    finally:
        _by_thread.pop(thread, None)


def activity_of(thread: int) -> Activity | None:
    """What the thread with this identifier is waiting for."""
    return _by_thread.get(thread)
