"""The questions that the bufferization state asks about an op, and the answers that many ops share."""

from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple, Protocol

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import blocks_of, definer
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.registry import dialect_entry
from mlirnb.semantics.shapes import is_tensor


class Relation(StrEnum):
    """Whether two aliases are the very same buffer."""

    EQUIVALENT = auto()
    UNKNOWN = auto()


class AliasingValue(NamedTuple):
    """A value that shares an operand's buffer if the operand is in place."""

    value: SSAValue
    relation: Relation = Relation.EQUIVALENT
    is_definite: bool = True


class AliasingOperand(NamedTuple):
    """An operand that shares a value's buffer if the operand is in place."""

    op: Operation
    index: int  # type: ignore[assignment]
    relation: Relation = Relation.EQUIVALENT
    is_definite: bool = True


class CalleeSummary(NamedTuple):
    """What a function does with its tensor arguments, by position."""

    read: frozenset[int]
    written: frozenset[int]
    aliases: frozenset[tuple[int, int]]
    """An argument and a result."""
    equivalents: frozenset[tuple[int, int]]


class State(Protocol):
    """What a model may ask of the analysis."""

    @property
    def facts(self) -> Facts: ...

    def is_value_read(self, value: SSAValue) -> bool: ...

    def are_equivalent_bufferized_values(self, first: SSAValue, second: SSAValue) -> bool: ...

    def signature(self, call: Operation) -> CalleeSummary | None: ...


class Bufferizable:
    """By default an op reads its tensor operands, and its results are new buffers that it fills."""

    allocates = True
    is_cast = False
    """Its result is its operand under another type."""
    copy_cause = Cause.INPUT
    """Why it has `copied_operands`."""

    def defines_contents(self, op: Operation) -> bool:
        return True

    def reads(self, op: Operation, index: int, state: State) -> bool:
        return True

    def writes(self, op: Operation, index: int, state: State) -> bool:
        return False

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        return ()

    def yielded(self, value: SSAValue) -> Sequence[AliasingOperand] | None:
        """For a result that is what its regions yield, the operands that yield it."""
        return None

    def carried(self, op: Operation, index: int) -> Sequence[SSAValue]:
        """Block arguments that start as the operand's buffer."""
        return ()

    def copied_operands(self, op: Operation) -> Sequence[int]:
        """The operands that its bufferized form may copy though they are in place, in the order of those copies."""
        return ()

    def why_copied(self, op: Operation, index: int, buffer: SSAValue) -> Message:
        """For one of `copied_operands`, whose buffer in the emitted IR is `buffer`."""
        raise NotImplementedError

    def why_read_only(self, value: SSAValue) -> Message | None:
        """Said so as to follow the value's name."""
        return None

    def repeats(self, op: Operation, state: State) -> bool:
        """Whether its regions may run more than once."""
        return False

    def is_parallel(self, op: Operation, state: State) -> bool:
        return False


class Unknown(Bufferizable):
    """An op that cannot be bufferized may read, write and alias all of its tensors."""

    allocates = False

    def writes(self, op: Operation, index: int, state: State) -> bool:
        return True

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        entries = [region.first_block for region in op.regions if region.first_block]
        values = (*op.results, *(argument for block in entries for argument in block.args))
        return [AliasingValue(value, Relation.UNKNOWN, False) for value in values if is_tensor(value)]

    def why_read_only(self, value: SSAValue) -> Message:
        return Message("comes from {}, which bufferization does not know", mention(definer(value)))


class Inspecting(Bufferizable):
    """Looks only at the shape."""

    def reads(self, op: Operation, index: int, state: State) -> bool:
        return False


class Viewing(Inspecting):
    """Its result is a view of its first operand."""

    allocates = False

    def __init__(self, relation: Relation = Relation.EQUIVALENT) -> None:
        self.relation = relation

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        return [AliasingValue(op.results[0], self.relation)] if index == 0 else ()


class Destination(Bufferizable):
    """Writes each result into one of its operands."""

    allocates = False

    def __init__(self, position: int = 1) -> None:
        self.position = position

    def destinations(self, op: Operation) -> range:
        return range(self.position, self.position + 1)

    def writes(self, op: Operation, index: int, state: State) -> bool:
        return index in self.destinations(op)

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        tied = self.destinations(op)
        return [AliasingValue(op.results[tied.index(index)])] if index in tied and op.results else ()


class Yielding(Bufferizable):
    """Its results are what the terminators of its regions yield."""

    allocates = False

    def yielded(self, value: SSAValue) -> Sequence[AliasingOperand] | None:
        if not isinstance(value, OpResult):
            return None
        lasts = (block.last_op for block in blocks_of(value.op))
        exits = [last for last in lasts if last and not last.successors]
        return [AliasingOperand(last, value.index, is_definite=len(exits) == 1) for last in exits]


UNKNOWN, FRESH = Unknown(), Bufferizable()


@cache
def bufferizable(name: str) -> Bufferizable:
    found: Bufferizable | None = dialect_entry(f"{__package__}", name)
    return found or UNKNOWN
