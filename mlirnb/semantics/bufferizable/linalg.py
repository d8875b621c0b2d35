"""The linalg dialect on tensors."""

from xdsl.ir import Operation

from mlirnb.semantics.bufferizable.base import UNKNOWN, Destination, State
from mlirnb.semantics.dialects.linalg import outputs, reads_operand


class Structured(Destination):
    """Writes each result into the buffer of the matching `outs` operand."""

    def destinations(self, op: Operation) -> range:
        return outputs(op)

    def reads(self, op: Operation, index: int, state: State) -> bool:
        return reads_operand(op, index)


_NOT_BUFFERIZABLE = ("yield", "winograd_filter_transform", "winograd_input_transform", "winograd_output_transform")

MODELS = {"*": Structured(), **dict.fromkeys(_NOT_BUFFERIZABLE, UNKNOWN)}
