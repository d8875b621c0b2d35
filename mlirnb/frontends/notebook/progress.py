"""Says which pass is running, once a cell has taken more than a second."""

import contextvars
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from IPython.display import display

from mlirnb.pipeline.job import Progress

_PATIENCE = 1.0


class _Line:
    """An output that starts and ends empty.

    A quick run has it too. An output cannot be removed, and a saved notebook must not depend on how long a run took.
    """

    def __init__(self) -> None:
        self.lock, self.step, self.is_visible = threading.Lock(), "", False
        self.handle = display({"text/plain": ""}, raw=True, display_id=True)

    def appear(self) -> None:
        with self.lock:
            self.is_visible = True
            self._draw()

    def say(self, step: str) -> None:
        with self.lock:
            self.step = step
            if self.is_visible:
                self._draw()

    def _draw(self) -> None:
        self.handle.update({"text/plain": f"mlirnb: {self.step} …" if self.step else ""}, raw=True)


@contextmanager
def progress_line(enabled: bool) -> Iterator[Progress]:
    """Gives the function to call with the name of each step."""
    if not enabled:
        yield lambda step: None
        return
    line = _Line()
    # The kernel finds the cell that an output belongs to through context variables.
    timer = threading.Timer(_PATIENCE, contextvars.copy_context().run, [line.appear])
    timer.start()
    try:
        yield line.say
    finally:
        timer.cancel()
        timer.join()
        line.say("")
