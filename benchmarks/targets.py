"""The figures that the project holds itself to. Each is a ratio of two measurements in one run."""

import gc
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

import mlirnb
from benchmarks import rivals, shapes
from benchmarks.cases import CASES
from benchmarks.kernel import Kernel
from benchmarks.measuring import ratio, seconds, tool
from benchmarks.programs import PROGRAMS, SOURCES

_XDSL_IMPORTS = "import xdsl.parser, " + ", ".join(
    f"xdsl.dialects.{name}" for name in ("arith", "scf", "memref", "func")
)
_LICM_CELL = "%%mlir --pass licm\n"


def _cell_speedup(ops: int, rounds: int) -> float:
    with Kernel() as kernel:
        kernel.run("%load_ext mlirnb")
        return ratio(
            lambda text: kernel.run(f"%%script mlir-opt-22 --loop-invariant-code-motion\n{text}"),
            lambda text: kernel.run(_LICM_CELL + text),
            partial(shapes.many_functions, ops),
            rounds,
        )


def _xdsl_speedup() -> float:
    case = CASES["licm, many functions"]
    for job in (rivals.stock_xdsl, case.show):
        job(case.shape(40))

    def text() -> str:
        gc.collect()  # both run in this process, and neither should pay for the other's garbage
        return case.shape(10_000)

    return ratio(rivals.stock_xdsl, case.show, text, rounds=5)


def _compare_speedup() -> float:
    def compare(text: str) -> None:
        assert mlirnb.mlir(text, ["licm", "lower-affine", "convert-scf-to-cf"]).compare().outcome == "same"

    return ratio(rivals.mlir_runner, compare, partial(shapes.runnable, 40), rounds=11)


def _findings_slowdown() -> float:
    module = tool("clang++-22", "-O2", "-g", "-S", "-emit-llvm", str(SOURCES / "ledger.cpp"), "-o", "-")
    numbers = count()

    def findings(text: str) -> None:
        mlirnb.llvm(text, ["licm"]).to_text("source")  # unfolded, since `opt` too reports on every function

    return ratio(findings, rivals.opt, lambda: f"{module}@edit{next(numbers)} = global i32 0\n", rounds=3)


def _opt_viewer_speedup(language: str) -> float:
    program = PROGRAMS[language]
    theirs = partial(rivals.opt_viewer, program.compiler, program.file_name)
    return ratio(theirs, program.case.show, program.edited, rounds=5)


def _start_up_slowdown() -> float:
    def once() -> float:
        timed = f"import time; start = time.perf_counter(); {_XDSL_IMPORTS}; print(time.perf_counter() - start)"
        theirs = float(tool(sys.executable, "-c", timed))
        with Kernel() as kernel:
            kernel.run("pass")
            loading = seconds(kernel.run, "%load_ext mlirnb")
            return (loading + seconds(kernel.cell, _LICM_CELL + shapes.many_functions(40))) / theirs

    return statistics.median(once() for _ in range(5))


def _memory_growth() -> float:
    sizes = []
    with Kernel() as kernel:
        kernel.run("%load_ext mlirnb")
        for runs in (200, 1000):
            for _ in range(runs):
                kernel.cell(_LICM_CELL + shapes.many_functions(40))
            sizes.append(kernel.megabytes())
    return sizes[1] / sizes[0]


class Target(NamedTuple):
    """One of our jobs, what it is measured against, and the ratio that it should reach."""

    job: str
    against: str
    goal: str
    unit: str
    measure: Callable[[], float]


_FAST, _LONG = "as fast", "as long"
_SCRIPT, _VIEWER = "A `%%script mlir-opt` cell", "clang and opt-viewer"
_TARGETS = [
    Target("A 40-op cell in a real kernel", _SCRIPT, "≥ 4", _FAST, partial(_cell_speedup, 40, rounds=51)),
    Target("A 1,000-op cell", _SCRIPT, "≥ 2.5", _FAST, partial(_cell_speedup, 1_000, rounds=21)),
    Target("10,000 ops with the cell's view", "Stock xDSL", "≥ 5", _FAST, _xdsl_speedup),
    Target("`compare` on four stages", "`mlir-opt` and `mlir-runner`", "≥ 5", _FAST, _compare_speedup),
    Target("Findings in 9 MB of C++ IR", "`opt`'s LICM with remarks", "≤ 3", _LONG, _findings_slowdown),
    Target("Source view of `default<O2>`, C", _VIEWER, "≥ 2", _FAST, partial(_opt_viewer_speedup, "C")),
    Target("Source view of `default<O2>`, C++", _VIEWER, "≥ 2", _FAST, partial(_opt_viewer_speedup, "C++")),
    Target("`%load_ext` and a first cell", "Importing xDSL", "≤ 2", _LONG, _start_up_slowdown),
    Target("Memory after 1,200 runs of a cell", "That after 200", "1", "as much", _memory_growth),
]


def targets(word: str) -> Iterator[list[str]]:
    yield ["Job", "Against", "Target", "Measured"]
    for target in _TARGETS:
        if word in target.job:
            yield [target.job, target.against, f"{target.goal}×", f"{target.measure():.1f}× {target.unit}"]
