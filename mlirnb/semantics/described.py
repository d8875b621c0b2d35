"""The model behind `mlirnb.describe`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.origin import error_at
from mlirnb.semantics.memory import HIDDEN, Effect, Facts, Kind, Provenance, Root, Storage, View, unknown_lift
from mlirnb.semantics.model import Model
from mlirnb.semantics.shapes import shape_of


@dataclass(frozen=True)
class Described(Model):
    """An op as the user described it, by the positions of its operands and results."""

    reads: Sequence[int]
    writes: Sequence[int]
    frees: Sequence[int]
    allocates: Sequence[int]
    views: Mapping[int, int]
    can_trap: bool
    observable: bool

    def effects(self, op: Operation) -> Sequence[Effect]:
        touched = ((Kind.READ, self.reads), (Kind.WRITE, self.writes), (Kind.FREE, self.frees))
        effects = [Effect(kind, _pick(op, "operand", at)) for kind, positions in touched for at in positions]
        effects += [Effect(Kind.ALLOCATE, _pick(op, "result", at)) for at in self.allocates]
        if self.observable:
            effects.append(Effect(Kind.WRITE, HIDDEN))
        return effects

    def unconsidered_attribute(self, op: Operation) -> None:
        return None  # a description says all that the op does

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op) if self.reads else ()

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return Message("may trap, by its description") if self.can_trap else None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        if isinstance(value, OpResult) and value.index in self.views:
            return View(_pick(value.op, "operand", self.views[value.index]), unknown_lift)
        if isinstance(value, OpResult) and value.index in self.allocates:
            return Root(Storage.HEAP, value, shape_of(value))
        return Root(Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        accounted = {*self.reads, *self.writes, *self.frees, *self.views.values()}
        return [operand for at, operand in enumerate(operands_of(op)) if at not in accounted]


def _pick(op: Operation, kind: str, position: int) -> SSAValue:
    """The operand or result at a position that the description names."""
    values = operands_of(op) if kind == "operand" else op.results
    if position >= len(values):
        raise error_at(op, f"the description of '{op.name}' names {kind} {position}, which it lacks")
    return values[position]
