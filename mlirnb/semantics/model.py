"""The questions that analyses ask about an op. The defaults describe an op that only computes values."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.message import Message
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import EVERYTHING, HIDDEN, Effect, Facts, Root, Source, Storage, touches


class Bounds(NamedTuple):
    """An induction variable starts at the greatest `lower` and stays below each `upper`. Empty means unknown."""

    variable: SSAValue
    lower: Sequence[Linear]
    upper: Sequence[Linear]
    step: Linear


class Comparison(NamedTuple):
    predicate: str
    """As LLVM spells it: `eq`, `slt`, `uge`, ..."""
    left: SSAValue
    right: SSAValue


class Call(NamedTuple):
    callee: str | None
    arguments: Sequence[SSAValue]


class Model:
    fixed = False
    """Its place is part of its meaning, like a terminator's or a phi's."""
    is_function = False
    is_return = False
    is_loop = False
    is_branching = False
    """Each of its regions runs at most once, in line with the code around it."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        """The op's own, without those of the ops in its regions."""
        return ()

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        """How it can trap, apart from accessing invalid memory: "may divide by zero"."""
        return None

    def returns(self, op: Operation) -> bool:
        """Whether control always goes on after it: no exit, exception or endless loop."""
        return True

    def pin(self, op: Operation) -> Message | None:
        """Why each run of it counts, whatever its operands: "is volatile"."""
        return None

    def weaken(self, op: Operation) -> None:
        """Drop the promises that may not hold where the op is now run ahead of its conditions."""

    def source(self, value: SSAValue, facts: Facts) -> Source:
        """Where a result, or an argument of an entry block, points."""
        return Root(Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        """The operands whose address may get to somewhere that `source` does not follow."""
        return operands_of(op)

    def call(self, op: Operation) -> Call | None:
        """If the callee's body is at hand, it sharpens `effects`, `hazard`, `returns` and `captures`."""
        return None

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        """Its one result in exact arithmetic; the analysis checks that this fits the type."""
        return None

    def never_wraps(self, op: Operation) -> bool:
        return False

    def comparison(self, op: Operation) -> Comparison | None:
        return None

    def condition(self, op: Operation) -> SSAValue | None:
        """The value that selects the first region or successor when true, and the second when false."""
        return None

    def incoming(self, op: Operation) -> Sequence[tuple[Block, SSAValue]] | None:
        """For a phi: its value from each predecessor."""
        return None

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue] | None:
        return None

    def is_jump(self, op: Operation) -> bool:
        return False

    def can_retarget(self, op: Operation, target: Block) -> bool:
        """Whether the branch could reach `target` through a new block instead."""
        return False

    def make_preheader(self, header: Block, entering: Sequence[Operation]) -> Block:
        """Lead the `entering` branches to `header` through one new block. Needs `can_retarget` of each."""
        raise NotImplementedError

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds] | None:
        """For a counted loop. Any other loop runs its first region at least once."""
        return None

    def guard(self, op: Operation) -> Message | None:
        """Edit the IR so that the loop runs at least once where it is reached, and say how."""
        return None

    def is_replaceable(self, op: Operation) -> bool:
        """For a function: whether the body that runs may differ from this one."""
        return False

    def mark_exclusive(self, op: Operation, index: int) -> str | None:
        """Edit a function to say that nothing overlaps an argument, and give the attribute's spelling."""
        return None


class Undescribed(Model):
    """An op that nobody described may do anything."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return touches(EVERYTHING, HIDDEN)

    def hazard(self, op: Operation, facts: Facts) -> Message:
        return self.pin(op)

    def returns(self, op: Operation) -> bool:
        return False

    def pin(self, op: Operation) -> Message:
        return Message("has no description, so it may do anything")


class Fixed(Model):
    fixed = True


class Forwarding(Fixed):
    """A terminator whose operands the `source` of its parent or successor accounts for."""

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


PURE, UNDESCRIBED, FIXED, FORWARDING = Model(), Undescribed(), Fixed(), Forwarding()
