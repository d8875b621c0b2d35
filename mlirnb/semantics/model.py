"""The questions that analyses ask about an op.

The defaults describe an op that touches no memory and always returns, but that is not known to be safe to
speculate. A model has to say when it is, and which attributes it took into account in saying so.
"""

import copy
from collections.abc import Sequence
from typing import NamedTuple, Self

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import EVERYTHING, HIDDEN, Effect, Facts, Provenance, Root, Storage, touches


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


class PlainAccess(NamedTuple):
    """A load or store of one whole value, such that a load gives back exactly what the last store put there."""

    value: SSAValue
    """The result of a load, or what a store stores."""
    is_store: bool
    address: Sequence[SSAValue]
    """The operands that choose the location. They must be available wherever a load or store of it is built."""


class Carried(NamedTuple):
    """A value that a loop hands from one trip to the next: an `iter_arg`, an argument of its header, or a phi."""

    starts: Sequence[SSAValue]
    """What it is at the start of each region of a structured loop, or of the header of a branch loop."""
    result: SSAValue | None
    """What it is after a structured loop. The values of a branch loop are visible past its exits as they are."""


class Model:
    fixed = False
    """Its place is part of its meaning, like a terminator's or a phi's."""
    is_constant = False
    is_function = False
    is_return = False
    is_loop = False
    is_branching = False
    """Each of its regions runs at most once, in line with the code around it."""
    is_conditional = True
    """Whether it may skip its regions."""
    has_implicit_loops = False
    """It runs its region for each element, but is no loop that ops could leave."""
    considered = frozenset({"operandSegmentSizes"})
    """The attributes that this model accounts for. An op with any other is never speculated."""

    def considering(self, *attributes: str) -> Self:
        """This model, for an op that has these attributes too."""
        model = copy.copy(self)
        model.considered = self.considered | set(attributes)
        return model

    def unconsidered_attribute(self, op: Operation) -> str | None:
        """An attribute with a dialect's prefix does not count, since MLIR lets any pass discard it."""
        for name in (*op.properties, *op.attributes):
            if name not in self.considered and "." not in name:
                return name
        return None

    def effects(self, op: Operation) -> Sequence[Effect]:
        """The op's own, without those of the ops in its regions."""
        return ()

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        """How it can trap or be undefined, apart from invalid memory and poison: "traps if %d is zero"."""
        return Message("is not known to be safe to run early")

    def call_may_trap(self, op: Operation) -> Message | None:
        """For a call: how it can trap even if nothing in its callee can."""
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        """The operands that must not be poison."""
        return operands_of(op)

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """The values that a result or entry argument inherits poison from; `None` if it can be poison by itself."""
        return None

    def makes_promises(self, op: Operation) -> bool:
        """Whether `drop_promises` has anything to drop."""
        return False

    def drop_promises(self, op: Operation) -> None:
        """Remove the attributes and metadata that may hold only under the conditions that used to guard the op."""

    def may_not_return(self, op: Operation) -> Message | None:
        """How it can end the program or go on for ever."""
        return None

    def may_unwind(self, op: Operation) -> Message | None:
        """How an exception can leave it, other than for one of its successors."""
        return None

    def must_not_move(self, op: Operation) -> Message | None:
        """Why each run of it counts, whatever its operands: "is volatile"."""
        return None

    def synchronizes(self, op: Operation) -> bool:
        """Whether its `effects` include what other threads did before it."""
        return False

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        """Whether another thread could get another result from the same operands."""
        return False

    def may_switch_thread(self, op: Operation) -> bool:
        """Whether the code after it may run on another thread, as when a coroutine resumes."""
        return False

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        """Where a result, or an argument of an entry block, points."""
        return Root(Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        """The operands whose address may get to somewhere that `source` does not follow."""
        return operands_of(op)

    def call(self, op: Operation) -> Call | None:
        """If the callee's body is at hand, the analyses use it to sharpen the answers for the call."""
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

    def disables_licm(self, op: Operation) -> bool:
        """For a loop, or the branch at its latch: whether the IR asks for nothing to be hoisted from it."""
        return False

    def is_replaceable(self, op: Operation) -> bool:
        """For a function: whether the body that runs may differ from this one."""
        return False

    def mark_exclusive(self, op: Operation, index: int) -> str | None:
        """Edit a function to say that nothing overlaps an argument, and give the attribute's spelling."""
        return None

    def is_symbol_table(self, op: Operation) -> bool:
        """Whether the symbols used inside it are looked up among its children. By convention, any `module` is one."""
        return op.name.endswith("module")

    # Building loads and stores

    def plain_access(self, op: Operation) -> PlainAccess | None:
        """For a load or store that is not volatile, atomic or masked, and that the next two methods can build on."""
        return None

    def build_load(self, op: Operation, before: Operation) -> SSAValue:
        """Insert a load of the location that `op`, a plain access, loads or stores. Gives the loaded value."""
        raise NotImplementedError

    def build_store(self, op: Operation, value: SSAValue, before: Operation) -> Operation:
        """Insert a store of `value` to the location that `op`, a plain access, loads or stores."""
        raise NotImplementedError

    # Building loop-carried values. `op` is a structured loop, or the branch at a latch of a branch loop.
    # `header` is the block at which each trip starts: in a structured loop, the entry of the first region.

    def can_carry(self, op: Operation, header: Block) -> bool:
        """Whether the next two methods work for this loop."""
        return False

    def add_carried_value(self, op: Operation, header: Block, initial: SSAValue) -> Carried:
        """Let the loop carry one more value, which stays `initial` until `set_next_value` says otherwise.

        `initial` must be available before the loop. The IR stays valid, and no op is replaced by another.
        """
        raise NotImplementedError

    def set_next_value(self, op: Operation, start: SSAValue, value: SSAValue) -> None:
        """Hand on `value` in place of `start`, which is one of `Carried.starts`.

        A structured loop does so at the end of the region of `start`. A branch does so on its own edges to the
        header, so a loop with several latches needs a call for each.
        """
        raise NotImplementedError


class Undescribed(Model):
    """An op that nobody described may do anything."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return touches(EVERYTHING, HIDDEN)

    def may_not_return(self, op: Operation) -> Message:
        return Message("has no description, so it may not return")

    def may_unwind(self, op: Operation) -> Message:
        return self.may_not_return(op)

    def must_not_move(self, op: Operation) -> Message:
        return Message("has no description, so it may do anything")

    def may_switch_thread(self, op: Operation) -> bool:
        return True


class Safe(Model):
    """An op that cannot trap, whatever its operands."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return ()


class Fixed(Model):
    fixed = True


class SymbolTable(Fixed):
    """A module: it holds functions and globals, and gives their names a scope."""

    def is_symbol_table(self, op: Operation) -> bool:
        return True


class Marker(Safe, Fixed):
    """It only gives structure or hands values on, like a label or the end of a reduction."""


class Forwarding(Marker):
    """A terminator whose operands the `source` of its parent or successor accounts for."""

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


UNDESCRIBED, FIXED, MARKER, FORWARDING = Undescribed(), Fixed(), Marker(), Forwarding()
