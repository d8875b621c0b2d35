"""What a pass's hoisting costs in copies, found by bufferizing the IR before and after it.

A tensor that is defined outside a loop must keep its contents for the next trip. So an op in the loop that accumulates
into it, as a matmul does into its fill, works on a copy.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.attribution import EmittedCopy
from mlirnb.analysis.lineage import Lineage
from mlirnb.analysis.usage.amounts import Amount
from mlirnb.errors import Error
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import definer
from mlirnb.passes.licm.remarks import Hoisted
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import on_linalg
from mlirnb.questions.memory import Cost, Memory, memory_at
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor


class AddedCopy(NamedTuple):
    """A copy that is emitted only after the pass. The ops are those of the pass's stage."""

    cost: Cost
    user: Operation | None
    """The op that needs it."""
    hoisted: Operation | None
    """The hoisted op whose result it copies."""


class Price:
    """The accounts on both sides of a pass that hoisted ops on tensors."""

    def __init__(self, stage: Stage, hoisted: list[Operation], before: Memory, after: Memory) -> None:
        self._stage, self._hoisted, self._before, self._after = stage, set(hoisted), before, after
        self.before, self.after = before.totals, after.totals

    @cached_property
    def added(self) -> list[AddedCopy]:
        if not self.after.copies:
            return []
        later = Lineage(self._before.stage.module, self._after.stage.module).later
        old = Counter((later.get(_source(cost, self._before)), _operand(cost)) for cost in self._before.copies)
        added = []
        for cost in self._after.copies:
            user = _source(cost, self._after)
            old[user, _operand(cost)] -= 1
            if old[user, _operand(cost)] < 0:
                added.append(AddedCopy(cost, self._in_stage(user), self._culprit(cost)))
        return added

    def by_hoisted_op(self) -> dict[Operation, list[AddedCopy]]:
        groups = defaultdict(list)
        for copy in self.added:
            if copy.hoisted:
                groups[copy.hoisted].append(copy)
        return groups

    def _culprit(self, cost: Cost) -> Operation | None:
        attribution, run = cost.provenance.attribution, self._after.run
        if not run or not isinstance(attribution, EmittedCopy) or attribution.index is None:
            return None
        copied = attribution.op.operands[attribution.index]
        sources = [*run.state.find_definitions(copied), copied]
        if ends_a_trip(attribution.op):  # it is copied for the buffer that it was computed in
            sources += run.state.sharing.aliases_of(copied)
        definitions = (self._in_stage(definer(value)) for value in sources)
        return next((op for op in definitions if op in self._hoisted), None)

    def _in_stage(self, op: Operation) -> Operation | None:
        """The op itself, or the one that it was lowered from in order to be counted."""
        return op if self._after.stage is self._stage else self._by_place.get(place_of(op))

    @cached_property
    def _by_place(self) -> dict[tuple[int, int], Operation]:
        return {place_of(op): op for op in self._stage.lineage.new}


def hoisted_on_tensors(stage: Stage) -> list[Operation]:
    if stage.language.name != "mlir" or not stage.mentions("tensor<"):
        return []
    remarks = stage.hoisting.remarks if stage.hoisting else ()
    moved = (remark for remark in remarks if isinstance(remark, Hoisted) and remark.verdict != "sunk")
    return [remark.subject for remark in moved if any(map(is_tensor, remark.subject.results))]


def price_of(stages: Sequence[Stage], at: int, function: str | None = None) -> Price | None:
    """`None` if no op on tensors was hoisted, which takes no run to see, or if the IR cannot be bufferized."""
    known = stages[at].remember(_Prices, _Prices)
    if function not in known:
        known[function] = _price(stages, at, function)
    return known[function]


class _Prices(dict[str | None, Price | None]):
    """Those of one stage, by function."""


def _price(stages: Sequence[Stage], at: int, function: str | None) -> Price | None:
    stage = stages[at]
    hoisted = hoisted_on_tensors(stage)
    if not hoisted or not stage.previous:
        return None
    try:
        before = _account(stage.previous, stages[at:], function)
        after = _account(stage, stages[at + 1 :], function)
        return None if before.undecided or after.undecided else Price(stage, hoisted, before, after)
    except Error:
        return None


def total_of(copies: Sequence[AddedCopy]) -> Amount:
    return Amount.sum(copy.cost.total for copy in copies)


def _account(stage: Stage, later: Sequence[Stage], function: str | None) -> Memory:
    """The later stages give the options of the pipeline's own bufferization."""
    return memory_at([on_linalg(stage), *later], 0, function)


def ends_a_trip(op: Operation) -> bool:
    loop = op.parent_op()
    return loop is not None and model_of(loop).is_loop and op.next_op is None


def _operand(cost: Cost) -> int | None:
    """What tells apart the copies of one op, such as those of a loop's terminator."""
    attribution = cost.provenance.attribution
    return attribution.index if isinstance(attribution, EmittedCopy) else None


def _source(cost: Cost, memory: Memory) -> Operation:
    attribution = cost.provenance.attribution
    if attribution:
        return attribution.op
    return memory.run.emitted.source_of(cost.op) if memory.run else cost.op
