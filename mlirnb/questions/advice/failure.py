"""Explains why One-Shot Bufferize refuses a loop: "Yield operand #0 is not equivalent to the corresponding iter bbArg".

The pass wants each trip to hand on the buffer that it got. With `allow-return-allocs-from-loops` it makes the same
decisions and skips that test, so they can be read. The value is then followed back to where it left the loop's buffer.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.bufferization.decisions import ReadAfterWrite, value_of
from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.errors import Error
from mlirnb.ir.message import Message, mention, sentences
from mlirnb.ir.traverse import ancestors, definer
from mlirnb.pipeline.job import Job, PassError
from mlirnb.questions.advice.destinations import Destinations, carried_by
from mlirnb.questions.advice.edits import Edit, MoveRead
from mlirnb.questions.advice.passes import option_title
from mlirnb.questions.advice.trials import Change, Fix, capitalized, first_to_rerun, try_change
from mlirnb.questions.buffers import PASS, Bufferization, Refusal, with_options

_NOT_EQUIVALENT = re.compile(r"(Yield operand|Condition arg) #(\d+) is not equivalent")
_ALLOW = "allow-return-allocs-from-loops"


def explanation_of(error: PassError, job: Job) -> str | None:
    """The lines to add to the error of a pass, if it is this failure."""
    if not _NOT_EQUIVALENT.search(error.cause):
        return None
    stage, finished = error.stages[-1], error.stages[first_to_rerun(error.stages) + 1 :]
    spec = job.passes[len(finished)]
    if spec.name != PASS:
        return None
    run = Bufferization.under(spec, stage)
    try:
        run.emitted  # noqa: B018
    except Refusal as refusal:
        if failure := Failure.behind(refusal, run):
            run.stand_for(error.stages)
            lines = [failure.explanation, *(fix.advice for fix in failure.fixes)]
            return "\n".join(line.text(stage.listing.names) for line in lines)
    return None


class Departure(NamedTuple):
    """The op at which a carried tensor gets another buffer, and why."""

    op: Operation
    reason: Message
    conflict: ReadAfterWrite | None = None


class Failure:
    """A loop that hands on `value`, which is not in the buffer of `own`."""

    def __init__(self, run: Bufferization, state: AnalysisState, terminator: Operation, index: int) -> None:
        self._run, self._state, self._terminator, self._index = run, state, terminator, index
        self.value, self.own = terminator.operands[index], carried_by(terminator)[index]

    @staticmethod
    def behind(refusal: Refusal, run: Bufferization) -> "Failure | None":
        found = _NOT_EQUIVALENT.search(refusal.cause)
        if not found or not refusal.op:
            return None
        index = int(found[2]) + 1 if found[1] == "Condition arg" else int(found[2])  # the condition comes first
        if index not in carried_by(refusal.op):
            return None
        try:
            state = Bufferization.under(with_options(run.spec, {_ALLOW: "true"}), run.stage).state
        except Error:
            return None
        return Failure(run, state, refusal.op, index)

    @property
    def demand(self) -> Message:
        return Message("Each trip must hand on the buffer of {}, but {} may be in another.", self.own, self.value)

    @cached_property
    def departure(self) -> Departure | None:
        return self._departure(self._index, self.own)

    @property
    def explanation(self) -> Message:
        return sentences(self.demand, self.departure.reason if self.departure else None)

    @cached_property
    def fixes(self) -> list[Fix]:
        """An edit, which must see to all that the loop carries, and the option that lets the loop be."""
        spec, changes = self._run.spec, []
        if edits := tuple(dict.fromkeys(self._edits())):
            changes.append(Change(0, (spec,), edits=edits))
        changes.append(Change(0, (with_options(spec, {_ALLOW: "true"}),), option_title(spec, _ALLOW, "true")))
        return list(filter(None, (try_change(change, [self._run.stage], None) for change in changes)))

    def _edits(self) -> Iterator[Edit]:
        destinations = Destinations(self._state, self._terminator)
        for index, own in carried_by(self._terminator).items():
            departure = self._departure(index, own)
            edit: Edit | None
            if departure and departure.conflict:
                edit = MoveRead.resolving(departure.conflict, self._run.stage)
            else:
                edit = destinations.instead_of_empty(self._terminator.operands[index], own)
            if edit:
                yield edit

    def _departure(self, index: int, own: SSAValue) -> Departure | None:
        state = self._state
        decisions = {(copy.op, copy.index): copy for copy in state.copies}
        pending, seen, view = [(self._terminator, index)], set(), None
        while pending:
            op, index = operand = pending.pop()
            value = value_of(operand)
            if decision := decisions.get(operand):
                moved = capitalized(Message("{} does not work in place on {}.", mention(op), value))
                return Departure(op, sentences(moved, decision.reason), decision.conflict)
            if value in seen or state.are_equivalent_bufferized_values(value, own):
                continue
            seen.add(value)
            sources = state.get_aliasing_op_operands(value)
            if reason := self._why_foreign(value, own, has_sources=bool(sources)):
                return Departure(definer(value), reason)
            pending += [source[:2] for source in sources]
            view = value
        if view is None:
            return None
        text = "{} comes from {}, which bufferization does not know to give the very same buffer."
        return Departure(definer(view), Message(text, view, mention(definer(view))))

    def _why_foreign(self, value: SSAValue, own: SSAValue, has_sources: bool) -> Message | None:
        loop, op = definer(own), definer(value)
        if isinstance(value, BlockArgument) and op is loop:
            return Message("Its buffer comes from {}, which the loop carries at another position.", value)
        if loop not in ancestors(op):
            return Message("Its buffer comes from {}, which is defined outside the loop.", value)
        return None if has_sources else Message("Its buffer comes from {}, which makes a new one.", mention(op))
