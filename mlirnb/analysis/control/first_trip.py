"""Which way a branch in a loop goes on the loop's first trip.

On that trip the values that the loop carries are those that it started with, so `i < n` is `0 < n`. The test is then
settled by constants and ranges, or by the conditions under which the loop is entered. A promise not to wrap is
trusted: where it is broken the test is poison, and the branch is undefined.

Nothing is read from memory, and of a value that is chosen inside the loop nothing is known.
"""

from collections.abc import Callable, Container

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.conditions import Conditions, Relation
from mlirnb.analysis.control.program import result_form
from mlirnb.ir.traverse import block_of
from mlirnb.semantics.linear import Linear, signed_range
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width

_MAX_DEPTH = 6


class FirstTripValues:
    """The `Facts` of a loop's first trip. `start_of` gives what a carried value or a counter starts as, if known."""

    trusts_no_wrap = True

    def __init__(
        self,
        blocks: Container[Block | None],
        start_of: Callable[[SSAValue], SSAValue | Linear | None],
        on_entry: Conditions,
    ) -> None:
        self.blocks, self.start_of, self.on_entry = blocks, start_of, on_entry
        self.program, self.symbol = on_entry.program, on_entry.program.symbol
        self._integers: dict[SSAValue, Linear] = {}
        self._depth = 0

    def way_taken(self, branch: Operation) -> int | None:
        """The position of the successor or region that a two-way branch takes, if that is known."""
        condition = model_of(branch).condition(branch)
        truth = self._truth(condition, _MAX_DEPTH) if condition else None
        if truth is None:
            return None
        return 0 if truth else 1

    def integer(self, value: SSAValue) -> Linear:
        value = self._resolved(value)
        if block_of(value) not in self.blocks:
            return self.program.integer(value)
        if value not in self._integers:
            width = integer_width(value)
            self._integers[value] = self._derive(value, width) or Linear.between(*signed_range(width or 64))
        return self._integers[value]

    def _derive(self, value: SSAValue, width: int | None) -> Linear | None:
        if isinstance(start := self.start_of(value), Linear):
            return start
        if not width or not isinstance(value.owner, Operation) or self._depth >= _MAX_DEPTH:
            return None
        self._depth += 1
        try:
            return result_form(value.owner, width, self)
        finally:
            self._depth -= 1

    def _resolved(self, value: SSAValue) -> SSAValue:
        start = self.start_of(value)
        return start if isinstance(start, SSAValue) else value

    def _truth(self, value: SSAValue, depth: int) -> bool | None:
        value = self._resolved(value)
        if (known := self.on_entry.truth_of(value)) is not None:
            return known
        if (number := self.integer(value).constant) is not None:
            return number != 0
        op = value.owner
        if not isinstance(op, Operation) or not depth:
            return None
        model = model_of(op)
        if (test := model.comparison(op)) and integer_width(test.left):
            return next((truth for truth in (True, False) if self.on_entry.imply(Relation.of(test, truth, self))), None)
        if joined := model.connective(op, self):
            parts = {self._truth(part, depth - 1) for part in joined.operands}
            deciding = not joined.is_and
            if deciding in parts:
                return deciding
            return None if None in parts else joined.is_and
        return model.fold_float_test(op, self._resolved)
