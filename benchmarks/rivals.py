"""The programs that do the same jobs without mlirnb."""

import io
import sys
import tempfile
from functools import cache
from pathlib import Path

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.transforms.loop_invariant_code_motion import LoopInvariantCodeMotionPass

from benchmarks.measuring import tool

_OPT_VIEWER = "/usr/lib/llvm-22/share/opt-viewer/opt-viewer.py"
_TO_LLVM = ("--lower-affine", "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts")


@cache
def _xdsl_context() -> Context:
    context = Context()
    for name, load in get_all_dialects().items():
        context.register_dialect(name, load)
    return context


def stock_xdsl(text: str) -> None:
    module = Parser(_xdsl_context(), text).parse_module()
    module.verify()
    LoopInvariantCodeMotionPass().apply(_xdsl_context(), module)
    Printer(io.StringIO()).print_op(module)


def mlir_opt(text: str) -> None:
    tool("mlir-opt-22", "--loop-invariant-code-motion", text=text)


def opt(text: str) -> None:
    tool("opt-22", "-S", "-passes=loop-mssa(licm)", "-pass-remarks-missed=licm", text=text)


def mlir_runner(text: str) -> None:
    """Lowers and runs the input, and the IR after each of three passes."""
    passes = ["--loop-invariant-code-motion", "--lower-affine", "--convert-scf-to-cf"]
    results = set()
    for count in range(len(passes) + 1):
        lowered = tool("mlir-opt-22", *passes[:count], *_TO_LLVM, text=text)
        results.add(tool("mlir-runner-22", "--entry-point-result=i32", text=lowered))
    assert len(results) == 1, results


def opt_viewer(compiler: str, file_name: str, text: str) -> None:
    """Compiles at -O2, and draws the compiler's remarks on the source."""
    with tempfile.TemporaryDirectory() as folder:
        source, remarks = Path(folder, file_name), f"{folder}/remarks.opt.yaml"
        source.write_text(text)
        # Without a compilation folder clang shortens the source's path, and opt-viewer does not find the file.
        flags = ("-O2", "-g", "-c", "-fdebug-compilation-dir=.", f"-foptimization-record-file={remarks}")
        tool(compiler, *flags, str(source))
        tool(sys.executable, _OPT_VIEWER, "--no-progress-indicator", remarks)
