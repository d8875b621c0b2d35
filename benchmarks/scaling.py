"""Time and peak memory of each case at each size, through Python, each in a process of its own."""

import multiprocessing
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.cases import CASES, mlir_opt, opt, seconds, stock_xdsl

_XDSL_LIMIT = 10_000
_COMPARED = ("licm, many functions", "licm, one loop", "licm, clang")
_RIVALS = {"mlir": {"stock xDSL": stock_xdsl, "mlir-opt": mlir_opt}, "llvm": {"opt": opt}}


def _peak() -> float:
    """The peak memory of this process and its worker, in MB. Linux only."""
    processes = [psutil.Process(), *psutil.Process().children()]
    statuses = " ".join(Path(f"/proc/{process.pid}/status").read_text() for process in processes)
    return sum(map(int, re.findall(r"VmHWM:\s+(\d+)", statuses))) / 1e3


def _measure(job: Callable[[str], object], warm_up: str, texts: list[str]) -> tuple[float, float]:
    job(warm_up)
    best = min(seconds(job, text) for text in texts)
    return best, _peak()


def _isolated(job: Callable[[str], object], shape: Callable[[int], str], ops: int) -> tuple[float, float]:
    """The best time and the peak memory of the job, in a new process."""
    texts = [shape(ops) for _ in range(1 if ops > 10_000 else 3)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, job, shape(40), texts).result()


def scaling(names: Sequence[str], sizes: Sequence[int]) -> Iterator[list[str]]:
    yield ["ms (peak MB)", *(f"{ops:,} ops" for ops in sizes)]
    for name in names:
        case = CASES[name]
        yield _row(name, case.show, case.shape, sizes)
        if name in _COMPARED:
            for title, rival in _RIVALS[case.language].items():
                yield _row(f"↳ {title}", rival, case.shape, sizes)


def _row(title: str, job: Callable[[str], object], shape: Callable[[int], str], sizes: Sequence[int]) -> list[str]:
    cells = [title]
    for ops in sizes:
        if job is stock_xdsl and ops > _XDSL_LIMIT:
            cells.append("")
            continue
        time, memory = _isolated(job, shape, ops)
        if job in (mlir_opt, opt):  # their processes have ended before the peak is read
            cells.append(f"{time * 1e3:,.0f}")
        else:
            cells.append(f"{time * 1e3:,.0f} ({memory:,.0f})")
    return cells
