"""Carries each instruction's origin through LLVM's passes.

A line travels as an `!annotation`, which those passes keep and copy but never act on. So does the place in the user's
program, since a pass that hoists an instruction drops its `!dbg`.
"""

import re
from typing import NamedTuple

from mlirnb.ir.source_place import SourcePlace, marked_place, place_mark

_DEFINITION = re.compile(r'\n(!\d+) = !\{!"mlirnb:(\d+)([^"]*)".*')
_ON_INSTRUCTION = re.compile(r", !annotation (!\d+)")
_ON_FUNCTION = re.compile(r" !mlirnb (!\d+)")


class Mark(NamedTuple):
    """Where a statement comes from."""

    line: int = 0
    source: SourcePlace | None = None


def origin_mark(kind: str, line: int, source: SourcePlace | None = None) -> str:
    place = place_mark(source) if source and not source.is_library else ""
    return f'!{kind} !{{!"mlirnb:{line}{place}"}}'


class Marks:
    """Those of `origin_mark` in a text that LLVM has printed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._nodes = {reference: (line, place) for reference, line, place in _DEFINITION.findall(text)}

    def on(self, line: str) -> Mark | None:
        """The one that is attached on a line of the text."""
        attached = _ON_INSTRUCTION.search(line) or _ON_FUNCTION.search(line)
        if not attached or attached[1] not in self._nodes:
            return None
        number, place = self._nodes[attached[1]]
        return Mark(int(number), marked_place(place))

    def unmarked_text(self) -> str:
        """It has gaps in its `!N` where the marks were."""
        text = _DEFINITION.sub("", self._text)
        for attachment in (_ON_INSTRUCTION, _ON_FUNCTION):
            text = attachment.sub(self._unless_mark, text)
        return text

    def _unless_mark(self, attached: re.Match[str]) -> str:
        return "" if attached[1] in self._nodes else attached[0]
