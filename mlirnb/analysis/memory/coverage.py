"""Which elements of a root its views hold, at few enough indices to draw.

A large buffer is sampled, never scaled down, so views that are apart never meet in the sample. The sample has an
element of every overlap, so views that overlap always do.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import prod

from xdsl.ir import SSAValue

from mlirnb.analysis.memory.extents import Extents, common_element
from mlirnb.analysis.memory.indices import common_index, is_evenly_spaced, never_meet, stride_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Root
from mlirnb.semantics.shapes import within

Element = tuple[int, ...]


class Coverage:
    """The exact boxes of a root's views, and the indices at which a picture of them must be sampled."""

    def __init__(self, root: Root, views: Iterable[SSAValue], extents: Extents) -> None:
        self.shape = tuple(size or 0 for size in root.shape or ())
        self.boxes: dict[SSAValue, Box] = {}
        self.unknown: list[SSAValue] = []
        """The views whose elements are not known exactly."""
        self._landmarks = {tuple(0 for _ in self.shape), tuple(size - 1 for size in self.shape)}
        self._owned: set[Element] = set()
        for view in views:
            box = extents.boxes(view).get(root)
            if box and within(box, root.shape) and _is_constant(box) and self._add(box):
                self.boxes[view] = box
            else:
                self.unknown.append(view)

    def planes(self, most: int) -> list[Element]:
        """Indices of all but the last two dimensions: all if there are at `most` so many, or else those that tell."""
        leading = self.shape[:-2]
        if prod(leading) <= most:
            return list(product(*map(range, leading)))
        return sorted({element[:-2] for element in self._owned})

    def stretches(self, dimension: int, most: int) -> list[range]:
        """A dimension cut into single indices, and if it has more than `most`, the gaps between those that tell."""
        size = self.shape[dimension]
        shown = set(range(size)) if size <= most else set()
        for element in self._landmarks | self._owned:
            shown.update(range(max(0, element[dimension] - 1), min(size, element[dimension] + 3)))
        cuts = sorted(shown | {index + 1 for index in shown})
        return [range(start, stop) for start, stop in pairwise(cuts)]

    def _add(self, box: Box) -> bool:
        """Samples its ends and an element of each overlap. Fails if it cannot be told whether there is one."""
        owned = {tuple(at.low for at in box), tuple(at.high for at in box)}
        for other in self.boxes.values():
            if shared := common_element(box, other, self.shape):
                owned.add(tuple(at.offset for at in shared))
            elif not any(map(never_meet, box, other)):
                return False
        self._owned |= owned
        self._landmarks.add(tuple(min(at.low + stride_of(at), at.high) for at in box))
        return True


def holds(at: Linear, indices: range) -> bool:
    """Whether all the indices are in the set."""
    if len(indices) == 1:
        return common_index(at, Linear(indices[0])) is not None
    return stride_of(at) == 1 and is_evenly_spaced(at) and at.low <= indices[0] and indices[-1] <= at.high


def _is_constant(box: Sequence[Linear]) -> bool:
    return all(symbol.spans for at in box for symbol in at.terms)
