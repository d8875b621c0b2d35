"""Edits of MLIR ops that several models share. Each changes the op in place, so that it keeps its identity."""

from collections.abc import Iterable, Sequence

from xdsl.ir import Attribute, Operation, OpResult, SSAValue, SSAValues

from mlirnb.ir.attributes import integers_in, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.origin import Origin, origin_of, set_origin


def unnamed_origin(op: Operation) -> Origin:
    """The origin for an op that is made on behalf of `op`: the same line, without the names of its results."""
    return origin_of(op).named()


def set_sizes(op: Operation, name: str, sizes: Iterable[int]) -> None:
    """Set a property that says how the operands are grouped."""
    op.properties[name] = verbatim(f"array<i32: {', '.join(map(str, sizes))}>")


def set_segments(op: Operation, groups: Sequence[Sequence[SSAValue]]) -> None:
    """Give the op these groups of operands."""
    op.operands = [value for group in groups for value in group]
    set_sizes(op, "operandSegmentSizes", map(len, groups))


def append_operand(op: Operation, value: SSAValue) -> None:
    """Add a last operand. If the operands come in groups, it joins the last group."""
    op.operands = [*operands_of(op), value]
    if sizes := integers_in(op, "operandSegmentSizes"):
        set_sizes(op, "operandSegmentSizes", [*sizes[:-1], sizes[-1] + 1])


def append_result(op: Operation, kind: Attribute, name: str) -> SSAValue:
    """Add a last result. It gets `name` if the others have names, since an origin names all results or none."""
    result = OpResult(kind, op, len(op.results))
    op.results = SSAValues([*op.results, result])
    origin = origin_of(op)
    if origin.names:
        set_origin(op, origin.named((*origin.names, name)))
    return result
