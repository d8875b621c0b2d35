"""The affine dialect."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, integers_in
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.semantics.affine_maps import apply_map, input_count, map_may_trap
from mlirnb.semantics.buffers import Accessor, DmaStart, DmaWait
from mlirnb.semantics.dialects.memref import Prefetch
from mlirnb.semantics.dialects.vector import contiguous
from mlirnb.semantics.linear import Linear, signed_range
from mlirnb.semantics.memory import Box, Facts, Kind
from mlirnb.semantics.model import FORWARDING, Bounds, Model
from mlirnb.semantics.pure import PURE, Pure, Total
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
        if not results or len(results) == 1:
            return results[0] if results else None
        return Linear.between(self.pick(r.low for r in results), self.pick(r.high for r in results))

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "map")


class MappedAccessor(Accessor):
    considered = Accessor.considered | {"map"}

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return apply_map(op, "map", operands_of(op)[self.position + 1 :], facts)

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "map")


class VectorAccessor(MappedAccessor):
    def box(self, op: Operation, facts: Facts) -> Box | None:
        start, vector = super().box(op, facts), op.operands[0] if self.position else op.results[0]
        return None if start is None else contiguous(op.operands[self.position], start, vector)


class AffineFor(For):
    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        lower_inputs, upper_inputs, _ = segments(op)
        lower = apply_map(op, "lowerBoundMap", lower_inputs, facts) or ()
        upper = apply_map(op, "upperBoundMap", upper_inputs, facts) or ()
        return [Bounds(op.regions[0].block.args[0], lower, upper, Linear(integers_in(op, "step")[0]))]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "lowerBoundMap", "upperBoundMap") or super().may_trap(op, facts)

    def guard(self, op: Operation) -> Message | None:
        lower, upper = map(_plain_bound, (op, op), ("lowerBoundMap", "upperBoundMap"), segments(op))
        return None if lower is None or upper is None else guard_loop(op, lower, upper)


def _plain_bound(op: Operation, name: str, inputs: tuple[SSAValue, ...]) -> SSAValue | int | None:
    result = (attribute_text(op, name) or "").partition("-> (")[2][:-2]
    if result in ("s0", "d0") and len(inputs) == 1:
        return inputs[0]
    return int(result) if result.removeprefix("-").isdigit() else None


class Parallel(CountedLoop):
    considered = CountedLoop.considered | {
        *("lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups", "steps", "reductions")
    }

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        variables, split = op.regions[0].block.args, input_count(op, "lowerBoundsMap")

        def grouped(side: str, inputs: Sequence[SSAValue]) -> list[list[Linear]]:
            results = iter(apply_map(op, f"{side}BoundsMap", inputs, facts) or ())
            sizes = integers_in(op, f"{side}BoundsGroups")
            return [list(islice(results, size)) for size in (sizes * len(variables))[: len(variables)]]  # or a splat

        lower, upper = grouped("lower", operands_of(op)[:split]), grouped("upper", operands_of(op)[split:])
        return list(map(Bounds, variables, lower, upper, map(Linear, integers_in(op, "steps"))))

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "lowerBoundsMap", "upperBoundsMap") or super().may_trap(op, facts)


class AffineIf(Branching):
    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return map_may_trap(op, "condition")


class Delinearize(Pure):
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


MODELS: dict[str, Model] = {
    "apply": Mapped(min),
    "min": Mapped(min),
    "max": Mapped(max),
    "linearize_index": PURE.considering("static_basis", "disjoint"),
    "delinearize_index": Delinearize().considering("static_basis"),
    "load": MappedAccessor(0, Kind.READ),
    "store": MappedAccessor(1, Kind.WRITE),
    "vector_load": VectorAccessor(0, Kind.READ),
    "vector_store": VectorAccessor(1, Kind.WRITE),
    "prefetch": Prefetch(),
    "dma_start": DmaStart(),
    "dma_wait": DmaWait(),
    "for": AffineFor().considering("lowerBoundMap", "upperBoundMap", "step"),
    "parallel": Parallel(),
    "if": AffineIf().considering("condition"),
    "yield": FORWARDING,
}
