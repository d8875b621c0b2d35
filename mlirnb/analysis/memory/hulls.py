"""Bounds in plain numbers on the part of a root that some places reach. `None` is anywhere in it."""

from mlirnb.analysis.memory.places import Place
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Root

Hull = tuple[tuple[int, int], ...]
"""The least and greatest index in each dimension."""


def hull_in_root(place: Place) -> Hull | None:
    if place.box is None or not isinstance(place.base, Root):
        return None
    return tuple((index.low, index.high) for index in place.box)


def box_of(hull: Hull) -> Box:
    return tuple(Linear.span(high - low + 1) + low for low, high in hull)


def are_disjoint(first: Hull | None, second: Hull | None) -> bool:
    """For two hulls in one root."""
    if first is None or second is None or len(first) != len(second):
        return False
    return any(a[1] < b[0] or b[1] < a[0] for a, b in zip(first, second, strict=True))


def union(first: Hull | None, second: Hull | None) -> Hull | None:
    if first is None or second is None or len(first) != len(second):
        return None
    return tuple((min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(first, second, strict=True))
