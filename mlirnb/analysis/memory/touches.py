"""Which accesses reach one buffer: those that are made to it, and those that only may land in it.

An access is left out only if `Aliases` sets it apart from the buffer. It is direct if each run of it is proved to reach
the buffer: it goes through the buffer, lies wholly inside it, or surely shares an element with it. Whether the access
runs at all is not asked.
"""

from collections.abc import Iterable
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.memory.accesses import Access
from mlirnb.analysis.memory.aliases import Aliases, AliasVerdict
from mlirnb.analysis.memory.extents import accessed_boxes, lies_within, shared_element
from mlirnb.analysis.memory.places import Place, Places
from mlirnb.semantics.memory import Kind, Root
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address, is_memref


class Touches(NamedTuple):
    """The accesses that reach one buffer."""

    direct: list[Access]
    possible: list[Access]
    """Those that reach it only if two names alias, or if indices that are not known meet."""

    @property
    def accesses(self) -> list[Access]:
        return self.direct + self.possible


class Target:
    """A root, or the part of one that a value stands for, to sort accesses by."""

    def __init__(self, subject: SSAValue | Root, aliases: Aliases) -> None:
        self.subject, self.aliases, self.extents = subject, aliases, aliases.extents
        self.place = Place.of_root(subject) if isinstance(subject, Root) else self.extents.place(subject)

    @property
    def root(self) -> Root | None:
        """The root that it is all of."""
        if isinstance(self.subject, Root):
            return self.subject
        source = self.extents.places.source(self.extents.equals(self.subject)[-1])
        return source if isinstance(source, Root) else None

    def touches(self, accesses: Iterable[Access]) -> Touches:
        found = Touches([], [])
        for access in filter(self._may_reach, accesses):
            if self._is_direct(access):
                found.direct.append(access)
            else:
                found.possible.append(access)
        return found

    def _may_reach(self, access: Access) -> bool:
        if isinstance(self.subject, SSAValue):
            if self.extents.is_empty(self.subject) and access.kind in (Kind.READ, Kind.WRITE):
                return False
        elif self.subject.subject is None:
            return self.subject in access.place.roots  # "any memory" is a way to name no buffer, not another buffer
        return self.aliases.of(self.place, access.place).verdict is not AliasVerdict.NO

    def _is_direct(self, access: Access) -> bool:
        place = access.place
        if isinstance(self.subject, Root) or self.root:
            return place.roots == (self.root,)
        if place.base != self.place.base:
            return False
        if access.kind in (Kind.ALLOCATE, Kind.FREE):
            return place.value is not None
        if place.value and self._goes_through(place.value, self.subject):
            return True
        if not is_memref(self.subject):
            return False
        boxes = self.extents.boxes(self.subject)
        return lies_within(place, boxes) or shared_element(accessed_boxes(place), boxes) is not None

    def _goes_through(self, address: SSAValue, subject: SSAValue) -> bool:
        if is_memref(subject):
            return self.extents.is_inside(address, subject)
        return address is subject or any(view.base is subject for _, view in self.extents.views(address))


def roots_named(op: Operation, accesses: Iterable[Access], places: Places) -> list[Root]:
    """The roots of an op's accesses, after those that it passes to a callee, whose accesses may name none."""
    call = model_of(op).call(op)
    passed = [value for value in call.arguments if is_address(value)] if call else []
    return [
        *(root for value in passed for root in places.roots(value)),
        *(root for access in accesses for root in access.place.roots),
    ]
