"""The bufferization dialect, where tensors and buffers meet."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.buffers import Allocator
from mlirnb.semantics.memory import Effect, Facts, Kind, Provenance, Root, Storage
from mlirnb.semantics.model import Model
from mlirnb.semantics.shapes import is_memref, segments


class Boundary(Model):
    """An op at which bufferization ties a tensor to a buffer, so that its place matters."""

    def __init__(self, *kinds: Kind) -> None:
        self.kinds = kinds

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(kind, operand) for operand in operands_of(op) if is_memref(operand) for kind in self.kinds]

    def must_not_move(self, op: Operation) -> Message:
        return Message("decides which memory a tensor gets, which depends on where it stands")


class Clone(Allocator):
    """Copies a buffer. Canonicalization may replace the copy by the original, so it may alias anything."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.READ, op.operands[0]), *super().effects(op)]

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return Root(Storage.UNKNOWN, value)


class Dealloc(Model):
    """Frees each of its buffers, if a condition holds."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.FREE, buffer, certain=False) for buffer in segments(op)[0]]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


MODELS = {
    "alloc_tensor": Boundary(),
    "dealloc_tensor": Boundary(),
    "to_tensor": Boundary(Kind.READ),
    "to_buffer": Boundary(),
    "materialize_in_destination": Boundary(Kind.WRITE),
    "clone": Clone(Storage.HEAP),
    "dealloc": Dealloc(),
}
