"""The tensor dialect.

Tensors are values, but they become buffers, and then an element that is not there traps. An op that only names
elements, such as a slice or a cast, is safe; its result counts as poison unless all those elements exist.
"""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import integers_in
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.buffers import Inquiry
from mlirnb.semantics.dialects.memref import SLICE_ATTRIBUTES, Dimension
from mlirnb.semantics.memory import Box, Facts
from mlirnb.semantics.model import FIXED, MARKER, Model, Safe
from mlirnb.semantics.pure import PURE, Pure, sizes_may_disagree
from mlirnb.semantics.shapes import (
    DYNAMIC,
    Slice,
    is_implied,
    is_modest,
    is_size,
    is_tensor,
    shape_of,
    static_shape,
    within,
)


class Namer(Safe):
    """Names elements without touching them."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        assert isinstance(value.owner, Operation)
        return operands_of(value.owner) if self.elements_exist(value.owner, facts) else None

    def elements_exist(self, op: Operation, facts: Facts) -> bool:
        """Whether all the elements that its result names are sure to be there."""
        return True


class Cast(Namer):
    """Its result's type may claim sizes that its operand does not have."""

    def elements_exist(self, op: Operation, facts: Facts) -> bool:
        return is_implied(op.operands[0], op.results[0])


class Expand(Namer):
    """Splits dimensions. Only static sizes are checked to multiply to the old ones."""

    def elements_exist(self, op: Operation, facts: Facts) -> bool:
        return static_shape(op.operands[0]) is not None and static_shape(op.results[0]) is not None


class Collapse(Namer):
    """Merges dimensions. That copies the elements if they are not contiguous."""

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)


class ExtractSlice(Namer):
    """Names a part of its operand, which may reach outside it."""

    def elements_exist(self, op: Operation, facts: Facts) -> bool:
        part = Slice.of(op, facts)
        return all(map(is_size, part.sizes)) and within(part.box(), shape_of(op.operands[0]))


class Empty(Namer):
    """A tensor with no contents yet, whose dynamic sizes may be invalid."""

    def elements_exist(self, op: Operation, facts: Facts) -> bool:
        sizes = [facts.integer(size) for size in operands_of(op)]
        return all(map(is_size, sizes)) and is_modest(*sizes)


class Consumer(Pure):
    """Uses the elements of its tensor operands, at places that its other operands give."""

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)


class Filler(Consumer):
    """Writes every element of a new tensor, whose dynamic sizes are the operands from `position` on."""

    def __init__(self, position: int) -> None:
        self.position = position

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        sizes = self.undefined_if_poison(op, facts)
        for size in sizes:
            if not is_size(facts.integer(size)):
                return Message("is undefined if {} is no valid size", size)
        return None if is_modest(*map(facts.integer, sizes)) else Message("may need very much memory")

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[self.position :]


class Generate(Filler):
    """Fills a new tensor by running its region for each element."""

    has_implicit_loops = True


class Copier(Consumer):
    """`pad` and `concat`, whose sizes the verifier checks only where all are static."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        tensors = list(filter(is_tensor, operands_of(op)))
        if any(static_shape(tensor) is None for tensor in tensors):
            return sizes_may_disagree(tensors)
        paddings = integers_in(op, "static_low") + integers_in(op, "static_high")
        if any(padding == DYNAMIC or padding < 0 for padding in paddings):
            return Message("is undefined if a padding is negative")
        return None


class Indexed(Consumer):
    """Reaches into the tensor that is operand `position`, at the indices that follow it."""

    def __init__(self, position: int) -> None:
        self.position = position

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return tuple(map(facts.integer, operands_of(op)[self.position + 1 :]))

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        tensor, box = op.operands[self.position], self.box(op, facts)
        if box is not None and within(box, shape_of(tensor)):
            return super().may_trap(op, facts)
        return Message("may be outside the bounds of {}", tensor)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return [*operands_of(op)[self.position :], *filter(is_tensor, operands_of(op)[: self.position])]


class InsertSlice(Indexed):
    """Writes one tensor into a part of another."""

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return Slice.of(op, facts).box()


class Scattered(Indexed):
    """`gather` and `scatter`, whose indices are in a tensor and so are unknown."""

    def box(self, op: Operation, facts: Facts) -> None:
        return None


MODELS: dict[str, Model] = {
    "cast": Cast(),
    "bitcast": Cast(),
    "expand_shape": Expand().considering("reassociation", "static_output_shape"),
    "collapse_shape": Collapse().considering("reassociation"),
    "extract_slice": ExtractSlice().considering(*SLICE_ATTRIBUTES),
    "empty": Empty(),
    "reshape": Model(),
    "from_elements": PURE,
    "splat": Filler(1),
    "generate": Generate(0),
    "pad": Copier().considering("static_low", "static_high", "nofold"),
    "concat": Copier().considering("dim"),
    "extract": Indexed(0),
    "insert": Indexed(1),
    "insert_slice": InsertSlice(1).considering(*SLICE_ATTRIBUTES),
    "gather": Scattered(0),
    "scatter": Scattered(1),
    "dim": Dimension(),
    "rank": Inquiry(),
    "yield": MARKER,
    "parallel_insert_slice": FIXED,
}
