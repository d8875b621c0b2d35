"""Ops on tensors that the embedded MLIR cannot always bufferize, written as a `tensor.generate` of their elements."""

from collections.abc import Callable

from mlirnb.questions.execution.mlir.statements import Replacement, Rule, Statement, element_of, shape_of


def _generate(op: Statement, new: Replacement, sizes: list[str], element_at: Callable[[list[str]], str]) -> None:
    kind = op.result_type
    dynamic = [size for size, static in zip(sizes, shape_of(kind) or (), strict=True) if static is None]
    indices = [new.name() for _ in sizes]
    new.add(f"{op.result} = tensor.generate {', '.join(dynamic)} {{")
    new.add(f"^bb0({', '.join(f'{index}: index' for index in indices)}):")
    new.add(f"tensor.yield {element_at(indices)} : {element_of(kind)}")
    new.add(f"}} : {kind}")


def _extract(tensor: str, kind: str, indices: list[str], new: Replacement) -> str:
    return new.value(f"tensor.extract {tensor}[{', '.join(indices)}] : {kind}")


def _gather(op: Statement, new: Replacement) -> None:
    """The result has the axes of the coordinates but their last, then the source's, with or without the gathered."""
    (source, coordinates), (source_type, coordinates_type) = op.operands, op.operand_types
    gathered = op.integers("gather_dims")
    leading, source_sizes = new.sizes(coordinates, coordinates_type)[:-1], new.sizes(source, source_type)
    is_rank_reduced = len(shape_of(op.result_type) or ()) < len(leading) + len(source_sizes)
    axes = [axis for axis in range(len(source_sizes)) if not (is_rank_reduced and axis in gathered)]

    def element_at(indices: list[str]) -> str:
        place = dict(zip(axes, indices[len(leading) :], strict=True))
        for number, axis in enumerate(gathered):
            place[axis] = _extract(coordinates, coordinates_type, [*indices[: len(leading)], new.constant(number)], new)
            if element_of(coordinates_type) != "index":
                place[axis] = new.value(f"arith.index_cast {place[axis]} : {element_of(coordinates_type)} to index")
        return _extract(source, source_type, [place[axis] for axis in sorted(place)], new)

    _generate(op, new, leading + [source_sizes[axis] for axis in axes], element_at)


def _pack(op: Statement, new: Replacement) -> None:
    """The result has an axis for each of the source's, which counts tiles, and then the axes of one tile."""
    if not op.operand_types[0].startswith("tensor"):
        new.add(op.text)
        return
    (source,), (target,), padding, dynamic_tiles = op.groups()
    kind, element = op.operand_types[0], element_of(op.result_type)
    limits, tiles = new.sizes(source, kind), new.mixed(op.integers("static_inner_tiles"), dynamic_tiles)
    permutation = op.integers("outer_dims_perm") if "outer_dims_perm" in op.properties else []

    def element_at(indices: list[str]) -> str:
        place = dict(zip(permutation or range(len(limits)), indices, strict=False))
        is_inside = new.value("arith.constant true")
        for axis, tile, inner in zip(op.integers("inner_dims_pos"), tiles, indices[len(limits) :], strict=True):
            start = new.value(f"arith.muli {place[axis]}, {tile} : index")
            place[axis] = new.value(f"arith.addi {start}, {inner} : index")
            fits = new.value(f"arith.cmpi ult, {place[axis]}, {limits[axis]} : index")
            is_inside = new.value(f"arith.andi {is_inside}, {fits} : i1")
        position = [place[axis] for axis in sorted(place)]
        if not padding:
            return _extract(source, kind, position, new)
        result = new.value(f"scf.if {is_inside} -> {element} {{")
        new.add(f"scf.yield {_extract(source, kind, position, new)} : {element}")
        new.add("} else {")
        new.add(f"scf.yield {padding[0]} : {element}")
        new.add("}")
        return result

    _generate(op, new, new.sizes(target, op.result_type), element_at)


TENSOR_REPLACEMENTS: dict[str, Rule] = {"tensor.gather": _gather, "linalg.pack": _pack}
