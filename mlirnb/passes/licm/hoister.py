"""Moves the ops that the `Judge` lets go, loop by loop from the inside out, and keeps the remarks.

An op that leaves an inner loop lands in the body of the next one out, where it is judged again. Moves keep their
order, so each op still follows the definitions of its operands.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.runs import RunCounts
from mlirnb.ir.build import insert_before, operands_of
from mlirnb.ir.message import Message, only_in_ir, sentences
from mlirnb.ir.traverse import walk
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.judge import Judge, Ruling
from mlirnb.passes.licm.loops import Loop, loops_inside_out
from mlirnb.passes.licm.moves import Move, Promises
from mlirnb.passes.licm.remarks import Blocked, Hoisted, loop_names
from mlirnb.passes.licm.rounds import scopes_in
from mlirnb.passes.licm.rules import HARMLESS
from mlirnb.passes.licm.work import Work, compare_work, work_in_loops
from mlirnb.semantics.registry import model_of


class Hoister:
    """One run of `licm`, which changes the IR in place."""

    def __init__(self, analyses: Analyses, rulings: Callable[[Judge, Loop], Iterable[Ruling]] = Judge.rulings) -> None:
        """`rulings` says which ops leave a loop. The review of another pass gives that pass's moves."""
        self.analyses, self.program, self._rulings = analyses, analyses.program, rulings
        self.remarks: list[Hoisted | Blocked] = []
        self.moves: defaultdict[Operation, list[Move]] = defaultdict(list)
        """For each function, in the order in which they were made."""
        self._judge = Judge(analyses)
        self._hoisted: dict[Operation, Hoisted] = {}

    def run(self, ops: list[Operation]) -> dict[Operation, Work]:
        """Hoists in a module or function, given as all its ops in source order. Gives the work in each function."""
        owners = [op for op in ops if op.regions]
        before = work_in_loops(owners, self.analyses.runs)
        counts = self.hoist(ops)
        return compare_work(before, work_in_loops(owners, counts))

    def hoist(self, ops: list[Operation]) -> RunCounts:
        """The same without the totals. Gives the run counts of the IR that it leaves."""
        for scope in scopes_in(ops, self.program):
            for loop in loops_inside_out(scope, self.program):
                self._hoist_from(loop, self.moves[scope])
        counts = RunCounts(self.analyses.effects)
        self._finish_remarks(counts)
        return counts

    def _hoist_from(self, loop: Loop, moves: list[Move]) -> None:
        for ruling in self._rulings(self._judge, loop):
            op, decision = ruling.op, ruling.decision
            if decision.moves:
                moves.append(self._move(ruling, loop))
            else:
                reason = reasons.stays(op, loop.name, decision.reason)
                self.remarks.append(Blocked(op, "blocked", reason, decision.blocker, decision.edit))

    def _move(self, ruling: Ruling, loop: Loop) -> Move:
        op, decision = ruling.op, ruling.decision
        remark = self._hoisted.get(op) or self._first_remark(op)
        remark.loops.append(loop.name)
        remark.reason, remark.plain = decision.reason, decision is HARMLESS
        old_next, promises = op.next_op, None
        assert old_next
        if not ruling.is_sure_to_run:
            remark.speculated = True
            promises = Promises(op.properties.copy(), op.attributes.copy())
            model_of(op).drop_promises(op)
        insert_before(op, loop.preheader_end())
        if loop.unchanged:
            self._use_initial_values(op, loop)
        return Move(op, old_next, promises)

    def _use_initial_values(self, op: Operation, loop: Loop) -> None:
        """Before a loop, the values that it carries do not exist yet."""
        for part in walk(op):
            part.operands = [loop.unchanged.get(operand, operand) for operand in operands_of(part)]
            self._judge.forget_captures(part)

    def _first_remark(self, op: Operation) -> Hoisted:
        """Notes where the op stands and how often it runs, before it first moves."""
        assert op.parent
        runs = self.analyses.runs.of_op(op)
        remark = Hoisted(op, "hoisted", HARMLESS.reason, [], False, op.parent, op.prev_op, runs, runs)
        self._hoisted[op] = remark
        self.remarks.append(remark)
        return remark

    def _finish_remarks(self, counts: RunCounts) -> None:
        self.remarks.sort(key=lambda remark: remark.line or 0)
        for remark in self.remarks:
            if isinstance(remark, Hoisted):
                remark.reason = Message("{}", partial(_whole_reason, remark, remark.reason))
                remark.runs_after = counts.of_op(remark.subject)
            else:
                remark.runs = counts.of_op(remark.subject)


def _whole_reason(remark: Hoisted, why_undisturbed: Message) -> Message:
    leaves = reasons.leaves(remark.subject, loop_names(remark.loops), remark.loops[-1])
    return sentences(leaves, why_undisturbed, only_in_ir(_why_safe(remark)))


def _why_safe(remark: Hoisted) -> Message | None:
    if remark.plain:
        return None
    if remark.speculated:
        return Message("It cannot trap, so it may run early.")
    if remark.subject.regions:  # what is inside may still never run
        return Message("The first trip always reaches it, so it may go first.")
    return Message("It surely runs, so it may run first.")
