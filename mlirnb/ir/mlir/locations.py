"""Origins as MLIR locations.

An engine locates what it reads by line and column; the names are then read from the source at that place.
Written back, an origin is `loc("x,y="("-":line:column))` on an op and `loc("x"("-":line:column))` on a block
argument, which upstream passes hand on to the ops that they derive. A source place is one more name around that.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from mlirnb.input.source import STRING
from mlirnb.ir.origin import NOWHERE, Origin
from mlirnb.ir.source_place import marked_place, place_mark
from mlirnb.ir.syntax import closing

_LOCATION = re.compile(r'(?:"([\w$.#,-]+?)(=?)"\()?"(?:-|<stdin>)":(\d+):(\d+)')
ALIAS = r"#[\w$-]++(?![.<])"
_DEFINITION = re.compile(rf"(?m)^[ \t]*({ALIAS})\s*=\s*loc\(")
_ANY_LOCATION = re.compile(r"loc\((?<!\wloc\()")  # as `\bloc\(`, which is slower to search for
_ARGUMENT = re.compile(r"%([\w$.-]+)")
# `%a, %b:2 = ` spelt backwards, since only its end is known.
_RESULTS_BACKWARDS = re.compile(r"\s*=\s*((?:\d+\s*:\s*)?[\w$.-]+%(?:\s*,\s*(?:\d+\s*:\s*)?[\w$.-]+%)*)")
# Only the last choice captures. The others skip strings, comments and locations that are an attribute's value.
_TRAILING_LOCATION = re.compile(rf"{STRING}|//[^\n]*|[=\[,<(]\s*loc\(|(\bloc\()")


class Locations:
    """Turns the locations in an engine's output into origins."""

    def __init__(self, source: str = "") -> None:
        self._source = source.encode(errors="replace").decode("latin-1")  # MLIR counts columns in bytes
        self.are_from_source = bool(source)
        self._backwards = self._source[::-1]
        # Lines count from 1, so the first entry is a filler.
        self._line_starts = [0, 0, *accumulate([len(line) + 1 for line in self._source.split("\n")])]

    def of_op(self, location: str, results: int) -> Origin:
        """The origin of an op. It has names only if there is one for each of the op's results."""
        found = _LOCATION.search(location)
        if not found:
            return NOWHERE
        line, column = int(found[3]), int(found[4])
        if results and self.are_from_source:
            written = _RESULTS_BACKWARDS.match(self._backwards, len(self._source) - self._offset(line, column))
            names = _result_names(written[1]) if written else ()
        else:
            listed, is_op = found[1], found[2]
            names = tuple(listed.split(",")) if is_op else ()
        return Origin(line, column, names if len(names) == results else (), marked_place(location))

    def of_argument(self, location: str) -> Origin:
        """The origin of a block argument. A pass may have given it an op's location, whose names are not its own."""
        found = _LOCATION.search(location)
        if not found:
            return NOWHERE
        listed, is_op, line, column = found[1], found[2], int(found[3]), int(found[4])
        name = None if is_op else listed
        if self.are_from_source and (written := _ARGUMENT.match(self._source, self._offset(line, column))):
            name = written[1]
        return Origin(line, column, (name,) if name else (), marked_place(location))

    def _offset(self, line: int, column: int) -> int:
        starts = self._line_starts
        return (starts[line] if line < len(starts) else starts[-1]) + column - 1


@lru_cache(maxsize=4096)
def _result_names(backwards: str) -> tuple[str, ...]:
    """The name of each result in `%a, %b:2`, which is given spelt backwards: `a`, `b#0` and `b#1`."""
    written = backwards[::-1]
    if "," not in written and ":" not in written:
        return (written[1:],)
    names: list[str] = []
    for name, size in re.findall(r"%([\w$.-]+)(?:\s*:\s*(\d+))?", written):
        if not size or int(size) == 1:
            names.append(name)
        else:
            names += [f"{name}#{index}" for index in range(int(size))]
    return tuple(names)


def location_text(origin: Origin, is_op: bool) -> str:
    if not origin.line:
        return "loc(unknown)"
    location = f'"-":{origin.line}:{origin.column}'
    if origin.names:
        mark = "=" if is_op else ""
        location = f'"{",".join(origin.names)}{mark}"({location})'
    if origin.source:
        location = f'"{place_mark(origin.source)}"({location})'
    return f"loc({location})"


def trailing_locations(source: str) -> Iterator[range]:
    """The span of each `loc(...)` that follows an op or an argument."""
    done = 0
    for found in _TRAILING_LOCATION.finditer(source):
        start = found.start()
        if not found[1] or start < done:
            continue
        if source.endswith(("@", "%", ".", "^"), 0, start):  # it ends a name, as in `@loc(`
            continue
        done = closing(source, found.end() - 1)
        yield range(start, done)


def has_locations(source: str) -> bool:
    return _ANY_LOCATION.search(source) is not None


def without_locations(source: str) -> str:
    """Blank out the source's own locations, which would hide the lines and columns that answers point at."""
    if not has_locations(source):
        return source
    source = _blanked(source, trailing_locations(source))
    definitions = dict(location_aliases(source))
    rest = _blanked(source, definitions.values())
    # An attribute may still use one of them. If none does, an engine need not read them, and xDSL cannot read all.
    return rest if definitions.keys().isdisjoint(re.findall(ALIAS, rest)) else source


def location_aliases(source: str) -> Iterator[tuple[str, range]]:
    """The name and the span of each definition such as `#loc1 = loc(...)`."""
    done = 0
    while definition := _DEFINITION.search(source, done):
        done = closing(source, definition.end() - 1)
        yield definition[1], range(definition.start(), done)


def _blanked(source: str, spans: Iterable[range]) -> str:
    pieces, done = [], 0
    for span in sorted(spans, key=lambda span: span.start):
        pieces += [source[done : span.start], re.sub(r"[^\n]", " ", source[span.start : span.stop])]
        done = span.stop
    return "".join(pieces) + source[done:]
