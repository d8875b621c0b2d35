"""The account that the Buffers view gives of a stage, with the op of its listing that each counted op belongs to."""

from collections.abc import Sequence
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bufferization.attribution import EmittedAllocation
from mlirnb.analysis.usage.lifetimes import Lifetime
from mlirnb.errors import Error
from mlirnb.ir.build import operands_of
from mlirnb.ir.origin import line_of, place_of
from mlirnb.ir.traverse import ancestors, values_of, walk
from mlirnb.pipeline.lookup import current_name
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import PASS
from mlirnb.questions.memory import Cost, Memory, memory_at, needs_bufferizing, stage_that_is_emitted
from mlirnb.semantics.shapes import is_tensor


class Account:
    """The IR that reaches One-Shot Bufferize is listed, but what the whole pipeline makes of it is counted."""

    def __init__(self, stages: Sequence[Stage], at: int, function: str | None) -> None:
        self.stage = stages[at]
        self.own = memory_at(stages, at, function)
        """That of the listed stage, with no later pass."""
        self.memory = _after_later_passes(stages, at, function) or self.own

    @property
    def costs(self) -> list[Cost]:
        return [*self.memory.copies, *self.memory.allocations]

    def op_of(self, cost: Cost) -> Operation:
        """The listed op that needs the allocation or copy."""
        attribution = cost.provenance.attribution
        if attribution and attribution.op in self._listed_ops:
            return attribution.op
        return self.listed(cost.op)

    def listed(self, op: Operation) -> Operation:
        """The listed op that a counted op came from."""
        if self.memory is self.own:
            return self.own.run.emitted.source_of(op) if self.own.run else op
        for outer in (op, *ancestors(op)):
            if place_of(outer) in self._by_place:
                return self._by_place[place_of(outer)]
        return self.stage.module

    def value_of(self, lifetime: Lifetime) -> SSAValue | None:
        """The listed value that stands for a buffer."""
        if lifetime.value is None or not self.own.run:
            return lifetime.value
        if cost := self._allocations.get(lifetime.op):
            return self._first_tensor_in(cost)
        counted, listed = values_of(lifetime.op), values_of(self.listed(lifetime.op))
        return listed[counted.index(lifetime.value)] if len(listed) == len(counted) else None

    def _first_tensor_in(self, allocation: Cost) -> SSAValue | None:
        op, attribution = self.op_of(allocation), allocation.provenance.attribution
        if isinstance(attribution, EmittedAllocation) and attribution.op is op and attribution.operand is not None:
            assert self.own.run
            aliases = self.own.run.state.get_aliasing_values(op, attribution.operand)
            if aliases:
                return aliases[0].value
            if not op.results:
                return operands_of(op)[attribution.operand]
        return next(iter([*filter(is_tensor, op.results), *op.results]), None)

    @cached_property
    def _allocations(self) -> dict[Operation, Cost]:
        return {cost.op: cost for cost in self.memory.allocations}

    @cached_property
    def _listed_ops(self) -> dict[Operation, None]:
        return dict.fromkeys(walk(self.stage.module))

    @cached_property
    def _by_place(self) -> dict[tuple[int, int], Operation]:
        """Where a lowering has made several ops of one, the last outermost one gives its result."""
        found: dict[tuple[int, int], Operation] = {}
        for op in filter(line_of, self._listed_ops):
            parent = op.parent_op()
            if not parent or place_of(parent) != place_of(op):
                found[place_of(op)] = op
        return found


def _after_later_passes(stages: Sequence[Stage], at: int, function: str | None) -> Memory | None:
    if at + 2 >= len(stages) or stages[at + 1].name != PASS:
        return None
    last = stage_that_is_emitted(stages)
    if not any(stage.changed for stage in stages[at + 2 : last + 1]) or needs_bufferizing(stages[last]):
        return None
    try:
        return memory_at(stages, last, current_name(stages, last, function) if function else None)
    except Error:  # a later pass has inlined or removed the function
        return None
