"""Whether a value may be poison.

An op that yields poison may run early, since nothing happens until the poison is used. An op for which poison is
undefined behaviour may not, unless its operands are shown to be free of it here. The same goes for a cast or slice
that claims more of a buffer than is known: its result counts as poison.

The search follows each value to those that its model says it inherits poison from. It knows nothing of the
conditions around a use, which is right for speculation: those are just what the op is to leave behind.
"""

from xdsl.ir import Block, SSAValue

from mlirnb.analysis.control.flow import incoming
from mlirnb.analysis.control.program import Program
from mlirnb.ir.traverse import definer
from mlirnb.semantics.registry import model_of

_MAX_VALUES = 256


class Poison:
    """Searches for where poison may come from, and remembers the values that are free of it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._clean: dict[SSAValue, None] = program.caches.by_value()

    def source(self, value: SSAValue) -> SSAValue | None:
        """A value that may be poison by itself and make `value` poison. It can be `value` itself."""
        pending, seen = [value], {value}
        for current in pending:
            if current in self._clean:
                continue
            inputs = self._inputs(current)
            if inputs is None or len(seen) > _MAX_VALUES:
                return current
            pending += [earlier for earlier in inputs if earlier not in seen]
            seen.update(inputs)
        for current in seen:
            if current not in self._clean:
                self._clean[current] = None
        return None

    def _inputs(self, value: SSAValue) -> list[SSAValue] | None:
        """The values that this one inherits poison from; `None` if it can be poison by itself."""
        if edges := incoming(value):
            return [option for _, option in edges]
        if isinstance(value.owner, Block) and value.owner.prev_block is not None:
            return None
        inputs = model_of(definer(value)).poison_sources(value, self.program.strict)
        return None if inputs is None else list(inputs)
