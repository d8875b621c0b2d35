"""Picks remarks and warnings out of what a pass printed."""

import re
from typing import NamedTuple

# mlir-opt follows a message with the line that it read and a caret. That line is not the user's, so it is dropped.
_DIAGNOSTIC = re.compile(
    r"(?m)^(?:(?:<stdin>|-):(?P<line>\d+):(?P<column>\d+)|<unknown>:0(?::0)?): "
    r"(?P<severity>remark|warning|note): (?P<message>.*)\n?(?:(?:.*\n)? *\^\n?$\n?)?"
)
_LLVM_REMARK = re.compile(r"(?m)^remark: .*(?:\n(?!remark: |warning: ).+)*\n?")


class Diagnostic(NamedTuple):
    """A remark or a warning of MLIR's, with the origin of its op. Line 0 is no place."""

    severity: str
    line: int
    column: int
    message: str
    notes: tuple[str, ...] = ()


def split_diagnostics(log: str) -> tuple[tuple[Diagnostic, ...], str]:
    """The diagnostics in the log, and the rest of it."""
    diagnostics: list[Diagnostic] = []
    for found in _DIAGNOSTIC.finditer(log):
        line, column, message = int(found["line"] or 0), int(found["column"] or 0), found["message"]
        if found["severity"] != "note":
            diagnostics.append(Diagnostic(found["severity"], line, column, message))
        elif diagnostics:
            note = f"{message} (line {line})" if line and line != diagnostics[-1].line else message
            diagnostics[-1] = diagnostics[-1]._replace(notes=(*diagnostics[-1].notes, note))
    return tuple(diagnostics), _DIAGNOSTIC.sub("", log).strip()


def without_llvm_remarks(log: str) -> str:
    """LLVM prints those about a loop with a pragma unasked. They reach the user with all its other remarks."""
    return _LLVM_REMARK.sub("", log).strip()
