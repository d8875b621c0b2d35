"""The tensor dialect. Tensors are values, but an index out of bounds traps once they are bufferized."""

from xdsl.ir import Operation

from mlirnb.ir.build import operands_of
from mlirnb.message import Message
from mlirnb.semantics.dialects.memref import Dimension
from mlirnb.semantics.memory import Box, Facts
from mlirnb.semantics.model import FIXED, PURE, Model
from mlirnb.semantics.shapes import Slice, shape_of, within

# These only name elements, so they cannot trap; the ops that use what they name can.
_VIEWS = ("extract_slice", "cast", "bitcast", "expand_shape", "collapse_shape")


class Consumer(Model):
    """Uses the elements of its tensor operands."""

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        for operand in operands_of(op):
            view = operand.owner
            while isinstance(view, Operation) and view.name.removeprefix("tensor.") in _VIEWS:
                source = view.operands[0]
                if view.name == "tensor.extract_slice" and not within(Slice.of(view, facts).box(), shape_of(source)):
                    return Message("uses {}, which may be outside the bounds of {}", operand, source)
                view = source.owner
        return None


class Indexed(Consumer):
    """Reaches into the tensor that is operand `position`, at the indices that follow it."""

    def __init__(self, position: int) -> None:
        self.position = position

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return tuple(map(facts.integer, operands_of(op)[self.position + 1 :]))

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        tensor, box = op.operands[self.position], self.box(op, facts)
        if box is not None and within(box, shape_of(tensor)):
            return super().hazard(op, facts)
        return Message("may be outside the bounds of {}", tensor)


class Sliced(Indexed):
    def box(self, op: Operation, facts: Facts) -> Box | None:
        return Slice.of(op, facts).box()


class Scattered(Indexed):
    def box(self, op: Operation, facts: Facts) -> None:
        return None


MODELS: dict[str, Model] = dict.fromkeys((*_VIEWS, "rank"), PURE) | {
    "extract": Indexed(0),
    "insert": Indexed(1),
    "insert_slice": Sliced(1),
    "gather": Scattered(0),
    "scatter": Scattered(1),
    "dim": Dimension(),
    "yield": FIXED,
    "parallel_insert_slice": FIXED,
    "*": Consumer(),
}
