"""Checks for undefined behaviour that can be seen only in MLIR: an index past its dimension, shapes that disagree."""

import math
import re
from collections.abc import Sequence

from xdsl.ir.affine import AffineBinaryOpExpr, AffineBinaryOpKind, AffineDimExpr, AffineExpr, AffineSymExpr

from mlirnb.engines.runner import Cause
from mlirnb.errors import Error
from mlirnb.ir.syntax import split_list
from mlirnb.questions.execution.mlir.statements import (
    Replacement,
    Rule,
    Statement,
    booleans_like,
    dialect_of,
    element_of,
    shape_of,
)
from mlirnb.questions.execution.types import strided_layout
from mlirnb.semantics.affine_maps import Map, parse_map

_DIVISIONS = (AffineBinaryOpKind.Mod, AffineBinaryOpKind.FloorDiv, AffineBinaryOpKind.CeilDiv)


def _affine_map(text: str) -> Map:
    parsed = parse_map(text)
    if not parsed:
        raise Error("mlirnb cannot read an affine map that is nested so deeply")
    return parsed


def _forbid(op: Statement, new: Replacement, cause: Cause, predicate: str, a: str, b: str, kind: str = "index") -> None:
    _forbid_if(op, new, cause, new.value(f"arith.cmpi {predicate}, {a}, {b} : {kind}"))


def _forbid_if(op: Statement, new: Replacement, cause: Cause, condition: str) -> None:
    new.call("mlirnb.forbid", {condition: "i1", new.constant(cause.value): "index", new.constant(op.line): "index"})


def _access(op: Statement, new: Replacement) -> None:
    """An element, or a vector that must lie in the memref with all its lanes."""
    at = next(n for n, kind in enumerate(op.operand_types) if kind.startswith(("memref", "tensor")))
    memref, kind = op.operands[at], op.operand_types[at]
    accessed = op.operand_types[0] if at else op.result_type
    rank = len(shape_of(kind) or ())
    lanes = () if accessed == element_of(kind) else shape_of(accessed) or ()
    for axis, extent in enumerate([*[1] * rank, *lanes][len(lanes) :]):
        _within(op, new, op.operands[at + 1 + axis], extent or 1, new.size(memref, kind, axis))


def _within(op: Statement, new: Replacement, index: str, extent: int, size: str) -> None:
    _forbid(op, new, Cause.OUT_OF_BOUNDS, "uge", index, size)
    if extent > 1:
        end = new.value(f"arith.addi {index}, {new.constant(extent)} : index")
        _forbid(op, new, Cause.OUT_OF_BOUNDS, "ugt", end, size)


def _transfer(op: Statement, new: Replacement) -> None:
    """A transfer may run over the end of a dimension that it does not promise to be in bounds."""
    at = int(op.name.endswith("write"))
    memref, kind = op.operands[at], op.operand_types[at]
    if element_of(kind).startswith("vector"):
        return
    lanes = shape_of(op.operand_types[0] if at else op.result_type) or ()
    promises = re.findall(r"true|false", op.properties["in_bounds"])
    results = _affine_map(op.properties["permutation_map"]).results
    extents = dict(zip(results, lanes, strict=False))
    unpromised = {result for result, promise in zip(results, promises, strict=False) if promise == "false"}
    is_masked = bool(op.groups()[-1])
    for axis in range(len(shape_of(kind) or ())):
        index = op.operands[at + 1 + axis]
        if AffineDimExpr(axis) in unpromised or is_masked:
            _forbid(op, new, Cause.OUT_OF_BOUNDS, "slt", index, new.constant(0))
        else:
            _within(op, new, index, extents.get(AffineDimExpr(axis)) or 1, new.size(memref, kind, axis))


def _subview(op: Statement, new: Replacement) -> None:
    (source,), *groups = op.groups()
    names = ("static_offsets", "static_sizes", "static_strides")
    lists = [new.mixed(op.integers(name), group) for name, group in zip(names, groups, strict=True)]
    zero, one = new.constant(0), new.constant(1)
    for axis, (offset, size, stride) in enumerate(zip(*lists, strict=True)):
        limit = new.size(source, op.operand_types[0], axis)
        _forbid(op, new, Cause.SHAPE, "slt", size, zero)
        _forbid(op, new, Cause.OUT_OF_BOUNDS, "ugt", offset, limit)
        reach = new.value(f"arith.muli {new.value(f'arith.subi {size}, {one} : index')}, {stride} : index")
        last = new.value(f"arith.addi {offset}, {reach} : index")
        outside = new.value(f"arith.cmpi uge, {new.value(f'arith.maxui {offset}, {last} : index')}, {limit} : index")
        is_filled = new.value(f"arith.cmpi ne, {size}, {zero} : index")
        _forbid_if(op, new, Cause.OUT_OF_BOUNDS, new.value(f"arith.andi {outside}, {is_filled} : i1"))


def _cast(op: Statement, new: Replacement) -> None:
    """What the new type states must be true of the memref."""
    source, kind, shape = op.operands[0], op.operand_types[0], shape_of(op.result_type)
    if shape is None:
        return
    if shape_of(kind) is None:
        _forbid(
            op,
            new,
            Cause.SHAPE,
            "ne",
            new.value(f"{dialect_of(kind)}.rank {source} : {kind}"),
            new.constant(len(shape)),
        )
    for axis, size in enumerate(shape):
        if size is not None:
            _forbid(op, new, Cause.SHAPE, "ne", new.size(source, kind, axis), new.constant(size))
    if strided_layout(kind):
        _, offset, strides = new.layout(source, kind)
        wanted, wanted_offset = strided_layout(op.result_type) or ([*[None] * len(shape), 1][1:], 0)
        for actual, stated in zip([offset, *strides], [wanted_offset, *wanted], strict=True):
            if stated is not None:
                _forbid(op, new, Cause.SHAPE, "ne", actual, new.constant(stated))


def _expand_shape(op: Statement, new: Replacement) -> None:
    sizes = new.mixed(op.integers("static_output_shape"), op.operands[1:])
    for axis, group in enumerate(op.reassociation()):
        total = new.constant(1)
        for member in group:
            _forbid(op, new, Cause.SHAPE, "slt", sizes[member], new.constant(0))
            total = new.value(f"arith.muli {total}, {sizes[member]} : index")
        _forbid(op, new, Cause.SHAPE, "ne", total, new.size(op.operands[0], op.operand_types[0], axis))


def _copy(op: Statement, new: Replacement) -> None:
    axes = range(min(len(shape_of(kind) or ()) for kind in op.operand_types))
    _same_sizes(op, new, [[AffineDimExpr(axis) for axis in axes]] * 2)


def _structured(op: Statement, new: Replacement) -> None:
    """All operands of a linalg op must agree on the size of each loop. Named ops have been made generic."""
    maps = split_list(op.properties.get("indexing_maps", "[]")[1:-1])
    if len(maps) == len(op.operands):
        _same_sizes(op, new, [_affine_map(text).results for text in maps])


def _same_sizes(op: Statement, new: Replacement, loops: Sequence[Sequence[AffineExpr]]) -> None:
    """`loops` has, for each axis of each operand, the expression that indexes it."""
    if not any("?" in kind.partition(",")[0] for kind in op.operand_types):
        return  # the verifier has compared them
    sizes: dict[AffineExpr, str] = {}
    for operand, kind, expressions in zip(op.operands, op.operand_types, loops, strict=True):
        for axis, expression in enumerate(expressions):
            if isinstance(expression, AffineDimExpr):
                size = new.size(operand, kind, axis)
                _forbid(op, new, Cause.SHAPE, "ne", sizes.setdefault(expression, size), size)


def _allocation(op: Statement, new: Replacement) -> None:
    for size in op.groups()[0]:
        _forbid(op, new, Cause.SHAPE, "slt", size, new.constant(0))


def _for(op: Statement, new: Replacement) -> None:
    kind = op.operand_types[2]
    predicate = "eq" if "unsignedCmp" in op.properties else "sle"
    _forbid(op, new, Cause.LOOP_STEP, predicate, op.operands[2], new.constant(0, kind), kind)


def _parallel(op: Statement, new: Replacement) -> None:
    for step in op.groups()[2]:
        _forbid(op, new, Cause.LOOP_STEP, "sle", step, new.constant(0))


def _basis(op: Statement, new: Replacement, dynamic: list[str]) -> list[str]:
    basis = new.mixed(op.integers("static_basis"), dynamic)
    for size in basis:
        _forbid(op, new, Cause.SHAPE, "sle", size, new.constant(0))
    return basis


def _linearize(op: Statement, new: Replacement) -> None:
    indices, dynamic = op.groups()
    basis = _basis(op, new, dynamic)
    if "disjoint" in op.properties:
        for index, size in zip(reversed(indices), reversed(basis), strict=False):
            _forbid(op, new, Cause.OUT_OF_BOUNDS, "uge", index, size)


def _delinearize(op: Statement, new: Replacement) -> None:
    basis = _basis(op, new, op.operands[1:])
    if len(basis) == op.result_type.count("index"):  # the outermost dimension has a bound too
        total = new.constant(1)
        for size in basis:
            total = new.value(f"arith.muli {total}, {size} : index")
        _forbid(op, new, Cause.OUT_OF_BOUNDS, "uge", op.operands[0], total)


def _divisors(op: Statement, new: Replacement) -> None:
    """An affine map may divide only by positive numbers."""
    parsed = _affine_map(op.properties["map"])
    for part in (part for result in parsed.results for part in result.dfs()):
        if isinstance(part, AffineBinaryOpExpr) and part.kind in _DIVISIONS and isinstance(part.rhs, AffineSymExpr):
            divisor = op.operands[parsed.dimension_count + part.rhs.position]
            _forbid(op, new, Cause.AFFINE_DIVISOR, "sle", divisor, new.constant(0))


def _clamp(op: Statement, new: Replacement) -> None:
    """The result is poison unless the bounds are in order."""
    _, low, high = op.operands
    crossed = new.value(f"arith.cmpf ugt, {low}, {high} : {op.result_type}")
    if (shape := shape_of(op.result_type)) is not None:
        row = f"vector<{math.prod(size or 0 for size in shape)}xi1>"
        lanes = new.value(f"vector.shape_cast {crossed} : {booleans_like(op.result_type)} to {row}")
        crossed = new.value(f"vector.reduction <or>, {lanes} : {row} into i1")
    _forbid_if(op, new, Cause.UNDEFINED_VALUE, crossed)


EARLY_CHECKS: dict[str, Rule] = {
    "affine.linearize_index": _linearize,
    "affine.delinearize_index": _delinearize,
    **dict.fromkeys(("affine.apply", "affine.min", "affine.max"), _divisors),
    **dict.fromkeys(("tensor.extract", "tensor.insert"), _access),
    "tensor.extract_slice": _subview,
    "tensor.cast": _cast,
    "tensor.expand_shape": _expand_shape,
}
"""For promises that the first steps of the lowering forget or fold away."""
NEEDS_EARLY_CHECKS = re.compile(r"linearize_index|tensor\.(?:extract|insert|cast|expand)|(?:mod|div) s\d")

CHECKS: dict[str, Rule] = {
    **dict.fromkeys(("memref.load", "memref.store", "memref.atomic_rmw", "vector.load", "vector.store"), _access),
    **dict.fromkeys(("vector.transfer_read", "vector.transfer_write"), _transfer),
    **dict.fromkeys(("memref.alloc", "memref.alloca"), _allocation),
    "memref.subview": _subview,
    "memref.cast": _cast,
    "memref.expand_shape": _expand_shape,
    "memref.copy": _copy,
    "linalg.generic": _structured,
    "math.clampf": _clamp,
    "scf.for": _for,
    "scf.parallel": _parallel,
}
