"""Keeps Python's cycle collector from scanning a large IR again and again.

The collector is off while IR is built. What was built then goes straight to the oldest generation, where it
would end up anyway after two scans. Python does not count objects that get there this way, so this file does.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_LARGE = 10_000
_BACKLOG = 1_000_000
_uncounted = 0


@contextmanager
def collector_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            try:
                _promote_young_objects()
            finally:  # an interrupt must not leave the collector off
                gc.enable()


def _promote_young_objects() -> None:
    """Moves them to the oldest generation without a scan, if there are many."""
    global _uncounted
    young = gc.get_count()[0]
    # Unfreezing would also thaw what the host program has frozen.
    if young > _LARGE and not gc.get_freeze_count():
        _uncounted += young
        gc.freeze()
        gc.unfreeze()


def collect_earlier_runs() -> None:
    """Collects garbage if much has been promoted. Call it as a run begins, when earlier IR is likely to be dead."""
    global _uncounted
    if _uncounted > _BACKLOG:
        _uncounted = 0
        gc.collect()
