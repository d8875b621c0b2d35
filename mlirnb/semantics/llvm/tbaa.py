"""Type-based alias analysis, for the struct-path tags that clang emits.

Types form a graph: a struct leads to its fields, and a scalar to its parent, up to a root. Two accesses under one root
may overlap only if the path from one's base type passes through the other's.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from mlirnb.semantics.memory import Tag

_MAX_PATH = 100


class Member(NamedTuple):
    """A type, and an offset that goes with it."""

    type: str
    offset: int


class TypeGraph(Protocol):
    """The types of one module. Each is known by a text that only it has."""

    def name(self, node: str) -> str:
        """In quotes."""

    def members(self, node: str) -> list[Member]:
        """A struct's fields in order, a scalar's parent, or nothing for a root."""


@dataclass(frozen=True)
class TypeTag:
    """An access to the `access` type at `offset` in the `base` type.

    It keeps its paths, since each field of a struct has a tag, and a loop's tags are compared with one another.
    """

    graph: TypeGraph
    base: str
    access: str
    offset: int
    is_immutable: bool = False
    """It promises that the memory never changes."""

    def apart_from(self, other: Tag) -> str | None:
        if not isinstance(other, TypeTag):
            return None
        common = next((node for node in self._ancestors if node in other._ancestors), None)
        if common is None:
            return None  # they are in different type systems
        for outer, inner in ((self, other), (other, self)):
            if outer.base == common and outer.access == common:
                return None
            for node, offset in outer._path_from_base:
                if node == inner.base:
                    overlaps = offset == inner.offset or node == outer.access or inner.base == inner.access
                    return None if overlaps else self._reason(other)
        return self._reason(other)

    @cached_property
    def _ancestors(self) -> list[str]:
        """The access type, and those above it."""
        return [step.type for step in self._path(self.access, 0)]

    @cached_property
    def _path_from_base(self) -> list[Member]:
        return self._path(self.base, self.offset)

    def _path(self, node: str, offset: int) -> list[Member]:
        """From a type through the member at `offset`, and on through a scalar's parents to the root."""
        path = [Member(node, offset)]
        while (members := self.graph.members(node)) and len(path) < _MAX_PATH:
            holder = next((member for member in reversed(members) if member.offset <= offset), members[0])
            node, offset = holder.type, offset - holder.offset
            path.append(Member(node, offset))
        return path

    def _reason(self, other: "TypeTag") -> str:
        return f"Their TBAA tags, {self._name} and {other._name}, say that they never overlap."

    @cached_property
    def _name(self) -> str:
        access = self.graph.name(self.access)
        if self.base == self.access:
            return access
        base = self.graph.name(self.base)
        if base == '""':
            base = "an unnamed struct"
        return f"{access} at byte {self.offset} of {base}"
