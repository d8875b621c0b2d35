"""Whether an op whose operands are invariant may leave a loop, and the reason either way.

Hoisting replaces any number of runs, none included, by one run before the loop. That is sound if:

1. The runs do not count singly: the op does not allocate, free, synchronize or act outside the program's memory,
   and it always returns.
2. Every run does the same: nothing that stays in the loop, the op included, writes what the op reads. If the op
   writes, nothing else in the loop writes there, or reads there before it.
3. The result does not depend on the thread, or the loop stays on one thread.
4. The op is sure to run on the first trip, or else it writes nothing and cannot trap.

A read that comes after a hoisted write needs no rule: it saw that write on every trip already.
"""

from collections.abc import Callable, Container, Sequence
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Block, Operation

from mlirnb.analysis.memory.conflicts import AccessIndex, Conflict
from mlirnb.analysis.memory.effects import Access, Effects, Finding
from mlirnb.analysis.memory.validity import Validity
from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import walk
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.loops import Loop, NotSureToRun
from mlirnb.passes.licm.remarks import Edit
from mlirnb.semantics.memory import HIDDEN, Kind
from mlirnb.semantics.registry import model_of

_FEW_WRITES = 16


class Decision(NamedTuple):
    """Whether an op may leave a loop, and why."""

    moves: bool
    reason: Message
    blocker: Operation | None = None
    edit: Edit | None = None
    """A change to the input that may free the op."""


HARMLESS = Decision(True, Message("It has no effects and cannot trap, and its operands do not change in the loop."))


class Rules:
    """For one loop. The ops in `gone` count as hoisted already."""

    def __init__(
        self, loop: Loop, gone: Container[Operation], effects: Effects, validity_at: Callable[[Operation], Validity]
    ) -> None:
        self.loop, self.gone, self.effects, self.validity_at = loop, gone, effects, validity_at

    def decide(self, op: Operation, not_sure_to_run: NotSureToRun | None) -> Decision:
        parts = walk(op) if op.regions else (op,)
        accesses = self.effects.within(parts)
        refusal = (
            self._each_run_counts(op, accesses) or self._memory_refusal(op, parts, accesses) or self.thread_refusal(op)
        )
        if refusal:
            return refusal
        if not accesses and not self.effects.may_trap(op):
            return HARMLESS
        if not_sure_to_run and (risk := self._risk_of_speculation(op, accesses)):
            reason = Message("{}, and {}.", risk, not_sure_to_run.reason)
            return Decision(False, reason, not_sure_to_run.blocker, not_sure_to_run.unguarded)
        return Decision(True, self._why_undisturbed(op, accesses))

    def _each_run_counts(self, op: Operation, accesses: list[Access]) -> Decision | None:
        finding = self.effects.must_not_move(op) or reasons.lasting_effect(accesses) or self.effects.may_not_return(op)
        return Decision(False, Message("{}.", reasons.said_of(op, finding))) if finding else None

    def _memory_refusal(self, op: Operation, parts: Sequence[Operation], accesses: list[Access]) -> Decision | None:
        if not accesses:
            return None
        own = set(parts)
        inner_blocks: set[Block | None] = {part.parent for part in parts[1:]}
        for access in accesses:
            if access.op is not op:
                access = access._replace(place=self.effects.places.over_all_runs(access.place, inner_blocks))
            if access.kind is Kind.READ:
                conflict = self._conflict_with_read(access)
            else:
                conflict = self._conflict_with_write(access, op, own)
            if conflict and conflict.access.op in own:
                return Decision(False, reasons.overwrites_itself(conflict), edit=reasons.argument_to_mark(conflict))
            if conflict:
                reason = reasons.blocked_by(access, conflict)
                return Decision(False, reason, conflict.access.op, reasons.argument_to_mark(conflict))
        return None

    def _conflict_with_read(self, read: Access) -> Conflict | None:
        if _is_constant(read):
            return None
        return self._writers.conflict(read, self._stays)

    def _conflict_with_write(self, write: Access, op: Operation, own: set[Operation]) -> Conflict | None:
        def is_other_write(other: Access) -> bool:
            return other.op not in own and self._stays(other)

        def is_earlier_read(other: Access) -> bool:
            return self._positions[other.op] < self._positions[op] and self._stays(other)

        return self._writers.conflict(write, is_other_write) or self._readers.conflict(write, is_earlier_read)

    def thread_refusal(self, op: Operation) -> Decision | None:
        switch = self._thread_switch
        if not switch or not self.effects.depends_on_thread(op):
            return None
        text = "its result may depend on the thread, and the code after {} may run on another."
        return Decision(False, Message(text, mention(switch)), switch)

    def _risk_of_speculation(self, op: Operation, accesses: list[Access]) -> Message | None:
        """What could go wrong if the op ran where it did not before."""
        for access in accesses:
            if access.kind is Kind.WRITE:
                return reasons.writes(access)
        for accessor in dict.fromkeys(access.op for access in accesses):
            if invalid := self.validity_at(op).may_trap(accessor):
                return reasons.said_of(op, Finding(accessor, invalid))
        finding = self.effects.may_trap(op)
        return reasons.said_of(op, finding) if finding else None

    def _why_undisturbed(self, op: Operation, accesses: list[Access]) -> Message:
        """Why every run of an op that passed the rules does the same to memory."""
        if not accesses:
            return Message("")
        for access in accesses:
            if access.kind is Kind.WRITE:
                return reasons.same_write(access)
        if all(map(_is_constant, accesses)):
            return reasons.constant(accesses)
        if not self._changes:
            return Message("The loop writes no memory.")
        write = self._nearest_miss(accesses[0])
        if write is None or len(accesses) > 1 or accesses[0].op is not op:
            return Message("No write that stays in the loop reaches what it reads.")
        return reasons.not_reached_by(accesses[0], write, self.effects.aliases)

    def _nearest_miss(self, read: Access) -> Access | None:
        """The write that a reader is most likely to suspect: one into the same buffer, or else the first."""
        writes = [write for write in self._changes[:_FEW_WRITES] if self._stays(write) and write.place.base != HIDDEN]
        same_buffer = [write for write in writes if write.place.base == read.place.base]
        return next(iter(same_buffer or writes), None)

    def _stays(self, access: Access) -> bool:
        return access.op not in self.gone

    @cached_property
    def _accesses(self) -> list[Access]:
        return self.effects.within(self.loop.ops)

    @cached_property
    def _changes(self) -> list[Access]:
        return [access for access in self._accesses if access.kind in (Kind.WRITE, Kind.FREE)]

    @cached_property
    def _writers(self) -> AccessIndex:
        return AccessIndex(self._changes, self.effects.aliases)

    @cached_property
    def _readers(self) -> AccessIndex:
        return AccessIndex((access for access in self._accesses if access.kind is Kind.READ), self.effects.aliases)

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.loop.ops)}

    @cached_property
    def _thread_switch(self) -> Operation | None:
        return next((op for op in self.loop.ops if model_of(op).may_switch_thread(op)), None)


def _is_constant(access: Access) -> bool:
    return all(root.constant for root in access.place.roots)
