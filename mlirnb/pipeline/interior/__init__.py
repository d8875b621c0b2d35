"""What goes on inside a stage that an engine makes: its steps, and the remarks of its passes.

The stage itself comes from a plain run. The rest is found out on demand, by running the same passes again with the
engine's printing switched on, so a stage that nobody opens costs nothing more. Only a pipeline of LLVM's on IR
with debug info is asked for its remarks at once, since its first view is made of them.
"""

from collections.abc import Sequence
from contextlib import suppress

from mlirnb.engines.base import LlvmTracer, MlirTracer, Output
from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec
from mlirnb.ir.llvm.metadata import has_debug_info
from mlirnb.pipeline.stage import Interior, Stage


def run_in_engine(start: Stage, spec: PassSpec) -> tuple[Output, Interior | None]:
    engine, text = start.language.engine, start.exchange_text
    if isinstance(engine, EmbeddedLlvm) and engine.is_pipeline(spec) and has_debug_info(text):
        from mlirnb.pipeline.interior.llvm import run_with_remarks

        with suppress(Error):  # the plain run words a failure better
            return run_with_remarks(engine, start, spec)
    output = engine.run(text, spec)
    return output, interior_of(start, [spec], output)


def interior_of(start: Stage, specs: Sequence[PassSpec], output: Output) -> Interior | None:
    """For the last of `specs`, which the engine ran in one go on `start`."""
    engine = start.language.engine
    if isinstance(engine, LlvmTracer):
        from mlirnb.pipeline.interior.llvm import LlvmInterior

        return LlvmInterior(engine, start, tuple(specs))
    if isinstance(engine, MlirTracer):
        from mlirnb.pipeline.interior.mlir import MlirInterior

        return MlirInterior(engine, specs[-1], output.diagnostics)
    return None
