"""FIR's structured loops."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.ir.build import operands_of
from mlirnb.message import Message
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Bounds
from mlirnb.semantics.regions import For


class IterateWhile(For):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        return [Bounds(op.regions[0].block.args[0], (), (), Linear(1))]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return Message("divides by a step that may be zero") if facts.integer(op.operands[2]).may_be_zero() else None


class DoLoop(IterateWhile):
    """Both bounds are included, and the step may be negative."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        variable = op.regions[0].block.args[0]
        first, last, step = map(facts.integer, operands_of(op)[:3])
        if step.low > 0:
            return [Bounds(variable, [first], [last + 1], step)]
        return [Bounds(variable, [last], [first + 1], Linear(1))] if step.constant == -1 else super().bounds(op, facts)
