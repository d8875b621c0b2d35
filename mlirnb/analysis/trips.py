"""How often loops go round, and so how often each block runs."""

import math
from typing import NamedTuple

from xdsl.ir import Block, Operation

from mlirnb.analysis.flow import NaturalLoop, successors
from mlirnb.analysis.induction import comparison_of, swapped
from mlirnb.analysis.program import Program
from mlirnb.semantics.linear import Linear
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


def trip_count(loop: Operation, program: Program) -> int | None:
    all_bounds = program.bounds(loop)
    if all_bounds is None:
        return None
    total = 1
    for bounds in all_bounds:
        lengths = [(upper - lower).constant for lower in bounds.lower for upper in bounds.upper]
        step = bounds.step.constant
        if not lengths or None in lengths or not step or step < 0:
            return None
        total *= max(0, -(-min(length or 0 for length in lengths) // step))
    return total


def surely_runs(loop: Operation, program: Program) -> bool:
    """Whether the loop's first region runs at least once, by its bounds or the `if`s around it."""
    for bounds in program.bounds(loop) or ():
        lengths = [upper - lower for lower in bounds.lower for upper in bounds.upper]
        doubtful = [length for length in lengths if length.low <= 0]
        positives = _positive_at(loop, program) if doubtful else []
        if not lengths or not all(any((length - known).low >= 0 for known in positives) for length in doubtful):
            return False
    return True


def _positive_at(op: Operation, program: Program) -> list[Linear]:
    positives = []
    while (parent := op.parent_op()) is not None:
        test = comparison_of(parent, op.parent_region() is parent.regions[0])
        if test and test.predicate.startswith("s"):
            test = swapped(test) if test.predicate[1] == "g" else test
            positives.append(program.integer(test.right) - program.integer(test.left) + (test.predicate == "sle"))
        op = parent
    return positives


def always_ends(block: Block, program: Program) -> bool:
    """Whether each cycle that the block's branch closes is a counted loop."""
    assert block.parent
    flow = program.flow(block.parent)
    for header in flow.back_edges(block):
        loop = flow.innermost.get(header)
        if not (loop and loop.header is header and block in loop.latches and program.counter(loop)):
            return False
    return True


class RunCounts:
    """Valid while no op with regions moves."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._blocks: dict[Block, Runs] = {}
        self._one_exit: dict[NaturalLoop, bool] = {}

    def of(self, block: Block | None) -> Runs:
        if block is None:
            return Runs()
        if block not in self._blocks:
            self._blocks[block] = self._in_region(block).times(self._of_region(block.parent_op()))
        return self._blocks[block]

    def _of_region(self, op: Operation | None) -> Runs:
        if op is None or op.parent is None or (model := model_of(op)).is_function:
            return Runs()
        if model.is_loop:
            return self.of(op.parent).times(Runs(trip_count(op, self.program), in_loop=True))
        return self.of(op.parent).times(
            Runs(1, exact=False) if model.is_branching else Runs(1 if model.fixed else None)
        )

    def _in_region(self, block: Block) -> Runs:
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
                runs = runs.times(Runs(counter.passes + (not after_test), exact, in_loop=True))
            else:
                runs = Runs(None, in_loop=True)
            block, loop = loop.header, loop.parent
        return runs.times(Runs(1, flow.is_on_every_path(block)))

    def _has_one_exit(self, loop: NaturalLoop) -> bool:
        if loop not in self._one_exit:
            leaving = [b for b in loop.blocks if any(target not in loop.blocks for target in successors(b))]
            self._one_exit[loop] = len(leaving) == 1
        return self._one_exit[loop]
