"""The inside of a stage that LLVM made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mlirnb.engines.base import LlvmTracer, Output
from mlirnb.engines.embedded import EmbeddedLlvm
from mlirnb.input.spec import PassSpec
from mlirnb.passes.base import Remark
from mlirnb.pipeline.interior.llvm_steps import llvm_steps
from mlirnb.pipeline.interior.remarks.statements import REMARKING_PASSES, Statement, run_with_statements
from mlirnb.pipeline.interior.rerun import Rerun
from mlirnb.pipeline.stage import Stage

if TYPE_CHECKING:
    from mlirnb.pipeline.interior.remarks.report import Report


@dataclass(frozen=True)
class LlvmInterior:
    """The stage is that of the last of `specs`. The others ran before it in the same process, on `start`."""

    engine: LlvmTracer
    start: Stage
    specs: tuple[PassSpec, ...]
    statements: Sequence[Statement] | None = None
    """What the passes said, if the stage's own run asked for that."""

    @property
    def has_steps(self) -> bool:
        return len(self.specs) == 1 and self.engine.is_pipeline(self.specs[0])

    def steps(self, stage: Stage) -> Sequence[Stage]:
        if not self.has_steps:
            return ()
        steps = llvm_steps(stage, self._rerun())
        for number, step in steps:
            step.interior = _StepInterior(self, number)
        return [step for _, step in steps]

    @property
    def _name(self) -> str:
        return self.specs[-1].name.partition("<")[0]

    @property
    def may_remark(self) -> bool:
        return self.engine.is_pipeline(self.specs[-1]) or self._name in REMARKING_PASSES

    def remarks(self, stage: Stage) -> Sequence[Remark]:
        report = self.report(stage) if self.may_remark else None
        if not report:
            return ()
        is_alone = self.engine.is_pipeline(self.specs[-1]) or len(self.specs) == 1
        return [report.remark(one, stage) for one in report.findings if is_alone or one.said.pass_name == self._name]

    def report(self, stage: Stage) -> "Report | None":
        from mlirnb.pipeline.interior.remarks.report import Report  # most cells never need it

        if not self._rerun().can_number_passes:
            return None
        return stage.remember(Report, lambda: Report(self._rerun(), self.start, stage, self.statements))

    def _rerun(self) -> Rerun:
        return Rerun(self.engine, self.start.exchange_text, self.specs)


def run_with_remarks(engine: EmbeddedLlvm, start: Stage, spec: PassSpec) -> tuple[Output, LlvmInterior]:
    output, statements = run_with_statements(engine, start.exchange_text, spec)
    return output, LlvmInterior(engine, start, (spec,), statements)


@dataclass(frozen=True)
class _StepInterior:
    """The inside of a step, which is its share of its stage's remarks."""

    whole: LlvmInterior
    number: int
    has_steps = False

    def steps(self, stage: Stage) -> Sequence[Stage]:
        return ()

    def remarks(self, stage: Stage) -> Sequence[Remark]:
        assert stage.parent
        report = self.whole.report(stage.parent) if stage.name in REMARKING_PASSES else None
        if not report:
            return ()
        return [report.remark(one, stage) for one in report.by_number[self.number] if one.said.pass_name == stage.name]
