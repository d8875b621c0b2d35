"""Counters of loops that are built from branches: where they start, how they step and when they end the loop.

A counter is a phi of the header that gains a constant on each trip, and that the header or the one latch compares with
a limit. That test is on every way around the loop, so it bounds the trips, provided that the counter cannot wrap round
past its limit. Either the ranges show this, or the increment promises it. Only with that promise may the limit change.

Loops with several latches, other exits' tests and steps that are not constant are left out.
"""

from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.flow import Flow, NaturalLoop, incoming, successors
from mlirnb.ir.traverse import block_of
from mlirnb.semantics.linear import Linear, signed_range
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Comparison
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width

_BELOW = ("slt", "sle", "ult", "ule")
_ABOVE = ("sgt", "sge", "ugt", "uge")
_PAIRS = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
NEGATED = _PAIRS | {b: a for a, b in _PAIRS.items()}


def swapped(test: Comparison) -> Comparison:
    """The same test with its sides exchanged: `a < b` as `b > a`."""
    return Comparison(test.predicate.translate(str.maketrans("lg", "gl")), test.right, test.left)


def comparison_of(branch: Operation, taken: bool) -> Comparison | None:
    """What holds when a branch or an `if` takes its first way, or else its second."""
    condition = model_of(branch).condition(branch)
    if condition is None or not isinstance(condition.owner, Operation):
        return None
    test = model_of(condition.owner).comparison(condition.owner)
    if not test or not integer_width(test.left):
        return None
    return test if taken else test._replace(predicate=NEGATED[test.predicate])


@dataclass(frozen=True)
class Counter:
    """`variable` is `start + step * n` on trip `n`, without wrapping."""

    variable: SSAValue
    start: Linear
    step: int
    test: Block
    """It is on every way around the loop."""
    passes: int
    """At most how often the test lets the loop go on."""
    exact: bool


def find_counter(loop: NaturalLoop, flow: Flow, facts: Facts) -> Counter | None:
    if len(loop.latches) != 1:
        return None
    for block in dict.fromkeys((loop.header, loop.latches[0])):
        stays = [target in loop.blocks for target in successors(block)]
        decides_on_exit = stays in ([True, False], [False, True])
        if flow.innermost[block] is not loop or not decides_on_exit or not block.last_op:
            continue
        test = comparison_of(block.last_op, taken=stays[0])
        if not test:
            continue
        if counter := _counter(loop, block, test, facts) or _counter(loop, block, swapped(test), facts):
            return counter
    return None


def _is_invariant(value: SSAValue, loop: NaturalLoop) -> bool:
    """Whether it is defined outside the loop, or is a constant."""
    if block_of(value) not in loop.blocks:
        return True
    op = value.owner
    return isinstance(op, Operation) and model_of(op).is_constant


class _Relative:
    """Facts in which each value that changes in the loop is a bare unknown, so that a step shows as an offset."""

    def __init__(self, loop: NaturalLoop, facts: Facts) -> None:
        self.loop, self.facts, self.symbol = loop, facts, facts.symbol
        self.trusts_no_wrap = facts.trusts_no_wrap
        self.seen: list[tuple[SSAValue, Linear]] = []

    def integer(self, value: SSAValue) -> Linear:
        if _is_invariant(value, self.loop):
            return self.facts.integer(value)
        unknown = Linear.between(*signed_range(integer_width(value) or 64))
        self.seen.append((value, unknown))
        return unknown


class _Increment(NamedTuple):
    """A value that is `operand + step`."""

    operand: SSAValue
    step: int


def _increment(value: SSAValue, loop: NaturalLoop, facts: Facts) -> _Increment | None:
    if not isinstance(value.owner, Operation):
        return None
    relative = _Relative(loop, facts)
    form = model_of(value.owner).integer(value.owner, relative)
    if form is None or len(relative.seen) != 1:
        return None
    operand, unknown = relative.seen[0]
    step = (form - unknown).constant
    return _Increment(operand, step) if step and operand.type == value.type else None


def _start_and_next(variable: SSAValue, loop: NaturalLoop) -> tuple[SSAValue, SSAValue] | None:
    """For a phi of the header: its one value on entry, and its one value from the latch."""
    edges = incoming(variable) if block_of(variable) is loop.header else None
    starts = {value for source, value in edges or () if source not in loop.blocks}
    nexts = {value for source, value in edges or () if source in loop.blocks}
    if len(starts) != 1 or len(nexts) != 1:
        return None
    return starts.pop(), nexts.pop()


def _counter(loop: NaturalLoop, block: Block, test: Comparison, facts: Facts) -> Counter | None:
    """The counter on the left of `test`, which holds while the loop goes on. It may be tested after its increment."""
    tested_increment = _increment(test.left, loop, facts)
    variable = tested_increment.operand if tested_increment else test.left
    values = _start_and_next(variable, loop)
    if not values:
        return None
    initial, following = values
    increment = _increment(following, loop, facts)
    if not increment or increment.operand is not variable:
        return None
    if tested_increment and test.left is not following:
        return None

    start, step = facts.integer(initial), increment.step
    first = start + step if tested_increment else start
    assert isinstance(following.owner, Operation)
    never_wraps = model_of(following.owner).never_wraps(following.owner)
    least, greatest = signed_range(integer_width(variable) or 64)
    limit = facts.integer(test.right) if _is_invariant(test.right, loop) else None
    passes = _passes(test.predicate, first, limit, step) if limit else None
    if limit and passes is not None:
        # The forms are signed. An unsigned test agrees with them only from 0 up, and `nsw` does not promise that.
        is_unsigned = test.predicate.startswith("u")
        lowest, highest = _tested_range(test.predicate, first, limit, step)
        # The first value that fails the test must still fit, or the counter wraps round and passes again.
        fits = min(lowest, limit.low) >= (0 if is_unsigned else least) and highest <= greatest
        if fits or (never_wraps and not is_unsigned):
            return Counter(variable, start, step, block, passes, exact=(limit - first).constant is not None)
    if never_wraps:
        return Counter(variable, start, step, block, (greatest - least) // abs(step), exact=False)
    return None


def _tested_range(predicate: str, first: Linear, limit: Linear, step: int) -> tuple[int, int]:
    """The least and greatest value that the test may see, with the one that fails it."""
    overshoot = abs(step) if _includes_limit(predicate) else abs(step) - 1
    if step > 0:
        return first.low, max(first.high, limit.high + overshoot)
    return min(first.low, limit.low - overshoot), first.high


def _includes_limit(predicate: str) -> bool:
    return predicate in ("sle", "ule", "sge", "uge")


def _passes(predicate: str, first: Linear, limit: Linear, step: int) -> int | None:
    """At most how many of `first, first + step, ...` pass `predicate` before one fails."""
    distance = limit - first if step > 0 else first - limit
    if predicate == "ne":
        lands_on_limit = abs(step) == 1 or (distance.constant is not None and distance.constant % step == 0)
        return distance.high // abs(step) if lands_on_limit and distance.low >= 0 else None
    if predicate not in (_BELOW if step > 0 else _ABOVE):
        return None
    length = distance.high + 1 if _includes_limit(predicate) else distance.high
    return steps_within(length, abs(step))


def steps_within(length: int, step: int) -> int:
    """How many of `0, step, 2 * step, ...` are less than `length`."""
    return max(0, (length + step - 1) // step)
