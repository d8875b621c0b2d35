"""What is known where an op stands, from the tests that control has passed to get there.

A test counts if it guards a region around the op, is on the only way into a block that dominates it, or is asserted
before it. Its operands are defined before the test, so they cannot change between the test and the op.

Only the nearest tests are looked at, and two are never combined. What follows from them holds at the op, not above it.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.induction import NEGATED, swapped
from mlirnb.analysis.control.program import Program
from mlirnb.ir.traverse import ancestors
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Comparison
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width

_MAX_STEPS = 64
_MAX_TRUTHS = 32


class Relation(NamedTuple):
    """A comparison of two forms, with the lesser on the left: `eq`, `ne`, `slt`, `sle`, `ult` or `ule`."""

    predicate: str
    left: Linear
    right: Linear

    @staticmethod
    def of(test: Comparison, truth: bool, facts: Facts) -> "Relation":
        if not truth:
            test = test._replace(predicate=NEGATED[test.predicate])
        if test.predicate in ("sgt", "sge", "ugt", "uge"):
            test = swapped(test)
        return Relation(test.predicate, facts.integer(test.left), facts.integer(test.right))

    def has_sides(self, left: Linear, right: Linear) -> bool:
        return (self.left - left).constant == 0 and (self.right - right).constant == 0

    def positive(self) -> Linear | None:
        """A form that is above zero if the relation holds."""
        gap = self.right - self.left
        # Below a number that is not negative, the unsigned order is the signed one.
        if self.predicate.startswith("u") and self.right.low < 0:
            return None
        if self.predicate in ("slt", "ult") or (self.predicate == "ne" and gap.low >= 0):
            return gap
        if self.predicate == "ne":
            return gap * -1 if gap.high <= 0 else None
        return gap + 1


class Conditions:
    """What holds just before one op runs. It does its work when first asked."""

    def __init__(self, op: Operation, program: Program) -> None:
        self.op, self.program = op, program

    def truth_of(self, value: SSAValue) -> bool | None:
        return self._truths.get(value)

    def is_not_null(self, pointer: SSAValue) -> bool:
        for test, truth in self._comparisons:
            if test.predicate == ("ne" if truth else "eq"):
                for one, other in ((test.left, test.right), (test.right, test.left)):
                    if one is pointer and self._is_null(other):
                        return True
        return False

    def is_positive(self, form: Linear) -> bool:
        return form.low > 0 or any((form - positive).low >= 0 for positive in self._positives)

    def imply(self, wanted: Relation) -> bool:
        predicate, left, right = wanted
        gap = right - left
        if predicate == "eq":
            return gap.constant == 0
        if predicate == "ne":
            return self._differ(left, right)
        holds_if_signed = self.is_positive(gap if predicate in ("slt", "ult") else gap + 1)
        if predicate in ("slt", "sle"):
            return holds_if_signed
        if holds_if_signed and left.low >= 0:
            return True
        if left.constant == 0:
            return predicate == "ule" or self._differ(left, right)
        return any(known.predicate in ("ult", predicate) and known.has_sides(left, right) for known in self._relations)

    def _differ(self, left: Linear, right: Linear) -> bool:
        gap = right - left
        if not gap.may_be_zero() or self.is_positive(gap) or self.is_positive(gap * -1):
            return True
        unequal = (known for known in self._relations if known.predicate in ("ne", "ult"))
        return any(known.has_sides(left, right) or known.has_sides(right, left) for known in unequal)

    def _is_null(self, pointer: SSAValue) -> bool:
        op = pointer.owner
        address = model_of(op).integer(op, self.program) if isinstance(op, Operation) else None
        return address is not None and address.constant == 0

    @cached_property
    def _truths(self) -> dict[SSAValue, bool]:
        """The value of each test that was passed, and of the parts that it settles."""
        pending = [test for test in islice(_way_back(self.op, self.program), _MAX_STEPS) if test]
        for value, truth in islice(pending, _MAX_TRUTHS):
            op = value.owner
            joined = model_of(op).connective(op, self.program) if isinstance(op, Operation) else None
            if joined and joined.is_and == truth:
                pending += [(part, truth) for part in joined.operands]
        return dict(pending)

    @cached_property
    def _comparisons(self) -> list[tuple[Comparison, bool]]:
        found = []
        for value, truth in self._truths.items():
            if isinstance(value.owner, Operation) and (test := model_of(value.owner).comparison(value.owner)):
                found.append((test, truth))
        return found

    @cached_property
    def _relations(self) -> list[Relation]:
        return [Relation.of(test, truth, self.program) for test, truth in self._comparisons if integer_width(test.left)]

    @cached_property
    def _positives(self) -> list[Linear]:
        """By the relations, and by the counted loops around the op, which are not empty."""
        positives = [form for relation in self._relations if (form := relation.positive())]
        for loop in islice(ancestors(self.op), _MAX_STEPS):
            for bounds in self.program.bounds(loop) or ():
                positives += [upper - lower for lower in bounds.lower for upper in bounds.upper]
        return positives


def _way_back(op: Operation, program: Program) -> Iterator[tuple[SSAValue, bool] | None]:
    """Steps back through the ops that are sure to have run before `op`. A step gives the test that it shows, if any."""
    while (block := op.parent) is not None and not model_of(op).is_function:
        assert block.parent
        if op.prev_op is not None:
            op = op.prev_op
            asserted = model_of(op).asserted(op)
            yield (asserted, True) if asserted else None
        elif block.prev_block is not None:
            dominator = program.flow(block.parent).dominator.get(block)
            if dominator is None or dominator.last_op is None:
                return  # it is never reached
            yield _test_to_enter(block, dominator.last_op, program)
            op = dominator.last_op
        elif (parent := block.parent_op()) is not None:
            condition = model_of(parent).condition(parent)
            yield (condition, block.parent is parent.regions[0]) if condition else None
            op = parent
        else:
            return


def _test_to_enter(block: Block, branch: Operation, program: Program) -> tuple[SSAValue, bool] | None:
    """The test on the way from the branch to the block, if the only other ways in are those of its own loop."""
    condition = model_of(branch).condition(branch)
    if condition is None or sum(target is block for target in branch.successors) != 1:
        return None
    assert block.parent
    flow = program.flow(block.parent)
    loop = flow.innermost.get(branch.parent) if branch.parent else None
    if loop and block not in loop.blocks and program.counter(loop):
        return None  # the form of a counter may leave out the value that ends its loop
    for edge in block.uses:
        source = edge.operation.parent
        if edge.operation is not branch and not (source and flow.dominates(block, source)):
            return None
    return condition, branch.successors[0] is block
