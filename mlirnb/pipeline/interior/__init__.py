"""What goes on inside a stage that an engine makes: its steps, and the remarks of its passes.

The stage itself comes from a plain run. The rest is found out on demand, by running the same passes again with the
engine's printing switched on, so a stage that nobody opens costs nothing more.
"""

from collections.abc import Sequence

from mlirnb.engines.base import LlvmTracer, MlirTracer, Output
from mlirnb.input.spec import PassSpec
from mlirnb.pipeline.stage import Interior, Stage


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
