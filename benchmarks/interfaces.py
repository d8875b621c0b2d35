"""Each feature through Python, the magic in a real kernel, the command and the widget's controls."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from benchmarks.cases import CASES, Case
from benchmarks.controls import CONTROLS, use
from benchmarks.kernel import Kernel
from benchmarks.measuring import milliseconds, seconds, tool

COLUMNS = ["Python", "cell", "command", *CONTROLS]


def timings(case: Case, warm_up: str, make_text: Callable[[], str], kernel: Kernel) -> list[str]:
    """A figure for each of `COLUMNS`."""
    line = f"%%{case.language} {shlex.join(case.options)}\n"
    command = [sys.executable, "-m", "mlirnb", "-", "--language", case.language, *case.options]
    case.show(warm_up)
    kernel.cell(line + warm_up)
    times = [
        seconds(case.show, make_text()),
        seconds(kernel.cell, line + make_text()),
        seconds(partial(tool, *command, text=make_text())),
        *(use(kernel, control) for control in CONTROLS),
    ]
    return ["" if time is None else milliseconds(time) for time in times]


def interfaces(names: Sequence[str], ops: int) -> Iterator[list[str]]:
    """Of the cases that differ only in their input, the first is timed."""
    yield [f"ms on {ops:,} ops", *COLUMNS]
    timed = []
    with Kernel() as kernel:
        kernel.run("%load_ext mlirnb")
        for name in names:
            case = CASES[name]
            if (case.language, case.options) not in timed:
                timed.append((case.language, case.options))
                yield [name, *timings(case, case.shape(40), partial(case.shape, ops), kernel)]
