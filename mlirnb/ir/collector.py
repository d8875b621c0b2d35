"""Keeps Python's cycle collector from scanning a large IR again and again.

The collector is off while IR is built. What was built then goes straight to the oldest generation, where it
would end up anyway after two scans. Python does not count objects that get there this way, so this file does.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_LARGE = 30_000
_BACKLOG = 1_000_000
_uncounted = 0


@contextmanager
def collector_paused() -> Iterator[None]:
    global _uncounted
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            # Unfreezing would also thaw what the host program has frozen.
            if (young := gc.get_count()[0]) > _LARGE and not gc.get_freeze_count():
                _uncounted += young
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def collect_earlier_runs() -> None:
    """Call this before a run, when the IR of those before it is most likely to be garbage."""
    global _uncounted
    if _uncounted > _BACKLOG:
        _uncounted = 0
        gc.collect()
