"""Decides which ops may leave a loop. It changes nothing, so it can judge another pass's moves as well as ours.

It follows the loop's first trip, op by op, and keeps track of two things: whether the trip is sure to get this far,
and which ops count as gone already. An op whose operands are all defined outside the loop, or by ops that are
gone, is put to the `Rules`. An `if` that has to stay is entered, since what is in it may still leave.
"""

from collections.abc import Callable
from typing import NamedTuple

from xdsl.ir import Block, Operation, OpResult, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.caches import Cache
from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.memory.constancy import Constancy
from mlirnb.analysis.memory.effects import Finding
from mlirnb.analysis.memory.validity import Validity
from mlirnb.ir.build import operands_of, ops_in
from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import captured_values, walk
from mlirnb.passes.licm.loops import Loop, NotSureToRun, skipped_by
from mlirnb.passes.licm.rules import HARMLESS, Decision, Rules
from mlirnb.semantics.registry import model_of

Leaves = Callable[[Operation, Decision], bool]
"""Whether an op is to count as gone, given what the rules say of it."""


class Ruling(NamedTuple):
    """Whether one op may leave one loop, and whether the first trip is sure to run it."""

    op: Operation
    decision: Decision
    is_sure_to_run: bool


def _if_allowed(op: Operation, decision: Decision) -> bool:
    return decision.moves


class Judge:
    """Holds what stays true from one loop of a module to the next, until `Analyses.invalidate` drops it."""

    def __init__(self, analyses: Analyses) -> None:
        self.analyses, self.effects = analyses, analyses.effects
        caches = analyses.program.caches
        self.harmless: Cache[Operation, bool] = caches.by_op()
        """Ops that have no effects and cannot trap, and so need not be examined again for an outer loop."""
        self._captured: Cache[Operation, list[SSAValue]] = caches.by_op()
        self._validity: Cache[Operation, Validity] = caches.by_op()
        self._constancy: Cache[Operation, Constancy] = caches.by_op()

    def rulings(self, loop: Loop, leaves: Leaves = _if_allowed) -> list[Ruling]:
        """One for each op of the loop whose operands are invariant, in the order in which they would move.

        The ops in an inner loop get none: they are judged for that loop, and for this one once they have left it.
        """
        return _FirstTrip(self, loop, leaves).rulings()

    def captured_by(self, op: Operation) -> list[SSAValue]:
        """The values from outside that the op's regions use. Such an op is asked again only after moving whole."""
        if op not in self._captured:
            self._captured[op] = captured_values(op)
        return self._captured[op]

    def forget_captures(self, op: Operation) -> None:
        self._captured.pop(op, None)

    def validity_at(self, op: Operation) -> Validity:
        function = function_of(op)
        if function not in self._validity:
            self._validity[function] = Validity(function, self.analyses.effects)
        return self._validity[function]

    def constancy_at(self, op: Operation) -> Constancy:
        function = function_of(op)
        if function not in self._constancy:
            self._constancy[function] = Constancy(self.validity_at(op).order, self.analyses.places)
        return self._constancy[function]


class _FirstTrip:
    """One walk through one loop."""

    def __init__(self, judge: Judge, loop: Loop, leaves: Leaves) -> None:
        self.judge, self.loop, self.leaves = judge, loop, leaves
        self.gone: set[Operation] = set()
        self.speculated: set[Operation] = set()
        self.rules = Rules(loop, self.gone, self.speculated, judge)
        self.may_have_stopped: NotSureToRun | None = None
        """Set by the first op on the trip that may not return."""
        self._rulings: list[Ruling] = []

    def rulings(self) -> list[Ruling]:
        for block, not_sure_to_run, in_inner_loop in self.loop.first_trip():
            for op in ops_in(block):
                if not in_inner_loop:
                    self._rule_on(op, self.may_have_stopped or not_sure_to_run)
                self._step_past(op)
        return self._rulings

    def _step_past(self, op: Operation) -> None:
        if self.may_have_stopped or op in self.gone:
            return
        if finding := self.judge.analyses.effects.may_not_return(op):
            self.may_have_stopped = _comes_after(op, finding)

    def _rule_on(self, op: Operation, not_sure_to_run: NotSureToRun | None) -> None:
        model = model_of(op)
        if model.fixed:
            return
        # The last op of a block never moves, but where there is no terminator it may hold ops that do.
        if op.next_op is not None and (decision := self._decide(op, not_sure_to_run)):
            self._rulings.append(Ruling(op, decision, is_sure_to_run=not_sure_to_run is None))
            if self.leaves(op, decision):
                self.gone.update(walk(op) if op.regions else (op,))
                if not_sure_to_run:
                    self.speculated.add(op)
                return
        if not model.is_branching:
            return
        for position, region in enumerate(op.regions):
            if region.first_block and region.first_block is region.last_block:
                is_entered = not model.is_conditional or self.loop.first_values.way_taken(op) == position
                self._rule_on_nested(region.first_block, not_sure_to_run if is_entered else skipped_by(op))

    def _rule_on_nested(self, block: Block, not_sure_to_run: NotSureToRun | None) -> None:
        for op in ops_in(block):
            self._rule_on(op, not_sure_to_run)
            if not_sure_to_run or op in self.gone:
                continue
            if finding := self.judge.analyses.effects.may_not_return(op):
                not_sure_to_run = _comes_after(op, finding)

    def _decide(self, op: Operation, not_sure_to_run: NotSureToRun | None) -> Decision | None:
        """`None` for an op that plainly depends on the trip, which deserves no remark."""
        if any(map(self._varies, operands_of(op))):
            return None
        if op.regions and (varying := next(filter(self._varies, self.judge.captured_by(op)), None)):
            if model_of(op).is_loop:
                return None
            return Decision(False, Message("its region uses {}, which is computed in the loop.", varying))
        if opt_out := self.loop.opt_out:
            return Decision(
                False, Message("{} carries an annotation that switches LICM off.", mention(opt_out)), opt_out
            )
        if op in self.judge.harmless:
            decision = self.rules.thread_refusal(op) or HARMLESS
        else:
            decision = self.rules.decide(op, not_sure_to_run)
            if decision is HARMLESS:
                self.judge.harmless[op] = True
        if decision.moves and not self.loop.can_have_preheader():
            return Decision(False, Message("there is no place before the loop to put it."))
        return decision

    def _varies(self, value: SSAValue) -> bool:
        if type(value) is OpResult:
            return value.op.parent in self.loop.blocks and value.op not in self.gone
        return value.owner in self.loop.blocks and value not in self.loop.unchanged


def _comes_after(op: Operation, stop: Finding) -> NotSureToRun:
    if stop.op is op:
        return NotSureToRun(Message("{} comes first, which {}", mention(op), stop.what), op)
    return NotSureToRun(Message("{} comes first and runs {}, which {}", mention(op), mention(stop.op), stop.what), op)
