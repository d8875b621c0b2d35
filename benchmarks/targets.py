"""The figures that the project holds itself to."""

import gc
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator

from benchmarks import shapes
from benchmarks.cases import CASES, mlir_opt, seconds, stock_xdsl
from benchmarks.kernel import Kernel

_XDSL_IMPORTS = "import xdsl.parser, " + ", ".join(
    f"xdsl.dialects.{name}" for name in ("arith", "scf", "memref", "func")
)
LICM, CLANG = CASES["licm, many functions"], CASES["licm, clang"]


def _median(ratio: Callable[[], float], rounds: int) -> float:
    return statistics.median(ratio() for _ in range(rounds))


def _speedup(theirs: Callable[[str], object], ours: Callable[[str], object], ops: int, rounds: int) -> float:
    """Their total time over ours. Each side runs all its rounds in a row, so it collects its own garbage."""

    def total(job: Callable[[str], object]) -> float:
        gc.collect()
        return sum(seconds(job, LICM.shape(ops)) for _ in range(rounds))

    return total(theirs) / total(ours)


def _start_up() -> float:
    """The time for `%load_ext` and a first cell, over the time to import xDSL."""
    timed = f"import time; start = time.perf_counter(); {_XDSL_IMPORTS}; print(time.perf_counter() - start)"
    theirs = float(subprocess.run([sys.executable, "-c", timed], capture_output=True, check=True).stdout)
    with Kernel() as kernel:
        kernel.run("pass")
        return (
            seconds(kernel.run, "%load_ext mlirnb") + seconds(kernel.cell, f"%%mlir -p licm\n{LICM.shape(40)}")
        ) / theirs


def _growth(kernel: Kernel) -> float:
    """The kernel's memory after 1,200 runs of a cell, over that after 200."""
    sizes = []
    for runs in (200, 1000):
        for _ in range(runs):
            kernel.cell(f"%%mlir -p licm\n{shapes.many_functions(40)}")
        sizes.append(kernel.megabytes())
    return sizes[1] / sizes[0]


def targets() -> Iterator[list[str]]:
    def full_view(text: str) -> None:
        result = LICM.result(text)
        result.to_text()
        result.to_html()

    for job in (full_view, stock_xdsl, mlir_opt):
        job(LICM.shape(40))
    CLANG.show(CLANG.shape(40))
    yield ["", "target", "measured"]
    yield [
        "40 ops with the view: times faster than an `mlir-opt` process",
        "≥ 4",
        f"{_speedup(mlir_opt, full_view, 40, 100):.1f}",
    ]
    plain = _speedup(stock_xdsl, lambda text: LICM.result(text).ir, 10_000, 8)
    yield ["10,000 ops: times faster than stock xDSL", "≥ 4", f"{plain:.1f}"]
    yield ["10,000 ops with the view", "≥ 3", f"{_speedup(stock_xdsl, LICM.show, 10_000, 8):.1f}"]
    yield ["10,000 ops with the view, no line folded", "", f"{_speedup(stock_xdsl, full_view, 10_000, 8):.1f}"]
    llvm = _median(lambda: seconds(stock_xdsl, LICM.shape(10_000)) / seconds(CLANG.show, CLANG.shape(20_000)), 3)
    yield ["20,000 clang instructions with the view, against xDSL on 10,000 ops", "≥ 1", f"{llvm:.1f}"]
    yield ["`%load_ext` and a first cell, as a multiple of importing xDSL", "≤ 2", f"{_median(_start_up, 7):.1f}"]
    with Kernel() as kernel:
        kernel.run("%load_ext mlirnb")
        yield ["Memory after 1,000 more runs of a cell, as a multiple", "flat", f"{_growth(kernel):.2f}"]
