"""Says which pass is running, once a run has taken more than a second."""

import contextvars
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlirnb.engines.activity import activity_of

Draw = Callable[[str], None]
"""Puts this text in place of the line's last."""

_PATIENCE = 1.0


class _Line:
    """Follows the thread that made it. It draws nothing before its first tick."""

    def __init__(self, draw: Draw) -> None:
        self._draw, self._thread, self._lock = draw, threading.get_ident(), threading.Lock()
        self._step, self._drawn, self._is_due = "", "", False

    def tick_until(self, done: threading.Event) -> None:
        while not done.wait(_PATIENCE):
            with self._lock:
                self._is_due = True
                self._redraw()

    def say(self, step: str) -> None:
        with self._lock:
            self._step = step
            self._redraw()

    def _redraw(self) -> None:
        text = self._text()
        if self._is_due and text != self._drawn:
            self._drawn = text
            self._draw(text)

    def _text(self) -> str:
        if not self._step:
            return ""
        text = f"mlirnb: {self._step} …"
        activity = activity_of(self._thread)
        if activity and (seconds := time.monotonic() - activity.started) >= _PATIENCE:
            text += f" {activity.engine} itself has spent {int(seconds)} s on {activity.work}"
        return text


@contextmanager
def progress_line(draw: Draw | None) -> Iterator[Callable[[str], None]]:
    """Gives the function to call with the name of each step. The line ends empty."""
    if not draw:
        yield lambda step: None
        return
    line, done = _Line(draw), threading.Event()
    # A kernel finds the cell that an output belongs to through context variables.
    ticker = threading.Thread(target=contextvars.copy_context().run, args=(line.tick_until, done), daemon=True)
    try:
        ticker.start()
        yield line.say
    finally:
        done.set()
        line.say("")
