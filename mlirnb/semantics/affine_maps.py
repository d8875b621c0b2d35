"""Affine maps applied to integers that are partly known."""

import re
from collections.abc import Sequence

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineConstantExpr, AffineDimExpr, AffineExpr, AffineSymExpr
from xdsl.ir.affine import AffineBinaryOpKind as Operator

from mlirnb.ir.attributes import attribute_text, parse_attribute
from mlirnb.ir.message import Message
from mlirnb.semantics.linear import Linear, fits, signed_range
from mlirnb.semantics.memory import Facts


def apply_map(op: Operation, name: str, operands: Sequence[SSAValue], facts: Facts) -> tuple[Linear, ...] | None:
    """The results of the op's map `name`; `None` if the map is semi-affine."""
    inputs = [facts.integer(operand) for operand in operands]
    attribute = parse_attribute(attribute_text(op, name) or "")
    if not isinstance(attribute, AffineMapAttr):
        return None
    dimensions = attribute.data.num_dims

    def value(expression: AffineExpr) -> Linear:
        form = exact_value(expression)
        return form if facts.trusts_no_wrap or fits(form, 64) else Linear.between(*signed_range(64))

    def exact_value(expression: AffineExpr) -> Linear:
        match expression:
            case AffineConstantExpr():
                return Linear(expression.value)
            case AffineDimExpr():
                return inputs[expression.position]
            case AffineSymExpr():
                return inputs[dimensions + expression.position]
        assert isinstance(expression, AffineBinaryOpExpr)
        left, right = value(expression.lhs), value(expression.rhs)
        if expression.kind == Operator.Add:
            return left + right
        if expression.kind == Operator.Mul:
            return left.times(right)
        if not right.constant or right.constant < 0:
            raise ZeroDivisionError
        if expression.kind == Operator.Mod:
            return left.modulo(right.constant)
        if expression.kind == Operator.CeilDiv:
            left += right.constant - 1
        return left.floor_divided(right.constant)

    try:
        return tuple(map(value, attribute.data.results))
    except (ZeroDivisionError, RecursionError):
        return None


def input_count(op: Operation, name: str) -> int:
    return len(re.findall(r"[ds]\d+", (attribute_text(op, name) or "").partition("->")[0]))


def map_may_trap(op: Operation, *names: str) -> Message | None:
    texts = " ".join(attribute_text(op, name) or "" for name in names)
    return (
        Message("divides by a value that may not be positive") if re.search(r"(?:div|mod) (?![1-9])", texts) else None
    )
