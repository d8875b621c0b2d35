"""The source places that the nodes of a module's debug info stand for."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from mlirnb.ir.llvm.metadata import Metadata, Node
from mlirnb.ir.source_place import SourcePlace, users_frame

_WINDOWS_ROOT = re.compile(r"[A-Za-z]:|\\\\")


class Locations:
    """Reads each of a module's locations once, when it is first asked for. A location is given by its reference."""

    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._files: dict[str, SourcePlace | None] = {}
        self._places: dict[str, SourcePlace | None] = {}
        self._frames: dict[str, tuple[SourcePlace, ...]] = {}
        self._users_places: dict[str, SourcePlace | None] = {}

    def users_place(self, location: str) -> SourcePlace | None:
        if location not in self._users_places:
            self._users_places[location] = self._find_users_place(location)
        return self._users_places[location]

    def _find_users_place(self, location: str) -> SourcePlace | None:
        own = self.place(location)
        if own and own.line and not own.is_library and not own.is_header:
            return own  # as `users_frame` would say, after following a chain that may be long
        locations = {place: inner for inner in self.inlining_chain(location) if (place := self.place(inner))}
        return users_frame(list(locations), lambda frame: self._function(locations[frame]) in self._with_loops)

    def frames(self, location: str) -> tuple[SourcePlace, ...]:
        """Its own place, then those of the calls that it was inlined through."""
        if location not in self._frames:
            self._frames[location] = tuple(filter(None, map(self.place, self.inlining_chain(location))))
        return self._frames[location]

    def inlining_chain(self, location: str) -> Iterator[str]:
        return self._chain(location, "inlinedAt")

    def scopes(self, location: str) -> list[str]:
        """The blocks around a location, from the inside out, and last its function."""
        scopes = []
        for scope in self._chain(self._metadata.node(location).field("scope"), "scope"):
            scopes.append(scope)
            if self._metadata.node(scope).kind == "DISubprogram":
                break
        return scopes

    def loop_start(self, loop: str) -> str:
        """The first location in an `!llvm.loop`, or the empty string."""
        operands = self._metadata.operands(loop)
        return next((operand for operand in operands if self._metadata.node(operand).kind == "DILocation"), "")

    def place(self, reference: str) -> SourcePlace | None:
        """Of a `DILocation`, or of the declaration of a function, a variable or a type."""
        if reference not in self._places:
            node = self._metadata.node(reference)
            scope = self._metadata.node(node.field("scope")) if node.kind == "DILocation" else node
            file = self._file(scope.field("file"))
            line, column = node.number("line"), node.number("column")
            self._places[reference] = SourcePlace(file.file, line, column, file.path, file.checksum) if file else None
        return self._places[reference]

    def _file(self, reference: str) -> SourcePlace | None:
        if reference not in self._files:
            self._files[reference] = _start_of(self._metadata.node(reference))
        return self._files[reference]

    def _chain(self, reference: str, link: str) -> Iterator[str]:
        seen = set()
        while reference and reference not in seen:
            seen.add(reference)
            yield reference
            reference = self._metadata.node(reference).field(link)

    def _function(self, location: str) -> str:
        scopes = self.scopes(location)
        return scopes[-1] if scopes else ""

    @cached_property
    def _with_loops(self) -> set[str]:
        """The source's functions that have a loop, whether or not they were inlined."""
        starts = filter(None, map(self.loop_start, self._metadata.attached("llvm.loop")))
        return set(map(self._function, starts))


def _start_of(file: Node) -> SourcePlace | None:
    path = file.string("filename")
    if path in ("", "<unknown>"):
        return None
    if not _WINDOWS_ROOT.match(path):
        path = posixpath.join(file.string("directory"), path)
    algorithm = file.field("checksumkind").removeprefix("CSK_")
    checksum = f"{algorithm}:{file.string('checksum')}".lower() if algorithm else ""
    return SourcePlace.at(path, 0, 0, checksum)
