"""Which of two ops of one function runs before the other.

Positions within a block are those from when it was first asked. Hoisting keeps the answers true of an op that does not
move itself, since an op that leaves a loop lands just before it.
"""

from functools import cached_property

from xdsl.ir import Block, Operation

from mlirnb.analysis.control.flow import NaturalLoop
from mlirnb.analysis.control.program import Program
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.semantics.registry import model_of


class Order:
    """Compares ops at any depth of one function."""

    def __init__(self, function: Operation, program: Program) -> None:
        self.function, self.program = function, program

    @cached_property
    def positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(walk(self.function))}

    def dominates(self, first: Operation, second: Operation) -> bool:
        """Whether `second` is in the scope of `first`: every way to it leads past `first`."""
        region = first.parent_region()
        beside = next((op for op in (second, *ancestors(second)) if op.parent_region() is region), None)
        if beside is None or region is None:
            return False
        assert first.parent and beside.parent
        if first.parent is beside.parent:
            return self._position(first) < self._position(beside)
        return self.program.flow(region).dominates(first.parent, beside.parent)

    def may_run_between(self, maker: Operation | None, other: Operation, user: Operation) -> bool:
        """Whether `other` may run after the last run of `maker`, and before `user` or a loop around it.

        `maker` must dominate `user`. `None` stands for the start of the function.
        """
        if maker and not self.dominates(maker, other) and other not in ancestors(maker):
            return False  # every way from there to the user leads past the maker
        around = {user, *ancestors(user)}
        common = next(parent for parent in ancestors(other) if parent in around)
        if common is user or other in around or self._may_repeat(common, maker):
            return True
        own, beside = _child_holding(common, user), _child_holding(common, other)
        assert own.parent and beside.parent and own.parent.parent
        is_earlier = self._position(beside) < self._position(own)
        if own.parent.parent is not beside.parent.parent:
            return is_earlier
        flow = self.program.flow(own.parent.parent)
        if flow.is_irreducible or own.parent not in flow.rank or beside.parent not in flow.rank:
            return True
        if loop := self._outermost_loop(own.parent, maker):
            return beside.parent in loop.blocks or flow.rank[beside.parent] < flow.rank[loop.header]
        return is_earlier if own.parent is beside.parent else flow.rank[beside.parent] < flow.rank[own.parent]

    def _position(self, op: Operation) -> int:
        """An op that is newer than the positions, such as the end of a new preheader, comes last in its block."""
        return self.positions.get(op, len(self.positions))

    def _may_repeat(self, owner: Operation, maker: Operation | None) -> bool:
        """Whether one of the op's regions may be entered twice for one run of `maker`."""
        around_maker = set(ancestors(maker)) if maker else {self.function}
        while owner not in around_maker:
            block, parent = owner.parent, owner.parent_op()
            if not (block and block.parent and parent and model_of(owner).is_branching):
                return True
            if self.program.flow(block.parent).is_irreducible or self._outermost_loop(block, maker):
                return True
            owner = parent
        return False

    def _outermost_loop(self, block: Block, maker: Operation | None) -> NaturalLoop | None:
        """Of the loops around the block, the outermost that does not hold `maker`."""
        outermost, loop = None, self.program.loop_around(block)
        while loop and not (maker and maker.parent in loop.blocks):
            outermost, loop = loop, loop.parent
        return outermost


def _child_holding(parent: Operation, op: Operation) -> Operation:
    return next(outer for outer in (op, *ancestors(op)) if outer.parent_op() is parent)
