"""The lines of the user's program as rows, and their place above the ops of an IR listing."""

from collections.abc import Iterable
from dataclasses import replace

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.input.source import Source
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.source_text import source_text
from mlirnb.views.report import Row

Instruction = tuple[str | None, int, str, SourcePlace | None] | Operation
"""An op's function, its line in the input, its name and its place. An op with no such line stands for itself."""


class SourceLines:
    """The text of the files that some places are in. Each file is read once."""

    def __init__(self, places: Iterable[SourcePlace], source: Source) -> None:
        # A file that is too short for its last place has changed, and so none of it is shown.
        last = {place.path: place for place in sorted(places, key=lambda place: place.line)}
        self._files = {path: source_text(place, source) for path, place in last.items()}

    def absence(self, place: SourcePlace) -> str | None:
        return self._files[place.path].absence

    def text(self, place: SourcePlace) -> str:
        """The line's text, or nothing if that cannot be had."""
        lines = self._files[place.path].lines
        return lines[place.line - 1].expandtabs(4).rstrip() if 0 < place.line <= len(lines) else ""


def whole_line(place: SourcePlace) -> SourcePlace:
    """The same place for all that is on one line."""
    return replace(place, column=0)


def instruction_of(op: Operation) -> Instruction:
    """The same in every stage, and for all the copies that passes make of the op within its function."""
    line = line_of(op)
    return (symbol_name(function_of(op)), line, op.name, source_place(op)) if line else op


def with_source_lines(rows: list[Row], source: Source) -> list[Row]:
    """Puts a line of the program above each run of ops that come from it. Says once why a file's text is absent."""
    places = list(map(_line_of_row, rows))
    lines = SourceLines(filter(None, places), source)
    explained: set[str] = set()
    shown: SourcePlace | None = None
    merged = []
    for row, place in zip(rows, places, strict=True):
        if place and place != shown:
            shown = place
            above = Row(lines.text(place).strip(), numbered=False, source=place)
            if row.beside:
                above.beside = replace(above)
            if place.path not in explained and not place.is_library:
                explained.add(place.path)
                above.margin = lines.absence(place) or ""
            merged.append(above)
        merged.append(row)
    return merged


def _line_of_row(row: Row) -> SourcePlace | None:
    op = next((side.op for side in reversed(row.sides) if side.op and not side.is_metadata), None)
    place = source_place(op) if op else None
    return whole_line(place) if place else None
