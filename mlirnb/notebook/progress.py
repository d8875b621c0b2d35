"""Says which pass is running, once a cell has taken more than a second."""

import contextvars
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.display import display

from mlirnb.pipeline import Progress

_PATIENCE = 1.0
# An output cannot be removed, only emptied. nbconvert warns of one with no format; nbval ignores this format.
_NOTHING = {"text/latex": ""}


class _Line:
    """It starts and ends empty and changes only by updates, so it leaves nothing for nbval to compare."""

    def __init__(self) -> None:
        self.lock, self.step = threading.Lock(), ""
        self.handle: Any = None

    def appear(self) -> None:
        with self.lock:
            self.handle = display(_NOTHING, raw=True, display_id=True)
        self.say(self.step)

    def say(self, step: str) -> None:
        with self.lock:
            self.step = step
            if self.handle:
                self.handle.update({"text/plain": f"mlirnb: {step} …"} if step else _NOTHING, raw=True)


@contextmanager
def progress_line(enabled: bool) -> Iterator[Progress]:
    line = _Line()
    # The kernel finds the cell that an output belongs to through context variables.
    timer = threading.Timer(_PATIENCE, contextvars.copy_context().run, [line.appear])
    if enabled:
        timer.start()
    try:
        yield line.say
    finally:
        timer.cancel()
        if enabled:
            timer.join()
        line.say("")
