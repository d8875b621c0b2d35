"""Which tensors share a buffer. `propagate` fills this in, and the queries read it."""

from collections import defaultdict
from functools import cached_property

from xdsl.ir import Operation, SSAValue
from xdsl.utils.disjoint_set import DisjointSet

from mlirnb.ir.traverse import values_of, walk
from mlirnb.semantics.bufferizable.base import CalleeSummary
from mlirnb.semantics.shapes import is_tensor


class Sharing:
    """The sets of one module's values that may be one buffer (`aliasing`), and that surely are (`equivalent`)."""

    def __init__(self, module: Operation) -> None:
        self.values = [value for op in walk(module) for value in values_of(op)]
        self.aliasing = DisjointSet(self.values)
        self.equivalent = DisjointSet(self.values)
        self.signatures: dict[Operation, CalleeSummary] = {}
        """For each function whose calls can rely on what its body does."""
        self._known = set(self.values)

    def are_aliasing(self, first: SSAValue, second: SSAValue) -> bool:
        return self._are_in_one_set(self.aliasing, first, second)

    def are_equivalent(self, first: SSAValue, second: SSAValue) -> bool:
        return self._are_in_one_set(self.equivalent, first, second)

    def _are_in_one_set(self, sets: DisjointSet[SSAValue], first: SSAValue, second: SSAValue) -> bool:
        if first in self._known and second in self._known:
            return sets.connected(first, second)
        return first is second  # a value of another stage shares nothing with these

    def aliases_of(self, value: SSAValue) -> list[SSAValue]:
        """The value's alias set, in source order. Ask only once the sets are complete."""
        return self._alias_sets[self.aliasing.find(value)]

    @property
    def set_sizes(self) -> list[int]:
        """How many tensors each alias set has."""
        return [len(values) for values in self._alias_sets.values()]

    @cached_property
    def _alias_sets(self) -> dict[SSAValue, list[SSAValue]]:
        sets: dict[SSAValue, list[SSAValue]] = defaultdict(list)
        for value in filter(is_tensor, self.values):
            sets[self.aliasing.find(value)].append(value)
        return sets
