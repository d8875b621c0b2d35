"""The IR that the engine really emits, with each op traced to the op that it came from."""

from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.ir.build import operands_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.origin import Origin, line_of, set_origin
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.semantics.bufferizable.emitted import is_bridge, is_copy
from mlirnb.semantics.shapes import is_tensor


def numbered(module: Operation) -> Operation:
    """A copy in which each op's line is its position in `walk(module)`, counted from 1.

    Real origins would not do: after a lowering, many ops share one.
    """
    twin: Operation = copy_op(module)[module]
    for number, op in enumerate(walk(twin), 1):
        set_origin(op, Origin(number, 1))
        for block in blocks_of(op):
            for argument in block.args:
                set_origin(argument, Origin(number, 2))
    return twin


@dataclass
class Emitted:
    """What passes made of a `numbered` module."""

    module: Operation
    sources: list[Operation]
    """The ops that went in, by position."""

    def source_of(self, op: Operation) -> Operation:
        """The op that this one was made from. One with no location goes with the op around it."""
        number = line_of(op)
        if number:
            return self.sources[number - 1]
        parent = op.parent_op()
        return self.source_of(parent) if parent else self.sources[0]

    @cached_property
    def ops(self) -> list[Operation]:
        return walk(self.module)

    @cached_property
    def copies(self) -> list[Operation]:
        return [op for op in self.ops if is_copy(op)]

    @cached_property
    def left_on_tensors(self) -> list[Operation]:
        """The source ops that were not bufferized."""
        left = (op for op in self.ops if _has_tensors(op) and not is_bridge(op))
        return list(dict.fromkeys(map(self.source_of, left)))


def _has_tensors(op: Operation) -> bool:
    return any(is_tensor(value) for value in (*operands_of(op), *op.results))
