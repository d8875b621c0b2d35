"""The vector dialect on tensors."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.semantics.bufferizable.base import FRESH, AliasingValue, Bufferizable, Destination, State, Yielding
from mlirnb.semantics.shapes import segments, static_shape


class TransferWrite(Destination):
    """Writes a vector into the buffer of its destination."""

    def reads(self, op: Operation, index: int, state: State) -> bool:
        """The destination is read unless all of it is overwritten."""
        (vector,), (tensor,), indices, mask = segments(op)
        lanes, shape = static_shape(vector), static_shape(tensor)
        if mask or lanes is None or shape is None or any(state.facts.integer(at).constant != 0 for at in indices):
            return True
        return any(size > width for size, width in zip(shape, lanes, strict=False))


class Yield(Bufferizable):
    """Each operand becomes the matching result of the `vector.mask` around it."""

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        mask = op.parent_op()
        return [AliasingValue(mask.results[index])] if mask else ()


MODELS = {
    "transfer_read": FRESH,
    "gather": FRESH,
    "transfer_write": TransferWrite(),
    "scatter": Destination(0),
    "mask": Yielding(),
    "yield": Yield(),
}
