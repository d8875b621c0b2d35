"""What, apart from its accesses, stops an op from running earlier or less often than it was written.

Each question goes to the model of the op and of every op in its regions, and the first objection is the answer. A call
whose callee has a body is answered from a summary of that body. A model objects unless it knows better, so `None`
means that every op involved was shown to be safe.

The conditions around an op are left out, since speculation takes the op out of them. Whether its memory is there is a
question for `Validity`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.calls import Summaries, callee_of
from mlirnb.analysis.control.poison import Poison
from mlirnb.analysis.control.trips import may_cycle_for_ever
from mlirnb.analysis.memory.accesses import Accesses
from mlirnb.ir.build import ops_in
from mlirnb.ir.message import Code, Message, Reworded
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import MODEST_WORK, is_memref, is_tensor

_CYCLES = Message("may go round for ever")
_USES_MEMORY = Message("uses memory, so the call is not known to be safe to run early")


class Finding(NamedTuple):
    """Something that an op does, said so as to follow its name: "may divide by zero"."""

    op: Operation
    what: Message


class _Exit(NamedTuple):
    """Why an op with regions may not return. That holds while `op`, the op or the call to blame, stays in `block`."""

    finding: Finding
    op: Operation
    block: Block | None


@dataclass(frozen=True, eq=False)
class _Summary:
    """The objections to moving a call of a function. Equal summaries may blame different ops."""

    may_diverge: Finding | None = None
    may_unwind: Finding | None = None
    may_trap: Finding | None = None
    must_not_move: Finding | None = None
    depends_on_thread: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Summary) and self._claims() == other._claims()

    def _claims(self) -> list[bool]:
        findings = (self.may_diverge, self.may_unwind, self.may_trap, self.must_not_move)
        return [self.depends_on_thread, *(finding is None for finding in findings)]


class Speculation:
    """Finds the op to blame, which may be inside the op that was asked about, or inside a callee."""

    def __init__(self, accesses: Accesses) -> None:
        self.accesses, self.program = accesses, accesses.program
        self._summaries = Summaries(self.program, self._summarize, _Summary())
        self._poison = Poison(self.program)
        self._exits: dict[Operation, _Exit | None] = self.program.caches.by_op()
        """For ops with regions. Hoisting puts nothing into a region that could stop it, but may take that out."""

    def may_not_return(self, op: Operation) -> Finding | None:
        """An op, in `op` or a callee, after which control may not go on."""
        if not op.regions:
            model = model_of(op)
            if model.may_not_return(op) is None and model.may_unwind(op) is None:
                return None
            return self._may_diverge((op,)) or self._may_unwind((op,))
        known = self._exits.get(op)
        if op not in self._exits or (known and known.op.parent is not known.block):
            self._exits[op] = known = self._first_exit(op)
        return known.finding if known else None

    def may_unwind(self, op: Operation) -> Finding | None:
        """An op, in `op` or a callee, that may let an exception out."""
        return self._may_unwind(_parts(op))

    def _first_exit(self, op: Operation) -> _Exit | None:
        if finding := self._may_diverge((op,)) or self._may_unwind((op,)):
            return _Exit(finding, op, op.parent)
        for block in blocks_of(op):
            for inner in ops_in(block):
                if finding := self.may_not_return(inner):
                    deeper = self._exits.get(inner)
                    return deeper or _Exit(finding, inner, block)
            if block.last_op and may_cycle_for_ever(block, self.program):
                return _Exit(Finding(block.last_op, _CYCLES), block.last_op, block)
        return None

    def may_trap(self, op: Operation) -> Finding | None:
        """How `op` or something in it can trap where it did not run before, apart from accessing invalid memory."""
        for inner in _parts(op):
            if finding := self._own_trap(inner):
                return finding
            if inner is not op and inner.successor_uses and self._closes_a_long_loop(inner):
                return Finding(inner, Message("may go round for very long"))
            # Only the op that moves can drop its promises: a callee has other callers.
            if inner is not op and model_of(inner).makes_promises(inner):
                return Finding(inner, Message("has attributes or metadata that may not hold everywhere"))
        return None

    def must_not_move(self, op: Operation) -> Finding | None:
        """Something in `op` of which each run counts, apart from its accesses."""
        for inner in _parts(op):
            if what := model_of(inner).must_not_move(inner):
                return Finding(inner, what)
            callee = self._of_callee(inner)
            if callee and callee.must_not_move:
                return callee.must_not_move
        return None

    def depends_on_thread(self, op: Operation) -> bool:
        """Whether another thread could get another result from `op`, or from a constant that it uses."""
        for inner in _parts(op):
            callee = self._of_callee(inner)
            is_thread_bound = callee.depends_on_thread if callee else self._is_thread_bound(inner)
            if is_thread_bound or any(map(self._is_thread_bound, self._constants_behind(inner))):
                return True
        return False

    def _of_callee(self, op: Operation) -> _Summary | None:
        callee = callee_of(op, self.program)
        return self._summaries[callee] if callee else None

    def _objection(
        self, op: Operation, what: Message | None, in_body: Callable[[_Summary], Finding | None]
    ) -> Finding | None:
        """What the op's model objects, unless the op is a call whose callee's body knows better."""
        if not what:
            return None
        callee = self._of_callee(op)
        return in_body(callee) if callee else Finding(op, what)

    def _may_diverge(self, parts: Sequence[Operation]) -> Finding | None:
        """Something among an op and its inner ops that may end the program or go on for ever."""
        for op in parts:
            if what := model_of(op).may_not_return(op):
                if finding := self._objection(op, what, lambda callee: callee.may_diverge):
                    return finding
            elif op is not parts[0] and op.successor_uses and op.parent and may_cycle_for_ever(op.parent, self.program):
                return Finding(op, _CYCLES)
        return None

    def _may_unwind(self, parts: Sequence[Operation]) -> Finding | None:
        for op in parts:
            if finding := self._objection(op, model_of(op).may_unwind(op), lambda callee: callee.may_unwind):
                return finding
        return None

    def _own_trap(self, op: Operation) -> Finding | None:
        model, facts = model_of(op), self.program.strict
        if finding := self._objection(op, model.may_trap(op, facts), lambda callee: callee.may_trap):
            return finding
        if what := model.call_may_trap(op):
            return Finding(op, what)
        if name := model.unconsidered_attribute(op):
            return Finding(op, Message("has the attribute {}, which may not hold everywhere", Code(name)))
        for operand in model.undefined_if_poison(op, facts):
            if source := self._poison.source(operand):
                return Finding(op, _uses_poison(operand, source))
        return None

    def _closes_a_long_loop(self, branch: Operation) -> bool:
        assert branch.parent
        loop = self.program.loop_around(branch.parent)
        while loop and branch.parent not in loop.latches:
            loop = loop.parent
        if not loop:
            return False
        counter = self.program.strict.counter(loop)
        return counter is None or counter.passes > MODEST_WORK

    def _is_thread_bound(self, op: Operation) -> bool:
        return model_of(op).depends_on_thread(op, self.program)

    def _constants_behind(self, op: Operation) -> list[Operation]:
        """The ops outside all functions that an op in a function uses, such as constant expressions.

        They stand nowhere in the control flow, and so are computed anew wherever they are used.
        """
        function_of = self.program.caches.function_of_op
        if function_of(op) is None:
            return []
        found = [op]
        for user in found:
            owners = (operand.owner for operand in user.operands)
            found += [owner for owner in owners if isinstance(owner, Operation) and function_of(owner) is None]
        return found[1:]

    def _summarize(self, function: Operation, recursive: bool) -> _Summary:
        parts = walk(function)
        accesses = self.accesses.within(parts[1:])
        recursion = Finding(function, Message("is recursive, so it may never return")) if recursive else None
        diverges = recursion or self._may_diverge(parts)
        uses_memory = Finding(accesses[0].cause, _USES_MEMORY) if accesses else None
        return _Summary(
            may_diverge=diverges,
            may_unwind=self._may_unwind(parts),
            # `willreturn` holds only for the calls that the program makes, so a new call must be seen to end.
            may_trap=uses_memory or diverges or self.may_trap(function),
            must_not_move=self.must_not_move(function),
            # A call that touches memory cannot pass a change of thread anyway.
            depends_on_thread=bool(accesses) or self.depends_on_thread(function),
        )


def _parts(op: Operation) -> Sequence[Operation]:
    return walk(op) if op.regions else (op,)


def _uses_poison(operand: SSAValue, source: SSAValue) -> Message:
    in_source = Message("may be undefined where its operands were not meant to be used")
    return Reworded(_uses_poison_in_ir(operand, source), in_source)


def _uses_poison_in_ir(operand: SSAValue, source: SSAValue) -> Message:
    if is_memref(source) or is_tensor(source):
        return Message("relies on {} being valid, which is not known to hold everywhere", source)
    if source is operand:
        return Message("is undefined if {} is poison", operand)
    return Message("is undefined if {} is poison, which it may be through {}", operand, source)
