"""The questions that analyses and passes ask about an op.

One `Model` answers for all ops of a name, so each method takes the op. A subclass overrides only what differs from
the defaults. These describe an op that touches no memory and always returns, but that is not known to be safe to
speculate, that is, to run where the program would not have run it. A model has to say when that is safe, and which
attributes it took into account in saying so.

An answer that is a `Message` completes a sentence about the op, as in "traps if %d is zero". `None` means no.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import (
    EVERYTHING,
    HIDDEN,
    Dereferenceable,
    Effect,
    Facts,
    Provenance,
    Root,
    Storage,
    touches,
)
from mlirnb.semantics.scopes import Scope, Scopes


class Bounds(NamedTuple):
    """An induction variable starts at the greatest `lower` and stays below each `upper`. Empty means unknown."""

    variable: SSAValue
    lower: Sequence[Linear]
    upper: Sequence[Linear]
    step: Linear


class Comparison(NamedTuple):
    """A comparison of two integers."""

    predicate: str
    """As LLVM spells it: `eq`, `slt`, `uge`, ..."""
    left: SSAValue
    right: SSAValue


class Connective(NamedTuple):
    """An `and` or an `or` of two truth values."""

    is_and: bool
    operands: Sequence[SSAValue]


class Call(NamedTuple):
    """A call of a function by its name, which is `None` if it is not known."""

    callee: str | None
    arguments: Sequence[SSAValue]


class PlainAccess(NamedTuple):
    """A load or store of one whole value, such that a load gives back exactly what the last store put there."""

    value: SSAValue
    """The result of a load, or what a store stores."""
    is_store: bool
    address: Sequence[SSAValue]
    """The operands that choose the location. They must be available wherever a load or store of it is built."""
    attributes: Sequence[str | None] = ()
    """What else chooses the location or says how it is reached, such as an affine map."""


class Carried(NamedTuple):
    """A value that a loop hands from one trip to the next: an `iter_arg`, an argument of its header, or a phi."""

    starts: Sequence[SSAValue]
    """What it is at the start of each region of a structured loop, or of the header of a branch loop."""
    result: SSAValue | None
    """What it is after a structured loop. The values of a branch loop are visible past its exits as they are."""


class PassThrough(NamedTuple):
    """How an op hands values on whatever their types, so that a type conversion needs no pattern for it."""

    fixed_operands: int = 0
    """How many leading operands are bounds or conditions, which keep their types."""
    fixed_arguments: int = 0
    """How many leading arguments of its regions are induction variables, which keep their types."""
    to_parent: bool = False
    """Whether it hands the values to its parent, which then has to pass them through too."""


class Model:
    """What one kind of op means. Subclass it, and give an instance to `mlirnb.describe(name, model=...)`."""

    # What kind of op it is

    fixed = False
    """Its place is part of its meaning, like a terminator's or a phi's."""
    is_constant = False
    is_function = False
    is_return = False
    is_unrealized_cast = False
    """It stands in for a change of type that a conversion has not finished."""
    is_loop = False
    is_branching = False
    """Each of its regions runs at most once, in line with the code around it."""
    is_conditional = True
    """Whether it may skip its regions."""
    has_implicit_loops = False
    """It runs its region for each element, but is no loop that ops could leave."""

    def is_symbol_table(self, op: Operation) -> bool:
        """Whether the symbols used inside it are looked up among its children. By convention, any `module` is one."""
        return op.name.endswith("module")

    # Attributes

    considered = frozenset({"operandSegmentSizes"})
    """The attributes that this model accounts for. An op with any other is never speculated."""

    def considering(self, *attributes: str) -> Self:
        """A copy of this model that accounts for these attributes too."""
        model = copy.copy(self)
        model.considered = self.considered | set(attributes)
        return model

    def unconsidered_attribute(self, op: Operation) -> str | None:
        """The first attribute of the op that this model does not account for.

        One with a dialect's prefix does not count, since MLIR lets any pass discard it.
        """
        for name in (*op.properties, *op.attributes):
            if name not in self.considered and "." not in name and not self.is_redundant(op, name):
                return name
        return None

    def is_redundant(self, op: Operation, attribute: str) -> bool:
        """Whether an attribute that is not `considered` says only what the op would promise without it."""
        return False

    # Memory

    def effects(self, op: Operation) -> Sequence[Effect]:
        """What the op itself reads, writes, allocates and frees, without the ops in its regions."""
        return ()

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        """Where a result, or an argument of an entry block, points."""
        return Root(Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        """The operands whose address may escape, that is, get to somewhere that `source` does not follow."""
        return operands_of(op)

    def dereferenceable(self, value: SSAValue, facts: Facts) -> Dereferenceable | None:
        """What the op promises about a pointer that it defines. `drop_promises` may take that back."""
        return None

    def bytes_before(self, value: SSAValue, facts: Facts) -> int:
        """How far at least a pointer that it defines is from the start of the object that it points into."""
        return 0

    def made_constant(self, op: Operation) -> Effect | None:
        """A read of the memory that never changes once the op has run."""
        return None

    def alias_scopes(self, op: Operation) -> Scopes | None:
        """Those of all the op's accesses."""
        return None

    def declared_scopes(self, op: Operation) -> Sequence[Scope]:
        """The alias scopes that start anew each time that the op runs."""
        return ()

    # Traps and poison

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        """How it can trap or be undefined, apart from invalid memory and poison: "traps if %d is zero"."""
        return Message("is not known to be safe to run early")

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

    # Whether control goes on past it, and whether it may move at all

    def may_not_return(self, op: Operation) -> Message | None:
        """How it can end the program or go on for ever."""
        return None

    def may_unwind(self, op: Operation) -> Message | None:
        """How an exception can leave it, other than for one of its successors."""
        return None

    def must_not_move(self, op: Operation) -> Message | None:
        """Why it has to run just where and as often as it does, whatever its operands: "is volatile"."""
        return None

    # Threads

    def synchronizes(self, op: Operation) -> bool:
        """Whether its `effects` include what other threads did before it."""
        return False

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        """Whether another thread could get another result from the same operands."""
        return False

    def may_switch_thread(self, op: Operation) -> bool:
        """Whether the code after it may run on another thread, as when a coroutine resumes."""
        return False

    def returns_twice(self, op: Operation) -> bool:
        """Whether a later call may jump back to it, as `longjmp` does to `setjmp`."""
        return False

    # Integers

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        """Its one result in exact arithmetic; the analysis checks that this fits the type."""
        return None

    def never_wraps(self, op: Operation) -> bool:
        """Whether the IR promises that the exact result fits its type, as `nsw` does."""
        return False

    def comparison(self, op: Operation) -> Comparison | None:
        """For an op that compares two integers: which, and how."""
        return None

    def connective(self, op: Operation, facts: Facts) -> Connective | None:
        """For an op whose result is one bit: which two it joins, and how."""
        return None

    def fold_float_test(self, op: Operation, resolve: Callable[[SSAValue], SSAValue]) -> bool | None:
        """For a comparison of floats: its result, if `resolve` leads from both operands to constants."""
        return None

    # Calls and functions

    def call(self, op: Operation) -> Call | None:
        """For a call: its callee and arguments. The analyses sharpen the other answers from the callee's body."""
        return None

    def call_may_trap(self, op: Operation) -> Message | None:
        """For a call: how it can trap even if nothing in its callee can."""
        return None

    def is_replaceable(self, op: Operation) -> bool:
        """For a function: whether the body that runs may differ from this one."""
        return False

    def mark_exclusive(self, op: Operation, index: int) -> str | None:
        """Edit a function to say that nothing overlaps an argument, and give the attribute's spelling."""
        return None

    def mark_dereferenceable(self, op: Operation, index: int, promise: Dereferenceable) -> str | None:
        """Edit a function to make this promise about an argument, and give the attributes' spelling."""
        return None

    def is_private(self, op: Operation) -> bool:
        """For a function: whether only its own module can name it."""
        return False

    # Branches

    def condition(self, op: Operation) -> SSAValue | None:
        """The value that selects the first region or successor when true, and the second when false."""
        return None

    def asserted(self, op: Operation) -> SSAValue | None:
        """A value that is true whenever control goes on past the op, as after an assertion."""
        return None

    def is_jump(self, op: Operation) -> bool:
        """Whether it is an unconditional branch."""
        return False

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue] | None:
        """The values that a branch gives to the arguments of its successor `index`."""
        return None

    def incoming(self, op: Operation) -> Sequence[tuple[Block, SSAValue]] | None:
        """For a phi: its value from each predecessor."""
        return None

    def can_retarget(self, op: Operation, target: Block) -> bool:
        """Whether the branch could reach `target` through a new block instead."""
        return False

    def make_preheader(self, header: Block, entering: Sequence[Operation], role: str = "preheader") -> Block:
        """Lead the `entering` branches to `header` through one new block. Needs `can_retarget` of each.

        It serves for a loop's exit too. Where blocks have names, the new one is named after its `role`.
        """
        raise NotImplementedError

    # Loops

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds] | None:
        """For a counted loop: the range of each induction variable. Any other loop runs its first region."""
        return None

    counts_upwards = False
    """Its trips run in order from the lower bound. That is not so of a parallel loop, or of one that counts down."""

    def handed_on_unchanged(self, op: Operation) -> Mapping[SSAValue, SSAValue]:
        """For a loop: the carried values that count as invariant, each with the value from outside that it equals."""
        return {}

    def wrappers(self, op: Operation) -> Sequence[Operation]:
        """For a loop: the ops around it, from the inside out, that belong to it and cannot hold what leaves it."""
        return ()

    def can_guard(self, op: Operation) -> bool:
        """Whether `guard` works for this loop."""
        return False

    def guard(self, op: Operation) -> Message | None:
        """Edit the IR so that the loop runs at least once where it is reached, and say how."""
        return None

    def disables_licm(self, op: Operation) -> bool:
        """For a loop, or the branch at its latch: whether the IR asks for nothing to be hoisted from it."""
        return False

    def must_progress(self, op: Operation) -> bool:
        """For a function, or the branch at a latch: whether the IR promises that it ends or acts on the outside."""
        return False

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

    def copy_type_tag(self, op: Operation, built: Operation) -> None:
        """Give an access that was built from `op` the same TBAA tag."""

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

    def set_incoming_values(self, start: SSAValue, values: Mapping[Operation, SSAValue]) -> None:
        """`set_next_value` for several branches of this language at once, such as all the cases of a switch."""
        raise NotImplementedError

    def add_result(self, op: Operation, values: Sequence[SSAValue]) -> SSAValue:
        """For an op that `is_branching`, with at most one block in each region: yield one more value from each."""
        raise NotImplementedError

    # Type conversion

    pass_through: PassThrough | None = None
    """For a function, call, branch or structured op that takes values of any number and type."""

    def passing_through(self, fixed_operands: int = 0, fixed_arguments: int = 0, to_parent: bool = False) -> Self:
        """A copy of this model with that `pass_through`."""
        model = copy.copy(self)
        model.pass_through = PassThrough(fixed_operands, fixed_arguments, to_parent)
        return model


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
    """An op that never moves, like a function or a terminator."""

    fixed = True


class SymbolTable(Fixed):
    """A module: it holds functions and globals, and gives their names a scope."""

    def is_symbol_table(self, op: Operation) -> bool:
        return True


class Marker(Safe, Fixed):
    """An op that only gives structure or hands values on, like a label or the end of a reduction."""


class Forwarding(Marker):
    """A terminator whose operands do not escape, since the `source` of its parent or successor follows them."""

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


UNDESCRIBED, FIXED, MARKER, FORWARDING = Undescribed(), Fixed(), Marker(), Forwarding()
