"""The math dialect."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Message
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Model
from mlirnb.semantics.pure import PURE, TOTAL, Total

_TOTAL = """absf absi acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh ctlz ctpop cttz erf erfc exp
exp2 expm1 floor fma fpowi isfinite isinf isnan isnormal log log10 log1p log2 powf round roundeven rsqrt sin sincos
sinh sqrt tan tanh trunc"""


class IntegerPower(Total):
    """`ipowi`, which divides by its base if the power is negative."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        base, power = op.operands
        if facts.integer(base).may_be_zero() and facts.integer(power).low < 0:
            return Message("divides by zero if {} is zero and {} is negative", base, power)
        return super().may_trap(op, facts)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return op.operands


MODELS: dict[str, Model] = {
    **dict.fromkeys(_TOTAL.split(), TOTAL.considering("fastmath")),
    "clampf": PURE.considering("fastmath"),
    "ipowi": IntegerPower(),
}
