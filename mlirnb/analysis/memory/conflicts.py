"""Finds, among many accesses, one that may overlap a given one, without comparing it with them all.

It prunes by indices as `Aliases` compares them, and so has the same precondition: an unknown that the given access
shares with another has one value for both. `Places.over_all_runs` makes that true of an access in an inner loop.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mlirnb.analysis.memory.accesses import Access
from mlirnb.analysis.memory.aliases import Alias, Aliases, AliasVerdict, Meeting, is_private
from mlirnb.ir.message import Message
from mlirnb.semantics.memory import Box, Root, Storage

_MAX_COMPARISONS = 500


class Conflict(NamedTuple):
    """An access that may overlap the one asked about, and why."""

    access: Access
    alias: Alias


def apart_by_tags(first: Access, second: Access) -> str | None:
    """Why the tags of two accesses set them apart, if they do."""
    return first.tag.apart_from(second.tag) if first.tag and second.tag else None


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
    """Accesses with one base and one tag."""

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


class AccessIndex:
    """Accesses grouped by root, base, tag and indices, so that a search skips whole groups that are apart."""

    def __init__(self, accesses: Iterable[Access], aliases: Aliases) -> None:
        self.aliases = aliases
        self._groups: dict[Root, dict[object, _Group]] = {}
        self._families: defaultdict[tuple[Storage, bool], list[Root]] = defaultdict(list)
        self._escaped: dict[tuple[Storage, bool], list[Root]] = {}
        for access in accesses:
            for root in access.place.roots:
                if (groups := self._groups.get(root)) is None:
                    groups = self._groups[root] = defaultdict(_Group)
                    self._families[root.storage, root.exclusive].append(root)
                groups[access.place.base, access.tag].accesses.append(access)

    def conflict(self, access: Access, counts: Callable[[Access], bool]) -> Conflict | None:
        """An access that `counts` and may overlap the given one."""
        for number, other in enumerate(self._candidates(access)):
            if counts(other):
                if number > _MAX_COMPARISONS:
                    return Conflict(
                        other, Alias(AliasVerdict.MAY, Message("The loop has too many accesses to tell apart."))
                    )
                if self.aliases.of(access.place, other.place).verdict is not AliasVerdict.NO:
                    return Conflict(other, self.aliases.explained(access.place, other.place))
        return None

    def _candidates(self, access: Access) -> Iterator[Access]:
        place = access.place
        for root in place.roots:
            for other in self._roots_meeting(root):
                for group in self._groups[other].values():
                    first = group.accesses[0]
                    if apart_by_tags(access, first):
                        continue
                    if first.place.base == place.base:
                        for row in group.rows:
                            yield from row.near(place.box)
                    else:
                        yield from group.accesses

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
