"""What it takes to give an op on tensors another destination."""

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer
from mlirnb.semantics.affine_maps import Map, maps_of
from mlirnb.semantics.dialects.linalg import outputs
from mlirnb.semantics.shapes import is_tensor

_NAMED_ELEMENTWISE = """abs add ceil div div_unsigned erf exp floor log map max min mul negf powf reciprocal round rsqrt
select sqrt square sub tanh"""
_ELEMENTWISE = {f"linalg.{name}" for name in _NAMED_ELEMENTWISE.split()}


def is_empty(value: SSAValue) -> bool:
    """Whether its contents are undefined, so that any tensor of its shape can stand in for it."""
    return definer(value).name == "tensor.empty"


def is_filled(value: SSAValue) -> bool:
    """Whether it is one scalar spread over an empty tensor, which is cheaper to do again than to copy."""
    op = definer(value)
    return op.name == "linalg.fill" and is_empty(op.operands[1])


def is_fusable(op: Operation) -> bool:
    """Whether `linalg-fuse-elementwise-ops` may merge it with an op that gives one of its operands."""
    return op.name == "linalg.generic" and any(definer(value).name == op.name for value in operands_of(op))


def inserts_into_destination(op: Operation) -> bool:
    """Whether `eliminate-empty-tensors` may have its source computed in the destination."""
    inserting = ("tensor.insert_slice", "tensor.parallel_insert_slice", "bufferization.materialize_in_destination")
    return op.name in inserting


def elementwise_inputs(op: Operation) -> list[SSAValue]:
    """The inputs that the op could overwrite with its only result: it reads each element just where it writes it."""
    if not op.name.startswith("linalg.") or len(op.results) != 1 or not is_tensor(op.results[0]):
        return []
    inputs = operands_of(op)[: outputs(op).start]
    if op.name in _ELEMENTWISE:
        return [value for value in inputs if value.type == op.results[0].type]
    maps = maps_of(op, "indexing_maps")
    if not maps or not _is_identity(maps[-1]) or "reduction" in (attribute_text(op, "iterator_types") or ""):
        return []
    in_step = (value for value, indexing in zip(inputs, maps, strict=False) if _is_identity(indexing))
    return [value for value in in_step if value.type == op.results[0].type]


def _is_identity(indexing: Map | None) -> bool:
    return indexing is not None and indexing.picked_dimensions() == list(range(indexing.dimension_count))
