"""The scf dialect."""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Choice, Facts, Provenance
from mlirnb.semantics.model import FORWARDING, MARKER, Bounds
from mlirnb.semantics.regions import Branching, CountedLoop, For, If, Loop, guard_loop, yielded
from mlirnb.semantics.shapes import mixed, segments


class ScfFor(For):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        lower, upper, step = map(facts.integer, operands_of(op)[:3])
        variable = op.regions[0].block.args[0]
        if attribute_text(op, "unsignedCmp") and min(lower.low, upper.low, step.low) < 0:
            return [Bounds(variable, [], [], step)]
        return [Bounds(variable, [lower], [upper], step)]

    def guard(self, op: Operation) -> Message | None:
        return None if attribute_text(op, "unsignedCmp") else guard_loop(op, op.operands[0], op.operands[1])


class Parallel(CountedLoop):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        columns = zip(op.regions[0].block.args, *(map(facts.integer, group) for group in segments(op)[:3]), strict=True)
        return [Bounds(variable, [lower], [upper], step) for variable, lower, upper, step in columns]


class Forall(CountedLoop):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        lists = (mixed(op, name, group, facts) for name, group in zip(names, segments(op), strict=False))
        columns = zip(op.regions[0].block.args, *lists, strict=False)
        return [Bounds(variable, [lower], [upper], step) for variable, lower, upper, step in columns]


class ExecuteRegion(Branching):
    is_conditional = False


class While(Loop):
    def may_not_return(self, op: Operation) -> Message:
        return Message("may go round for ever")

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        assert isinstance(value, OpResult | BlockArgument)
        tested, repeated = yielded(op)
        if value.owner is op.regions[0].block:
            return Choice([operands_of(op)[value.index], repeated[value.index]])
        return Choice([tested[1 + value.index]])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


MODELS = {
    "for": ScfFor().considering("unsignedCmp"),
    "parallel": Parallel(),
    "forall": Forall().considering("staticLowerBound", "staticUpperBound", "staticStep"),
    "while": While(),
    "if": If(),
    "index_switch": Branching().considering("cases"),
    "execute_region": ExecuteRegion().considering("no_inline"),
    "yield": FORWARDING,
    "condition": FORWARDING,
    "reduce": MARKER,
    "reduce.return": MARKER,
    "forall.in_parallel": MARKER,
}
