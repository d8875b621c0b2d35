"""How often loops go round: exactly, at least once, or at least not for ever.

A structured loop is judged by the bounds that its model gives, and a loop of branches by its counter. Where these do
not settle a question, the answer is `None` or "not sure". What the body does, such as ending the program, is left out.
"""

from xdsl.ir import Block, Operation

from mlirnb.analysis.control.flow import successors
from mlirnb.analysis.control.induction import comparison_of, steps_within, swapped
from mlirnb.analysis.control.program import Program
from mlirnb.semantics.linear import Linear


def trip_count(loop: Operation, program: Program) -> int | None:
    """The number of trips of a structured loop, if its bounds are a constant distance apart."""
    all_bounds = program.bounds(loop)
    if all_bounds is None:
        return None
    total = 1
    for bounds in all_bounds:
        lengths = [(upper - lower).constant for lower in bounds.lower for upper in bounds.upper]
        step = bounds.step.constant
        if not lengths or None in lengths or not step or step < 0:
            return None
        total *= steps_within(min(length for length in lengths if length is not None), step)
    return total


def surely_runs(loop: Operation, program: Program) -> bool:
    """Whether the loop's first region runs at least once, by its bounds or the `if`s around it."""
    for bounds in program.bounds(loop) or ():
        lengths = [upper - lower for lower in bounds.lower for upper in bounds.upper]
        if not lengths:
            return False
        unproven = [length for length in lengths if length.low <= 0]
        positives = _positive_at(loop, program) if unproven else []
        for length in unproven:
            if not any((length - positive).low >= 0 for positive in positives):
                return False
    return True


def _positive_at(op: Operation, program: Program) -> list[Linear]:
    """Forms that are positive wherever the op runs, by the signed comparisons of the `if`s around it."""
    positives = []
    while (parent := op.parent_op()) is not None:
        test = comparison_of(parent, op.parent_region() is parent.regions[0])
        if test and test.predicate.startswith("s"):
            if test.predicate in ("sgt", "sge"):
                test = swapped(test)
            gap = program.integer(test.right) - program.integer(test.left)
            positives.append(gap + 1 if test.predicate == "sle" else gap)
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


def may_cycle_for_ever(block: Block, program: Program) -> bool:
    """Whether the block can be reached, and its branch closes a cycle that is not known to end."""
    if not successors(block):
        return False
    assert block.parent
    return block in program.flow(block.parent).rank and not always_ends(block, program)
