"""The input's own `loc(...)`, which say where in a Python or Fortran program its ops come from.

The engine never sees them, so they are read here and matched to the ops by their position in the text.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from xdsl.ir import BlockArgument, Operation

from mlirnb.input.source import STRING
from mlirnb.ir.listing import Listing
from mlirnb.ir.mlir.locations import ALIAS, has_locations, location_aliases, trailing_locations
from mlirnb.ir.origin import origin_of, set_origin
from mlirnb.ir.source_place import SourcePlace, users_frame
from mlirnb.ir.syntax import closing, quoted, unquoted
from mlirnb.ir.traverse import blocks_of, walk

Node = Operation | BlockArgument

# A name is a string with no line after it. Only a fused location has brackets, around its metadata.
_PART = re.compile(rf"({STRING})(?:\s*:\s*(\d{{1,9}})(?:\s*:\s*(\d{{1,9}}))?)?|({ALIAS})|(<)")
_BRACKET = re.compile(rf"{STRING}|//[^\n]*|([({{])|([)}}])")
_NO_FILES = ("", "-", "<stdin>")


def add_source_places(module: Operation, source: str) -> None:
    """Gives each op and block argument that the engine has read from `source` the place that its `loc` names."""
    if not has_locations(source):
        return
    source = source.encode(errors="replace").decode("latin-1")  # MLIR counts columns in bytes
    reader = _PlaceReader(source)
    nodes = _nodes_by_offset(module, source)
    for start, location in _locations_by_owner(source, nodes):
        if place := reader.place(location):
            for node in nodes[start]:
                set_origin(node, replace(origin_of(node), source=place))


def with_source_places(listing: Listing) -> str:
    """The listing's text with a `loc` after each op that has a source place."""
    lines = list(listing.lines)
    for op in listing.starts:
        if place := origin_of(op).source:
            last = listing.span(op)[-1]
            lines[last] += f" loc({quoted(place.path)}:{place.line}:{place.column})"
    return "\n".join(lines) + "\n"


def _nodes_by_offset(module: Operation, source: str) -> dict[int, list[Node]]:
    """What starts at each offset. What the parser makes up, such as a terminator, shares the start of its op."""
    line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
    nodes: dict[int, list[Node]] = {}
    for op in walk(module):
        op_and_arguments: list[Node] = [op, *(argument for block in blocks_of(op) for argument in block.args)]
        for node in op_and_arguments:
            origin = origin_of(node)
            if 0 < origin.line <= len(line_starts):
                nodes.setdefault(line_starts[origin.line - 1] + origin.column - 1, []).append(node)
    return nodes


def _locations_by_owner(source: str, nodes: Mapping[int, list[Node]]) -> Iterator[tuple[int, str]]:
    """Each location, with the start of its owner: what began last within the same pair of brackets."""
    events = [(start, "node", 0) for start in nodes]
    events += [(span.start, "location", span.stop) for span in trailing_locations(source)]
    for bracket in _BRACKET.finditer(source):
        if bracket.lastindex:
            events.append((bracket.start(), "open" if bracket[1] else "close", 0))
    owners: list[int | None] = [None]
    for start, event, stop in sorted(events):
        owner = owners[-1]
        if event == "open":
            owners.append(None)
        elif event == "close" and len(owners) > 1:
            owners.pop()
        elif event == "location" and owner is not None:
            yield owner, source[start:stop]
        elif event == "node" and (owner is None or _is_op(nodes[start]) or not _is_op(nodes[owner])):
            owners[-1] = start  # the `%i` of `scf.for %i` does not take the loop's location


def _is_op(nodes: list[Node]) -> bool:
    return isinstance(nodes[0], Operation)


class _PlaceReader:
    """Finds the user's place in a location. A call site has its callee first, so text order is innermost first."""

    def __init__(self, source: str) -> None:
        self._aliases: dict[str, SourcePlace | None] = {}
        for alias, span in location_aliases(source):  # an alias may use only those before it
            self._aliases[alias] = self.place(source[span.start : span.stop])

    def place(self, location: str) -> SourcePlace | None:
        frames, at = [], 0
        while part := _PART.search(location, at):
            file, line, column, alias, metadata = part.groups()
            at = closing(location, part.start()) if metadata else part.end()
            if alias and (aliased := self._aliases.get(alias)):
                frames.append(aliased)
            elif line and (path := unquoted(file.encode("latin-1").decode(errors="replace"))) not in _NO_FILES:
                frames.append(SourcePlace.at(path, int(line), int(column or 0)))
        return users_frame(frames)
