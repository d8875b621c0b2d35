"""Tells from the lineage of two stages whether an op was put before a loop that it was in."""

from collections.abc import Mapping
from functools import cached_property

from xdsl.ir import Block, Operation

from mlirnb.analysis.control.program import Program
from mlirnb.ir.build import ops_in
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.passes.licm.loops import BranchLoop, Loop, StructuredLoop
from mlirnb.semantics.registry import model_of


def landmark(loop: Loop) -> Operation:
    """An op by which the loop can be found in another stage."""
    if isinstance(loop, StructuredLoop):
        return loop.op
    assert isinstance(loop, BranchLoop) and loop.loop.header.last_op
    return loop.loop.header.last_op


class Departures:
    """The ops that stand before one loop of the later stage. `mark` is what became of that loop's landmark."""

    def __init__(self, mark: Operation, program: Program, positions: Mapping[Operation, int]) -> None:
        self.mark, self.program, self.positions = mark, program, positions

    def __contains__(self, op: Operation) -> bool:
        # An op that was peeled or unrolled has a copy that is still inside.
        return self._runs_before(op) and (op.name, place_of(op)) not in self._inside

    def _runs_before(self, op: Operation) -> bool:
        if model_of(self.mark).is_loop:
            around = self._enclosing.get(op.parent)
            return around is not None and self.positions[op] < self.positions[around]
        header = self.mark.parent
        if not (header and header.parent and self.program.loop_around(header)):
            return False
        flow = self.program.flow(header.parent)
        if flow.innermost[header].header is not header or op.parent is header or op.parent not in flow.rank:
            return False
        return flow.dominates(op.parent, header)

    @cached_property
    def _enclosing(self) -> dict[Block | None, Operation]:
        """The structured loop and each op around it, by the block that it stands in."""
        return {op.parent: op for op in (self.mark, *ancestors(self.mark))}

    @cached_property
    def _inside(self) -> set[tuple[str, tuple[int, int]]]:
        if model_of(self.mark).is_loop:
            ops = walk(self.mark)[1:]
        else:
            assert self.mark.parent
            loop = self.program.loop_around(self.mark.parent)
            assert loop
            ops = [op for block in loop.blocks for op in ops_in(block)]
        return {(op.name, place_of(op)) for op in ops}
