"""The arith dialect."""

import re

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text, integers_in
from mlirnb.semantics import arithmetic
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Comparison, Model
from mlirnb.semantics.pure import PURE, TOTAL, Total

PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT = "addf subf mulf divf remf negf maximumf minimumf maxnumf minnumf extf truncf scaling_extf scaling_truncf"
_TOTAL = "xori maxui minui addui_extended mulsi_extended mului_extended bitcast sitofp uitofp"


class Constant(Total):
    """A constant, whose value is known if it is one integer."""

    is_constant = True
    considered = Total.considered | {"value"}

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        number, _, kind = (attribute_text(op, "value") or "").partition(" : ")
        if number in ("true", "false"):
            return Linear(int(number == "true"))
        if not re.fullmatch(r"[su]?i\d+|index", kind):
            return None  # the llvm dialect gives some floats an integer type
        return Linear(integers_in(op, "value")[0])


class Compare(Total):
    """Compares integers. Its `predicate` is a position in `PREDICATES`."""

    considered = Total.considered | {"predicate"}

    def comparison(self, op: Operation) -> Comparison:
        return Comparison(PREDICATES[integers_in(op, "predicate")[0]], *op.operands)


MODELS: dict[str, Model] = {
    **dict.fromkeys(_FLOAT.split(), TOTAL.considering("fastmath", "roundingmode")),
    **dict.fromkeys(_TOTAL.split(), TOTAL),
    "fptosi": PURE,
    "fptoui": PURE,
    "constant": Constant(),
    "cmpi": Compare(),
    "cmpf": TOTAL.considering("predicate", "fastmath"),
    "addi": arithmetic.ADD.considering("overflowFlags"),
    "subi": arithmetic.SUBTRACT.considering("overflowFlags"),
    "muli": arithmetic.MULTIPLY.considering("overflowFlags"),
    "shli": arithmetic.SHIFT_LEFT.considering("overflowFlags"),
    "shrsi": arithmetic.SHIFT_RIGHT.considering("isExact"),
    "shrui": arithmetic.SHIFT_RIGHT.considering("isExact"),
    "andi": arithmetic.BIT_AND,
    "ori": arithmetic.BitOr(),
    "minsi": arithmetic.MINIMUM,
    "maxsi": arithmetic.MAXIMUM,
    "select": arithmetic.SELECT,
    "extsi": arithmetic.SIGNED_CAST,
    "trunci": arithmetic.SIGNED_CAST.considering("overflowFlags"),
    "index_cast": arithmetic.SIGNED_CAST,
    "extui": arithmetic.UNSIGNED_CAST,
    "index_castui": arithmetic.UNSIGNED_CAST,
    "divsi": arithmetic.SIGNED_DIVISION.considering("isExact"),
    "floordivsi": arithmetic.SIGNED_DIVISION,
    "ceildivsi": arithmetic.SIGNED_CEILING,
    "remsi": arithmetic.SIGNED_REMAINDER,
    "divui": arithmetic.UNSIGNED_DIVISION.considering("isExact"),
    "ceildivui": arithmetic.UNSIGNED_CEILING,
    "remui": arithmetic.UNSIGNED_REMAINDER,
}
