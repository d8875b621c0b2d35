"""Makes remarks of what LLVM said."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

from xdsl.ir import Operation

from mlirnb.ir.llvm.metadata import has_debug_info
from mlirnb.ir.message import Message
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import source_place
from mlirnb.passes.engine_remark import EngineRemark, Whereabouts
from mlirnb.pipeline.interior.remarks.causes import Cause, can_explain, find_cause
from mlirnb.pipeline.interior.remarks.locations import (
    INPUT_FILE,
    Location,
    is_written_at,
    text_with_locations,
)
from mlirnb.pipeline.interior.remarks.sifting import Finding, Sieve
from mlirnb.pipeline.interior.remarks.snapshots import Body, latch_of
from mlirnb.pipeline.interior.remarks.statements import CALLS, Statement, read_statements
from mlirnb.pipeline.interior.remarks.trials import Trials
from mlirnb.pipeline.interior.remarks.wording import reason_for, with_cause_unsought
from mlirnb.pipeline.interior.rerun import Rerun
from mlirnb.pipeline.stage import Stage


class Report:
    """The remarks of the passes that made `end` of `start`."""

    def __init__(self, rerun: Rerun, start: Stage, end: Stage, statements: Sequence[Statement] | None) -> None:
        """Without the `statements` of the first run, it takes another."""
        if not has_debug_info(rerun.text):
            rerun = Rerun(rerun.engine, text_with_locations(start.fresh_module()), rerun.specs)
        if statements is None:
            statements = read_statements(rerun)
        sieve = Sieve(statements, rerun, start, end)
        self._start, self._snapshots = start, sieve.snapshots
        self._trials = Trials(rerun, start, statements, sieve.excerpts)
        self.findings = sorted(sieve.findings(), key=_reading_order)
        self.by_number: defaultdict[int, list[Finding]] = defaultdict(list)
        for finding in self.findings:
            self.by_number[finding.said.number].append(finding)
        self._cause = cache(self._find_cause)

    def remark(self, finding: Finding, stage: Stage) -> EngineRemark:
        """With its subject in the stage, which is the last one or one of its steps."""
        said = finding.said
        reason = Message("{}", cache(partial(self._reason, finding)))
        return EngineRemark(
            said.verdict,
            reason,
            said.pass_name,
            said.function,
            finding.place,
            lambda remark: self._whereabouts(finding, stage),
            lambda remark: self._fix(finding),
        )

    def _whereabouts(self, finding: Finding, stage: Stage) -> Whereabouts:
        written = self._op_as_written(finding)
        location, body = finding.said.location, Body.of(stage, finding.said.function)
        subject = _op_in(stage, finding)
        if not subject and body and written:
            # LLVM takes the location from an op that it hoists, and rebuilds the branches of a loop.
            subject = next(filter(None, map(body.heir_of, self._stand_ins(finding, written))), None)
        if not subject:
            subject = body.function if body else stage.module
        if location.path == INPUT_FILE and location.line:
            return Whereabouts(subject, location.line)
        return Whereabouts(subject, line_of(written or subject))

    def _stand_ins(self, finding: Finding, written: Operation) -> list[Operation]:
        """The op, or else the ops of the loop that it is in or leads into."""
        start = Body.of(self._start, finding.said.function)
        if not start or finding.said.loop != finding.said.location:
            return [written]
        entered = [block.first_op for block in written.successors if block.first_op]
        loop = next(filter(None, map(start.loop_around, [*entered, written])), None)
        return [op for block in loop.blocks for op in block.ops if op.name != "label"] if loop else [written]

    def _reason(self, finding: Finding) -> Message:
        cause = self._cause(finding)
        reason = reason_for(finding, cause.reason if cause else None, partial(self._op_to_name, finding))
        if can_explain(finding.said) and self._snapshots.is_past_budget(finding.said.number, finding.said.function):
            return with_cause_unsought(reason)
        return reason

    def _op_to_name(self, finding: Finding) -> Operation | None:
        """None if the statement fits ops of several places, as it does for two calls of one getter on a line."""
        seen = list(self._ops_seen(finding))
        if len(set(map(source_place, seen))) > 1:
            return None
        return seen[0] if seen else self._op_as_written(finding)

    def _op_as_written(self, finding: Finding) -> Operation | None:
        """The op in the stage's input. It may have been inlined from another function."""
        said = finding.said
        if op := _op_in(self._start, finding):
            return op
        ops = (op for body in Body.all_of(self._start) for op in reversed(body.ops_meant(said)))
        return next(ops, None)

    def _ops_seen(self, finding: Finding) -> Iterator[Operation]:
        """The ops that the statement may be about, in the IR that its pass saw."""
        said = finding.said
        if body := self._snapshots.before(said.number, said.function):
            yield from (op for op in body.ops_meant(said) if is_written_at(op, finding.place))

    def _find_cause(self, finding: Finding) -> Cause | None:
        said = finding.said
        body = self._snapshots.before(said.number, said.function) if can_explain(said) else None
        return find_cause(said, body, list(self._ops_seen(finding))) if body else None

    def _fix(self, finding: Finding) -> Message | None:
        cause = self._cause(finding)
        if not cause:
            return None
        seen = self._snapshots.before(finding.said.number, finding.said.function)
        assert seen
        return self._trials.fix_for(finding.said, seen, cause.edits)


def _reading_order(finding: Finding) -> tuple[Location, int]:
    return Location.at(finding.place) if finding.place else finding.said.location, finding.said.number


def _op_in(stage: Stage, finding: Finding) -> Operation | None:
    """The op that the finding is about. A loop is known by its latch, and an op not yet inlined by the call."""
    said, body = finding.said, Body.of(stage, finding.said.function)
    if not body:
        return None
    if said.loop == said.location and (loops := body.loops_at(said.location)):
        return latch_of(loops[0])
    ops = [op for op in body.ops_meant(said) if is_written_at(op, finding.place)]
    if not ops and finding.place:
        ops = body.ops_at(Location.at(finding.place), CALLS)
    return next(filter(body.loop_around, reversed(ops)), ops[-1] if ops else None)
