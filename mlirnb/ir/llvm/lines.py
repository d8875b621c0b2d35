"""Which source line each instruction comes from. LLVM keeps no such thing, so this does.

For the input, the source's instructions are counted off against LLVM's print of them. After a pass, they have marks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from mlirnb.ir.llvm.marks import Mark, Marks
from mlirnb.ir.llvm.syntax import NAME, OPCODES, TERMINATORS
from mlirnb.ir.source_place import marked_place
from mlirnb.ir.syntax import unquoted

_STATEMENT = re.compile(
    rf"\s*+(?:({NAME}):\s*+)?(?:%{NAME}\s*=\s*)?(?:(?:tail|musttail|notail)\s+)?(#dbg|[a-z_]++(?![\w.:]))?"
)
_OPCODES = frozenset(OPCODES)
_TOP_LEVEL = re.compile(
    rf"\n(?!!)[^\S\n]*+(?:(define|declare)\b[^@;\n]*)?@({NAME})(?(1)|[^\S\n]*=)(?:.*\{{(?=[^\S\n]*[\w%]))?"
)
_REST_OF_LINE = re.compile(r".*")
_MAX_ALIGNED = 2_000


@dataclass
class Lines:
    """For one function or variable: its own line, and the text from which those of its statements are found."""

    line: int = 0
    body: str = ""
    """Starts with what follows the `{` on the function's own line."""
    marks: Marks | None = None
    """Without them, a statement's origin is its position and the place in its comment."""

    def of(self, opcodes: Sequence[str]) -> list[Mark]:
        """Upgrading old IR may have added or dropped instructions."""
        statements = list(self._statements())
        if len(statements) == len(opcodes):
            return [mark for _, mark in statements]
        own = [opcode for opcode, _ in statements]
        marks = [Mark()] * len(opcodes)
        matcher = SequenceMatcher(None, own[:_MAX_ALIGNED], opcodes[:_MAX_ALIGNED], autojunk=False)
        for start, target, size in matcher.get_matching_blocks():
            marks[target : target + size] = [mark for _, mark in statements[start : start + size]]
        return marks

    def _statements(self) -> Iterator[tuple[str, Mark]]:
        """The opcode and mark of each."""
        lines = self.body.split("\n")
        previous = "br"
        for line, mark in zip(lines, self._marks_of(lines), strict=True):
            statement = _STATEMENT.match(line)
            assert statement
            label, word = statement.groups()
            is_record = word == "#dbg"
            has_opcode = is_record or word in _OPCODES
            if label or (has_opcode and previous in TERMINATORS):
                previous = "label"
                yield previous, mark
            if has_opcode:
                previous = "dbg" if is_record or "@llvm.dbg." in line else word
                yield previous, mark

    def _marks_of(self, lines: list[str]) -> list[Mark]:
        if not self.marks:
            return [Mark(number, marked_place(line)) for number, line in enumerate(lines, self.line)]
        marks, start = [Mark()] * len(lines), 0
        for at, line in enumerate(lines):
            if not line.startswith(("   ", "  ]")) or line.startswith("    #"):
                start = at  # an instruction's attachments are on its last line
            if mark := self.marks.on(line):
                marks[start] = mark
        return marks


def lines_in(text: str, marks: Marks | None = None) -> dict[str, Lines]:
    """By symbol. `marks` are those of the text, if that is not the user's."""
    text = f"\n{text}"
    found: dict[str, Lines] = {}
    position, counted = 0, 0
    for top, following in pairwise([*_TOP_LEVEL.finditer(text), None]):
        assert top
        position += text.count("\n", counted, top.start() + 1)
        counted = top.start() + 1
        first_line = _REST_OF_LINE.match(text, counted)
        assert first_line
        start = top.end() if top[0].endswith("{") else first_line.end()
        body = text[start : following.start() if following else None] if top[1] == "define" else ""
        line = (marks.on(first_line[0]) or Mark()).line if marks else position
        found[unquoted(top[2])] = Lines(line, body, marks)
    return found
