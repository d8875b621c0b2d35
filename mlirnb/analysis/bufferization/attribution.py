"""Gives each copy in the emitted IR the op that needs it, and the reason.

Only the emitted IR says whether there is a copy. One has the location of the op that made it, and then it is either a
decision of the analysis or part of how that op is bufferized. A copy that only changes the layout is the exception:
it has the location of the buffer that it reads.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue, Use

from mlirnb.analysis.bufferization.copies import Copy, copies_result
from mlirnb.analysis.bufferization.emitted import Emitted
from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.ir.attributes import text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, sentences
from mlirnb.ir.traverse import ancestors, definer
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.bufferizable.emitted import is_allocation, is_bridge, is_cast, is_copy
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor, size_in_bytes
from mlirnb.semantics.storage import allocated_by, why_in_input


@dataclass(frozen=True, eq=False)
class EmittedCopy:
    """A copy in the bufferized IR, with the op on tensors that it is for."""

    emitted: Operation
    op: Operation
    """The op on tensors that needs it."""
    index: int | None
    """The operand of `op` that is copied, where that is known."""
    cause: Cause
    reason: Message
    decision: Copy | None = None
    """The operand that is not in place, if that is why."""

    @property
    def bytes(self) -> int | None:
        source, target = operands_of(self.emitted)
        size = size_in_bytes(source)
        return size_in_bytes(target) if size is None else size


def attribute_copies(state: AnalysisState, emitted: Emitted) -> list[EmittedCopy]:
    attribution = _Attribution(state, emitted)
    return [attribution.explain(copy) for copy in emitted.copies]


class EmittedAllocation(NamedTuple):
    """An allocation in the bufferized IR, with the op on tensors that it is for."""

    emitted: Operation
    op: Operation
    cause: Cause
    reason: Message
    decision: Copy | None = None
    """The operand that is not in place, if that is why."""
    copy: EmittedCopy | None = None
    """The copy that it was made to receive."""

    @property
    def operand(self) -> int | None:
        """The operand of `op` that it takes the place of."""
        if self.copy:
            return self.copy.index
        return self.decision.index if self.decision else None


def attribute_allocations(state: AnalysisState, emitted: Emitted, copies: list[EmittedCopy]) -> list[EmittedAllocation]:
    filling = {definer(copy.emitted.operands[1]): copy for copy in reversed(copies)}
    unfilled: defaultdict[Operation, list[Copy]] = defaultdict(list)
    for decision in _unfilled_buffers(state, emitted, copies):
        unfilled[decision.op].append(decision)

    def explain(allocation: Operation) -> EmittedAllocation:
        op, copy = emitted.source_of(allocation), filling.get(allocation)
        if op.name == allocation.name:
            return EmittedAllocation(allocation, op, *why_in_input(op))
        if copy and emitted.source_of(copy.emitted) is op:
            return EmittedAllocation(allocation, copy.op, copy.cause, copy.reason, copy.decision, copy)
        if unfilled[op]:
            decision = unfilled[op].pop(0)
            reason = sentences(decision.reason, Message("The old contents are not needed, so nothing is copied."))
            return EmittedAllocation(allocation, op, Cause(decision.cause), reason, decision)
        return EmittedAllocation(allocation, op, *_why_new(state, op))

    return [explain(op) for op in emitted.ops if allocated_by(op)]


def _why_new(state: AnalysisState, op: Operation) -> tuple[Cause, Message]:
    model = state.model(op)
    if not model.allocates or not any(map(is_tensor, op.results)):
        return Cause.UNEXPLAINED, Message("Bufferizing this op allocates a buffer; mlirnb finds no reason.")
    if not model.defines_contents(op):
        return Cause.EMPTY, Message("An empty tensor gets a buffer of its own.")
    return Cause.NEW_TENSOR, Message("{} has no destination, so its result gets a new buffer.", Code(op.name))


def _unfilled_buffers(state: AnalysisState, emitted: Emitted, copies: list[EmittedCopy]) -> list[Copy]:
    """The decisions that became a new buffer and no copy."""
    filled = {copy.decision for copy in copies}
    allocating = {emitted.source_of(op) for op in emitted.ops if is_allocation(op)}
    return [decision for decision in state.copies if decision not in filled and decision.op in allocating]


class _Attribution:
    """Matches copies with their reasons. It must be given them in the order in which they were emitted."""

    def __init__(self, state: AnalysisState, emitted: Emitted) -> None:
        self.state, self.emitted = state, emitted
        self.own_copies: Counter[Operation] = Counter()
        self.unmatched: defaultdict[Operation, list[Copy]] = defaultdict(list)
        for decision in sorted(state.copies, key=lambda decision: decision.is_fresh):
            self.unmatched[decision.op].append(decision)

    def explain(self, copy: Operation) -> EmittedCopy:
        op = self.emitted.source_of(copy)
        if is_copy(op):
            return EmittedCopy(copy, op, 0, Cause.INPUT, Message("This copy is in the IR before bufferization."))
        if decision := self._take_decision(copy, op):
            return EmittedCopy(copy, op, decision.index, Cause(decision.cause), decision.reason, decision)
        if self._is_located_at_its_source(copy):
            return self._for_layout(copy, op)
        if found := self._for_loop(copy, op) or self._for_op_itself(copy, op):
            return found
        reason = Message("Bufferizing this op emits a copy; mlirnb finds no reason.")
        return EmittedCopy(copy, op, None, Cause.UNEXPLAINED, reason)

    def _take_decision(self, copy: Operation, op: Operation) -> Copy | None:
        """The out-of-place operand of `op` that the copy carries out. Each is matched only once."""
        if not is_allocation(definer(copy.operands[1])):
            return None
        index = self._operand_index(copy, op)
        for decision in self.unmatched[op]:
            is_of_result = copies_result(self.state, op, decision.index)
            if index in (None, decision.index) and is_of_result == self._is_located_at_its_source(copy):
                self.unmatched[op].remove(decision)
                return decision
        return None

    def _operand_index(self, copy: Operation, op: Operation) -> int | None:
        """Which operand the new buffer is, if `op` is still there to take it."""
        for use in _uses_of_target(copy):
            if use.operation.name == op.name and self.emitted.source_of(use.operation) is op:
                return use.index
        return None

    def _for_layout(self, copy: Operation, op: Operation) -> EmittedCopy:
        """Blames a copy that only changes the layout on the first op that takes its target."""
        have, need = (Code(text_of(buffer.type)) for buffer in operands_of(copy))
        uses = _uses_of_target(copy)
        if not uses:
            text = "A buffer from this op is {}, and is copied for a later op that asks for {}."
            return EmittedCopy(copy, op, None, Cause.LAYOUT, Message(text, have, need))
        first = min(uses, key=lambda use: self._positions[use.operation])
        user = self.emitted.source_of(first.operation)
        index = self._operand_index(copy, user)
        if index is not None and (bridge := _bridge_behind(user.operands[index])):
            user, index = bridge, 0
        subject = "its buffer" if index is None else user.operands[index]
        is_boundary = model_of(user).is_return or model_of(user).call(user)
        cause, asker = (Cause.BOUNDARY, "The function boundary") if is_boundary else (Cause.LAYOUT, "This op")
        text = "{} needs {}, but {} is {}. A cast might not be valid, so it is copied."
        return EmittedCopy(copy, user, index, cause, Message(text, asker, need, subject, have))

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.emitted.ops)}

    def _for_loop(self, copy: Operation, op: Operation) -> EmittedCopy | None:
        """A loop's result may alias only its own initial value, so anything else that it carries is copied."""
        loop, index = op.parent_op(), self._operand_index(copy, op)
        if not loop or not model_of(loop).is_loop or op.next_op or index is None:
            return None
        value = operands_of(op)[index]
        if len(loop.regions) > 1:
            text = "The loop is not known to keep one buffer at this position through both regions, so {} is copied."
            return EmittedCopy(copy, op, index, Cause.LOOP, Message(text, value))
        own = self.state.model(loop).carried(loop, len(loop.operands) - len(loop.results) + index)[0]
        aliases = self.state.sharing.aliases_of(value)
        foreign = next((alias for alias in aliases if alias is not own and loop not in ancestors(definer(alias))), None)
        if not foreign:
            return None
        text = "The loop would carry {}'s buffer, but may carry only its own ({}) or a new one."
        return EmittedCopy(copy, op, index, Cause.LOOP, Message(text, foreign, own))

    def _for_op_itself(self, copy: Operation, op: Operation) -> EmittedCopy | None:
        """The next of the copies that the op's bufferized form makes even when its operands are in place."""
        model = self.state.model(op)
        indices, position = model.copied_operands(op), self.own_copies[op]
        if position >= len(indices):
            return None
        self.own_copies[op] += 1
        index = indices[position]
        return EmittedCopy(copy, op, index, model.copy_cause, model.why_copied(op, index, copy.operands[0]))

    def _is_located_at_its_source(self, copy: Operation) -> bool:
        return self.emitted.is_located_at(copy, copy.operands[0])


def _bridge_behind(value: SSAValue) -> Operation | None:
    """The op that made this buffer of a tensor. Bufferization folds it away, and leaves only its users."""
    while is_cast(definer(value)):
        value = definer(value).operands[0]
    return definer(value) if is_bridge(definer(value)) and not is_tensor(value) else None


def _uses_of_target(copy: Operation) -> list[Use]:
    """What takes the copy's target, directly or through casts."""
    uses: list[Use] = []
    buffers: list[SSAValue] = [copy.operands[1]]
    for buffer in buffers:
        for use in buffer.uses:
            if is_cast(use.operation):
                buffers.append(use.operation.results[0])
            elif use.operation is not copy:
                uses.append(use)
    return uses
