"""A mapping from vectors of values to vectors of values, which lookups follow as far as it goes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from xdsl.ir import Attribute, SSAValue

from mlirnb.errors import Error
from mlirnb.ir.attributes import text_of

Vector = tuple[SSAValue, ...]


def has_types(values: Sequence[SSAValue], types: Sequence[Attribute]) -> bool:
    return len(values) == len(types) and all(text_of(v.type) == text_of(t) for v, t in zip(values, types, strict=True))


class ValueMapping:
    """Records what replaces a value or a vector of values. Replacements may be replaced in turn, but form no cycle."""

    def __init__(self) -> None:
        self._next: dict[Vector, Vector] = {}
        self._targets: Counter[SSAValue] = Counter()
        self._keys_with: dict[SSAValue, set[Vector]] = {}

    def map(self, old: Iterable[SSAValue], new: Iterable[SSAValue]) -> None:
        """Replaces any mapping that `old` has."""
        old, new = tuple(old), tuple(new)
        if not old:
            raise Error("an empty vector cannot be mapped")
        if self._leads_to(new, old):
            raise Error("this mapping would make a cycle")
        self.erase(old)
        self._next[old] = new
        self._targets.update(new)
        for value in old:
            self._keys_with.setdefault(value, set()).add(old)

    def erase(self, old: Iterable[SSAValue]) -> None:
        old = tuple(old)
        self._targets.subtract(self._next.pop(old, ()))
        for value in old:
            self._keys_with.get(value, set()).discard(old)

    def is_mapped_to(self, value: SSAValue) -> bool:
        """Whether the value is among the replacements of any other."""
        return self._targets[value] > 0

    def lookup_or_default(self, values: Iterable[SSAValue], types: Sequence[Attribute] | None = None) -> Vector:
        """The deepest values that have the types, or else the deepest of all, which may be `values` themselves."""
        levels = list(self._levels(tuple(values)))
        if types is not None:
            for level in reversed(levels):
                if has_types(level, types):
                    return level
        return levels[-1]

    def lookup_or_null(self, values: Iterable[SSAValue], types: Sequence[Attribute] | None = None) -> Vector | None:
        """As `lookup_or_default`, but `None` if the values are not mapped, or not to those types.

        An empty vector is a real answer: the values became nothing.
        """
        values = tuple(values)
        found = self.lookup_or_default(values, types)
        if found == values:
            return None
        if types is not None and not has_types(found, types):
            return None
        return found

    def _levels(self, values: Vector) -> Iterator[Vector]:
        """The values, then what replaces them, and so on.

        Single values are replaced first, so that none is missed; a whole vector only when that gets no further.
        """
        while True:
            yield values
            following = tuple(new for value in values for new in self._next.get((value,), (value,)))
            if following != values:
                values = following
            elif values in self._next:
                values = self._next[values]
            else:
                return

    def _leads_to(self, start: Vector, old: Vector) -> bool:
        """Whether any of `old` can be reached from `start`, through any vector that a value is part of."""
        pending, seen = list(start), set(start)
        while pending:
            for key in self._keys_with.get(pending.pop(), ()):
                if key == old:
                    continue  # that mapping is about to be replaced
                fresh = set(self._next[key]) - seen
                pending += fresh
                seen |= fresh
        return not seen.isdisjoint(old)
