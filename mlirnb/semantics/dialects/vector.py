"""The vector dialect."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.syntax import split_list
from mlirnb.semantics.buffers import Accessor, Observable
from mlirnb.semantics.dialects.memref import Reshaper
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Effect, Facts, Kind
from mlirnb.semantics.model import MARKER, Model
from mlirnb.semantics.pure import PURE
from mlirnb.semantics.shapes import is_memref, is_tensor, shape_of, shaped, static_shape, within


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
    """On a tensor it has no effects, but the memory that the tensor becomes can still be missed."""

    def start(self, op: Operation, facts: Facts) -> Box:
        buffer, *rest = operands_of(op)[self.position :]
        return tuple(map(facts.integer, rest[: len(shape_of(buffer) or ())]))

    def vector(self, op: Operation) -> SSAValue:
        return op.results[0] if Kind.READ in self.kinds else op.operands[0 if self.position else -1]

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return contiguous(op.operands[self.position], self.start(op, facts), self.vector(op))

    def effects(self, op: Operation) -> Sequence[Effect]:
        if not is_memref(op.operands[self.position]):
            return ()
        parent = op.parent_op()
        is_masked = bool(self.masks(op)) or (parent is not None and parent.name == "vector.mask")
        return [effect._replace(certain=not is_masked) for effect in super().effects(op)]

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


class Transfer(VectorAccessor):
    """Its lanes never leave the buffer's bounds: they are masked, or promised to be inside."""

    considered = VectorAccessor.considered | {"permutation_map", "in_bounds"}

    def box(self, op: Operation, facts: Facts) -> Box | None:
        lanes = _lanes(op.operands[self.position], self.vector(op))
        if lanes is None:
            return None
        order = split_list((attribute_text(op, "permutation_map") or "").partition("-> (")[2][:-2])
        sizes = dict(zip(order, lanes, strict=True))
        return tuple(at + Linear.span(sizes.get(f"d{n}", 1)) for n, at in enumerate(self.start(op, facts)))


class Scattered(VectorAccessor):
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
