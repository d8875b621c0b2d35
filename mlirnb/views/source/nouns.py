"""What the author of a program calls the arithmetic that an op does."""

import re
from functools import cache

from xdsl.ir import Operation

FORTRAN_IO = "_FortranAio"
"""How the names start of the calls that flang makes of `print`, `read` and `write`."""

_NOUNS = {
    r"f?add[fi]?": "addition",
    r"f?sub[fi]?|subtract": "subtraction",
    r"f?mul[fi]?|multiply": "multiplication",
    r"[fsu]?div[fsu]?i?|(?:ceil|floor)div[su]i?|divide": "division",
    r"[fsu]?rem[fsu]?i?|remainder": "remainder",
    r"fneg|negf?|negate": "negation",
    r"[fi]cmp|cmp[fi]?": "comparison",
    r"f?i?pow[fi]?|power": "power",
    r"r?sqrt": "square root",
    r"exp(?:2|m1|onential)?": "exponential",
    r"log(?:2|10|1p)?": "logarithm",
    r"a?(?:sin|cos|tan)h?|sine|cosine|atan2|erf|logistic": "math function",
    r"dot|dot_general|matmul": "matrix product",
    r"fma": "multiply-add",
    r"(?:min|max)(?:imum|num)?[fsu]?i?": "minimum or maximum",
    r"fence|barrier": "barrier",
}


def noun_for(op: Operation) -> str | None:
    """LLVM IR and MLIR's dialects spell these much alike, so the dialect is ignored."""
    return _noun_for_name(op.name.rpartition(".")[2])


@cache
def _noun_for_name(name: str) -> str | None:
    return next((noun for pattern, noun in _NOUNS.items() if re.fullmatch(pattern, name)), None)
