"""The tensor dialect."""

from xdsl.ir import Operation

from mlirnb.semantics.bufferizable.base import FRESH, Bufferizable, Destination, Inspecting, Relation, State, Viewing
from mlirnb.semantics.shapes import Slice, shape_of


class Empty(Bufferizable):
    def defines_contents(self, op: Operation) -> bool:
        return False


class InsertSlice(Destination):
    def reads(self, op: Operation, index: int, state: State) -> bool:
        """The destination is read unless all of it is overwritten."""
        offsets, sizes, strides = ([n.constant for n in numbers] for numbers in Slice.of(op, state.facts))
        covers = None not in sizes and tuple(sizes) == shape_of(op.operands[1])
        return not (index and covers and set(offsets) <= {0} and set(strides) <= {1})


class ParallelInsertSlice(Destination):
    def reads(self, op: Operation, index: int, state: State) -> bool:
        return not index


MODELS = dict.fromkeys(("extract", "from_elements", "generate", "splat", "pad", "concat"), FRESH) | {
    "empty": Empty(),
    "dim": Inspecting(),
    "rank": Inspecting(),
    "cast": Viewing(),
    "extract_slice": Viewing(Relation.UNKNOWN),
    "collapse_shape": Viewing(may_copy=True),
    "expand_shape": Viewing(may_copy=True),
    "reshape": Viewing(may_copy=True),
    "insert": Destination(),
    "insert_slice": InsertSlice(),
    "parallel_insert_slice": ParallelInsertSlice(),
}
