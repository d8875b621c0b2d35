"""The size of a buffer as an amount, with a name for each unknown in it."""

import math
from collections.abc import Callable

from xdsl.ir import SSAValue

from mlirnb.analysis.control.program import Program
from mlirnb.analysis.usage.amounts import Amount, Factor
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


class Sizes:
    """Sizes up the buffers of one module."""

    def __init__(self, program: Program, naming: Naming) -> None:
        self._program, self._naming = program, naming

    def of(self, buffer: SSAValue) -> Amount:
        extents, element = extents_of(buffer, self._program), bytes_per_element(buffer)
        if extents is None or element is None:
            return Amount.unknown()
        known = math.prod(extent for extent in extents if isinstance(extent, int))
        unknowns = [Factor(self._spelt_out(extent), extent) for extent in extents if not isinstance(extent, int)]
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
