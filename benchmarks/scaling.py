"""Time and peak memory of each case at each size, through Python, each in a process of its own."""

import multiprocessing
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.cases import CASES, mlir_opt, opt, seconds, stock_xdsl

_XDSL_LIMIT = 10_000


def _peak() -> float:
    """Of this process and its worker, in MB. Linux only."""
    processes = [psutil.Process(), *psutil.Process().children()]
    statuses = " ".join(Path(f"/proc/{process.pid}/status").read_text() for process in processes)
    return sum(map(int, re.findall(r"VmHWM:\s+(\d+)", statuses))) / 1e3


def _measure(job: Callable[[str], object], warm_up: str, texts: list[str]) -> tuple[float, float]:
    job(warm_up)
    best = min(seconds(job, text) for text in texts)
    return best, _peak()


def _isolated(job: Callable[[str], object], shape: Callable[[int], str], ops: int) -> tuple[float, float]:
    texts = [shape(ops) for _ in range(1 if ops > 10_000 else 3)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, job, shape(40), texts).result()


def scaling(names: Sequence[str], sizes: Sequence[int]) -> Iterator[list[str]]:
    yield ["ms (peak MB)", *(f"{ops:,} ops" for ops in sizes)]
    for name in names:
        case = CASES[name]
        rivals = {"stock xDSL": stock_xdsl, "mlir-opt": mlir_opt} if case.language == "mlir" else {"opt": opt}
        compared = name in ("licm, many functions", "licm, one loop", "licm, clang")
        for title, job in {name: case.show, **{f"↳ {rival}": job for rival, job in rivals.items() if compared}}.items():
            figures = [_isolated(job, case.shape, ops) for ops in sizes if job is not stock_xdsl or ops <= _XDSL_LIMIT]
            is_python = job not in (mlir_opt, opt)
            cells = [f"{time * 1e3:,.0f}" + f" ({memory:,.0f})" * is_python for time, memory in figures]
            yield [title, *cells, *[""] * (len(sizes) - len(cells))]
