"""The first point that several values all dominate."""

from collections.abc import Sequence
from functools import partial, reduce

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.program import Program
from mlirnb.ir.traverse import ancestors


def first_point_after(values: Sequence[SSAValue], program: Program) -> Operation:
    """The op to insert before. The values must have a use in common, so their definitions lie on one chain."""
    return reduce(partial(_later, program=program), map(_point, values))


def _point(value: SSAValue) -> Operation:
    """The first op that can use the value."""
    point = value.owner.next_op if isinstance(value.owner, Operation) else value.owner.first_op
    assert point
    return point


def _later(first: Operation, second: Operation, program: Program) -> Operation:
    """Of two ops, one of which dominates the other, the one that is dominated."""
    assert first.parent and second.parent and first.parent.parent
    if first.parent.parent is not second.parent.parent:
        # They are in different regions, so the deeper one is inside an op that comes after the other.
        return max(first, second, key=lambda op: len(list(ancestors(op))))
    if first.parent is not second.parent:
        return second if program.flow(first.parent.parent).dominates(first.parent, second.parent) else first
    # Walk on from both, so that the cost is their distance and not the block's length.
    from_first: Operation | None = first
    from_second: Operation | None = second
    while from_first and from_second and from_first is not second and from_second is not first:
        from_first, from_second = from_first.next_op, from_second.next_op
    if from_first is second or from_second is None:
        return second
    return first
