"""Counters of loops that are built from branches: where they start, how they step and when they end the loop."""

from dataclasses import dataclass

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.flow import Flow, NaturalLoop, incoming, successors
from mlirnb.ir.traverse import block_of
from mlirnb.semantics.linear import Linear, signed_range
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Comparison
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width

_PAIRS = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
NEGATED = _PAIRS | {b: a for a, b in _PAIRS.items()}


def swapped(test: Comparison) -> Comparison:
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
        inside = [target in loop.blocks for target in successors(block)]
        if flow.innermost[block] is not loop or sorted(inside) != [False, True] or not block.last_op:
            continue
        test = comparison_of(block.last_op, inside[0])
        for oriented in (test, swapped(test)) if test else ():
            if counter := _counter(loop, block, oriented, facts):
                return counter
    return None


def _is_invariant(value: SSAValue, loop: NaturalLoop) -> bool:
    """Whether it is defined outside the loop, or is a constant."""
    if block_of(value) not in loop.blocks:
        return True
    op = value.owner
    return isinstance(op, Operation) and model_of(op).is_constant


class _Relative:
    """Facts in which each value of the header is only a symbol, so that a step shows as an offset."""

    def __init__(self, loop: NaturalLoop, facts: Facts) -> None:
        self.loop, self.facts, self.symbol = loop, facts, facts.symbol
        self.trusts_no_wrap = facts.trusts_no_wrap
        self.seen: list[tuple[SSAValue, Linear]] = []

    def integer(self, value: SSAValue) -> Linear:
        if _is_invariant(value, self.loop):
            return self.facts.integer(value)
        self.seen.append((value, Linear.between(*signed_range(integer_width(value) or 64))))
        return self.seen[-1][1]


def _increment(value: SSAValue, loop: NaturalLoop, facts: Facts) -> tuple[SSAValue, int] | None:
    """`(x, step)` if the value is `x + step`."""
    if not isinstance(value.owner, Operation):
        return None
    relative = _Relative(loop, facts)
    form = model_of(value.owner).integer(value.owner, relative)
    if form is None or len(relative.seen) != 1 or relative.seen[0][0].type != value.type:
        return None
    step = (form - relative.seen[0][1]).constant
    return (relative.seen[0][0], step) if step else None


def _counter(loop: NaturalLoop, block: Block, test: Comparison, facts: Facts) -> Counter | None:
    stepped = _increment(test.left, loop, facts)
    variable = stepped[0] if stepped else test.left
    edges = incoming(variable) if block_of(variable) is loop.header else None
    starts = {value for source, value in edges or () if source not in loop.blocks}
    nexts = {value for source, value in edges or () if source in loop.blocks}
    if len(starts) != 1 or len(nexts) != 1 or not _is_invariant(test.right, loop):
        return None
    following = nexts.pop()
    increment = _increment(following, loop, facts)
    if not increment or increment[0] is not variable or (stepped and test.left is not following):
        return None
    start, limit, step = facts.integer(starts.pop()), facts.integer(test.right), increment[1]
    first = start + step * bool(stepped)
    assert isinstance(following.owner, Operation)
    trusted = model_of(following.owner).never_wraps(following.owner)
    least, greatest = signed_range(integer_width(variable) or 64)
    passes = _passes(test.predicate, first, limit, step)
    if passes is not None:
        # The first value that fails the test must still fit, or the counter wraps round and passes again.
        last = max(first.high, limit.high + step - 1 + test.predicate.endswith("le")) if step > 0 else first.high
        lowest = min(first.low, limit.low + step + 1 - test.predicate.endswith("ge")) if step < 0 else first.low
        floor = 0 if test.predicate.startswith("u") else least
        if (trusted and floor) or (floor <= min(lowest, limit.low) and last <= greatest):
            return Counter(variable, start, step, block, passes, (limit - first).constant is not None)
    return Counter(variable, start, step, block, (greatest - least) // abs(step), False) if trusted else None


def _passes(predicate: str, first: Linear, limit: Linear, step: int) -> int | None:
    """At most how many of `first, first + step, ...` pass `predicate` before one fails."""
    distance = (limit - first) * (1 if step > 0 else -1)
    if predicate == "ne":
        lands = abs(step) == 1 or (distance.constant is not None and distance.constant % step == 0)
        return distance.high // abs(step) if lands and distance.low >= 0 else None
    if predicate[1] != ("l" if step > 0 else "g"):
        return None
    return max(0, -(-(distance.high + predicate.endswith("e")) // abs(step)))
