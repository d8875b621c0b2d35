"""The index dialect."""

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text
from mlirnb.semantics import arithmetic
from mlirnb.semantics.dialects.arith import Constant
from mlirnb.semantics.model import Comparison, Model
from mlirnb.semantics.pure import TOTAL, Total


class Compare(Total):
    """Compares indices. Its `pred` is spelt like `#index<cmp_predicate slt>`."""

    considered = Total.considered | {"pred"}

    def comparison(self, op: Operation) -> Comparison:
        return Comparison((attribute_text(op, "pred") or "").rstrip(">").split()[-1], *op.operands)


MODELS: dict[str, Model] = {
    **dict.fromkeys(("or", "xor", "minu", "maxu", "sizeof"), TOTAL),
    "bool.constant": Constant(),
    "constant": Constant(),
    "cmp": Compare(),
    "add": arithmetic.ADD,
    "sub": arithmetic.SUBTRACT,
    "mul": arithmetic.MULTIPLY,
    "shl": arithmetic.SHIFT_LEFT,
    "shrs": arithmetic.SHIFT_RIGHT,
    "shru": arithmetic.SHIFT_RIGHT,
    "and": arithmetic.BIT_AND,
    "mins": arithmetic.MINIMUM,
    "maxs": arithmetic.MAXIMUM,
    "casts": arithmetic.SIGNED_CAST,
    "castu": arithmetic.UNSIGNED_CAST,
    "divs": arithmetic.SIGNED_DIVISION,
    "floordivs": arithmetic.SIGNED_DIVISION,
    "ceildivs": arithmetic.SIGNED_CEILING,
    "rems": arithmetic.SIGNED_REMAINDER,
    "divu": arithmetic.UNSIGNED_DIVISION,
    "ceildivu": arithmetic.UNSIGNED_CEILING,
    "remu": arithmetic.UNSIGNED_REMAINDER,
}
