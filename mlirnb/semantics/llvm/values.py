"""Constants and integer instructions: the arithmetic that all dialects share, with LLVM's flags.

A broken flag makes the result poison, never the instruction undefined. So only a division can trap.
"""

import math
from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.traverse import definer
from mlirnb.semantics import arithmetic
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.llvm.attributes import is_replaceable
from mlirnb.semantics.llvm.instruction import Literal
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.llvm.tags import pointer_space
from mlirnb.semantics.memory import Facts, Provenance, Root, Storage
from mlirnb.semantics.model import Comparison, Model, Safe
from mlirnb.semantics.pure import Total

_MAX_ALIASES = 8


def literal_of(op: Operation) -> Literal:
    """For an op that is no constant, one of which nothing is known."""
    return reader_of(op).literal(op) or Literal(may_be_poison=True)


def capacity_of(shape: tuple[int] | None, alignment: int) -> int | None:
    """The most bytes that an access to an object of this size can have. A load may be widened to the alignment."""
    if not shape or not shape[0]:
        return None
    return shape[0] + -shape[0] % alignment


def _is_final(symbol: Operation) -> bool:
    """Whether no linker will pick another definition of this variable or alias."""
    reader = reader_of(symbol)
    return not is_replaceable(reader.linkage(symbol), reader.has_semantic_interposition(symbol))


def _behind_aliases(name: str, user: Operation, facts: Facts) -> str:
    """The symbol that `name` is sure to have the address of. An `unnamed_addr` alias only has the same content."""
    symbol = facts.symbol(user, name)
    for _ in range(_MAX_ALIASES):
        aliasee = reader_of(symbol).aliasee(symbol) if symbol else None
        target = facts.symbol(user, aliasee)
        if not (symbol and aliasee and target and _is_final(symbol) and _is_final(target)):
            break
        if "unnamed_addr" in reader_of(symbol).linkage(symbol):
            break
        name, symbol = aliasee, target
    return name


def _any_is_thread_local(names: Sequence[str], op: Operation, facts: Facts) -> bool:
    symbols = (facts.symbol(op, name) for name in names)
    return any(reader_of(op).is_thread_local(symbol) for symbol in symbols if symbol)


class Instruction(Model):
    """The address of a thread-local variable is that of the thread which uses it, wherever it was named."""

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        return _any_is_thread_local(reader_of(op).folded_symbols(op), op, facts)


class SafeInstruction(Instruction, Safe):
    """It cannot trap, and nothing is known of its result."""


class Constant(Safe):
    """A number, an aggregate, `undef`, `poison` or the address of a symbol."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        return None if literal_of(definer(value)).may_be_poison else ()

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        return _any_is_thread_local(literal_of(op).symbols, op, facts)

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        number = literal_of(op).integer
        return None if number is None else Linear(number)

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        reader, name = reader_of(op), literal_of(op).address_of
        name = _behind_aliases(name, op, facts) if name else None
        symbol = facts.symbol(op, name) if name else None
        variable = reader.variable(symbol) if symbol else None
        if not symbol or not variable:
            return Root(Storage.UNKNOWN, value)  # null, a replaceable alias, a function or a computed address
        measure = reader.layout(op).measure(variable.type)
        shape = (measure.stored,) if measure and not variable.may_be_absent else None
        alignment = variable.alignment or (measure.alignment if measure else 1)
        capacity = capacity_of(shape, alignment) if variable.is_defined and _is_final(symbol) else None
        space = pointer_space(value, symbol)
        return Root(
            Storage.GLOBAL, name, shape, alignment, constant=variable.is_constant, capacity=capacity, space=space
        )


class Flagged(Instruction, Total):
    """An instruction whose result is poison only if an operand is, or if it breaks one of its flags."""

    def flags(self, op: Operation) -> set[str]:
        return reader_of(op).flags(op)


class Computed(Flagged, arithmetic.Computed):
    """`add`, `sub` and `mul`."""


class And(Flagged, arithmetic.BitAnd):
    """`and`."""


class Shift(Flagged, arithmetic.Shift):
    """`shl`, `lshr` and `ashr`."""


class Cast(Flagged, arithmetic.Cast):
    """`trunc`, `sext` and `zext`."""


class Select(Flagged, arithmetic.Select):
    """`select`, which may have fast-math flags."""


class Or(Flagged, arithmetic.BitOr):
    """With `disjoint` it is an addition that does not wrap."""

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        first, second = map(facts.integer, op.operands)
        return first + second if self.never_wraps(op) and facts.trusts_no_wrap else None

    def never_wraps(self, op: Operation) -> bool:
        return "disjoint" in self.flags(op)


class Division(Flagged, arithmetic.Division):
    """A quotient or a remainder."""

    def divisors(self, divisor: SSAValue, facts: Facts) -> Sequence[Linear]:
        if lanes := literal_of(definer(divisor)).lanes:
            return [Linear(lane) for lane in lanes]
        return super().divisors(divisor, facts)


class Freeze(SafeInstruction):
    """Its result is never poison."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue]:
        return ()


class FloatCompare(Flagged):
    """`fcmp`."""

    def fold_float_test(self, op: Operation, resolve: Callable[[SSAValue], SSAValue]) -> bool | None:
        left, right = (_normal_number(resolve(operand)) for operand in op.operands)
        if left is None or right is None:
            return None
        less, equal = left < right, left == right
        greater = not less and not equal
        answers = {"lt": less, "le": not greater, "eq": equal, "ne": not equal, "ge": not less, "gt": greater}
        # With no NaN, an ordered and an unordered predicate agree.
        return answers.get(reader_of(op).predicate(op)[1:])


def _normal_number(value: SSAValue) -> float | None:
    """A constant that compares the same under every mode: no NaN, and nothing so small that it may be flushed."""
    op = definer(value)
    number = literal_of(op).real if value.owner is op else None
    if number is None or math.isnan(number) or 0 < abs(number) < 2**-126:
        return None
    return number


class Compare(Flagged):
    """`icmp`, of integers or of addresses."""

    def comparison(self, op: Operation) -> Comparison:
        return Comparison(reader_of(op).predicate(op), *op.operands)

    def makes_poison(self, op: Operation, facts: Facts) -> bool:
        """An address is shown not to be poison only together with an access through it."""
        return "ptr" in reader_of(op).operand_type(op, 0) or super().makes_poison(op, facts)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()  # knowing an address gives no right to use it
