"""The inside of a stage that LLVM made."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlirnb.engines.base import LlvmTracer
from mlirnb.input.spec import PassSpec
from mlirnb.passes.base import Remark
from mlirnb.pipeline.interior.llvm_steps import llvm_steps
from mlirnb.pipeline.interior.rerun import Rerun
from mlirnb.pipeline.stage import Stage


@dataclass(frozen=True)
class LlvmInterior:
    engine: LlvmTracer
    start: Stage
    specs: tuple[PassSpec, ...]

    @property
    def has_steps(self) -> bool:
        return len(self.specs) == 1 and self.engine.is_pipeline(self.specs[0])

    def steps(self, stage: Stage) -> Sequence[Stage]:
        if not self.has_steps:
            return ()
        return list(llvm_steps(stage, Rerun(self.engine, self.start.exchange_text, self.specs)).values())

    def remarks(self, stage: Stage) -> Sequence[Remark]:
        return ()
