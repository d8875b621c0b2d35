"""Rounds to `f8` ahead of the embedded MLIR, which gives zero for what should round up to the least normal number."""

from mlirnb.questions.execution.mlir.statements import Replacement, Rule, Statement, booleans_like, element_of
from mlirnb.questions.execution.types import byte_float

_WIDER = ("f64", "f80", "f128")


def _cast(op: Statement, new: Replacement) -> None:
    """The embedded MLIR casts these only from and to `f32`, so others go that way."""
    (number,), (kind,) = op.operands, op.operand_types
    source, target = element_of(kind), element_of(op.result_type)
    if not byte_float(source) and not byte_float(target):
        new.add(op.text)
        return
    single = kind.replace(source, "f32")
    if source != "f32":
        number = new.value(f"arith.{'truncf' if source in _WIDER else 'extf'} {number} : {kind} to {single}")
    if target == "f32":
        new.define(op, [number])
    elif target in _WIDER:
        new.add(f"{op.result} = arith.extf {number} : {single} to {op.result_type}")
    else:
        _define_rounded(op, new, number, single)


def _arithmetic(op: Statement, new: Replacement) -> None:
    element = element_of(op.result_type)
    if not byte_float(element):
        new.add(op.text)
        return
    wide = op.result_type.replace(element, "f32")
    left, right = (new.value(f"arith.extf {operand} : {op.result_type} to {wide}") for operand in op.operands)
    _define_rounded(op, new, new.value(f"{op.name} {left}, {right} : {wide}"), wide)


def _define_rounded(op: Statement, new: Replacement, number: str, kind: str) -> None:
    """Below the least normal number, all values are multiples of one quantum."""
    narrow = byte_float(element_of(op.result_type))
    if narrow and narrow.SEMANTICS.has_zero:
        least_normal = 2.0 ** (1 - narrow.SEMANTICS.exponent_bias)
        quantum = new.constant(least_normal / 2**narrow.SEMANTICS.mantissa_bits, kind)
        quanta = new.value(f"math.roundeven {new.value(f'arith.divf {number}, {quantum} : {kind}')} : {kind}")
        rounded = new.value(f"arith.mulf {quanta}, {quantum} : {kind}")
        magnitude = new.value(f"math.absf {number} : {kind}")
        is_subnormal = new.value(f"arith.cmpf olt, {magnitude}, {new.constant(least_normal, kind)} : {kind}")
        number = new.value(f"arith.select {is_subnormal}, {rounded}, {number} : {booleans_like(kind)}, {kind}")
    new.add(f"{op.result} = arith.truncf {number} : {kind} to {op.result_type}")


BYTE_FLOAT_REPLACEMENTS: dict[str, Rule] = {
    **dict.fromkeys(("arith.extf", "arith.truncf"), _cast),
    **dict.fromkeys(("arith.addf", "arith.subf", "arith.mulf", "arith.divf"), _arithmetic),
}
