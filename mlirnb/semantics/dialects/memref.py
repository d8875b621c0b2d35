"""The memref dialect."""

import math
from collections.abc import Sequence

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text, integers_in, symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import definer
from mlirnb.semantics.affine_maps import map_of
from mlirnb.semantics.buffers import (
    OTHER_THREADS,
    Accessor,
    Allocator,
    DmaStart,
    DmaWait,
    Inquiry,
    PlainAccessor,
    Reinterpreter,
    Toucher,
    Viewer,
)
from mlirnb.semantics.linear import BufferSize, Linear
from mlirnb.semantics.memory import Box, Effect, Facts, Kind, Provenance, Root, Storage, View, unknown_lift
from mlirnb.semantics.memory_spaces import memory_space
from mlirnb.semantics.model import FIXED, FORWARDING, MARKER, Model
from mlirnb.semantics.pure import TOTAL, Total
from mlirnb.semantics.regions import Branching
from mlirnb.semantics.shapes import LARGEST_SIZE, Slice, is_implied, shape_of, shaped, static_shape

SLICE_ATTRIBUTES = ("static_offsets", "static_sizes", "static_strides")
_PLAIN_WIDTHS = {"i8": 1, "i16": 2, "f16": 2, "bf16": 2, "i32": 4, "f32": 4, "i64": 8, "f64": 8, "index": 8}


class LoadOrStore(PlainAccessor):
    """`memref.load` and `memref.store`."""

    load_name = "memref.load"
    store_name = "memref.store"
    shared = ("alignment", "nontemporal")

    def is_redundant(self, op: Operation, attribute: str) -> bool:
        return attribute == "alignment" and has_natural_alignment(op, op.operands[self.position])


def has_natural_alignment(access: Operation, buffer: SSAValue) -> bool:
    """Whether the access's `alignment` asks for no more than each element of the buffer has anyway."""
    kind = shaped(buffer)
    return kind is not None and integers_in(access, "alignment")[0] <= _PLAIN_WIDTHS.get(kind.element, 1)


def is_constant_global(user: Operation, name: str | None, facts: Facts) -> bool:
    definition = facts.symbol(user, name)
    return definition is not None and attribute_text(definition, "constant") is not None


class Global(Total):
    """`memref.get_global`: the address of a global, which cannot trap."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        name = symbol_name(definer(value), "name")
        constant = is_constant_global(definer(value), name, facts)
        return Root(Storage.GLOBAL, name, shape_of(value), constant=constant, space=memory_space(value))


class Cast(Viewer):
    """`memref.cast`, which may claim sizes and strides that its operand does not have."""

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
        """Where the part `box` of the view is in the base, if that can be said."""
        return None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        return View(operands_of(op)[0], lambda box: self.lift(op, box, facts), self.contained)


class Rearranger(Reshaper):
    """A view that claims nothing: an access through it is valid wherever `lift` puts it inside the base."""

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return True


class Regrouper(Reshaper):
    """A view that splits or merges dimensions. The verifier checks only static sizes and strides."""

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        types = (text_of(value.type) for value in (op.operands[0], op.results[0]))
        return not any("?" in text.replace("offset: ?", "") for text in types)


class Subview(Rearranger):
    """A slice of its operand, which may drop dimensions of size 1."""

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        # The dimensions that a subview drops have size 1; which of several it drops makes no difference.
        kept = [at for at, size in zip(box, shape_of(op.results[0]) or (), strict=True) if size != 1]
        sizes = integers_in(op, "static_sizes")
        if len(kept) != sum(size != 1 for size in sizes):
            return None
        return Slice.of(op, facts).box(tuple(Linear() if size == 1 else kept.pop(0) for size in sizes))


class Transpose(Rearranger):
    """Its operand with the dimensions in another order."""

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        permutation = map_of(op, "permutation")
        if permutation is None:
            return None
        order = permutation.picked_dimensions()
        return tuple(box[order.index(dimension)] for dimension in range(len(box)))


class Expand(Regrouper):
    """Splits each dimension of its operand into a group."""

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        shape = shape_of(op.results[0]) or ()
        indices = []
        for group in _groups(op):
            index = _flatten(box[group], shape[group])
            if index is None:
                return None
            indices.append(index)
        return tuple(indices)


class Collapse(Regrouper):
    """Merges each group of its operand's dimensions into one."""

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        shape = static_shape(op.operands[0])
        if not shape or 0 in shape or not box:
            return None
        indices: list[Linear] = []
        for index, group in zip(box, _groups(op), strict=True):
            indices += _unflatten(index, shape[group])
        return tuple(indices)


class Reinterpret(Rearranger):
    """`memref.reinterpret_cast`.

    Its offset and strides count from the start of the allocation, which is known only if the base has no layout.
    """

    contained = False

    def lift(self, op: Operation, box: Box, facts: Facts) -> Box | None:
        base, shape, layout = shaped(op.operands[0]), static_shape(op.operands[0]), Slice.of(op, facts)
        if not base or base.layout or not shape:
            return None
        flat = sum(map(Linear.times, box, layout.strides), layout.offsets[0])
        if flat.low < 0 or flat.high >= math.prod(shape):
            return None
        return _unflatten(flat, shape)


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
    """The dimensions in each group of a `reassociation` such as `[[0, 1], [2]]`."""
    groups = [split_list(group[1:-1]) for group in split_list((attribute_text(op, "reassociation") or "")[1:-1])]
    return [slice(int(group[0].split()[0]), int(group[-1].split()[0]) + 1) for group in groups]


def _flatten(box: Box, shape: tuple[int | None, ...]) -> Linear | None:
    """The row-major position of the indices; `None` if that depends on a dynamic size."""
    flat = box[0]
    for at, size in zip(box[1:], shape[1:], strict=True):
        if size is None:
            return None
        flat = flat * size + at
    return flat


def _unflatten(flat: Linear, shape: tuple[int, ...]) -> Box:
    """The indices at a row-major position."""
    indices = []
    for size in reversed(shape[1:]):
        indices.append(flat.modulo(size))
        flat = flat.floor_divided(size)
    return (flat, *reversed(indices))


class Reshape(Reshaper):
    """`memref.reshape`, which reads the new sizes from a buffer."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.READ, op.operands[1])]

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[1:]


class Realloc(Toucher):
    """`memref.realloc`, whose result may be the old memory or new memory."""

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
        # Only a promise about several buffers counts. A broken one about alignment just makes the result poison.
        if len(op.results) > 1:
            return Message("makes a promise that may hold only where it stands")
        return None


class Dimension(Inquiry):
    """`memref.dim` and `tensor.dim`."""

    def integer(self, op: Operation, facts: Facts) -> Linear:
        shape, index = shape_of(op.operands[0]) or (), facts.integer(op.operands[1]).constant
        size = shape[index] if index is not None and 0 <= index < len(shape) else None
        return Linear(0, {BufferSize(0, LARGEST_SIZE): 1}) if size is None else Linear(size)

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        index = facts.integer(op.operands[1])
        if index.low >= 0 and index.high < len(shape_of(op.operands[0]) or ()):
            return None
        return Message("is undefined if {} has no dimension {}", *op.operands)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[1:]


class Atomic(Accessor):
    """An atomic read-modify-write. It synchronizes, since it is lowered with `acq_rel` ordering."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [*super().effects(op), *OTHER_THREADS]

    def synchronizes(self, op: Operation) -> bool:
        return True

    def must_not_move(self, op: Operation) -> Message:
        return Message("is atomic, so each run of it counts")


class Prefetch(Toucher):
    """A hint that touches no memory."""

    def must_not_move(self, op: Operation) -> Message:
        return Message("is a hint that is worth something only where it stands")


class AllocaScope(Branching):
    """Runs its region once, then frees the stack memory that was allocated in it."""

    is_branching = False  # what is inside may use stack memory that ends with the scope


MODELS: dict[str, Model] = {
    "alloc": Allocator(Storage.HEAP),
    "alloca": Allocator(Storage.STACK),
    "realloc": Realloc(),
    "dealloc": Toucher((Kind.FREE, 0)),
    "global": FIXED,
    "get_global": Global().considering("name"),
    "load": LoadOrStore(0, Kind.READ).considering("nontemporal"),
    "store": LoadOrStore(1, Kind.WRITE),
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
