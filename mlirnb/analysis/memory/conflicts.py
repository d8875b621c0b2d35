"""Finds, among many accesses, one that may overlap a given one, without comparing it with them all.

It prunes by indices as `Aliases` compares them, and so has the same precondition: an unknown that the given access
shares with another has one value for both. `Places.over_all_runs` makes that true of an access in an inner loop.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import accumulate, islice
from typing import NamedTuple

from mlirnb.analysis.memory.accesses import Access
from mlirnb.analysis.memory.aliases import Alias, Aliases, AliasVerdict, Meeting, is_private
from mlirnb.analysis.memory.hulls import Hull, are_disjoint, box_of, hull_in_root, union
from mlirnb.analysis.memory.places import Place
from mlirnb.analysis.memory.separation import (
    DeclaredScopes,
    addresses_meet,
    apart_by_scopes,
    apart_by_sizes,
    distrust,
    why_scopes_fall_short,
)
from mlirnb.ir.message import Message, sentences
from mlirnb.semantics.memory import Box, Root, Storage

_MAX_COMPARISONS = 500
_MAX_CROSS_CHECKS = 16


class Conflict(NamedTuple):
    """An access that may overlap the one asked about, and why."""

    access: Access
    alias: Alias
    is_assumed: bool = False
    """Whether the search gave up at this access, so that nothing speaks against it in particular."""


class _Candidate(NamedTuple):
    """One comparison of a search. An access that `is_apart` stands for a group that was ruled out as a whole."""

    access: Access
    is_apart: bool = False


class _Row:
    """Accesses whose indices differ only by constants, sorted along the dimension in which they differ most."""

    def __init__(self, named: Box) -> None:
        self.named = named
        self.members: list[tuple[Box, Access]] = []

    @cached_property
    def _sorted(self) -> tuple[int, list[int], list[int], list[Access]]:
        """The dimension, and along it: the members' least indices, the greatest so far, and the members."""
        axis = max(range(len(self.named)), key=lambda n: len({rest[n].offset for rest, _ in self.members}))
        members = sorted(self.members, key=lambda member: member[0][axis].low)
        reach = accumulate((rest[axis].high for rest, _ in members), max)
        return axis, [rest[axis].low for rest, _ in members], list(reach), [access for _, access in members]

    def near(self, box: Box | None) -> Iterable[Access]:
        """The members whose range in the sorted dimension may meet the box's."""
        if not box or len(box) != len(self.named) or len(self.members) == 1:
            return (access for _, access in self.members)
        axis, lows, reach, accesses = self._sorted
        wanted = box[axis] - self.named[axis]
        return map(accesses.__getitem__, range(bisect_left(reach, wanted.low), bisect_right(lows, wanted.high)))


class _Group:
    """Accesses with one base, one tag and the same alias scopes."""

    def __init__(self) -> None:
        self.accesses: list[Access] = []

    @cached_property
    def rows(self) -> list[_Row]:
        rows: dict[object, _Row] = {}
        for access in self.accesses:
            pairs = [at.split() for at in access.place.box or ()]
            key = tuple(frozenset(named.terms.items()) for named, _ in pairs)
            if key not in rows:
                rows[key] = _Row(tuple(named for named, _ in pairs))
            rows[key].members.append((tuple(rest for _, rest in pairs), access))
        return list(rows.values())

    @cached_property
    def hull(self) -> Hull | None:
        return reduce(union, (hull_in_root(access.place) for access in self.accesses))

    @cached_property
    def envelope(self) -> Access:
        """An access that reaches all that these do, and promises only what each of them does.

        It has no address, since what the computation of an address promises holds only for its own access.
        """
        places = [access.place for access in self.accesses]
        roots = tuple(dict.fromkeys(root for place in places for root in place.roots))
        place = Place(None, (), places[0].base, box_of(self.hull) if self.hull else None, roots, exact=False)
        return self.accesses[0]._replace(place=place, size=min(access.size for access in self.accesses))

    def near(self, box: Box | None) -> Iterator[Access]:
        """For a box on the same base."""
        for row in self.rows:
            yield from row.near(box)


class AccessIndex:
    """Accesses grouped by root, base, tag and indices, so that a search skips whole groups that are apart.

    Alias scopes count only if the accesses are those of a loop, and `declared` has the scopes that it declares.
    """

    def __init__(self, accesses: Iterable[Access], aliases: Aliases, declared: DeclaredScopes | None = None) -> None:
        self.aliases, self.declared = aliases, declared
        self._groups: dict[Root, dict[object, _Group]] = {}
        self._families: defaultdict[tuple[Storage, bool], list[Root]] = defaultdict(list)
        self._escaped: dict[tuple[Storage, bool], list[Root]] = {}
        for access in accesses:
            for root in access.place.roots:
                if (groups := self._groups.get(root)) is None:
                    groups = self._groups[root] = defaultdict(_Group)
                    self._families[root.storage, root.exclusive].append(root)
                groups[access.place.base, access.tag, access.scopes].accesses.append(access)

    def conflict(self, access: Access, counts: Callable[[Access], bool]) -> Conflict | None:
        """An access that `counts` and may overlap the given one."""
        for number, (other, is_apart) in enumerate(self._candidates(access)):
            if counts(other):
                if number > _MAX_COMPARISONS:
                    reason = Message("The loop has too many accesses to tell apart.")
                    return Conflict(other, Alias(AliasVerdict.MAY, reason), is_assumed=True)
                if not is_apart and self._may_overlap(access, other):
                    return Conflict(other, self._explained(access, other))
        return None

    def _may_overlap(self, access: Access, other: Access) -> bool:
        if self.aliases.of(access.place, other.place).verdict is AliasVerdict.NO:
            return False
        return not apart_by_sizes(access, other, self.aliases.places.program)

    def promised_apart(self, first: Access, second: Access) -> Message | None:
        """Why their tags or their scopes set two accesses apart."""
        if by_tags := self.aliases.of_tags(first.tag, second.tag):
            return Message("{}", by_tags)
        return apart_by_scopes(first, second, self.declared)

    def _explained(self, access: Access, other: Access) -> Alias:
        alias = self.aliases.explained(access.place, other.place)
        claim = self.promised_apart(access, other)
        remark = distrust(claim) if claim else why_scopes_fall_short(access, other, self.declared)
        return alias._replace(reason=sentences(alias.reason, remark)) if remark else alias

    def _candidates(self, access: Access) -> Iterator[_Candidate]:
        hull = hull_in_root(access.place)
        for root in access.place.roots:
            for other in self._roots_meeting(root):
                for group in self._groups[other].values():
                    suspects = self._suspects_in(group, access, hull)
                    if suspects is None:
                        yield _Candidate(group.accesses[0], is_apart=True)
                    else:
                        yield from map(_Candidate, suspects)

    def _suspects_in(self, group: _Group, access: Access, hull: Hull | None) -> Iterable[Access] | None:
        """Those of the group that have to be compared with the access, or `None` if one test rules out them all."""
        first, box = group.accesses[0], access.place.box
        if first.place.base != access.place.base:
            return None if self.promised_apart(access, first) else self._unless_all_apart(access, group)
        if are_disjoint(hull, group.hull):
            return None  # as are most fields of a struct, each of which has a tag and so a group
        if not self.promised_apart(access, first):
            return group.near(box)
        nearest = islice(group.near(box), _MAX_CROSS_CHECKS)
        return [near for near in nearest if addresses_meet(access, near, self.aliases.places.program)] or None

    def _unless_all_apart(self, access: Access, group: _Group) -> Iterator[Access]:
        """For a group on another base. One comparison may settle it, as when each case of a switch sets one flag."""
        yield group.accesses[0]
        if len(group.accesses) > 1 and self._may_overlap(access, group.envelope):
            yield from islice(group.accesses, 1, None)

    def _roots_meeting(self, root: Root) -> Iterator[Root]:
        """The indexed roots that may be the same memory as this one."""
        if root in self._groups:
            yield root
        for family, roots in self._families.items():
            meeting = self.aliases.meeting(root, roots[0])
            if meeting is Meeting.IF_ESCAPED and not is_private(root):
                if family not in self._escaped:
                    self._escaped[family] = [other for other in roots if self.aliases.escapes.captor(other)]
                yield from self._escaped[family]
            elif meeting is Meeting.MAYBE or (meeting is Meeting.IF_ESCAPED and self.aliases.escapes.captor(root)):
                yield from (other for other in roots if other != root)
