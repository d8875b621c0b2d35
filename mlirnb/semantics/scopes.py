"""Alias scopes: sets of accesses that the IR promises never to overlap.

Inlining leaves them in place of a callee's `noalias` arguments. Such a promise holds for one call, so a scope starts
anew each time that its declaration runs, and says nothing about two accesses with a declaration between them.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple


class Scope(NamedTuple):
    """It and its domain are each known by a text that no other in the module has."""

    name: str
    domain: str


class Scopes(NamedTuple):
    """The scopes that an op's accesses are in, and those whose accesses they do not overlap."""

    inside: tuple[Scope, ...]
    apart_from: tuple[Scope, ...]

    def separating(self, other: "Scopes") -> Iterator[list[Scope]]:
        """Each group of scopes that is enough to set the two ops apart: all of one op's in some domain."""
        for one, excluded in ((self, set(other.apart_from)), (other, set(self.apart_from))):
            by_domain: defaultdict[str, list[Scope]] = defaultdict(list)
            for scope in one.inside:
                by_domain[scope.domain].append(scope)
            yield from filter(excluded.issuperset, by_domain.values())
