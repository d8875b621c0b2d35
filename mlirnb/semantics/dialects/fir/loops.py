"""FIR's structured loops."""

from collections.abc import Sequence

from xdsl.ir import Block, Operation

from mlirnb.ir.attributes import attribute_text, integers_in
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.linear import Linear, fits
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Bounds
from mlirnb.semantics.regions import For, Guard, guard_loop, may_run_long

_GUARD = Guard("fir.if", "fir.result", "<=", "a `fir.if`")


class IterateWhile(For):
    """A loop that tests its variable and a flag before each trip. Nothing is known of when it ends."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        return [Bounds(op.regions[0].block.args[0], (), (), Linear(1))]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return Message("is not known to end")


class DoLoop(IterateWhile):
    """Fortran's DO. Both bounds are included, the step may be negative, and it counts its trips first."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        variable = op.regions[0].block.args[0]
        first, last, step = map(facts.integer, operands_of(op)[:3])
        if step.low > 0:
            return [Bounds(variable, [first], [last + 1], step)]
        if step.constant == -1:  # it takes the same values as the loop that counts up
            return [Bounds(variable, [last], [first + 1], Linear(1))]
        return super().bounds(op, facts)

    def can_carry(self, op: Operation, header: Block) -> bool:
        return attribute_text(op, "unordered") is None  # or else its trips may run in any order

    def can_guard(self, op: Operation) -> bool:
        step = definer(op.operands[2])
        return step.name == "arith.constant" and integers_in(step, "value")[0] > 0

    def guard(self, op: Operation) -> Message | None:
        return guard_loop(op, op.operands[0], op.operands[1], _GUARD) if self.can_guard(op) else None

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        first, last, step = map(facts.integer, operands_of(op)[:3])
        if step.may_be_zero():
            return Message("divides by a step that may be zero")
        distance = last - first + step
        # The least integer fits, but overflows when it is divided by -1.
        if not fits(distance, 64) or not fits(distance * -1, 64):
            return Message("may overflow when it counts its trips")
        return may_run_long(self.bounds(op, facts))
