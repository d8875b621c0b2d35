"""Each pass and view, with the input that it is timed on."""

from collections.abc import Callable
from typing import NamedTuple

import mlirnb
from benchmarks import compiled, shapes
from mlirnb.views.render.folding import FIRST_ROWS


class Case(NamedTuple):
    """A maker of inputs, the passes to run on them and the view to show."""

    shape: Callable[[int], str]
    passes: str = "licm"
    view: str = "hoisting"
    language: str = "mlir"
    compiler: str | None = None

    def result(self, text: str) -> mlirnb.Result:
        return getattr(mlirnb, self.language)(text, self.passes or (), compile=self.compiler)

    def show(self, text: str) -> None:
        """The work of a cell."""
        result = self.result(text)
        if self.view == "run":
            assert result.compare().outcome == "same"
            result.measure()
        result.to_text(self.view, rows=FIRST_ROWS)
        result.to_html(self.view, rows=FIRST_ROWS)

    @property
    def options(self) -> list[str]:
        """The same work, as options of the magic and of the command."""
        options = ["--show", self.view]
        if self.passes:
            options += ["--pass", self.passes]
        if self.compiler:
            options += ["--compile", self.compiler]
        if self.view == "run":
            options.append("--run")
        return options


CASES = {
    "licm, many functions": Case(shapes.many_functions),
    "licm, one loop": Case(shapes.one_loop),
    "licm, nests 40 deep": Case(shapes.deep_nests),
    "licm, many buffers": Case(shapes.many_buffers),
    "licm, call chain": Case(shapes.call_chain),
    "licm, big constants": Case(shapes.big_constants),
    "licm, lowered linalg": Case(compiled.from_linalg),
    "licm, clang": Case(compiled.from_clang, language="llvm"),
    "runtime attributes and licm, flang": Case(compiled.from_flang, "set-runtime-call-attrs,licm"),
    "promote": Case(shapes.accumulators, "promote"),
    "review of upstream's LICM": Case(shapes.many_functions, "loop-invariant-code-motion"),
    "licm, Source view": Case(compiled.with_debug_info, "licm", "source", "llvm"),
    "three passes, Pipeline view": Case(shapes.many_functions, "cse,licm,convert-scf-to-cf", "pipeline"),
    "a log, Pipeline view": Case(compiled.mlir_log, "", "pipeline"),
    "IR view": Case(shapes.many_functions, "", "ir"),
    "cse, Changes view": Case(shapes.many_functions, "cse", "changes"),
    "Effects view": Case(shapes.many_buffers, "", "effects"),
    "Aliases view": Case(shapes.many_buffers, "", "aliases"),
    "Buffers view": Case(shapes.tensors, "", "buffers"),
    "split-wide-ints": Case(shapes.wide_integers, "split-wide-ints", "mapping"),
    "decompose-tuples": Case(shapes.tuples, "decompose-tuples", "mapping"),
    "amdgpu-perf-hint": Case(shapes.kernels, "amdgpu-perf-hint", "perf", "llvm"),
    "hoist-allocs": Case(shapes.scratch_buffers, "hoist-allocs"),
    "to-linalg and to-loops": Case(shapes.layers, "to-linalg,to-loops", "ir"),
    "licm, --run": Case(shapes.runnable, "licm", "run"),
    "default<O2>, --compile": Case(compiled.c_source, "default<O2>", "source", "llvm", "clang-22"),
    "steps of default<O2>": Case(compiled.large_c_functions, "default<O2>", "pipeline", "llvm"),
    "an LLVM log, Pipeline view": Case(compiled.llvm_log, "", "pipeline", "llvm"),
    "licm, chain of C calls": Case(compiled.chain_of_calls, language="llvm"),
    "licm, ring of C calls": Case(compiled.ring_of_calls, language="llvm"),
    "licm, typed rows in C": Case(compiled.typed_rows, language="llvm"),
    "licm and promote, a switch in C": Case(compiled.interpreter, "licm,promote", language="llvm"),
    "Aliases view, loop-carried buffers": Case(shapes.carried_buffers, "", "aliases"),
    "Buffers view, copies of one tensor": Case(shapes.copies_of_one_tensor, "", "buffers"),
}
