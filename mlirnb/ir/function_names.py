"""What the user's own program calls a function."""

import re

from xdsl.ir import Operation

from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.demangle import demangled
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.syntax import unquoted

_OVERLOADED_TYPES = re.compile(r"(?:\.(?:(?:nx)?v\d+)?(?:[ifp]|bf)\d+)+$")


def source_name(function: Operation) -> str:
    """As in `Grid::step`, or else the function's symbol."""
    if is_llvm(function):
        from mlirnb.ir.llvm.debug.symbols import function_name

        if declared := function_name(function):
            return declared.removeprefix("__builtin_")
    return symbol_in_source(symbol_name(function) or "")


def symbol_in_source(symbol: str) -> str:
    if symbol.startswith("llvm."):
        return _OVERLOADED_TYPES.sub("", symbol.removeprefix("llvm."))
    return demangled(unquoted(symbol))
