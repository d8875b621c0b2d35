"""The tensor dialect."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.ir.message import Code, Message
from mlirnb.semantics.bufferizable.base import FRESH, Bufferizable, Destination, Inspecting, Relation, State, Viewing
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.shapes import Slice, is_tensor, shape_of


class Empty(Bufferizable):
    """A new buffer with undefined contents."""

    def defines_contents(self, op: Operation) -> bool:
        return False


class Cast(Viewing):
    """The same buffer under another type."""

    is_cast = True


class Assembling(Bufferizable):
    """Copies each tensor that it takes into a part of a new buffer."""

    copy_cause = Cause.NEW_TENSOR

    def copied_operands(self, op: Operation) -> Sequence[int]:
        return [index for index, operand in enumerate(op.operands) if is_tensor(operand)]

    def why_copied(self, op: Operation, index: int, buffer: SSAValue) -> Message:
        return Message("{} makes a new buffer and copies {} into it.", Code(op.name), op.operands[index])


class Reshaping(Viewing):
    """A view where the layout allows one, and otherwise a copy. So it counts as a read."""

    copy_cause = Cause.LAYOUT

    def reads(self, op: Operation, index: int, state: State) -> bool:
        return True

    def copied_operands(self, op: Operation) -> Sequence[int]:
        return (0,)

    def why_copied(self, op: Operation, index: int, buffer: SSAValue) -> Message:
        text = "{} is {}. Bufferization cannot give that layout the new shape, so it makes a contiguous copy first."
        return Message(text, op.operands[index], Code(text_of(buffer.type)))


class Inserting(Destination):
    """Becomes a copy into a view of its destination, even where the source is that view."""

    copy_cause = Cause.SLICE

    def copied_operands(self, op: Operation) -> Sequence[int]:
        return (0,)

    def why_copied(self, op: Operation, index: int, buffer: SSAValue) -> Message:
        return Message("{} becomes a copy of {} into a slice of its destination.", Code(op.name), op.operands[0])


class InsertSlice(Inserting):
    """Overwrites a slice of its destination, and keeps the rest."""

    def reads(self, op: Operation, index: int, state: State) -> bool:
        """The destination is read unless all of it is overwritten."""
        if index == 0:
            return True
        offsets, sizes, strides = ([n.constant for n in numbers] for numbers in Slice.of(op, state.facts))
        covers = None not in sizes and tuple(sizes) == shape_of(op.operands[1])
        return not (covers and set(offsets) <= {0} and set(strides) <= {1})


class ParallelInsertSlice(Inserting):
    """Writes a slice of a shared output, which it does not count as reading."""

    def reads(self, op: Operation, index: int, state: State) -> bool:
        return index == 0


MODELS = dict.fromkeys(("extract", "from_elements", "generate", "splat"), FRESH) | {
    "pad": Assembling(),
    "concat": Assembling(),
    "empty": Empty(),
    "dim": Inspecting(),
    "rank": Inspecting(),
    "cast": Cast(),
    "extract_slice": Viewing(Relation.UNKNOWN),
    "collapse_shape": Reshaping(),
    "expand_shape": Reshaping(),
    "reshape": Reshaping(),
    "insert": Destination(),
    "insert_slice": InsertSlice(),
    "parallel_insert_slice": ParallelInsertSlice(),
}
