"""Time and peak memory of each case at each size, through Python, each case in a process of its own."""

import multiprocessing
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.cases import CASES
from benchmarks.measuring import Job, milliseconds, seconds
from benchmarks.rivals import mlir_opt, opt

_RIVALS = {"licm, many functions": {"`mlir-opt`": mlir_opt}, "licm, clang": {"`opt`": opt}}


def _peak_megabytes() -> float:
    """That of this process and its worker. Linux only."""
    processes = [psutil.Process(), *psutil.Process().children()]
    statuses = " ".join(Path(f"/proc/{process.pid}/status").read_text() for process in processes)
    return sum(map(int, re.findall(r"VmHWM:\s+(\d+)", statuses))) / 1e3


def _best_times(job: Job, shape: Callable[[int], str], sizes: Sequence[int]) -> list[float]:
    job(shape(40))
    return [min(seconds(job, shape(ops)) for _ in range(3 if ops < 10_000 else 1)) for ops in sizes]


def _figures(times: Sequence[float]) -> list[str]:
    """The times, and the last over the one before it."""
    growth = f"{times[-1] / times[-2]:.0f}×" if len(times) > 1 else ""
    return [*map(milliseconds, times), growth]


def _row(name: str, sizes: Sequence[int]) -> list[str]:
    case = CASES[name]
    return [name, *_figures(_best_times(case.show, case.shape, sizes)), f"{_peak_megabytes():,.0f}"]


def scaling(names: Sequence[str], sizes: Sequence[int]) -> Iterator[list[str]]:
    yield ["ms", *(f"{ops:,} ops" for ops in sizes), "last step", "peak MB"]
    for name in names:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield pool.submit(_row, name, sizes).result()
        for title, rival in _RIVALS.get(name, {}).items():
            yield [f"↳ {title}", *_figures(_best_times(rival, CASES[name].shape, sizes)), ""]
