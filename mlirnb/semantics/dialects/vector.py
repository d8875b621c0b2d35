"""The vector dialect."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.syntax import split_list
from mlirnb.message import Message
from mlirnb.semantics.buffers import Accessor, Observable
from mlirnb.semantics.dialects.memref import Reshaper
from mlirnb.semantics.dialects.tensor import Consumer
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Effect, Facts, Kind
from mlirnb.semantics.model import FIXED, PURE, Model
from mlirnb.semantics.shapes import is_memref, shape_of, shaped, static_shape, whole, within


def contiguous(buffer: SSAValue, start: Box, vector: SSAValue) -> Box | None:
    """The elements that a vector covers from `start` on, or `None` if it may run over the end of a row."""
    lanes, kind = static_shape(vector), shaped(buffer)
    if lanes is None or len(lanes) > len(start) or not kind or kind.element.startswith("vector<"):
        return None
    sizes = (1,) * (len(start) - len(lanes)) + lanes
    box = tuple(at + Linear.span(size) for at, size in zip(start, sizes, strict=True))
    return box if len(box) == 1 or within(box, kind.shape) else None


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
        return super().effects(op) if is_memref(op.operands[self.position]) else ()

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        buffer, box = op.operands[self.position], self.box(op, facts)
        if is_memref(buffer) or (box is not None and within(box, shape_of(buffer))):
            return Consumer().hazard(op, facts)
        return Message("may be outside the bounds of {}", buffer)


class Transfer(VectorAccessor):
    """Its lanes never leave the buffer's bounds: they are masked, or promised to be inside."""

    def box(self, op: Operation, facts: Facts) -> Box | None:
        buffer, lanes = op.operands[self.position], static_shape(self.vector(op))
        order = split_list((attribute_text(op, "permutation_map") or "").partition("-> (")[2][:-2])
        kind = shaped(buffer)
        if lanes is None or not kind or kind.element.startswith("vector<"):
            return whole(buffer) if is_memref(buffer) else None
        sizes = dict(zip(order, lanes, strict=True))
        return tuple(at + Linear.span(sizes.get(f"d{n}", 1)) for n, at in enumerate(self.start(op, facts)))


class Scattered(VectorAccessor):
    def box(self, op: Operation, facts: Facts) -> None:
        return None


_PURE = """bitcast broadcast constant_mask contract create_mask deinterleave extract extract_strided_slice fma
from_elements insert insert_strided_slice interleave mask multi_reduction outerproduct reduction scalable.extract
scalable.insert scan shape_cast shuffle splat step to_elements transpose vscale"""

MODELS: dict[str, Model] = dict.fromkeys(_PURE.split(), PURE) | {
    "load": VectorAccessor(0, Kind.READ),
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
    "yield": FIXED,
}
