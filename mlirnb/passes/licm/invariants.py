"""Which values are the same on every trip of a loop, for passes that may run without `licm` before them."""

from collections.abc import Iterable
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import block_of
from mlirnb.passes.licm.judge import Judge, Ruling
from mlirnb.passes.licm.loops import Loop
from mlirnb.passes.licm.rules import HARMLESS, Decision
from mlirnb.semantics.registry import model_of


def _if_harmless(op: Operation, decision: Decision) -> bool:
    return decision is HARMLESS and not op.regions


class Invariants:
    """The values from outside a loop, and those that its ops compute from them without effects or traps."""

    def __init__(self, loop: Loop, judge: Judge) -> None:
        self.loop, self.judge = loop, judge

    @cached_property
    def rulings(self) -> dict[Operation, Ruling]:
        """For each op whose operands are invariant."""
        return {ruling.op: ruling for ruling in self.judge.rulings(self.loop, _if_harmless)}

    def __contains__(self, value: SSAValue) -> bool:
        if block_of(value) not in self.loop.blocks:
            return True
        ruling = self.rulings.get(self._candidates[value]) if value in self._candidates else None
        return ruling is not None and _if_harmless(ruling.op, ruling.decision)

    @cached_property
    def _candidates(self) -> dict[SSAValue, Operation]:
        """The results that depend on no value which the loop carries. The others need no ruling, which costs more."""
        loop = self.loop
        candidates: dict[SSAValue, Operation] = {}
        for op in loop.ops:
            inside = (value for value in operands_of(op) if block_of(value) in loop.blocks)
            if not model_of(op).fixed and all(value in candidates or value in loop.unchanged for value in inside):
                candidates |= dict.fromkeys(op.results, op)
        return candidates

    def ops_behind(self, values: Iterable[SSAValue]) -> list[Ruling]:
        """The ops that must leave the loop, in this order, for invariant values to be available before it."""
        needed: set[Operation] = set()
        pending = list(values)
        for value in pending:
            op = value.owner
            if isinstance(op, Operation) and op.parent in self.loop.blocks and op not in needed:
                needed.add(op)
                pending += operands_of(op)
        if not needed:
            return []
        return [ruling for op, ruling in self.rulings.items() if op in needed]
