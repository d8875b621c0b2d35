"""The memref dialect."""

import math
from collections.abc import Sequence

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text, integers_in, symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import (
    OTHER_THREADS,
    Accessor,
    Allocator,
    DmaStart,
    DmaWait,
    Inquiry,
    Reinterpreter,
    Toucher,
    Viewer,
)
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Effect, Facts, Kind, Provenance, Root, Storage, View, unknown_lift
from mlirnb.semantics.model import FIXED, FORWARDING, MARKER, Model
from mlirnb.semantics.pure import TOTAL, Total
from mlirnb.semantics.regions import Branching
from mlirnb.semantics.shapes import LARGEST_SIZE, Slice, is_implied, shape_of, shaped, static_shape

SLICE_ATTRIBUTES = ("static_offsets", "static_sizes", "static_strides")
_PLAIN_WIDTHS = {"i8": 1, "i16": 2, "f16": 2, "bf16": 2, "i32": 4, "f32": 4, "i64": 8, "f64": 8, "index": 8}


class Global(Total):
    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        name = symbol_name(definer(value), "name")
        definition = facts.symbol(definer(value), name)
        constant = bool(definition and attribute_text(definition, "constant"))
        return Root(Storage.GLOBAL, name, shape_of(value), constant=constant)


class Cast(Viewer):
    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return is_implied(op.operands[0], op.results[0])

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        if shape_of(op.operands[0]) is None:
            return Message("reads the descriptor of {}, which may have another rank", op.operands[0])
        return None


class Reshaper(Viewer):
    """A view with other indices than its first operand."""

    contained = True

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        return None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        return View(operands_of(op)[0], lambda box: self.lift(op, box, facts), self.contained)


class Rearranger(Reshaper):
    """An access through it is valid wherever `lift` puts it inside the base."""

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return True


class Regrouper(Reshaper):
    """The verifier checks that its sizes and strides fit, as far as they are static."""

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return not any("?" in text_of(value.type) for value in (op.operands[0], op.results[0]))


class Subview(Rearranger):
    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        # The dimensions that a subview drops have size 1; which of several it drops makes no difference.
        kept = [at for at, size in zip(box, shape_of(op.results[0]) or (), strict=True) if size != 1]
        sizes = integers_in(op, "static_sizes")
        if len(kept) != sum(size != 1 for size in sizes):
            return None
        return Slice.of(op, facts).box(tuple(Linear() if size == 1 else kept.pop(0) for size in sizes))


class Transpose(Rearranger):
    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        order = split_list((attribute_text(op, "permutation") or "").partition("-> (")[2][:-2])
        return tuple(box[order.index(f"d{n}")] for n in range(len(box)))


class Expand(Regrouper):
    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        shape = shape_of(op.results[0]) or ()
        indices = [_flatten(box[group], shape[group]) for group in _groups(op)]
        return None if None in indices else tuple(filter(None, indices))


class Collapse(Regrouper):
    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        shape = static_shape(op.operands[0])
        if not shape or 0 in shape or not box:
            return None
        return tuple(
            at for index, group in zip(box, _groups(op), strict=True) for at in _unflatten(index, shape[group])
        )


class Reinterpret(Rearranger):
    """Its offset and strides count from the start of the allocation, which is known for a plain layout."""

    contained = False

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        base, shape, layout = shaped(op.operands[0]), static_shape(op.operands[0]), Slice.of(op, facts)
        if not base or base.layout or not shape:
            return None
        flat = sum(map(Linear.times, box, layout.strides), layout.offsets[0])
        return _unflatten(flat, shape) if flat.low >= 0 and flat.high < math.prod(shape) else None


class ByteView(Reshaper):
    """`memref.view`: typed elements in a buffer of bytes."""

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        view = shaped(op.results[0])
        assert view and view.shape is not None
        width = _PLAIN_WIDTHS.get(view.element)
        flat = _flatten(box, view.shape) if box else Linear()
        if width is None or flat is None:
            return None
        return (facts.integer(op.operands[1]) + flat * width + Linear.span(width),)


def _groups(op: Operation) -> list[slice]:
    groups = [split_list(group[1:-1]) for group in split_list((attribute_text(op, "reassociation") or "")[1:-1])]
    return [slice(int(group[0].split()[0]), int(group[-1].split()[0]) + 1) for group in groups]


def _flatten(box: Box, shape: tuple[int | None, ...]) -> Linear | None:
    flat = box[0]
    for at, size in zip(box[1:], shape[1:], strict=True):
        if size is None:
            return None
        flat = flat * size + at
    return flat


def _unflatten(flat: Linear, shape: tuple[int, ...]) -> Box:
    indices = []
    for size in reversed(shape[1:]):
        indices.append(flat.modulo(size))
        flat = flat.floor_divided(size)
    return (flat, *reversed(indices))


class Reshape(Reshaper):
    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.READ, op.operands[1])]

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[1:]


class Realloc(Toucher):
    """The result may be the old memory or new memory."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        old = op.operands[0]
        return [Effect(Kind.READ, old), Effect(Kind.FREE, old, certain=False), Effect(Kind.ALLOCATE, op.results[0])]

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return View(definer(value).operands[0], unknown_lift, contained=False)


class Promise(Viewer):
    """`assume_alignment` and `distinct_objects`: each result is its operand, with a promise attached."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, OpResult)
        return View(value.op.operands[value.index])

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        # A broken alignment promise only makes the result poison.
        return Message("makes a promise that may hold only where it stands") if len(op.results) > 1 else None


class Dimension(Inquiry):
    """`memref.dim` and `tensor.dim`."""

    def integer(self, op: Operation, facts: Facts) -> Linear:
        shape, index = shape_of(op.operands[0]) or (), facts.integer(op.operands[1]).constant
        size = shape[index] if index is not None and 0 <= index < len(shape) else None
        return Linear.between(0, LARGEST_SIZE) if size is None else Linear(size)

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        index = facts.integer(op.operands[1])
        if index.low >= 0 and index.high < len(shape_of(op.operands[0]) or ()):
            return None
        return Message("is undefined if {} has no dimension {}", *op.operands)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[1:]


class Atomic(Accessor):
    """It is lowered with `acq_rel` ordering."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [*super().effects(op), *OTHER_THREADS]

    def synchronizes(self, op: Operation) -> bool:
        return True

    def must_not_move(self, op: Operation) -> Message:
        return Message("is atomic, so each run of it counts")


class Prefetch(Toucher):
    def must_not_move(self, op: Operation) -> Message:
        return Message("is a hint that is worth something only where it stands")


class AllocaScope(Branching):
    is_branching = False  # what is inside may use stack memory that ends with the scope


MODELS: dict[str, Model] = {
    "alloc": Allocator(Storage.HEAP),
    "alloca": Allocator(Storage.STACK),
    "realloc": Realloc(),
    "dealloc": Toucher((Kind.FREE, 0)),
    "global": FIXED,
    "get_global": Global().considering("name"),
    "load": Accessor(0, Kind.READ).considering("nontemporal"),
    "store": Accessor(1, Kind.WRITE),
    "copy": Toucher((Kind.READ, 0), (Kind.WRITE, 1)),
    "atomic_rmw": Atomic(1, Kind.READ, Kind.WRITE),
    "generic_atomic_rmw": Atomic(0, Kind.READ, Kind.WRITE),
    "atomic_yield": MARKER,
    "prefetch": Prefetch(),
    "dma_start": DmaStart(),
    "dma_wait": DmaWait(),
    "cast": Cast(),
    "memory_space_cast": Viewer(),
    "assume_alignment": Promise().considering("alignment"),
    "distinct_objects": Promise(),
    "subview": Subview().considering(*SLICE_ATTRIBUTES),
    "transpose": Transpose().considering("permutation"),
    "expand_shape": Expand().considering("reassociation", "static_output_shape"),
    "collapse_shape": Collapse().considering("reassociation"),
    "reshape": Reshape(),
    "view": ByteView(),
    "reinterpret_cast": Reinterpret().considering(*SLICE_ATTRIBUTES),
    "extract_strided_metadata": Reinterpreter(),
    "extract_aligned_pointer_as_index": TOTAL,
    "dim": Dimension(),
    "rank": Inquiry(),
    "alloca_scope": AllocaScope(),
    "alloca_scope.return": FORWARDING,
}
