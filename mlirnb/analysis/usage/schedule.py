"""Lays the ops of one function out on a line of time, so that a lifetime is an interval."""

from typing import NamedTuple

from xdsl.ir import Block, Operation, OpResult, Region, SSAValue

from mlirnb.analysis.control.flow import successors
from mlirnb.analysis.control.program import Program
from mlirnb.ir.build import blocks_in, ops_in
from mlirnb.semantics.registry import model_of


class _Cycle(NamedTuple):
    """Moments that may repeat: from `start` to the end of the block `last`."""

    start: int
    last: Block
    outer: "_Cycle | None"


class Schedule:
    """A moment for the start of each block and op, and one more for the end of each call or op with regions."""

    def __init__(self, function: Operation, program: Program) -> None:
        self._program = program
        self.moments: list[Operation] = []
        """The op that each moment belongs to."""
        self.start: dict[Operation | Block, int] = {}
        self.end: dict[Operation | Block, int] = {}
        self.ops: list[Operation] = []
        self.blocks: list[Block] = []
        self._cycles: dict[Operation, _Cycle | None] = {}
        for region in function.regions:
            self._add_region(region, function, None)

    def birth(self, value: SSAValue) -> int:
        return self.end[value.op] if isinstance(value, OpResult) else self.start[value.owner]

    def last_need(self, value: SSAValue, user: Operation) -> int:
        """Until when a use needs the value: in a loop that the value comes from outside of, until that loop ends."""
        is_handed_over = not user.regions or model_of(user).is_loop
        moment = self.start[user] if is_handed_over else self.end[user]
        cycle, birth = self._cycles[user], self.birth(value)
        while cycle and cycle.start > birth:
            moment = max(moment, self.end[cycle.last])
            cycle = cycle.outer
        return moment

    def _tick(self, op: Operation) -> int:
        self.moments.append(op)
        return len(self.moments) - 1

    def _add_region(self, region: Region, owner: Operation, around: _Cycle | None) -> None:
        blocks = blocks_in(region)
        if len(blocks) > 1:
            rank = self._program.flow(region).rank
            blocks = sorted((block for block in blocks if block in rank), key=rank.__getitem__)
        latches = _last_latches(blocks)
        cycle = around
        for block in blocks:
            if block in latches:
                cycle = _Cycle(len(self.moments), latches[block], cycle)
            self.blocks.append(block)
            self.start[block] = self._tick(block.first_op or owner)
            for op in ops_in(block):
                self._add_op(op, cycle)
            self.end[block] = len(self.moments) - 1
            while cycle and cycle is not around and cycle.last in self.end:
                cycle = cycle.outer

    def _add_op(self, op: Operation, cycle: _Cycle | None) -> None:
        model = model_of(op)
        if model.is_function:
            return
        self.ops.append(op)
        self._cycles[op] = cycle
        self.start[op] = self.end[op] = self._tick(op)
        if op.regions and not model.is_branching and (last := self._last_block(op)):
            cycle = _Cycle(len(self.moments), last, cycle)
        for region in op.regions:
            self._add_region(region, op, cycle)
        if op.regions or model.call(op):
            self.end[op] = self._tick(op)

    def _last_block(self, op: Operation) -> Block | None:
        region = op.regions[-1]
        if region.first_block is region.last_block:
            return region.last_block
        rank = self._program.flow(region).rank
        return max(rank, key=rank.__getitem__)


def _last_latches(blocks: list[Block]) -> dict[Block, Block]:
    """For each block that a branch goes back to, the last block that does so."""
    seen: set[Block] = set()
    latches: dict[Block, Block] = {}
    for block in blocks:
        seen.add(block)
        latches.update((target, block) for target in successors(block) if target in seen)
    return latches
