"""The linalg dialect. Ops read their `ins` and write their `outs`, which have effects if they are memrefs."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import integers_in
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.affine_maps import maps_of
from mlirnb.semantics.memory import Effect, Facts, Kind
from mlirnb.semantics.model import MARKER
from mlirnb.semantics.pure import Pure, sizes_may_disagree
from mlirnb.semantics.shapes import is_memref, shape_of, shaped, static_shape

_ATTRIBUTES = """indexing_maps iterator_types doc cast kind dimension dimensions permutation strides dilations
outer_dims_perm inner_dims_pos static_inner_tiles"""


def outputs(op: Operation) -> range:
    """The positions of the `outs`."""
    count = len(op.operands)
    if op.name in ("linalg.pack", "linalg.unpack"):
        return range(1, 2)
    sizes = integers_in(op, "operandSegmentSizes")
    if sizes:
        return range(sizes[0], count)
    if op.name == "linalg.reduce":
        return range(count // 2, count)
    return range(count - 1, count)


def reads_operand(op: Operation, index: int) -> bool:
    """Whether the op uses the elements that this operand has beforehand."""
    if op.regions:
        arguments = op.regions[0].block.args
        return index < len(arguments) and arguments[index].first_use is not None
    only_writes_outputs = op.name in ("linalg.pack", "linalg.unpack", "linalg.softmax")
    return not (only_writes_outputs and index in outputs(op))


def _sizes_are_its_own(op: Operation, operand: SSAValue) -> bool:
    """Whether each dimension of the op's only shaped operand gives one loop its length, and so cannot be too short."""
    maps = maps_of(op, "indexing_maps")
    if not maps:
        return True
    if maps[-1] is None:
        return False
    dimensions = maps[-1].picked_dimensions()
    return None not in dimensions and len(set(dimensions)) == len(shape_of(operand) or ())


class Structured(Pure):
    """A nest of loops over its operands, which its indexing maps index.

    The verifier checks static sizes against each map's first and last index. That leaves out dynamic sizes, and the
    indices between where a map can decrease.
    """

    has_implicit_loops = True
    considered = Pure.considered | set(_ATTRIBUTES.split())

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        arrays = [operand for operand in operands_of(op) if shaped(operand) and shape_of(operand) != ()]
        is_static = all(static_shape(array) is not None for array in arrays)
        if not is_static and not (len(arrays) == 1 and _sizes_are_its_own(op, arrays[0])):
            return sizes_may_disagree(arrays)
        for array in arrays:
            if 0 in (shape_of(array) or ()):  # the verifier passes over a size of zero
                return Message("may be outside the bounds of {}", array)
        for indexing in maps_of(op, "indexing_maps"):
            if indexing is None or not indexing.never_decreases():
                return Message("has an indexing map that is not known to stay in bounds")
        return None

    def effects(self, op: Operation) -> Sequence[Effect]:
        buffers = [(index, operand) for index, operand in enumerate(operands_of(op)) if is_memref(operand)]
        reads = [Effect(Kind.READ, buffer) for index, buffer in buffers if reads_operand(op, index)]
        return reads + [Effect(Kind.WRITE, buffer) for index, buffer in buffers if index in outputs(op)]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


# The named ops are generated, and all are structured.
MODELS = {"yield": MARKER, "index": MARKER.considering("dim"), "*": Structured()}
