"""The counts that `--run` measured, as the Hoisting view shows them in place of predicted ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.runs import Runs
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import walk
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import Counts, record_of
from mlirnb.semantics.registry import model_of
from mlirnb.views.report import Outline
from mlirnb.views.sheet import Sheet


@dataclass(frozen=True)
class Measured:
    """How often the ops of a stage ran. Those that could not be counted have an unknown number."""

    stage: Stage
    counts: Counts
    caption: Outline
    """Says on which input."""

    def runs_before(self, op: Operation) -> Runs:
        earlier = self.stage.lineage.earlier.get(op)
        return Runs(self.counts.before.get(earlier) if earlier else None)

    def runs_after(self, op: Operation) -> Runs:
        return Runs(self.counts.after.get(op))

    def work_saved(self, sheet: Sheet) -> Message:
        assert self.stage.previous
        ops, earlier = sheet.ops(), self.stage.lineage.earlier
        before = _work(self.stage.previous, walk(earlier[sheet.root]), self.counts.before)
        after = _work(self.stage, ops, self.counts.after)
        return Message("Ops executed in loops: {} → {}", str(Runs(before)), str(Runs(after)))


def measured_at(stages: Sequence[Stage], at: int) -> Measured | None:
    record = record_of(stages)
    counts = record.counts.get(stages[at])
    if not isinstance(counts, Counts) or not record.verdict or not record.verdict.signature:
        return None
    title = f"Counts are measured in one call of @{record.verdict.signature.name}"
    if record.measured_input:
        title += ", on the given input" if record.has_given_input else ", on this generated input"
    return Measured(stages[at], counts, Outline(title, [(0, line) for line in record.measured_input]))


def why_not_measured(stages: Sequence[Stage], at: int) -> Message | None:
    cause = record_of(stages).counts.get(stages[at])
    return Message("Counts are not measured: {}.", cause) if isinstance(cause, str) else None


def _work(stage: Stage, ops: Sequence[Operation], counts: Mapping[Operation, int]) -> int:
    """The runs of those ops that are in loops. As in the predicted total, control flow is not counted."""
    total = 0
    for op in ops:
        model = model_of(op)
        if op.next_op and not model.is_loop and not model.fixed and stage.analyses.runs.of_op(op).in_loop:
            total += counts.get(op, 0)
    return total
