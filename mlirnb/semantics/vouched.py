"""The model of an op that nothing here describes, but whose effects its engine knows."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.ir.message import Message
from mlirnb.semantics.memory import HIDDEN, VISIBLE, Effect, Facts, Kind
from mlirnb.semantics.pure import Pure
from mlirnb.semantics.shapes import integer_width

_READS = (Effect(Kind.READ, VISIBLE, certain=False), Effect(Kind.READ, HIDDEN, certain=False))


@dataclass(frozen=True)
class Vouched(Pure):
    """An op that writes nothing. What it reads is not known, but its operands escape, so `VISIBLE` covers them."""

    reads: bool
    is_speculatable: bool

    def unconsidered_attribute(self, op: Operation) -> None:
        return None  # the engine was asked about the op with all its attributes

    def effects(self, op: Operation) -> Sequence[Effect]:
        return _READS if self.reads else ()

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        if not self.is_speculatable:
            return Message("is not known to be safe to run early")
        return super().may_trap(op, facts)

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        """An integer that comes from no operand may well be the number of the thread."""
        return not op.operands and any(map(integer_width, op.results))


PURE_BY_ENGINE = Vouched(reads=False, is_speculatable=True)
EFFECT_FREE_BY_ENGINE = Vouched(reads=False, is_speculatable=False)
READ_ONLY_BY_ENGINE = Vouched(reads=True, is_speculatable=False)
