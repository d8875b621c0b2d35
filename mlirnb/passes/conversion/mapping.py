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
    def __init__(self) -> None:
        self._next: dict[Vector, Vector] = {}
        self._targets: Counter[SSAValue] = Counter()
        self._keys_with: dict[SSAValue, set[Vector]] = {}

    def map(self, old: Iterable[SSAValue], new: Iterable[SSAValue]) -> None:
        """Replaces any mapping that `old` has."""
        old, new = tuple(old), tuple(new)
        if not old or self._leads_to(new, old):
            raise Error("this mapping would make a cycle" if old else "an empty vector cannot be mapped")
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
        return self._targets[value] > 0

    def lookup_or_default(self, values: Iterable[SSAValue], types: Sequence[Attribute] | None = None) -> Vector:
        """The deepest values that have the types, or else the deepest of all, which may be `values` themselves."""
        levels = list(self._levels(tuple(values)))
        return next((level for level in reversed(levels) if types is None or has_types(level, types)), levels[-1])

    def lookup_or_null(self, values: Iterable[SSAValue], types: Sequence[Attribute] | None = None) -> Vector | None:
        """`None` unless they are mapped, and to the types. An empty vector is a real answer: they became nothing."""
        values = tuple(values)
        found = self.lookup_or_default(values, types)
        return None if found == values or not (types is None or has_types(found, types)) else found

    def _levels(self, values: Vector) -> Iterator[Vector]:
        """Single values are replaced first, so none is missed; a whole vector only when that gets no further."""
        while True:
            yield values
            following = tuple(new for value in values for new in self._next.get((value,), (value,)))
            if following == values and values not in self._next:
                return
            values = following if following != values else self._next[values]

    def _leads_to(self, start: Vector, old: Vector) -> bool:
        """Whether any of `old` can be reached from `start`, through any vector that a value is part of."""
        pending, seen = list(start), set(start)
        while pending:
            for key in self._keys_with.get(pending.pop(), ()):
                pending += (fresh := set(self._next[key]) - seen if key != old else set())
                seen |= fresh
        return not seen.isdisjoint(old)
