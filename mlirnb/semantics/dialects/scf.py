"""The scf dialect."""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Choice, Facts, Provenance
from mlirnb.semantics.model import FORWARDING, MARKER, Bounds
from mlirnb.semantics.regions import Branching, CarryingLoop, CountedLoop, For, If, guard_loop, yielded
from mlirnb.semantics.shapes import mixed, segments


class ScfFor(For):
    """`scf.for`. With `unsignedCmp`, its bounds are known only if they read the same as signed numbers."""

    counts_upwards = True

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        lower, upper, step = map(facts.integer, operands_of(op)[:3])
        variable = op.regions[0].block.args[0]
        if attribute_text(op, "unsignedCmp") and min(lower.low, upper.low, step.low) < 0:
            return [Bounds(variable, [], [], step)]
        return [Bounds(variable, [lower], [upper], step)]

    def can_guard(self, op: Operation) -> bool:
        return not attribute_text(op, "unsignedCmp")

    def guard(self, op: Operation) -> Message | None:
        return guard_loop(op, op.operands[0], op.operands[1]) if self.can_guard(op) else None


class Parallel(CountedLoop):
    """`scf.parallel`, whose bounds and steps are all operands."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        lowers, uppers, steps = (map(facts.integer, group) for group in segments(op)[:3])
        columns = zip(op.regions[0].block.args, lowers, uppers, steps, strict=True)
        return [Bounds(variable, [lower], [upper], step) for variable, lower, upper, step in columns]


class Forall(CountedLoop):
    """`scf.forall`, whose bounds and steps are operands or numbers in its attributes."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        names = ("staticLowerBound", "staticUpperBound", "staticStep")
        groups = segments(op)[:3]
        lowers, uppers, steps = (mixed(op, name, group, facts) for name, group in zip(names, groups, strict=True))
        # The block's arguments go on past the induction variables, with the shared outputs.
        columns = zip(op.regions[0].block.args, lowers, uppers, steps, strict=False)
        return [Bounds(variable, [lower], [upper], step) for variable, lower, upper, step in columns]


class ExecuteRegion(Branching):
    """Runs its one region exactly once."""

    is_conditional = False


class While(CarryingLoop):
    """Its first region tests whether to go on, and hands values to the second region or out of the loop."""

    def may_not_return(self, op: Operation) -> Message:
        return Message("may go round for ever")

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        assert isinstance(value, OpResult | BlockArgument)
        tested, repeated = yielded(op)
        if value.owner is op.regions[0].block:
            return Choice([operands_of(op)[value.index], repeated[value.index]])
        return Choice([tested[1 + value.index]])  # the first operand is the condition


MODELS = {
    "for": ScfFor().considering("unsignedCmp").passing_through(fixed_operands=3, fixed_arguments=1),
    "parallel": Parallel(),
    "forall": Forall().considering("staticLowerBound", "staticUpperBound", "staticStep"),
    "while": While().passing_through(),
    "if": If().passing_through(fixed_operands=1),
    "index_switch": Branching().considering("cases").passing_through(fixed_operands=1),
    "execute_region": ExecuteRegion().considering("no_inline").passing_through(),
    "yield": FORWARDING.passing_through(to_parent=True),
    "condition": FORWARDING.passing_through(fixed_operands=1),
    "reduce": MARKER,
    "reduce.return": MARKER,
    "forall.in_parallel": MARKER,
}
