"""The math dialect."""

from xdsl.ir import Operation

from mlirnb.message import Message
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import PURE, Model


class IntegerPower(Model):
    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        base, power = op.operands
        if facts.integer(base).may_be_zero() and facts.integer(power).low < 0:
            return Message("divides by zero if {} is zero and {} is negative", base, power)
        return None


MODELS = {"ipowi": IntegerPower(), "*": PURE}
