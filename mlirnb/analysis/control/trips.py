"""How often loops go round: exactly, at least once, or at least not for ever.

A structured loop is judged by the bounds that its model gives, and a loop of branches by its counter. Where these do
not settle a question, the answer is `None` or "not sure". What the body does, such as ending the program, is left out.
"""

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.control.conditions import Conditions
from mlirnb.analysis.control.flow import successors
from mlirnb.analysis.control.induction import steps_within
from mlirnb.analysis.control.program import Program
from mlirnb.ir.traverse import block_of, definer, walk
from mlirnb.semantics.memory import Root
from mlirnb.semantics.registry import model_of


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


def is_counted_exactly(value: SSAValue, program: Program) -> bool:
    """Whether the value is the counter of a loop whose number of trips is known."""
    block, owner = block_of(value), definer(value)
    if any(bounds.variable is value for bounds in program.bounds(owner) or ()):
        return trip_count(owner, program) is not None
    loop = program.loop_around(block) if block else None
    counter = program.counter(loop) if loop else None
    return counter is not None and counter.variable is value and counter.exact


def surely_runs(loop: Operation, program: Program) -> bool:
    """Whether the loop's first region runs at least once, by its bounds or the conditions under which it is reached."""
    known = Conditions(loop, program)
    for bounds in program.bounds(loop) or ():
        lengths = [upper - lower for lower in bounds.lower for upper in bounds.upper]
        if not lengths or not all(map(known.is_positive, lengths)):
            return False
    return True


def must_end(latch: Block, program: Program) -> bool:
    """Whether the IR promises that the loop with this one latch ends, since it does nothing that could be observed.

    That holds only where the loop really runs, so it is no ground for speculating the loop.
    """
    assert latch.parent and latch.last_op
    loop = program.loop_around(latch)
    if not loop or loop.latches != [latch] or program.flow(latch.parent).back_edges(latch) != [loop.header]:
        return False
    function = function_of(latch.last_op)
    if not (model_of(latch.last_op).must_progress(latch.last_op) or model_of(function).must_progress(function)):
        return False
    return not any(_may_be_observed(inner) for block in loop.blocks for op in block.ops for inner in walk(op))


def _may_be_observed(op: Operation) -> bool:
    """Whether it may be or run something volatile, atomic, or with an effect outside the program's memory."""
    model = model_of(op)
    if model.must_not_move(op):
        return True
    return any(model.call(op) or isinstance(effect.target, Root) for effect in model.effects(op))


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
