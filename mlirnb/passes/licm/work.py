"""How many ops the loops of each function execute, before and after hoisting. Control flow is not counted."""

from collections import defaultdict
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.runs import RunCounts, Runs
from mlirnb.ir.build import ops_in
from mlirnb.ir.traverse import blocks_of
from mlirnb.semantics.registry import model_of

BlockTotals = dict[Operation, list[Runs]]
"""For each function, the ops that each block in a loop executes in all."""


class Work(NamedTuple):
    """Ops executed in the loops of known length of one function."""

    before: int
    after: int
    exact: bool
    complete: bool
    """Whether the length of every loop is known."""


def work_in_loops(owners: list[Operation], counts: RunCounts) -> BlockTotals:
    """`owners` are all the ops that have regions."""
    totals: BlockTotals = defaultdict(list)
    for owner in owners:
        for block in blocks_of(owner):
            if block.last_op and counts.is_in_loop(block):
                runs = counts.of(block)
                models = map(model_of, ops_in(block)[:-1])
                size = len([model for model in models if not model.is_loop and not model.fixed])
                totals[function_of(owner)].append(runs.times(Runs(size)))
    return totals


def compare_work(before: BlockTotals, after: BlockTotals) -> dict[Operation, Work]:
    work = {}
    for function, blocks in before.items():
        known = [runs for runs in blocks if runs.number is not None]
        exact = all(runs.exact for runs in known)
        work[function] = Work(_total(blocks), _total(after[function]), exact, complete=len(known) == len(blocks))
    return work


def _total(blocks: list[Runs]) -> int:
    return sum(runs.number for runs in blocks if runs.number is not None)
