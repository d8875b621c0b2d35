"""The linalg dialect. Ops read their `ins` and write their `outs`, which have effects if they are memrefs."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import integers_in
from mlirnb.ir.build import operands_of
from mlirnb.semantics.dialects.tensor import Consumer
from mlirnb.semantics.memory import Effect, Kind
from mlirnb.semantics.model import FIXED
from mlirnb.semantics.shapes import is_memref


def outputs(op: Operation) -> range:
    """The positions of the `outs`."""
    count = len(op.operands)
    if op.name in ("linalg.pack", "linalg.unpack"):
        return range(1, 2)
    sizes = integers_in(op, "operandSegmentSizes")
    return range(sizes[0] if sizes else count // 2 if op.name == "linalg.reduce" else count - 1, count)


def reads_operand(op: Operation, index: int) -> bool:
    if not op.regions:
        return index not in outputs(op) or op.name not in ("linalg.pack", "linalg.unpack", "linalg.softmax")
    arguments = op.regions[0].block.args
    return index < len(arguments) and arguments[index].first_use is not None


class Structured(Consumer):
    def effects(self, op: Operation) -> Sequence[Effect]:
        buffers = [(index, operand) for index, operand in enumerate(operands_of(op)) if is_memref(operand)]
        reads = [Effect(Kind.READ, buffer) for index, buffer in buffers if reads_operand(op, index)]
        return reads + [Effect(Kind.WRITE, buffer) for index, buffer in buffers if index in outputs(op)]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


MODELS = {"yield": FIXED, "index": FIXED, "*": Structured()}
