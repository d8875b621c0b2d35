"""What the author of a program calls the arithmetic that an op does."""

import re

from xdsl.ir import Operation

FORTRAN_IO = "_FortranAio"
"""How the names start of the calls that flang makes of `print`, `read` and `write`."""

_NOUNS = {
    r"f?add[fi]?": "addition",
    r"f?sub[fi]?": "subtraction",
    r"f?mul[fi]?": "multiplication",
    r"[fsu]?div[fsu]?i?|(?:ceil|floor)div[su]i?": "division",
    r"[fsu]?rem[fsu]?i?": "remainder",
    r"fneg|negf?": "negation",
    r"[fi]cmp|cmp[fi]?": "comparison",
    r"f?i?pow[fi]?": "power",
    r"r?sqrt": "square root",
    r"exp2?": "exponential",
    r"log(?:2|10)?": "logarithm",
    r"fma": "multiply-add",
    r"(?:min|max)(?:imum|num)?[fsu]?i?": "minimum or maximum",
    r"fence|barrier": "barrier",
}


def noun_for(op: Operation) -> str | None:
    """LLVM IR and MLIR's dialects spell these much alike, so the dialect is ignored."""
    name = op.name.rpartition(".")[2]
    return next((noun for pattern, noun in _NOUNS.items() if re.fullmatch(pattern, name)), None)
