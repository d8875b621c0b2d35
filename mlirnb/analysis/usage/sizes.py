"""The size of a buffer as an amount, with a name for each unknown in it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.control.program import Program
from mlirnb.analysis.runs import Runs
from mlirnb.analysis.usage.amounts import Amount, Factor
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.message import Message
from mlirnb.ir.origin import name_of
from mlirnb.semantics.dialects.fir.designators import designator
from mlirnb.semantics.linear import Symbol
from mlirnb.semantics.storage import Dimension, Extent, bytes_per_element, extents_of, traced

Naming = Callable[[SSAValue], str | None]
"""What the reader's listing calls a value, if it has it."""


def name_in_input(value: SSAValue) -> str | None:
    name = name_of(value)
    return f"%{name}" if name else None


class Calls(Protocol):
    """Where the count starts, and how often each op then runs."""

    def runs_of(self, op: Operation) -> Runs: ...

    def is_entry(self, function: Operation) -> bool: ...


class Sizes:
    """Sizes up the buffers of one module."""

    def __init__(self, program: Program, naming: Naming, calls: Calls) -> None:
        self._program, self._naming, self._calls = program, naming, calls
        self._in_one_run: dict[SSAValue, Amount] = {}

    def of(self, buffer: SSAValue) -> Amount:
        """In one run, and in the names of the buffer's own function."""
        if buffer not in self._in_one_run:
            self._in_one_run[buffer] = self._amount(buffer, self._spelt_out)
        return self._in_one_run[buffer]

    def over_all_runs(self, buffer: SSAValue) -> Amount:
        """A size that holds for every run and reads the same in any function, so that it may go into a sum."""
        if self.of(buffer).bytes is not None:
            return self.of(buffer)
        extents = extents_of(buffer, self._program) or ()
        varies = any(self._may_vary(extent) for extent in extents if not isinstance(extent, int))
        return replace(self._amount(buffer, self._over_all_runs), is_bound=varies)

    def _over_all_runs(self, extent: SSAValue | Dimension) -> str:
        text, function = self._spelt_out(extent), function_of(_first_to_know(extent))
        if not self._calls.is_entry(function):
            text = f"@{symbol_name(function)}'s {text}"
        return f"max({text})" if self._may_vary(extent) else text

    def _may_vary(self, extent: SSAValue | Dimension) -> bool:
        return self._calls.runs_of(_first_to_know(extent)).number not in (0, 1)

    def _amount(self, buffer: SSAValue, wording: Callable[[SSAValue | Dimension], str]) -> Amount:
        extents, element = extents_of(buffer, self._program), bytes_per_element(buffer)
        if extents is None or element is None:
            return Amount.unknown()
        known = math.prod(extent for extent in extents if isinstance(extent, int))
        unknowns = [Factor(wording(extent), extent) for extent in extents if not isinstance(extent, int)]
        return Amount.of(element * known, *unknowns)

    def _spelt_out(self, extent: SSAValue | Dimension) -> str:
        """A size that a pass computes has no name, but is often a plain sum of sizes that have."""
        if isinstance(extent, Dimension) or self._naming(extent):
            return self._text(extent)
        form, owners = self._program.integer(extent), self._program.symbol_owners
        if not all(map(self._is_a_value, form.terms)):
            return self._text(extent)
        parts = []
        for symbol, factor in form.terms.items():
            text = self._text(traced(owners[symbol], self._program))
            parts.append(text if factor == 1 else f"{factor} × {text}")
        if form.offset:
            parts.append(str(form.offset))
        return parts[0] if len(parts) == 1 else f"({' + '.join(parts).replace('+ -', '− ')})"

    def _is_a_value(self, symbol: Symbol) -> bool:
        owner = self._program.symbol_owners.get(symbol)
        form = self._program.integer(owner) if owner else None
        return form is not None and form.offset == 0 and form.terms == {symbol: 1}

    def _text(self, extent: Extent) -> str:
        if isinstance(extent, int):
            return str(extent)
        if not isinstance(extent, Dimension):
            return self._naming(extent) or str(Message("{}", extent))
        if variable := designator(extent.buffer):
            return f"size({variable}, {extent.position + 1})"  # as Fortran has it
        return f"dim({self._text(extent.buffer)}, {extent.position})"


def _first_to_know(extent: SSAValue | Dimension) -> Operation:
    """An op that runs each time the size gets a value."""
    owner = (extent.buffer if isinstance(extent, Dimension) else extent).owner
    op = owner if isinstance(owner, Operation) else owner.first_op
    assert op
    return op
