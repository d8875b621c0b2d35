"""The bufferization dialect."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.bufferizable.base import Bufferizable, Destination, Inspecting, State
from mlirnb.semantics.shapes import segments


class AllocTensor(Bufferizable):
    """A new buffer, whose contents are undefined unless it is given a tensor to copy."""

    def defines_contents(self, op: Operation) -> bool:
        return bool(segments(op)[1])

    def copied_operands(self, op: Operation) -> Sequence[int]:
        sizes, copied, *_ = segments(op)
        return (len(sizes),) if copied else ()

    def why_copied(self, op: Operation, index: int, buffer: SSAValue) -> Message:
        return Message("The op asks for a copy of {}.", op.operands[index])


class ToTensor(Bufferizable):
    """Shows a buffer as a tensor, which may be written in place only if it is `writable`."""

    allocates = False

    def why_read_only(self, value: SSAValue) -> Message | None:
        if attribute_text(definer(value), "writable"):
            return None
        return Message("comes from a `to_tensor` without `writable`")


class ToBuffer(Bufferizable):
    """Hands out a tensor's buffer, so it counts as a write unless it is `read_only`."""

    def writes(self, op: Operation, index: int, state: State) -> bool:
        return not attribute_text(op, "read_only")


class Materialize(Destination):
    """Copies its source over all of its destination."""

    def reads(self, op: Operation, index: int, state: State) -> bool:
        return index == 0

    def copied_operands(self, op: Operation) -> Sequence[int]:
        return (0,)

    def why_copied(self, op: Operation, index: int, buffer: SSAValue) -> Message:
        return Message("{} becomes a copy of {} into {}.", Code(op.name), op.operands[0], op.operands[1])


MODELS = {
    "alloc_tensor": AllocTensor(),
    "dealloc_tensor": Inspecting(),
    "to_tensor": ToTensor(),
    "to_buffer": ToBuffer(),
    "materialize_in_destination": Materialize(),
}
