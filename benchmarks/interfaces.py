"""Each case through the magic in a real kernel, the widget's controls and the command."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial

from benchmarks.cases import CASES, seconds
from benchmarks.kernel import Kernel
from benchmarks.shapes import tool


def interfaces(names: Sequence[str], sizes: Sequence[int]) -> Iterator[list[str]]:
    yield ["ms: magic / click / command", *(f"{ops:,} ops" for ops in sizes)]
    for name in names:
        case, cells = CASES[name], []
        line = f"%%{case.language} {' '.join(case.options)}\n"
        command = [sys.executable, "-m", "mlirnb", "-", "--language", case.language, *case.options]
        with Kernel() as kernel:
            kernel.run("%load_ext mlirnb")
            kernel.cell(line + case.shape(40))
            for ops in sizes:
                text = case.shape(ops)
                times = [
                    seconds(kernel.cell, line + text),
                    # Any setting has the view built and drawn again, as a slider does.
                    seconds(lambda: kernel.click(action="set", key="membound_threshold", value=40)),
                    seconds(partial(tool, *command, text=text)),
                ]
                cells.append(" / ".join(f"{time * 1e3:,.0f}" for time in times))
        yield [name, *cells]
