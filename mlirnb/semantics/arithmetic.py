"""Integer arithmetic, which arith, index and LLVM share under different names."""

from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.linear import Linear, fits, signed_range
from mlirnb.semantics.memory import Choice, Facts, Provenance
from mlirnb.semantics.model import Connective
from mlirnb.semantics.pure import Total
from mlirnb.semantics.shapes import integer_width, is_tensor

_MAX_DIGITS = 100

Rule = Callable[..., Linear | None]
"""Gives what is known of a result from what is known of the operands; `None` for nothing."""


class Computed(Total):
    """An integer op whose result follows from its operands by `rule`."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        return self.rule(*map(facts.integer, operands_of(op)))

    def never_wraps(self, op: Operation) -> bool:
        return "nsw" in self.flags(op)

    def makes_poison(self, op: Operation, facts: Facts) -> bool:
        """A promise not to wrap is harmless where the operands' ranges keep it."""
        flags = self.poison_flags(op)
        if not flags:
            return False
        width = integer_width(op.results[0])
        result = self.integer(op, facts)
        if flags - {"nsw", "nuw"} or not width or result is None or not fits(result, width):
            return True
        return "nuw" in flags and any(form.low < 0 for form in (result, *map(facts.integer, operands_of(op))))


class BitAnd(Computed):
    """A bitwise `and`."""

    def __init__(self) -> None:
        super().__init__(bit_and)

    def connective(self, op: Operation, facts: Facts) -> Connective:
        return Connective(is_and=True, operands=operands_of(op))


class BitOr(Total):
    """A bitwise `or`."""

    def connective(self, op: Operation, facts: Facts) -> Connective:
        return Connective(is_and=False, operands=operands_of(op))


class Shift(Computed):
    """A shift, which is poison unless its amount is less than the width."""

    def makes_poison(self, op: Operation, facts: Facts) -> bool:
        amount, width = facts.integer(op.operands[1]), integer_width(op.results[0])
        return not width or amount.low < 0 or amount.high >= width or super().makes_poison(op, facts)


class Cast(Computed):
    """A change of width. It extends with the sign bit if it is `signed`, and otherwise with zeros."""

    def __init__(self, signed: bool) -> None:
        self.signed = signed

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        (operand,) = operands_of(op)
        before, after = integer_width(operand), integer_width(op.results[0])
        if not before or not after:
            return None
        value = facts.integer(operand)
        if after < before:
            keeps_value = fits(value, after) or value.constant is not None or self.never_wraps(op)
            return value if keeps_value else None
        if self.signed or after == before or value.low >= 0:
            return value
        return value.modulo(1 << before)


class Division(Computed):
    """A quotient or remainder. It traps on a zero divisor and, if signed, on the least integer divided by -1."""

    def __init__(self, rule: Rule, signed: bool) -> None:
        super().__init__(rule)
        self.signed = signed

    def divisors(self, divisor: SSAValue, facts: Facts) -> Sequence[Linear]:
        """The divisor, or each lane of it."""
        return _constant_lanes(divisor) or [facts.integer(divisor)]

    def may_be_least(self, dividend: SSAValue, facts: Facts) -> bool:
        """Whether the dividend, or a lane of it, may be the least integer of its type."""
        width = integer_width(dividend)
        return not width or facts.integer(dividend).low <= signed_range(width)[0]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        dividend, divisor = operands_of(op)
        lanes = self.divisors(divisor, facts)
        if any(lane.constant == 0 for lane in lanes):
            return Message("divides by zero")
        if any(lane.may_be_zero() for lane in lanes):
            return Message("traps if {} is zero", _it_or_an_element(divisor))
        if self._may_overflow(divisor, facts) and self.may_be_least(dividend, facts):
            least = Message("overflows if {} is the least integer", _it_or_an_element(dividend))
            is_constant = all(lane.constant is not None for lane in lanes)
            return least if is_constant else Message("{} and {} is -1", least, divisor)
        return super().may_trap(op, facts)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        dividend, divisor = operands_of(op)
        needed = [divisor, *super().undefined_if_poison(op, facts)]
        return [*needed, dividend] if self._may_overflow(divisor, facts) else needed

    def _may_overflow(self, divisor: SSAValue, facts: Facts) -> bool:
        """Whether some dividend has a quotient that does not fit."""
        return self.signed and any((lane + 1).may_be_zero() for lane in self.divisors(divisor, facts))


def _constant_lanes(value: SSAValue) -> list[Linear] | None:
    """The numbers of a constant such as `dense<[1, 2]>`."""
    owner = value.owner
    if not isinstance(owner, Operation) or owner.name != "arith.constant":
        return None
    listed = (attribute_text(owner, "value") or "").partition("dense<")[2].partition(">")[0]
    lanes = [lane.strip(" []") for lane in listed.split(",")]
    if not all(lane.removeprefix("-").isdigit() and len(lane) < _MAX_DIGITS for lane in lanes):
        return None
    return [Linear(int(lane)) for lane in lanes]


def _it_or_an_element(value: SSAValue) -> Message:
    return Message("{}" if integer_width(value) else "an element of {}", value)


class Select(Total):
    """Picks one of two values. With one condition for all elements it picks a whole tensor, and touches neither."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return super().may_trap(op, facts) if is_tensor(op.operands[0]) else None

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        op = definer(value)
        if is_tensor(value) and not is_tensor(op.operands[0]):
            return operands_of(op)
        return super().poison_sources(value, facts)

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return Choice(operands_of(definer(value))[1:])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()

    def integer(self, op: Operation, facts: Facts) -> Linear:
        a, b = map(facts.integer, operands_of(op)[1:])
        return Linear.between(min(a.low, b.low), max(a.high, b.high))

    def connective(self, op: Operation, facts: Facts) -> Connective | None:
        """This is how `&&` and `||` are written where the second operand may be poison."""
        condition, if_true, if_false = operands_of(op)
        if facts.integer(if_false).constant == 0:
            return Connective(is_and=True, operands=(condition, if_true))
        if facts.integer(if_true).constant not in (None, 0):
            return Connective(is_and=False, operands=(condition, if_false))
        return None


def quotient(a: Linear, b: Linear) -> Linear | None:
    """Known only for a positive number as divisor and a dividend that is not negative, where signs do not matter."""
    if b.constant is None or b.constant <= 0 or a.low < 0:
        return None
    return a.floor_divided(b.constant)


def signed_remainder(a: Linear, b: Linear) -> Linear | None:
    if b.low <= 0:
        return None
    if a.low < 0:
        return Linear.between(1 - b.high, b.high - 1)
    return a.modulo(b.constant) if b.constant else Linear.between(0, b.high - 1)


def unsigned_remainder(a: Linear, b: Linear) -> Linear | None:
    if b.low <= 0:
        return None
    if a.low < 0:
        return Linear.between(0, b.high - 1)
    return signed_remainder(a, b)


def shift_left(a: Linear, b: Linear) -> Linear | None:
    if b.constant is None or not 0 <= b.constant < 63:
        return None
    return a * (1 << b.constant)


def shift_right(a: Linear, b: Linear) -> Linear | None:
    if b.constant is None or not 0 <= b.constant < 63:
        return None
    return quotient(a, Linear(1 << b.constant))


def bit_and(a: Linear, b: Linear) -> Linear | None:
    """The result is no greater than any operand that is not negative."""
    masks = [side.high for side in (a, b) if side.low >= 0]
    return Linear.between(0, min(masks)) if masks else None


def nothing(*operands: Linear) -> None:
    """The rule for a result of which nothing is known."""


ADD, SUBTRACT, MULTIPLY = Computed(Linear.__add__), Computed(Linear.__sub__), Computed(Linear.times)
SHIFT_LEFT, SHIFT_RIGHT, BIT_AND = Shift(shift_left), Shift(shift_right), BitAnd()
MINIMUM = Computed(lambda a, b: Linear.between(min(a.low, b.low), min(a.high, b.high)))
MAXIMUM = Computed(lambda a, b: Linear.between(max(a.low, b.low), max(a.high, b.high)))
SIGNED_CAST, UNSIGNED_CAST, SELECT = Cast(signed=True), Cast(signed=False), Select()
SIGNED_DIVISION, UNSIGNED_DIVISION = Division(quotient, signed=True), Division(quotient, signed=False)
SIGNED_REMAINDER = Division(signed_remainder, signed=True)
UNSIGNED_REMAINDER = Division(unsigned_remainder, signed=False)
SIGNED_CEILING, UNSIGNED_CEILING = Division(nothing, signed=True), Division(nothing, signed=False)
