"""The arith dialect on tensors."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Message
from mlirnb.semantics.bufferizable.base import AliasingValue, Bufferizable, State, Viewing


class Constant(Bufferizable):
    """Becomes a global, which must not be written."""

    allocates = False

    def why_read_only(self, value: SSAValue) -> Message:
        return Message("is a constant, which becomes a read-only global")


class Select(Viewing):
    """Its result has the buffer of either operand."""

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        return [AliasingValue(op.results[0], is_definite=False)]


MODELS = {"constant": Constant(), "index_cast": Viewing(), "select": Select()}
