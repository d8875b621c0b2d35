"""Ops on tensors that the embedded MLIR cannot bufferize, written with ops that it can."""

from mlirnb.questions.execution.mlir.statements import Replacement, Rule, Statement, element_of, shape_of


def _gather(op: Statement, new: Replacement) -> None:
    """The result has the axes of the coordinates but their last, then the source's, with or without the gathered."""
    (source, coordinates), (source_type, coordinates_type) = op.operands, op.operand_types
    gathered, shape = op.integers("gather_dims"), shape_of(op.result_type) or ()
    leading, source_sizes = new.sizes(coordinates, coordinates_type)[:-1], new.sizes(source, source_type)
    is_rank_reduced = len(shape) < len(leading) + len(source_sizes)
    axes = [axis for axis in range(len(source_sizes)) if not (is_rank_reduced and axis in gathered)]
    sizes = leading + [source_sizes[axis] for axis in axes]
    dynamic = [size for size, static in zip(sizes, shape, strict=True) if static is None]
    indices = [new.name() for _ in sizes]
    new.add(f"{op.result} = tensor.generate {', '.join(dynamic)} {{")
    new.add(f"^bb0({', '.join(f'{index}: index' for index in indices)}):")
    place = dict(zip(axes, indices[len(leading) :], strict=True))
    for number, axis in enumerate(gathered):
        at = ", ".join([*indices[: len(leading)], new.constant(number)])
        place[axis] = new.value(f"tensor.extract {coordinates}[{at}] : {coordinates_type}")
        if element_of(coordinates_type) != "index":
            place[axis] = new.value(f"arith.index_cast {place[axis]} : {element_of(coordinates_type)} to index")
    element = new.value(f"tensor.extract {source}[{', '.join(place[axis] for axis in sorted(place))}] : {source_type}")
    new.add(f"tensor.yield {element} : {element_of(source_type)}")
    new.add(f"}} : {op.result_type}")


TENSOR_REPLACEMENTS: dict[str, Rule] = {"tensor.gather": _gather}
