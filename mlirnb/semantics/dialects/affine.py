"""The affine dialect."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineDimExpr, AffineSymExpr

from mlirnb.ir.attributes import attribute_text, integers_in
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.affine_maps import apply_map, map_may_trap, map_of
from mlirnb.semantics.buffers import Accessor, DmaStart, DmaWait, PlainAccessor
from mlirnb.semantics.dialects.memref import Prefetch
from mlirnb.semantics.dialects.vector import contiguous
from mlirnb.semantics.linear import Linear, fits, signed_range
from mlirnb.semantics.memory import Box, Facts, Kind
from mlirnb.semantics.model import FORWARDING, Bounds, Model
from mlirnb.semantics.pure import Pure, Total
from mlirnb.semantics.regions import Branching, CountedLoop, For, guard_loop
from mlirnb.semantics.shapes import mixed, segments


class Mapped(Total):
    """`affine.apply`, `min` and `max`, which `pick` one of the map's results."""

    considered = Total.considered | {"map"}

    def __init__(self, pick: Callable[[Iterable[int]], int]) -> None:
        self.pick = pick

    def never_wraps(self, op: Operation) -> bool:
        return True

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        results = apply_map(op, "map", operands_of(op), facts)
        if not results:
            return None
        if len(results) == 1:
            return results[0]
        return Linear.between(self.pick(r.low for r in results), self.pick(r.high for r in results))

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "map")


class MappedAccessor(Accessor):
    """An access whose indices are the results of its `map`."""

    considered = Accessor.considered | {"map"}

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return apply_map(op, "map", operands_of(op)[self.position + 1 :], facts)

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "map")


class LoadOrStore(MappedAccessor, PlainAccessor):
    """`affine.load` and `affine.store`."""

    load_name = "affine.load"
    store_name = "affine.store"
    shared = ("map",)


class VectorAccessor(MappedAccessor):
    """Accesses a vector's worth of elements, from the one that its map gives."""

    def box(self, op: Operation, facts: Facts) -> Box | None:
        start = super().box(op, facts)
        if start is None:
            return None
        vector = op.operands[0] if Kind.WRITE in self.kinds else op.results[0]
        return contiguous(op.operands[self.position], start, vector)


class AffineFor(For):
    """`affine.for`, whose bounds are the results of two maps."""

    counts_upwards = True

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        lower_inputs, upper_inputs, _ = segments(op)
        lower = apply_map(op, "lowerBoundMap", lower_inputs, facts) or ()
        upper = apply_map(op, "upperBoundMap", upper_inputs, facts) or ()
        return [Bounds(op.regions[0].block.args[0], lower, upper, Linear(integers_in(op, "step")[0]))]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "lowerBoundMap", "upperBoundMap") or super().may_trap(op, facts)

    def can_guard(self, op: Operation) -> bool:
        return None not in _plain_bounds(op)

    def guard(self, op: Operation) -> Message | None:
        lower, upper = _plain_bounds(op)
        if lower is None or upper is None:
            return None
        return guard_loop(op, lower, upper)


def _plain_bounds(op: Operation) -> tuple[SSAValue | int | None, SSAValue | int | None]:
    lower_inputs, upper_inputs, _ = segments(op)
    return _plain_bound(op, "lowerBoundMap", lower_inputs), _plain_bound(op, "upperBoundMap", upper_inputs)


def _plain_bound(op: Operation, name: str, inputs: Sequence[SSAValue]) -> SSAValue | int | None:
    """The number or the one input that the bound is; `None` if it has to be computed."""
    bound = map_of(op, name)
    if bound is None or len(bound.results) != 1:
        return None
    (result,) = bound.results
    if isinstance(result, AffineConstantExpr):
        return result.value
    if isinstance(result, AffineDimExpr | AffineSymExpr) and len(inputs) == 1:
        return inputs[0]
    return None


class Parallel(CountedLoop):
    """`affine.parallel`. One map gives the lower bounds of all its variables, and one the upper bounds."""

    considered = CountedLoop.considered | {
        "lowerBoundsMap",
        "lowerBoundsGroups",
        "upperBoundsMap",
        "upperBoundsGroups",
        "steps",
        "reductions",
    }

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        variables, operands = op.regions[0].block.args, operands_of(op)
        steps = map(Linear, integers_in(op, "steps"))
        lower_map = map_of(op, "lowerBoundsMap")
        if lower_map is None:
            return [Bounds(variable, (), (), step) for variable, step in zip(variables, steps, strict=True)]
        lower = self._grouped_bounds(op, "lower", operands[: lower_map.input_count], facts)
        upper = self._grouped_bounds(op, "upper", operands[lower_map.input_count :], facts)
        return list(map(Bounds, variables, lower, upper, steps))

    def _grouped_bounds(self, op: Operation, side: str, inputs: Sequence[SSAValue], facts: Facts) -> list[list[Linear]]:
        """The lower or upper bounds of each induction variable."""
        results = iter(apply_map(op, f"{side}BoundsMap", inputs, facts) or ())
        sizes = integers_in(op, f"{side}BoundsGroups")
        if len(sizes) == 1:  # equal sizes are printed once, as a splat
            sizes *= len(op.regions[0].block.args)
        return [list(islice(results, size)) for size in sizes]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "lowerBoundsMap", "upperBoundsMap") or super().may_trap(op, facts)


class AffineIf(Branching):
    """Tests whether its operands are in a set."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "condition")


class Delinearize(Pure):
    """Splits an index into several, by dividing it by the sizes in its basis."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        dynamic = operands_of(op)[1:]
        for size in dynamic:
            if facts.integer(size).low <= 0:
                return Message("is undefined unless {} is positive", size)
        if math.prod(size.high for size in mixed(op, "static_basis", dynamic, facts)) > signed_range(64)[1]:
            return Message("is undefined if the product of its basis overflows")
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[1:]


class Linearize(Pure):
    """Joins several indices into one. With `disjoint`, each but the first is promised to be inside its size."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        indices, dynamic = segments(op)
        basis = mixed(op, "static_basis", dynamic, facts)
        is_disjoint = attribute_text(op, "disjoint") not in (None, "false")
        if is_disjoint and (reason := self._may_not_be_disjoint(op, basis, facts)):
            return reason
        # The lowering sums each index times its stride, in an order of its own, so every partial sum must fit.
        stride, reach = Linear(1), 0
        strides_within = basis[len(basis) - len(indices) + 1 :]
        for index, size in zip(reversed(indices), [Linear(1), *reversed(strides_within)], strict=True):
            stride = stride.times(size)
            term = facts.integer(index).times(stride)
            reach += max(term.high, -term.low)
            if len(indices) > 1 and not (fits(stride, 64) and fits(Linear(reach), 64)):
                return Message("is undefined if the index that it computes overflows")
        return None

    def _may_not_be_disjoint(self, op: Operation, basis: Sequence[Linear], facts: Facts) -> Message | None:
        indices, dynamic = segments(op)
        for size in dynamic:
            if facts.integer(size).low < 0:
                return Message("is `disjoint`, and so undefined if {} is negative", size)
        for index, bound in zip(reversed(indices), reversed(basis), strict=False):
            form = facts.integer(index)
            may_be_negative = form.low < 0 and any(index is later for later in indices[1:])
            if may_be_negative or (bound - form).low <= 0:
                return Message("is `disjoint`, and so undefined unless {} is within its basis", index)
        return None


MODELS: dict[str, Model] = {
    "apply": Mapped(min),
    "min": Mapped(min),
    "max": Mapped(max),
    "linearize_index": Linearize().considering("static_basis", "disjoint"),
    "delinearize_index": Delinearize().considering("static_basis"),
    "load": LoadOrStore(0, Kind.READ),
    "store": LoadOrStore(1, Kind.WRITE),
    "vector_load": VectorAccessor(0, Kind.READ),
    "vector_store": VectorAccessor(1, Kind.WRITE),
    "prefetch": Prefetch(),
    "dma_start": DmaStart(),
    "dma_wait": DmaWait(),
    "for": AffineFor().considering("lowerBoundMap", "upperBoundMap", "step").passing_through(fixed_arguments=1),
    "parallel": Parallel(),
    "if": AffineIf().considering("condition").passing_through(),
    "yield": FORWARDING.passing_through(to_parent=True),
}
