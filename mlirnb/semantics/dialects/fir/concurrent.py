"""Fortran's `do concurrent`.

The loop stands last in a `fir.do_concurrent`, after the variables that hold its indices. Lowering moves all of those to
the start of the function, so an op that leaves the loop goes before that wrapper.
"""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.traverse import definer
from mlirnb.semantics.fortran_types import extent_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import VISIBLE, Effect, Facts, Provenance, Root, Storage, touches
from mlirnb.semantics.model import Bounds
from mlirnb.semantics.privatizers import are_plain_copies
from mlirnb.semantics.regions import Loop
from mlirnb.semantics.shapes import segments


class ConcurrentLoop(Loop):
    """Its operands are bounds and steps, then its `local` variables, then those that it reduces."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        firsts, lasts, steps = (map(facts.integer, group) for group in segments(op)[:3])
        # The block's arguments go on past the indices.
        columns = zip(op.regions[0].block.args, firsts, lasts, steps, strict=False)
        return [
            Bounds(index, [first], [last + 1], step) if step.low > 0 else Bounds(index, (), (), Linear(1))
            for index, first, last, step in columns
        ]

    def wrappers(self, op: Operation) -> Sequence[Operation]:
        wrapper = op.parent_op()
        assert wrapper
        return [wrapper]

    def effects(self, op: Operation) -> Sequence[Effect]:
        """Its variables escape, and the code that copies, combines and finalizes them is elsewhere."""
        local, reduced = segments(op)[3:]
        return touches(VISIBLE) if local or reduced else ()

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, BlockArgument)
        op = definer(value)
        indices, _, _, local, _ = map(len, segments(op))
        if indices <= value.index < indices + local and are_plain_copies(op, "local_syms", facts):
            return Root(Storage.STACK, value, extent_of(value))
        return Root(Storage.UNKNOWN, value)
