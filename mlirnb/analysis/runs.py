"""How often each op runs in one call of its function.

A count is the product of the trip counts around the op. It is only an upper bound if a branch may skip the op, or if
something that may not return can come before the op's last run. One unknown trip count makes it unknown.

How often the function is called is left out, and so is how likely a branch is.
"""

import math
from typing import NamedTuple

from xdsl.ir import Block, Operation, Region

from mlirnb.analysis.control.flow import NaturalLoop, successors
from mlirnb.analysis.control.trips import may_cycle_for_ever, trip_count
from mlirnb.analysis.memory.effects import Effects
from mlirnb.ir.build import blocks_in, ops_in
from mlirnb.semantics.registry import model_of


class Runs(NamedTuple):
    """How often something runs in one call of its function. `number` is `None` if unknown."""

    number: int | None = 1
    exact: bool = True
    """Otherwise `number` is an upper bound."""
    in_loop: bool = False

    def times(self, other: "Runs") -> "Runs":
        count = None if self.number is None or other.number is None else self.number * other.number
        return Runs(count, self.exact and other.exact, self.in_loop or other.in_loop)

    def __str__(self) -> str:
        if self.number is None:
            return "?"
        number = f"{self.number:,}" if self.number < 10**18 else f"10^{int(math.log10(self.number))}"
        return number if self.exact else f"≤ {number}"


class RunCounts:
    """Counts the runs of ops and blocks. The counts are stale once an op with regions has moved."""

    def __init__(self, effects: Effects) -> None:
        self.effects, self.program = effects, effects.program
        self._blocks: dict[Block, Runs] = self.program.caches.by_block()
        self._one_exit: dict[Block, bool] = self.program.caches.by_block()
        """For each loop, by its header."""
        self._after_exits: dict[Region, set[Operation]] = self.program.caches.by_region()

    def of_op(self, op: Operation) -> Runs:
        if op.parent is None or op.parent.parent is None:
            return Runs()
        runs = self._of_entry(op.parent)
        if runs.exact and runs.number and self._is_after_an_exit(op, op.parent.parent):
            return runs._replace(exact=False)
        return runs

    def of(self, block: Block | None) -> Runs:
        """How often the block runs to its end."""
        return self.of_op(block.last_op) if block and block.last_op else Runs()

    def is_in_loop(self, block: Block) -> bool:
        """As `of(block).in_loop`, without the work of counting."""
        region, op = block.parent, block.parent_op()
        if region and region.first_block is not region.last_block and self.program.flow(region).innermost.get(block):
            return True
        if op is None or op.parent is None or model_of(op).is_function:
            return False
        return model_of(op).is_loop or self.is_in_loop(op.parent)

    def _of_entry(self, block: Block) -> Runs:
        """How often the block is entered."""
        if (runs := self._blocks.get(block)) is None:
            self._blocks[block] = runs = self._in_region(block).times(self._of_region(block.parent_op()))
        return runs

    def _of_region(self, op: Operation | None) -> Runs:
        """How often a region of the op is entered."""
        if op is None or op.parent is None or (model := model_of(op)).is_function:
            return Runs()
        if model.is_loop:
            trips = trip_count(op, self.program)
            may_end_early = bool(trips) and self.effects.may_not_return(op) is not None
            own = Runs(trips, exact=not may_end_early, in_loop=True)
        elif model.is_branching:
            own = Runs(1, exact=not model.is_conditional)
        else:
            own = Runs(1 if model.fixed else None)
        return self.of_op(op).times(own)

    def _is_after_an_exit(self, op: Operation, region: Region) -> bool:
        if (later := self._after_exits.get(region)) is None:
            always_returns = region.parent is not None and not self.effects.may_not_return(region.parent)
            self._after_exits[region] = later = set() if always_returns else self._ops_after_an_exit(region)
        return op in later

    def _ops_after_an_exit(self, region: Region) -> set[Operation]:
        """The ops of the region that can come after one that may not return, or after a cycle that may not end."""
        later: set[Operation] = set()
        pending: list[Block] = []
        for block in blocks_in(region):
            ops = ops_in(block)
            first = next((at for at, op in enumerate(ops) if self.effects.may_not_return(op)), None)
            if first is not None:
                later.update(ops[first + 1 :])
            if first is not None or may_cycle_for_ever(block, self.program):
                pending += successors(block)
        reached = set(pending)
        for block in pending:
            later.update(ops_in(block))
            pending += [target for target in successors(block) if target not in reached]
            reached.update(successors(block))
        return later

    def _in_region(self, block: Block) -> Runs:
        """How often the block is entered each time that its region is."""
        region = block.parent
        if region is None or region.first_block is region.last_block:
            return Runs()
        flow = self.program.flow(region)
        runs, loop = Runs(), flow.innermost.get(block)
        if flow.is_irreducible:
            return Runs(None, in_loop=loop is not None)
        while loop:
            counter, latch = self.program.counter(loop), loop.latches[0]
            if counter and counter.exact:
                after_test = counter.test is not latch and block is not loop.header
                exact = self._has_one_exit(loop) and flow.dominates(block, latch)
                # What comes before the test also runs on the trip in which the test fails.
                count = counter.passes if after_test else counter.passes + 1
                runs = runs.times(Runs(count, exact, in_loop=True))
            else:
                runs = Runs(None, in_loop=True)
            block, loop = loop.header, loop.parent
        return runs.times(Runs(1, flow.is_on_every_path(block)))

    def _has_one_exit(self, loop: NaturalLoop) -> bool:
        if loop.header not in self._one_exit:
            leaving = [b for b in loop.blocks if any(target not in loop.blocks for target in successors(b))]
            self._one_exit[loop.header] = len(leaving) == 1
        return self._one_exit[loop.header]
