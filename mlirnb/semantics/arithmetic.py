"""Integer arithmetic, which arith, index and LLVM share under different names."""

from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.message import Message
from mlirnb.semantics.linear import Linear, signed_range
from mlirnb.semantics.memory import Choice, Facts, Source
from mlirnb.semantics.model import Model
from mlirnb.semantics.shapes import integer_width

Rule = Callable[..., Linear | None]


class Computed(Model):
    """An integer op whose result follows from its operands by `rule`."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        return self.rule(*map(facts.integer, operands_of(op)))

    def never_wraps(self, op: Operation) -> bool:
        return "nsw" in (attribute_text(op, "overflowFlags") or "")


class Division(Computed):
    def __init__(self, rule: Rule, signed: bool) -> None:
        super().__init__(rule)
        self.signed = signed

    def divisors(self, divisor: SSAValue, facts: Facts) -> Sequence[Linear]:
        """The divisor, or each lane of it."""
        owner = divisor.owner
        text = attribute_text(owner, "value") if isinstance(owner, Operation) and owner.name == "arith.constant" else ""
        lanes = (text or "").partition("dense<")[2].partition(">")[0].replace("[", "").replace("]", "").split(",")
        if all(lane.strip().removeprefix("-").isdigit() for lane in lanes):
            return [Linear(int(lane)) for lane in lanes]
        return [facts.integer(divisor)]

    def may_be_least(self, dividend: SSAValue, facts: Facts) -> bool:
        width = integer_width(dividend)
        return not width or facts.integer(dividend).low <= signed_range(width)[0]

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        dividend, divisor = operands_of(op)
        lanes = self.divisors(divisor, facts)
        if any(lane.may_be_zero() for lane in lanes):
            return Message("traps if {} is zero", divisor)
        if self.signed and any((lane + 1).may_be_zero() for lane in lanes) and self.may_be_least(dividend, facts):
            return Message("overflows if {} is the least integer and {} is -1", dividend, divisor)
        return None


class Select(Model):
    def source(self, value: SSAValue, facts: Facts) -> Source:
        assert isinstance(value.owner, Operation)
        return Choice(operands_of(value.owner)[1:])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()

    def integer(self, op: Operation, facts: Facts) -> Linear:
        a, b = map(facts.integer, operands_of(op)[1:])
        return Linear.between(min(a.low, b.low), max(a.high, b.high))


def quotient(a: Linear, b: Linear) -> Linear | None:
    return a.floor_divided(b.constant) if b.constant and b.constant > 0 and a.low >= 0 else None


def signed_remainder(a: Linear, b: Linear) -> Linear | None:
    if b.low <= 0:
        return None
    if a.low < 0:
        return Linear.between(1 - b.high, b.high - 1)
    return a.modulo(b.constant) if b.constant else Linear.between(0, b.high - 1)


def unsigned_remainder(a: Linear, b: Linear) -> Linear | None:
    return signed_remainder(a, b) if a.low >= 0 or b.low <= 0 else Linear.between(0, b.high - 1)


def shift_left(a: Linear, b: Linear) -> Linear | None:
    return a * (1 << b.constant) if b.constant is not None and 0 <= b.constant < 63 else None


def shift_right(a: Linear, b: Linear) -> Linear | None:
    return quotient(a, Linear(1 << b.constant)) if b.constant is not None and 0 <= b.constant < 63 else None


def bit_and(a: Linear, b: Linear) -> Linear | None:
    masks = [side.high for side in (a, b) if side.low >= 0]
    return Linear.between(0, min(masks)) if masks else None


def nothing(*operands: Linear) -> None:
    """The rule for a result of which nothing is known."""


class ZeroExtension(Model):
    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        (operand,) = operands_of(op)
        value, width = facts.integer(operand), integer_width(operand) or 64
        return value if value.low >= 0 else value.modulo(1 << width)


ADD, SUBTRACT, MULTIPLY = Computed(Linear.__add__), Computed(Linear.__sub__), Computed(Linear.times)
SHIFT_LEFT, SHIFT_RIGHT, BIT_AND = Computed(shift_left), Computed(shift_right), Computed(bit_and)
MINIMUM = Computed(lambda a, b: Linear.between(min(a.low, b.low), min(a.high, b.high)))
MAXIMUM = Computed(lambda a, b: Linear.between(max(a.low, b.low), max(a.high, b.high)))
SAME_NUMBER, ZERO_EXTENSION, SELECT = Computed(lambda a: a), ZeroExtension(), Select()
SIGNED_DIVISION, UNSIGNED_DIVISION = Division(quotient, signed=True), Division(quotient, signed=False)
SIGNED_REMAINDER, UNSIGNED_REMAINDER = Division(signed_remainder, True), Division(unsigned_remainder, False)
SIGNED_CEILING, UNSIGNED_CEILING = Division(nothing, signed=True), Division(nothing, signed=False)
