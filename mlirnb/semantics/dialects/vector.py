"""The vector dialect."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, parse_attribute
from mlirnb.ir.build import insert_before, make_op, operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.affine_maps import map_of
from mlirnb.semantics.buffers import Accessor, Observable, PlainAccessor
from mlirnb.semantics.dialects.memref import Reshaper, has_natural_alignment
from mlirnb.semantics.editing import set_segments, unnamed_origin
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Effect, Facts, Kind
from mlirnb.semantics.model import MARKER, Model, PlainAccess
from mlirnb.semantics.pure import PURE
from mlirnb.semantics.shapes import (
    is_memref,
    is_tensor,
    may_overlap_itself,
    segments,
    shape_of,
    shaped,
    static_shape,
    within,
)


def contiguous(buffer: SSAValue, start: Box, vector: SSAValue) -> Box | None:
    """The elements that a vector covers from `start` on, or `None` if it may run over the end of a row."""
    lanes = _lanes(buffer, vector)
    if lanes is None or len(lanes) > len(start):
        return None
    sizes = (1,) * (len(start) - len(lanes)) + lanes
    box = tuple(at + Linear.span(size) for at, size in zip(start, sizes, strict=True))
    return box if len(box) == 1 or within(box, shape_of(buffer)) else None


def _lanes(buffer: SSAValue, vector: SSAValue) -> tuple[int, ...] | None:
    """The vector's shape, if that is static and each lane is one element of the buffer."""
    memory, register = shaped(buffer), shaped(vector)
    assert memory and register
    return static_shape(vector) if memory.element == register.element else None


class VectorAccessor(Accessor):
    """Loads or stores a vector. On a tensor it has no effects, but can still be out of bounds."""

    def start(self, op: Operation, facts: Facts) -> Box:
        """The indices of the first lane."""
        buffer, *rest = operands_of(op)[self.position :]
        return tuple(map(facts.integer, rest[: len(shape_of(buffer) or ())]))

    def vector(self, op: Operation) -> SSAValue:
        """The vector that it loads or stores."""
        if Kind.READ in self.kinds:
            return op.results[0]
        if self.position == 0:  # the masked stores take the buffer first and the vector last
            return op.operands[-1]
        return op.operands[0]

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return contiguous(op.operands[self.position], self.start(op, facts), self.vector(op))

    def effects(self, op: Operation) -> Sequence[Effect]:
        if not is_memref(op.operands[self.position]):
            return ()
        certain = not self.is_masked(op)
        return [effect._replace(certain=certain) for effect in super().effects(op)]

    def is_redundant(self, op: Operation, attribute: str) -> bool:
        return attribute == "alignment" and has_natural_alignment(op, op.operands[self.position])

    def is_masked(self, op: Operation) -> bool:
        parent = op.parent_op()
        if parent is not None and parent.name == "vector.mask":
            return True
        return bool(self.masks(op))

    def masks(self, op: Operation) -> list[SSAValue]:
        return list(filter(_is_mask, operands_of(op)[self.position + 1 :]))

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        buffer, box = op.operands[self.position], self.box(op, facts)
        if is_memref(buffer) or (box is not None and within(box, shape_of(buffer))):
            return None
        return Message("may be outside the bounds of {}", buffer)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        """The buffer, the indices and any mask; not the values that are stored or that fill the other lanes."""
        buffer, *rest = operands_of(op)[self.position :]
        rank = len(shape_of(buffer) or ())
        return [buffer, *rest[:rank], *self.masks(op)]

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        return () if is_tensor(value) else None


def _is_mask(value: SSAValue) -> bool:
    kind = shaped(value)
    return kind is not None and kind.element == "i1"


class Transfer(VectorAccessor, PlainAccessor):
    """`transfer_read` and `transfer_write`, whose lanes are masked or promised to be inside the buffer."""

    considered = VectorAccessor.considered | {"permutation_map", "in_bounds"}
    load_name = "vector.transfer_read"
    store_name = "vector.transfer_write"
    shared = ("permutation_map", "in_bounds")

    def box(self, op: Operation, facts: Facts) -> Box | None:
        lanes, permutation = _lanes(op.operands[self.position], self.vector(op)), map_of(op, "permutation_map")
        if lanes is None or permutation is None:
            return None
        sizes = dict(zip(permutation.picked_dimensions(), lanes, strict=True))
        return tuple(at + Linear.span(sizes.get(dimension, 1)) for dimension, at in enumerate(self.start(op, facts)))

    def address(self, op: Operation) -> Sequence[SSAValue]:
        buffer, indices = segments(op)[self.position : self.position + 2]
        return (*buffer, *indices)

    def plain_access(self, op: Operation) -> PlainAccess | None:
        """Each lane must be an element of its own, or a read would not give back what a write was given."""
        buffer, permutation = op.operands[self.position], map_of(op, "permutation_map")
        if not is_memref(buffer) or may_overlap_itself(buffer) or _lanes(buffer, self.vector(op)) is None:
            return None
        may_broadcast = permutation is None or None in permutation.picked_dimensions()
        may_leave_bounds = "false" in (attribute_text(op, "in_bounds") or "false")
        if may_broadcast or may_leave_bounds or self.is_masked(op):
            return None
        return super().plain_access(op)

    def build_load(self, op: Operation, before: Operation) -> SSAValue:
        buffer, *indices = self.address(op)
        kind = shaped(buffer)
        assert kind
        # A read needs a padding, though no lane takes it.
        padding = make_op("ub.poison", (), [parse_attribute(kind.element)], origin=unnamed_origin(op))
        insert_before(padding, before)
        loaded = super().build_load(op, before)
        set_segments(definer(loaded), [[buffer], indices, padding.results, []])
        return loaded

    def build_store(self, op: Operation, value: SSAValue, before: Operation) -> Operation:
        buffer, *indices = self.address(op)
        store = super().build_store(op, value, before)
        set_segments(store, [[value], [buffer], indices, []])
        return store


class Scattered(VectorAccessor):
    """`gather` and `scatter`, whose lanes may be anywhere."""

    def box(self, op: Operation, facts: Facts) -> None:
        return None


_PURE = """bitcast broadcast constant_mask contract create_mask deinterleave extract extract_strided_slice fma
from_elements insert insert_strided_slice interleave mask multi_reduction outerproduct reduction scalable.extract
scalable.insert scan shape_cast shuffle step to_elements transpose vscale"""
_PURE_ATTRIBUTES = """fastmath inclusive indexing_maps iterator_types kind mask mask_dim_sizes offsets permutation pos
reduction_dim reduction_dims sizes static_position strides"""

MODELS: dict[str, Model] = {
    **dict.fromkeys(_PURE.split(), PURE.considering(*_PURE_ATTRIBUTES.split())),
    "load": VectorAccessor(0, Kind.READ).considering("nontemporal"),
    "maskedload": VectorAccessor(0, Kind.READ),
    "expandload": VectorAccessor(0, Kind.READ),
    "gather": Scattered(0, Kind.READ),
    "transfer_read": Transfer(0, Kind.READ),
    "store": VectorAccessor(1, Kind.WRITE),
    "maskedstore": VectorAccessor(0, Kind.WRITE),
    "compressstore": VectorAccessor(0, Kind.WRITE),
    "scatter": Scattered(0, Kind.WRITE),
    "transfer_write": Transfer(1, Kind.WRITE),
    "type_cast": Reshaper(),
    "print": Observable(),
    "yield": MARKER,
}
