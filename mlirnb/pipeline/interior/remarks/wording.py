"""A remark's sentences: LLVM's own words, with the names that the user knows, and then what we know."""

import re
from collections.abc import Callable

from xdsl.ir import Operation

from mlirnb.ir.demangle import demangled
from mlirnb.ir.message import Code, Message, Reworded, Role, Term, first_few, sentences
from mlirnb.ir.terms import accessed
from mlirnb.pipeline.interior.remarks.locations import INPUT_FILE
from mlirnb.pipeline.interior.remarks.sifting import Finding
from mlirnb.pipeline.interior.remarks.statements import Statement

_SYMBOL = re.compile(r"'([^']+)'")
_OTHER_ACCESS = re.compile(r" (Memory location is the same as accessed) at (?:.*[/\\])?(.*?):(\d+):\d+")
_MAX_FUNCTIONS_NAMED = 3


def reason_for(finding: Finding, cause: Message | None, find_op: Callable[[], Operation | None]) -> Message:
    """`find_op` gives the op that it is about, which only the Source view needs."""
    said = finding.said
    # A cause names the other access better than LLVM does.
    text = _OTHER_ACCESS.sub("" if cause else _with_short_place, said.text).removesuffix(".")
    words = _with_demangled_names(text) if said.callee else Message("{}", text)
    if said.pass_name in ("licm", "gvn"):
        in_ir = words
        words = Reworded(in_ir, lambda: _in_source(said, find_op()) or in_ir)
    if finding.functions:
        names = [Code(demangled(symbol)) for symbol in finding.functions]
        words = Message("{} (in {})", words, first_few(names, _MAX_FUNCTIONS_NAMED))
    if cause:
        words = Message("{}: {}", words, cause)
    elif finding.sequel:
        words = Message("{}.", words)
    return sentences(words, Message("{}", finding.sequel) if finding.sequel else None)


def with_cause_unsought(reason: Message) -> Message:
    text = "The cause was not looked for, as this module is too large. `llvm-extract` cuts out one function."
    ended = reason if str(reason).endswith(".") else Message("{}.", reason)
    return sentences(ended, Message(text))


def _with_short_place(found: re.Match[str]) -> str:
    words, file, line = found.groups()
    return f" {words} on line {line}" if file == INPUT_FILE else f" {words} at {file}:{line}"


def _with_demangled_names(text: str) -> Message:
    """LLVM puts symbols in quotes, so every second piece is one."""
    parts = [Code(demangled(piece)) if number % 2 else piece for number, piece in enumerate(_SYMBOL.split(text))]
    return Message("{}" * len(parts), *parts)


def _in_source(said: Statement, op: Operation | None) -> Message | None:
    """For an author, to whom "hoisting load" does not say which."""
    if not op or op.name not in said.opcodes:
        return None
    action = Term(Role.ACTION, op)
    if said.is_missed_hoist:
        why = said.text.partition(" because ")[2].replace("load is", "the load is")
        return Message("{} inside the loop, as {}", action, why)
    if said.text.startswith("hoisting"):
        return Message("{} before the loop, not on each trip", action)
    if said.text.startswith("sinking"):
        return Message("{} after the loop, not on each trip", action)
    if said.text.startswith("Moving accesses"):
        return Message("the value of {} is kept in a register through the loop", accessed(op, ""))
    if said.text.endswith("by PRE"):
        return Message("the load of {} is skipped on the paths where its value is known", accessed(op, ""))
    return Message("the load of {} is removed, as its value is known", accessed(op, ""))
