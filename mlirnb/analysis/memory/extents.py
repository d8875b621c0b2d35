"""The elements that a buffer surely holds.

The boxes of a `Place` are upper bounds, which is enough to tell buffers apart. To say that two do overlap, or to
draw one, takes a box with no element too many. That a view stays inside its base is assumed, as MLIR requires it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from xdsl.ir import SSAValue

from mlirnb.analysis.memory.indices import common_index, first_index, is_evenly_spaced, is_subset, spans_in, stride_of
from mlirnb.analysis.memory.places import Place, Places
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Root, View
from mlirnb.semantics.shapes import may_overlap_itself, shape_of, shaped, static_shape, whole

UNBOUNDED = 2**48
"""An index from here on stands for a size or an offset that is not known."""
_MAX_VIEWS = 32

Frame = SSAValue | Root
"""A buffer whose indices a box is given in."""


class Shared(NamedTuple):
    """An element that two buffers both hold."""

    frame: Frame
    element: Box


class Extents:
    """Answers which elements a buffer holds, from the chain of views that leads to it."""

    def __init__(self, places: Places) -> None:
        self.places = places

    def views(self, value: SSAValue) -> Iterator[tuple[SSAValue, View]]:
        """The steps from the value towards its root."""
        for _ in range(_MAX_VIEWS):
            source = self.places.source(value)
            if type(source) is not View:
                return
            yield value, source
            value = source.base

    def original(self, value: SSAValue) -> SSAValue:
        """The value before any casts, which change no index."""
        for _, view in self.views(value):
            if view.lift:
                break
            value = view.base
        return value

    def equals(self, value: SSAValue) -> list[SSAValue]:
        """The value, then each buffer before it that has just the same elements, in whatever shape."""
        found = [value]
        for result, view in self.views(value):
            if view.lift and not (view.contained and _is_as_large(result, view.base)):
                break
            found.append(view.base)
        return found

    def is_inside(self, value: SSAValue, outer: SSAValue) -> bool:
        """Whether every element of `value` is one of `outer`."""
        outer = self.equals(outer)[-1]
        for result, view in self.views(value):
            if result is outer or not view.contained:
                return result is outer
            value = view.base
        return value is outer

    def is_empty(self, value: SSAValue) -> bool:
        return any(0 in (shape_of(equal) or ()) for equal in self.equals(value))

    def has_elements(self, value: SSAValue) -> bool:
        """Whether the buffer surely has an element. A dynamic size may be zero."""
        shape = static_shape(self._plainest(value))
        return shape is not None and 0 not in shape

    def place(self, value: SSAValue) -> Place:
        """All of a buffer, or all that a pointer could reach."""
        plainest = self._plainest(value)
        return self.places.place(plainest, whole(plainest))._replace(value=value)

    def start(self, value: SSAValue) -> Place:
        """The first element of a buffer."""
        shape = shape_of(value)
        return self.places.place(value, None if shape is None else tuple(Linear() for _ in shape))

    def boxes(self, value: SSAValue) -> dict[Frame, Box]:
        """Just the elements of the buffer, in each frame in which a box can say that."""
        plainest = self._plainest(value)
        box = whole(plainest)
        if box is None or not self.has_elements(value):
            return {}
        return _exact_boxes(self.places.place(plainest, box), box)

    def shared(self, first: SSAValue, second: SSAValue) -> Shared | None:
        """An element that both buffers surely hold, if one is found."""
        for one in self._sure_parts(first):
            for other in self._sure_parts(second):
                if found := shared_element(one, other):
                    return found
        return None

    def _sure_parts(self, value: SSAValue) -> Iterator[dict[Frame, Box]]:
        """All of it, then its first and last element, which a box can follow through more kinds of view."""
        if self.has_elements(value):
            yield self.boxes(value)
            plainest = self._plainest(value)
            shape = static_shape(plainest) or ()
            for corner in (tuple(Linear() for _ in shape), tuple(Linear(size - 1) for size in shape)):
                yield _exact_boxes(self.places.place(plainest, corner), corner)

    def _plainest(self, value: SSAValue) -> SSAValue:
        """Of the buffers with the same elements, the nearest to the root that has a static shape."""
        return next((equal for equal in reversed(self.equals(value)) if static_shape(equal) is not None), value)


def accessed_boxes(place: Place) -> dict[Frame, Box]:
    """Just the elements that an access reaches, in each frame in which a box can say that."""
    if not place.exact or not place.value or place.box is None or may_overlap_itself(place.value):
        return {}
    if not place.views:
        return {place.base: place.box}
    own = place.views[0][1]
    if any(span.high >= UNBOUNDED for span in spans_in(own)):
        return {}
    return _exact_boxes(place, own)


def is_only_a_bound(place: Place) -> bool:
    """Whether the ranges and strides of the place's box may take in more than the place."""
    box = accessed_boxes(place).get(place.base)
    return box is None or not all(map(is_evenly_spaced, box))


def lies_within(place: Place, boxes: dict[Frame, Box]) -> bool:
    """Whether all that the place may be is in a buffer with these exact boxes."""
    for frame, bound in _boxes_of(place).items():
        box = boxes.get(frame)
        if box is not None and len(box) == len(bound) and all(map(is_subset, bound, box)):
            return True
    return False


def shared_element(first: dict[Frame, Box], second: dict[Frame, Box]) -> Shared | None:
    for frame, box in first.items():
        if frame in second and (index := common_element(box, second[frame], _shape(frame))) is not None:
            return Shared(frame, index)
    return None


def common_element(first: Box, second: Box, shape: tuple[int | None, ...] | None) -> Box | None:
    """An element that is surely in two exact boxes of a buffer with this shape."""
    if shape is None or not len(first) == len(second) == len(shape):
        return None
    element = []
    for one, other, size in zip(first, second, shape, strict=True):
        index = common_index(one, other)
        if index is None and _fills(one, size):
            index = first_index(other)
        if index is None and _fills(other, size):
            index = first_index(one)
        if index is None:
            return None
        element.append(index)
    return tuple(element)


def _fills(at: Linear, size: int | None) -> bool:
    """Whether the indices are all those of a dimension of this size."""
    named, _ = at.split()
    return not named.terms and at.low == 0 and at.high + 1 == size and stride_of(at) == 1 and is_evenly_spaced(at)


def _shape(frame: Frame) -> tuple[int | None, ...] | None:
    return frame.shape if isinstance(frame, Root) else shape_of(frame)


def _boxes_of(place: Place) -> dict[Frame, Box]:
    frames: dict[Frame, Box] = dict(place.views)
    if place.box is not None:
        frames[place.base] = place.box
    return frames


def _exact_boxes(place: Place, own: Box) -> dict[Frame, Box]:
    """The place's boxes that have just the elements of `own`, which is its box in its own value.

    A view that cannot follow the spans of `own` puts unknowns in their stead, or the spans of its whole base.
    """
    wanted, exact = set(spans_in(own)), {}
    for frame, box in _boxes_of(place).items():
        spans = spans_in(box)
        are_independent = len(set(spans)) == len(spans)
        if are_independent and wanted <= set(spans) and (place.exact or len(spans) == len(wanted)):
            exact[frame] = box
    return exact


def _is_as_large(view: SSAValue, base: SSAValue) -> bool:
    """Whether the view has as many distinct elements as its base."""
    inner, outer = shaped(view), shaped(base)
    if not inner or not outer or inner.element != outer.element or may_overlap_itself(view):
        return False
    shape, base_shape = static_shape(view), static_shape(base)
    return shape is not None and base_shape is not None and math.prod(shape) == math.prod(base_shape)
