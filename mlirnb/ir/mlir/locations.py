"""Origins as MLIR locations.

An engine locates what it reads by line and column; the names are then read from the source at that place.
Written back, an origin is `loc("x,y="("-":line:column))` on an op and `loc("x"("-":line:column))` on a block
argument, which upstream passes hand on to the ops that they derive.
"""

import re
from functools import lru_cache
from itertools import accumulate

from mlirnb.input.source import STRING
from mlirnb.ir.origin import NOWHERE, Origin
from mlirnb.ir.syntax import closing

_LOCATION = re.compile(r'(?:"([\w$.#,-]+?)(=?)"\()?"(?:-|<stdin>)":(\d+):(\d+)')
_ARGUMENT = re.compile(r"%([\w$.-]+)")
# `%a, %b:2 = ` spelt backwards, since only its end is known.
_RESULTS_BACKWARDS = re.compile(r"\s*=\s*((?:\d+\s*:\s*)?[\w$.-]+%(?:\s*,\s*(?:\d+\s*:\s*)?[\w$.-]+%)*)")
_TRAILING_LOCATION = re.compile(rf"{STRING}|//[^\n]*|[=\[,<(]\s*loc\(|(\bloc\()")


class Locations:
    """Turns the locations in an engine's output into origins."""

    def __init__(self, source: str = "") -> None:
        self._source = source.encode(errors="replace").decode("latin-1")  # MLIR counts columns in bytes
        self.are_from_source = bool(source)
        self._backwards = self._source[::-1]
        self._line_starts = [0, 0, *accumulate(len(line) + 1 for line in self._source.split("\n"))]

    def of_op(self, location: str, results: int) -> Origin:
        found = _LOCATION.search(location)
        if not found:
            return NOWHERE
        listed, is_op, line, column = found[1], found[2], int(found[3]), int(found[4])
        names = tuple(listed.split(",")) if is_op else ()
        if results and self.are_from_source:
            written = _RESULTS_BACKWARDS.match(self._backwards, len(self._source) - self._offset(line, column))
            names = _result_names(written[1]) if written else ()
        return Origin(line, column, names if len(names) == results else ())

    def of_argument(self, location: str) -> Origin:
        found = _LOCATION.search(location)
        if not found:
            return NOWHERE
        line, column = int(found[3]), int(found[4])
        name = None if found[2] else found[1]
        if self._source and (written := _ARGUMENT.match(self._source, self._offset(line, column))):
            name = written[1]
        return Origin(line, column, (name,) if name else ())

    def _offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts) - 1)] + column - 1


@lru_cache(maxsize=4096)
def _result_names(backwards: str) -> tuple[str, ...]:
    if "," not in backwards and ":" not in backwards:
        return (backwards[-2::-1],)
    groups = [(name, int(size or 1)) for name, size in re.findall(r"%([\w$.-]+)(?:\s*:\s*(\d+))?", backwards[::-1])]
    return tuple(f"{name}#{n}" if size > 1 else name for name, size in groups for n in range(size))


def location_text(origin: Origin, is_op: bool) -> str:
    if not origin.line:
        return "loc(unknown)"
    place = f'"-":{origin.line}:{origin.column}'
    return f'loc("{",".join(origin.names)}{"=" * is_op}"({place}))' if origin.names else f"loc({place})"


def without_locations(source: str) -> str:
    """Blank out the source's own locations, which would hide the lines and columns that answers point at."""
    if "loc(" not in source:
        return source
    pieces, kept = [], 0
    for found in _TRAILING_LOCATION.finditer(source):
        if found[1] and found.start() >= kept and source[found.start() - 1 : found.start()] not in ("@", "%", ".", "^"):
            end = closing(source, found.end() - 1)
            pieces += [source[kept : found.start()], re.sub(r"[^\n]", " ", source[found.start() : end])]
            kept = end
    return "".join(pieces) + source[kept:]
