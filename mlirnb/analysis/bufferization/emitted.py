"""The IR that the engine really emits, with each op traced to the op that it came from."""

from functools import cached_property

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.build import operands_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.origin import Origin, origin_of, set_origin
from mlirnb.ir.traverse import blocks_of, definer, values_of, walk
from mlirnb.semantics.bufferizable.emitted import is_allocation, is_bridge, is_copy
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


class Emitted:
    """What passes made of a `numbered` module. Its ops get back the origins of those that they came from."""

    def __init__(self, module: Operation, sources: list[Operation]) -> None:
        self.module, self.ops = module, walk(module)
        self.sources = sources
        """The ops that went in, by position."""
        self._numbers: dict[Operation | SSAValue, Origin] = {}
        for op in self.ops:
            self._restore_origins(op)

    def _restore_origins(self, op: Operation) -> None:
        self._numbers[op] = origin_of(op)
        source = self.source_of(op)
        keeps_names = op.name == source.name or is_allocation(op)
        set_origin(op, origin_of(source) if keeps_names else origin_of(source).named())
        old_blocks = blocks_of(source) if op.name == source.name else []
        for position, block in enumerate(blocks_of(op)):
            old = old_blocks[position].args if position < len(old_blocks) else ()
            for argument in block.args:
                self._numbers[argument] = origin_of(argument)
                is_kept = argument.index < len(old)
                set_origin(argument, origin_of(old[argument.index]) if is_kept else origin_of(source).named())

    def source_of(self, op: Operation) -> Operation:
        """The op that this one was made from. One with no location goes with the op around it."""
        if number := self._numbers[op].line:
            return self.sources[number - 1]
        parent = op.parent_op()
        return self.source_of(parent) if parent else self.sources[0]

    def function_from(self, source: Operation) -> Operation:
        return next(op for op in self.ops if op.name == source.name and self.source_of(op) is source)

    def kept_value(self, value: SSAValue) -> SSAValue | None:
        """The value that went in, if its op is still of the same kind."""
        op = definer(value)
        source = self.source_of(op)
        old, new = values_of(source), values_of(op)
        return old[new.index(value)] if op.name == source.name and len(old) == len(new) else None

    def is_located_at(self, op: Operation, value: SSAValue) -> bool:
        """Whether the passes gave the op the location of the value."""
        first, second = self._numbers[op], self._numbers[value if isinstance(value, BlockArgument) else definer(value)]
        return (first.line, first.column) == (second.line, second.column)

    @cached_property
    def analyses(self) -> Analyses:
        return Analyses(self.module)

    @cached_property
    def copies(self) -> list[Operation]:
        return [op for op in self.ops if is_copy(op)]

    @cached_property
    def left_on_tensors(self) -> list[Operation]:
        """The source ops that were not bufferized."""
        left = (op for op in self.ops if has_tensors(op) and not is_bridge(op))
        return list(dict.fromkeys(map(self.source_of, left)))


def has_tensors(op: Operation) -> bool:
    return any(is_tensor(value) for value in (*operands_of(op), *op.results))
