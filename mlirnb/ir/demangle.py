"""The names that C++, Rust and Fortran symbols have in the source."""

import re
from functools import lru_cache

from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error

# flang writes names in lower case, each after a capital that gives its kind: `_QMgridPstep` is in module `grid`.
_FORTRAN = re.compile(r"_Q(?:[MSF][a-z\d_$]*|B\d+)*(?:P|EC?)[a-z][a-z\d_$]*")
_FORTRAN_PART = re.compile(r"[MSFPEC]([a-z\d_$]+)")
_MANGLED = ("_Z", "_R", "?")
_RUST_HASH = re.compile(r"::h[\da-f]{16}(?: \(.*\))?$")
_RUST_ESCAPE = re.compile(r"(?:(?<![\w$])_)?\$(\w+?)\$")
_RUST_ESCAPES = {"SP": "@", "BP": "*", "RF": "&", "LT": "<", "GT": ">", "LP": "(", "RP": ")", "C": ","}
_RUST_IMPL = re.compile(r"<(?:&|mut |dyn )*([\w:]+)")
_OPERATOR = r"\boperator(?:\(\)|\[\]|<=>|->\*?|<<=?|>>=?|&&|\|\||\+\+|--|[-+*/%^&|~!=<>,]=?| [\w:\[\]]+)"
_TOKEN = re.compile(rf"{_OPERATOR}|\[abi:\w+\]|->|\w+|.")
INLINE_NAMESPACES = ("__cxx11", "__1")
"""The C++ libraries version their names with these, and nobody writes them."""
_QUALIFIERS = ("const", "volatile", "restrict", "&", "&&", "")


def demangled(symbol: str) -> str:
    """As in `Grid::step`: with its scopes, and without types or a hash. Any other symbol stays as it is."""
    signature = signature_of(symbol)
    return symbol if signature == symbol else without_types(signature)


@lru_cache(maxsize=65536)
def signature_of(symbol: str) -> str:
    """As in `Grid::step(int) const`, which tells overloads apart."""
    if _FORTRAN.fullmatch(symbol):
        return "::".join(_FORTRAN_PART.findall(symbol))
    if not symbol.startswith(_MANGLED):
        return symbol
    try:
        signature = WORKER.call("demangler.demangle", symbol, doing="demangling").text
    except Error:
        return symbol
    if _RUST_HASH.search(signature):
        # Rust's older scheme is that of C++, with a hash at the end and with its own escapes for punctuation.
        return _RUST_ESCAPE.sub(_rust_character, _RUST_HASH.sub("", signature)).replace("..", "::")
    return signature


def _rust_character(escape: re.Match[str]) -> str:
    if re.fullmatch(r"u[\da-f]{2,4}", escape[1]):
        return chr(int(escape[1][1:], 16))
    return _RUST_ESCAPES.get(escape[1], escape[0])


def without_types(signature: str) -> str:
    """Drops the result type, the template arguments and the parameters."""
    kept, depth = "", 0
    for token in _TOKEN.findall(signature):
        if token in ("<", "("):
            depth += 1
        elif token in (">", ")"):
            depth -= 1
        elif not depth and not token.startswith("[abi:"):
            kept += token.replace("operator ", "operator\0")  # this space does not end a word
    if receiver := _RUST_IMPL.match(signature):  # as in `<Grid as Display>::fmt`
        kept = receiver[1] + kept
    words = [word for word in re.sub(r" const(?=::)", "", kept).split(" ") if word not in _QUALIFIERS]
    if not words:
        return signature
    parts = words[-1].lstrip("*&").split("::")
    return "::".join(part for part in parts if part and part not in INLINE_NAMESPACES).replace("\0", " ")
