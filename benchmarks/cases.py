"""Each pass and view, with the input that it is timed on, and the programs that do the same job today."""

import io
import time
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.transforms.loop_invariant_code_motion import LoopInvariantCodeMotionPass

import mlirnb
from benchmarks import shapes
from mlirnb.views.render.folding import FIRST_ROWS


class Case(NamedTuple):
    """A maker of inputs, the passes to run on them and the view to show."""

    shape: Callable[[int], str]
    passes: str = "licm"
    view: str = "hoisting"
    language: str = "mlir"

    def result(self, text: str) -> mlirnb.Result:
        return getattr(mlirnb, self.language)(text, self.passes or ())

    def show(self, text: str) -> None:
        """The work of a cell."""
        result = self.result(text)
        result.to_text(self.view, rows=FIRST_ROWS)
        result.to_html(self.view, rows=FIRST_ROWS)

    @property
    def options(self) -> list[str]:
        return ["--show", self.view, *(["--pass", self.passes] if self.passes else [])]


CASES = {
    "licm, many functions": Case(shapes.many_functions),
    "licm, one loop": Case(shapes.one_loop),
    "licm, nests 40 deep": Case(shapes.deep_nests),
    "licm, many buffers": Case(shapes.many_buffers),
    "licm, call chain": Case(shapes.call_chain),
    "licm, big constants": Case(shapes.big_constants),
    "licm, lowered linalg": Case(shapes.from_linalg),
    "licm, clang": Case(shapes.from_clang, language="llvm"),
    "runtime attributes and licm, flang": Case(shapes.from_flang, "set-runtime-call-attrs,licm"),
    "promote": Case(shapes.accumulators, "promote"),
    "review of upstream's LICM": Case(shapes.many_functions, "loop-invariant-code-motion"),
    "licm, Source view": Case(shapes.with_debug_info, "licm", "source", "llvm"),
    "three passes, Pipeline view": Case(shapes.many_functions, "cse,licm,convert-scf-to-cf", "pipeline"),
    "a log, Pipeline view": Case(shapes.printed_log, "", "pipeline"),
    "IR view": Case(shapes.many_functions, "", "ir"),
    "cse, Changes view": Case(shapes.many_functions, "cse", "changes"),
    "Effects view": Case(shapes.many_buffers, "", "effects"),
    "Aliases view": Case(shapes.many_buffers, "", "aliases"),
    "Buffers view": Case(shapes.tensors, "", "buffers"),
    "split-wide-ints": Case(shapes.wide_integers, "split-wide-ints", "mapping"),
    "decompose-tuples": Case(shapes.tuples, "decompose-tuples", "mapping"),
    "amdgpu-perf-hint": Case(shapes.kernels, "amdgpu-perf-hint", "perf", "llvm"),
}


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
    shapes.tool("mlir-opt-22", "--loop-invariant-code-motion", text=text)


def opt(text: str) -> None:
    shapes.tool("opt-22", "-S", "-passes=loop-mssa(licm)", text=text)


def seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start
