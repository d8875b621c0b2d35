"""Each i64 becomes its low and high i32.

Every pattern gives the same 64 bits as its op wherever that is not poison. Overflow flags are dropped, which only
makes more results defined. Division, remainder, memory, vectors and casts to or from `index` and floats are left
out: those ops stay behind casts.
"""

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import integers_in
from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.definition import Conversion
from mlirnb.passes.conversion.tuples import Groups, select_each
from mlirnb.passes.conversion.types import TypeConverter
from mlirnb.semantics.dialects.arith import PREDICATES
from mlirnb.semantics.linear import wrapped
from mlirnb.semantics.shapes import integer_width

WIDE_INTS = Conversion("split-wide-ints", TypeConverter({"i64": ["i32", "i32"]}, parts=["lo", "hi"]), partial=True)
WIDE_INTS.pattern("arith.select")(select_each)


def _test(builder: Builder, predicate: str, left: SSAValue, right: SSAValue) -> SSAValue:
    return builder.value("arith.cmpi", left, right, type="i1", predicate=f"{PREDICATES.index(predicate)} : i64")


def _bit(builder: Builder, flag: SSAValue) -> SSAValue:
    return builder.value("arith.extui", flag, type="i32")


@WIDE_INTS.pattern("arith.constant")
def split_constant(op: Operation, operands: Groups, builder: Builder) -> Groups:
    (number,) = integers_in(op, "value")
    return [[builder.constant(wrapped(half, 32), "i32") for half in (number, number >> 32)]]


@WIDE_INTS.pattern("arith.andi", "arith.ori", "arith.xori")
def each_half(op: Operation, operands: Groups, builder: Builder) -> Groups:
    return [[builder.value(op.name, *pair) for pair in zip(*operands, strict=True)]]


@WIDE_INTS.pattern("arith.addi")
def add_with_carry(op: Operation, operands: Groups, builder: Builder) -> Groups:
    (a_low, a_high), (b_low, b_high) = operands
    low, carry = builder.op("arith.addui_extended", a_low, b_low, types=["i32", "i1"])
    return [[low, builder.value("arith.addi", builder.value("arith.addi", a_high, b_high), _bit(builder, carry))]]


@WIDE_INTS.pattern("arith.subi")
def subtract_with_borrow(op: Operation, operands: Groups, builder: Builder) -> Groups:
    (a_low, a_high), (b_low, b_high) = operands
    low, borrow = builder.value("arith.subi", a_low, b_low), _bit(builder, _test(builder, "ult", a_low, b_low))
    return [[low, builder.value("arith.subi", builder.value("arith.subi", a_high, b_high), borrow)]]


@WIDE_INTS.pattern("arith.muli")
def long_multiply(op: Operation, operands: Groups, builder: Builder) -> Groups:
    (a_low, a_high), (b_low, b_high) = operands
    low, high = builder.op("arith.mului_extended", a_low, b_low, types=["i32", "i32"])
    for pair in ((a_low, b_high), (a_high, b_low)):
        high = builder.value("arith.addi", high, builder.value("arith.muli", *pair))
    return [[low, high]]


@WIDE_INTS.pattern("arith.shli", "arith.shrui", "arith.shrsi")
def shift_across(op: Operation, operands: Groups, builder: Builder) -> Groups:
    """Bits leave the `giver` half for the `taker` half. No i32 is ever shifted by 32, which would be poison."""
    is_left = op.name == "arith.shli"
    (low, high), (amount, _) = operands
    if is_left:
        giver, taker, onward, back = low, high, "arith.shli", "arith.shrui"
    else:
        giver, taker, onward, back = high, low, "arith.shrui", "arith.shli"
    one, last = builder.constant(1, "i32"), builder.constant(31, "i32")
    within = builder.value("arith.andi", amount, last)
    kept = builder.value(op.name, giver, within)
    # The bits that cross are shifted back by 32 - within, in two steps.
    crossing = builder.value(back, builder.value(back, giver, one), builder.value("arith.subi", last, within))
    taken = builder.value("arith.ori", builder.value(onward, taker, within), crossing)
    filler = builder.value(op.name, giver, last) if op.name == "arith.shrsi" else builder.constant(0, "i32")
    is_far = _test(builder, "ugt", amount, last)
    new_giver = builder.value("arith.select", is_far, filler, kept)
    new_taker = builder.value("arith.select", is_far, kept, taken)
    return [[new_giver, new_taker]] if is_left else [[new_taker, new_giver]]


def _compare(builder: Builder, predicate: str, operands: Groups) -> SSAValue:
    """The high halves decide, unless they are equal. The low halves have no sign."""
    (a_low, a_high), (b_low, b_high) = operands
    by_low = _test(builder, predicate.replace("s", "u"), a_low, b_low)
    is_tie, by_high = _test(builder, "eq", a_high, b_high), _test(builder, predicate, a_high, b_high)
    return builder.value("arith.select", is_tie, by_low, by_high)


@WIDE_INTS.pattern("arith.cmpi")
def compare_high_then_low(op: Operation, operands: Groups, builder: Builder) -> Groups:
    return [[_compare(builder, PREDICATES[integers_in(op, "predicate")[0]], operands)]]


_TAKES_FIRST_IF = {"arith.minsi": "slt", "arith.minui": "ult", "arith.maxsi": "sgt", "arith.maxui": "ugt"}


@WIDE_INTS.pattern(*_TAKES_FIRST_IF)
def compare_and_select(op: Operation, operands: Groups, builder: Builder) -> Groups:
    takes_first = _compare(builder, _TAKES_FIRST_IF[op.name], operands)
    return select_each(op, [[takes_first], *operands], builder)


@WIDE_INTS.pattern("arith.extsi", "arith.extui")
def extend(op: Operation, operands: Groups, builder: Builder) -> Groups | None:
    width = integer_width(op.operands[0]) or 64
    if width > 32:
        return None
    low = operands[0][0] if width == 32 else builder.value(op.name, *operands[0], type="i32")
    if op.name == "arith.extsi":
        high = builder.value("arith.shrsi", low, builder.constant(31, "i32"))
    else:
        high = builder.constant(0, "i32")
    return [[low, high]]


@WIDE_INTS.pattern("arith.trunci")
def truncate(op: Operation, operands: Groups, builder: Builder) -> Groups | None:
    width, low = integer_width(op.results[0]) or 64, operands[0][0]
    if width > 32:
        return None
    if width == 32:
        return [[low]]
    return [[builder.value(op.name, low, type=op.result_types[0])]]
