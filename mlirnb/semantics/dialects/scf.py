"""The scf dialect."""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer
from mlirnb.message import Message
from mlirnb.semantics.memory import Choice, Facts, Source
from mlirnb.semantics.model import FIXED, FORWARDING, Bounds, Model
from mlirnb.semantics.regions import Branching, For, If, guard_loop, yielded
from mlirnb.semantics.shapes import mixed, segments


class Stepped(Model):
    is_loop = True

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        if any(bounds.step.low <= 0 for bounds in self.bounds(op, facts) or ()):
            return Message("may never end, since its step may not be positive")
        return None


class ScfFor(For, Stepped):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        lower, upper, step = map(facts.integer, operands_of(op)[:3])
        known = not attribute_text(op, "unsignedCmp") or min(lower.low, upper.low, step.low) >= 0
        return [Bounds(op.regions[0].block.args[0], [lower] * known, [upper] * known, step)]

    def guard(self, op: Operation) -> Message | None:
        return None if attribute_text(op, "unsignedCmp") else guard_loop(op, op.operands[0], op.operands[1])


class Parallel(Stepped):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        columns = zip(op.regions[0].block.args, *(map(facts.integer, group) for group in segments(op)[:3]), strict=True)
        return [Bounds(variable, [lower], [upper], step) for variable, lower, upper, step in columns]


class Forall(Stepped):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        lists = (mixed(op, name, group, facts) for name, group in zip(names, segments(op), strict=False))
        columns = zip(op.regions[0].block.args, *lists, strict=False)
        return [Bounds(variable, [lower], [upper], step) for variable, lower, upper, step in columns]


class While(Model):
    is_loop = True

    def returns(self, op: Operation) -> bool:
        return False

    def source(self, value: SSAValue, facts: Facts) -> Source:
        op = definer(value)
        assert isinstance(value, OpResult | BlockArgument)
        tested, repeated = yielded(op)
        if value.owner is op.regions[0].block:
            return Choice([operands_of(op)[value.index], repeated[value.index]])
        return Choice([tested[1 + value.index]])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


MODELS = {
    "for": ScfFor(),
    "parallel": Parallel(),
    "forall": Forall(),
    "while": While(),
    "if": If(),
    "index_switch": Branching(),
    "execute_region": Branching(),
    "yield": FORWARDING,
    "condition": FORWARDING,
    "reduce": FIXED,
    "reduce.return": FIXED,
    "forall.in_parallel": FIXED,
}
