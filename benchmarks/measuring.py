"""Timing, and calling other programs."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable

Job = Callable[[str], object]
"""Does some work on a text."""


def tool(*command: str, text: str = "") -> str:
    """Runs a program in an empty folder, and gives what it prints."""
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, input=text, text=True, capture_output=True, check=True, cwd=folder).stdout


def seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def ratio(first: Job, second: Job, make_text: Callable[[], str], rounds: int) -> float:
    """The first job's time over the second's: the median of some rounds in which they take turns, each on new text."""
    return statistics.median(seconds(first, make_text()) / seconds(second, make_text()) for _ in range(rounds))


def milliseconds(duration: float) -> str:
    return f"{duration * 1e3:,.0f}"
