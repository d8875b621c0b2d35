"""Which source line each instruction comes from. LLVM keeps no such thing, so this does.

For the input, the source's instructions are counted off against LLVM's print of them. Through LLVM's passes,
a line travels as an `!annotation`, which those passes keep and copy but never act on. So does the place in
the user's program, since a pass that hoists an instruction drops its `!dbg`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from mlirnb.ir.llvm.syntax import NAME, OPCODES, TERMINATORS
from mlirnb.ir.source_place import SourcePlace, marked_place, place_mark
from mlirnb.ir.syntax import unquoted

_OPCODE = rf"(?:%{NAME}\s*=\s*)?(?:(?:tail|musttail|notail)\s+)?(#dbg|(?:{'|'.join(OPCODES)})(?![\w.:]))"
_STATEMENT = re.compile(rf"\s*(?:({NAME}):)?\s*(?:{_OPCODE}(.*@llvm\.dbg\.)?)?")
_TOP_LEVEL = re.compile(rf"\s*(?:(define|declare)\b[^@;]*)?@({NAME})(?(1)|\s*=)(?:.*\{{(?=\s*[\w%]))?")
_MARK = re.compile(r'(?m)^(!\d+) = !\{!"mlirnb:(\d+)([^"]*)".*\n')
_ATTACHED = re.compile(r",? !(?:annotation|mlirnb) (!\d+)")
_MAX_ALIGNED = 2_000


class Mark(NamedTuple):
    """Where a statement comes from."""

    line: int = 0
    source: SourcePlace | None = None


@dataclass
class Lines:
    """For one function or variable: its own line, and the opcode and mark of each statement in its body."""

    line: int = 0
    statements: list[tuple[str, Mark]] = field(default_factory=list)

    def of(self, opcodes: Sequence[str]) -> list[Mark]:
        """Upgrading old IR may have added or dropped instructions."""
        own = [opcode for opcode, _ in self.statements]
        if len(own) == len(opcodes):
            return [mark for _, mark in self.statements]
        marks = [Mark()] * len(opcodes)
        matcher = SequenceMatcher(None, own[:_MAX_ALIGNED], opcodes[:_MAX_ALIGNED], autojunk=False)
        for start, target, size in matcher.get_matching_blocks():
            marks[target : target + size] = [mark for _, mark in self.statements[start : start + size]]
        return marks


def lines_in_source(source: str, marks: Sequence[Mark] | None = None) -> dict[str, Lines]:
    """`marks` gives each line of the text another origin than its position and the place in its comment."""
    found: dict[str, Lines] = {}
    current = Lines()
    previous = ""
    for at, line in enumerate(source.split("\n")):
        if line.startswith("!"):  # metadata, which can be most of the text
            continue
        mark = marks[at] if marks else Mark(at + 1, marked_place(line))
        if top := "@" in line and _TOP_LEVEL.match(line):
            current = found[unquoted(top[2])] = Lines(mark.line)
            line, previous = line[top.end() :] if top[0].endswith("{") else "", "br"
        statement = _STATEMENT.match(line)
        assert statement
        label, opcode, is_debug = statement.groups()
        if label or (opcode and previous in TERMINATORS):
            current.statements.append(("label", mark))
            previous = "label"
        if opcode:
            previous = "dbg" if is_debug or opcode == "#dbg" else opcode
            current.statements.append((previous, mark))
    return found


def origin_mark(kind: str, line: int, source: SourcePlace | None = None) -> str:
    place = place_mark(source) if source and not source.is_library else ""
    return f'!{kind} !{{!"mlirnb:{line}{place}"}}'


def strip_origins(text: str) -> tuple[str, dict[str, Lines]]:
    """The text without the marks of `origin_mark`, and the lines that they stood for."""
    marks = {reference: Mark(int(line), marked_place(place)) for reference, line, place in _MARK.findall(text)}
    kept, origins, start = [], [], 0
    for at, line in enumerate(_MARK.sub("", text).split("\n")):
        if not line.startswith(("   ", "  ]")) or line.startswith("    #"):
            start = at  # an instruction's attachments are on its last line
        origins.append(Mark())
        for attached in _ATTACHED.finditer(line):
            if attached[1] in marks:
                origins[start], line = marks[attached[1]], line.replace(attached[0], "", 1)
                break
        kept.append(line)
    stripped = "\n".join(kept)
    return stripped, lines_in_source(stripped, origins)
