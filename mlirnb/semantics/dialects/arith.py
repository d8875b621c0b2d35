"""The arith dialect."""

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text, integers_in
from mlirnb.semantics import arithmetic
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import PURE, Comparison, Model

PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


class Constant(Model):
    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        numbers = integers_in(op, "value")
        return Linear(numbers[0] if numbers else attribute_text(op, "value") == "true")


class Compare(Model):
    def comparison(self, op: Operation) -> Comparison:
        return Comparison(PREDICATES[integers_in(op, "predicate")[0]], *op.operands)


MODELS = {
    "constant": Constant(),
    "cmpi": Compare(),
    "addi": arithmetic.ADD,
    "subi": arithmetic.SUBTRACT,
    "muli": arithmetic.MULTIPLY,
    "shli": arithmetic.SHIFT_LEFT,
    "shrsi": arithmetic.SHIFT_RIGHT,
    "shrui": arithmetic.SHIFT_RIGHT,
    "andi": arithmetic.BIT_AND,
    "minsi": arithmetic.MINIMUM,
    "maxsi": arithmetic.MAXIMUM,
    "select": arithmetic.SELECT,
    "extsi": arithmetic.SAME_NUMBER,
    "trunci": arithmetic.SAME_NUMBER,
    "index_cast": arithmetic.SAME_NUMBER,
    "extui": arithmetic.ZERO_EXTENSION,
    "index_castui": arithmetic.ZERO_EXTENSION,
    "divsi": arithmetic.SIGNED_DIVISION,
    "floordivsi": arithmetic.SIGNED_DIVISION,
    "ceildivsi": arithmetic.SIGNED_CEILING,
    "remsi": arithmetic.SIGNED_REMAINDER,
    "divui": arithmetic.UNSIGNED_DIVISION,
    "ceildivui": arithmetic.UNSIGNED_CEILING,
    "remui": arithmetic.UNSIGNED_REMAINDER,
    "*": PURE,
}
