"""The bufferization dialect."""

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.traverse import definer
from mlirnb.message import Message
from mlirnb.semantics.bufferizable.base import Bufferizable, Destination, Inspecting, State
from mlirnb.semantics.shapes import segments


class AllocTensor(Bufferizable):
    def defines_contents(self, op: Operation) -> bool:
        return bool(segments(op)[1])


class ToTensor(Bufferizable):
    allocates = False

    def why_read_only(self, value: SSAValue) -> Message | None:
        return (
            None
            if attribute_text(definer(value), "writable")
            else Message("comes from a `to_tensor` without `writable`")
        )


class ToBuffer(Bufferizable):
    def writes(self, op: Operation, index: int, state: State) -> bool:
        return not attribute_text(op, "read_only")


class Materialize(Destination):
    def reads(self, op: Operation, index: int, state: State) -> bool:
        return not index


MODELS = {
    "alloc_tensor": AllocTensor(),
    "dealloc_tensor": Inspecting(),
    "to_tensor": ToTensor(),
    "to_buffer": ToBuffer(),
    "materialize_in_destination": Materialize(),
}
