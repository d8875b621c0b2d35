"""Whether an op whose operands are invariant may leave a loop, and the reason either way.

Hoisting replaces any number of runs, none included, by one run before the loop. That is sound if:

1. The runs do not count singly: the op does not allocate, free, synchronize or act outside the program's memory.
   It always returns, or else only reads, is sure to run, and follows nothing with an effect. It then stops the program
   at the same point as before, or never.
2. Every run does the same: what the op reads is constant, or nothing that stays in the loop, the op included, writes
   it. If the op writes, nothing else in the loop writes there, or reads there before it.
3. The result does not depend on the thread, or the loop stays on one thread.
4. The op is sure to run on the first trip, or else it writes nothing and cannot trap.

A read that comes after a hoisted write needs no rule: it saw that write on every trip already.
"""

from collections import deque
from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from xdsl.ir import Block, Operation

from mlirnb.analysis.memory.aliases import AliasVerdict
from mlirnb.analysis.memory.conflicts import AccessIndex, Conflict
from mlirnb.analysis.memory.constancy import Constancy
from mlirnb.analysis.memory.effects import Access, Effects, Finding
from mlirnb.analysis.memory.separation import addresses_meet, apart_by_sizes
from mlirnb.analysis.memory.validity import Destination, Validity
from mlirnb.ir.message import Message, Reworded, mention, sentences
from mlirnb.ir.traverse import walk
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.loops import Loop, NotSureToRun
from mlirnb.passes.licm.remarks import Edit
from mlirnb.semantics.memory import HIDDEN, Kind, Storage
from mlirnb.semantics.registry import model_of

_FEW_WRITES = 16
_STOPS_NO_SOONER = Message("It may not return, but nothing with an effect comes before it.")


class Decision(NamedTuple):
    """Whether an op may leave a loop, and why."""

    moves: bool
    reason: Message
    blocker: Operation | None = None
    edit: Edit | None = None
    """A change to the input that may free the op."""


_IS_HARMLESS = Message("It has no effects and cannot trap, and its operands do not change in the loop.")
HARMLESS = Decision(True, Reworded(_IS_HARMLESS, ""))


class _Risk(NamedTuple):
    """What could go wrong if an op ran where it did not before."""

    what: Message
    edit: Edit | None = None
    """A change to the input that may rule it out."""


class FunctionFacts(Protocol):
    """What the rules ask about the function that an op is in."""

    effects: Effects

    def validity_at(self, op: Operation) -> Validity: ...

    def constancy_at(self, op: Operation) -> Constancy: ...


class Rules:
    """For one loop. The ops in `gone` count as hoisted already, and those in `speculated` were not sure to run."""

    def __init__(
        self, loop: Loop, gone: Container[Operation], speculated: Container[Operation], facts: FunctionFacts
    ) -> None:
        self.loop, self.gone, self.speculated = loop, gone, speculated
        self.facts, self.effects = facts, facts.effects
        self._constancy_relied_on: dict[Operation, Message] = {}

    def decide(self, op: Operation, not_sure_to_run: NotSureToRun | None) -> Decision:
        parts = walk(op) if op.regions else (op,)
        accesses = self.effects.within(parts)
        if lasting := self.effects.must_not_move(op) or reasons.lasting_effect(accesses):
            return Decision(False, Message("{}.", reasons.said_of(op, lasting)))
        stop = self.effects.may_not_return(op)
        if stop and (refusal := self._refusal_to_stop_early(op, stop, accesses, not_sure_to_run)):
            return refusal
        if refusal := self._memory_refusal(op, parts, accesses) or self.thread_refusal(op):
            return refusal
        if stop:
            return Decision(True, sentences(self._why_undisturbed(op, accesses), _STOPS_NO_SOONER))
        if not accesses and not self.effects.may_trap(op):
            return HARMLESS
        if not_sure_to_run and (risk := self._risk_of_speculation(op, accesses)):
            reason = Message("{}, and {}.", risk.what, not_sure_to_run.reason)
            return Decision(False, reason, not_sure_to_run.blocker, not_sure_to_run.unguarded or risk.edit)
        return Decision(True, self._why_undisturbed(op, accesses))

    def _refusal_to_stop_early(
        self, op: Operation, stop: Finding, accesses: list[Access], not_sure_to_run: NotSureToRun | None
    ) -> Decision | None:
        """For an op that may not return. As in LLVM, of the calls that may unwind only a guard moves."""
        model, said = model_of(op), reasons.said_of(op, stop)
        if not model.call(op) or any(access.kind is not Kind.READ for access in accesses):
            return Decision(False, Message("{}.", said))
        if not model.asserted(op) and (unwinds := self.effects.may_unwind(op)):
            return Decision(False, Message("{}.", reasons.said_of(op, stop if stop.op is unwinds.op else unwinds)))
        if not_sure_to_run:
            return Decision(False, Message("{}, and {}.", said, not_sure_to_run.reason), not_sure_to_run.blocker)
        if earlier := self._effect_before(op):
            return Decision(False, Message("{}, and {} has to run first.", said, mention(earlier)), earlier)
        return None

    def _effect_before(self, op: Operation) -> Operation | None:
        """An op that stays, comes earlier in the trip, and does more than read."""
        effectful = self._effectful
        while effectful and effectful[0] in self.gone:
            effectful.popleft()
        return effectful[0] if effectful and self._positions[effectful[0]] < self._positions[op] else None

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
        conflict = self._writers.conflict(read, self._stays)
        if not conflict:
            return None
        claim = self.facts.constancy_at(read.op).why_constant(read, self.loop.entry)
        if not claim:
            return conflict
        if not addresses_meet(read, conflict.access, self.effects.program):
            self._constancy_relied_on[read.op] = claim
            return None
        reason = Message("{} {} But this write can reach it, so that is not trusted.", conflict.alias.reason, claim)
        return conflict._replace(alias=conflict.alias._replace(reason=reason))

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

    def _risk_of_speculation(self, op: Operation, accesses: list[Access]) -> _Risk | None:
        for access in accesses:
            if access.kind is Kind.WRITE:
                return _Risk(reasons.writes(access))
        for accessor in dict.fromkeys(access.op for access in accesses):
            validity = self.facts.validity_at(op)
            if invalid := validity.may_trap(accessor, self._destination):
                return _Risk(reasons.may_fault(op, Finding(accessor, invalid)), validity.missing_promise(accessor))
        finding = self.effects.may_trap(op)
        if not finding:
            return None
        return _Risk(reasons.may_fault(op, finding) if accesses else reasons.said_of(op, finding))

    def _why_undisturbed(self, op: Operation, accesses: list[Access]) -> Message:
        """Why every run of an op that passed the rules does the same to memory."""
        if not accesses:
            return Message("")
        for access in accesses:
            if access.kind is Kind.WRITE:
                return reasons.same_write(access)
        if claim := self._why_all_constant(accesses):
            return claim
        if not self._changes:
            return Message("The loop writes no memory.")
        read, write = accesses[0], self._nearest_miss(accesses[0])
        if write is None or len(accesses) > 1 or read.op is not op:
            return Message("No write that stays in the loop reaches what it reads.")
        promised = reasons.by_declarations(self._writers.promised_apart(read, write))
        if apart := promised or self._only_apart_by_sizes(read, write):
            return reasons.not_even(write, apart)
        return reasons.not_reached_by(read, write, self.effects.aliases)

    def _why_all_constant(self, reads: list[Access]) -> Message | None:
        roots = [root for read in reads for root in read.place.roots]
        if all(root.constant and root.storage is not Storage.ARGUMENT for root in roots):
            return reasons.constant(reads)
        return self._constancy_relied_on.get(reads[0].op) if len(reads) == 1 else None

    def _only_apart_by_sizes(self, read: Access, write: Access) -> Message | None:
        by_sizes = apart_by_sizes(read, write, self.effects.program)
        if by_sizes and self.effects.aliases.of(read.place, write.place).verdict is not AliasVerdict.NO:
            return by_sizes
        return None

    def _nearest_miss(self, read: Access) -> Access | None:
        """The write that a reader is most likely to suspect: one into the same buffer, or else the first."""
        writes = [write for write in self._changes[:_FEW_WRITES] if self._stays(write) and write.place.base != HIDDEN]
        same_buffer = [write for write in writes if write.place.base == read.place.base]
        return next(iter(same_buffer or writes), None)

    def _stays(self, access: Access) -> bool:
        return access.op not in self.gone

    @cached_property
    def _changes(self) -> list[Access]:
        return self.effects.changes_within(self.loop.ops)

    @cached_property
    def _writers(self) -> AccessIndex:
        return self._index(self._changes)

    @cached_property
    def _readers(self) -> AccessIndex:
        return self._index([access for access in self.effects.within(self.loop.ops) if access.kind is Kind.READ])

    def _index(self, accesses: list[Access]) -> AccessIndex:
        has_scopes = any(access.scopes for access in accesses)
        return AccessIndex(accesses, self.effects.aliases, self.loop.declared_scopes if has_scopes else None)

    @cached_property
    def _effectful(self) -> deque[Operation]:
        def has_effect(op: Operation) -> bool:
            changes_memory = any(access.kind is not Kind.READ for access in self.effects.own(op))
            return changes_memory or (not op.regions and self.effects.must_not_move(op) is not None)

        return deque(filter(has_effect, self.loop.ops))

    @cached_property
    def _destination(self) -> Destination:
        return Destination(self.loop.on_entry, self.speculated)

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.loop.ops)}

    @cached_property
    def _thread_switch(self) -> Operation | None:
        return next((op for op in self.loop.ops if model_of(op).may_switch_thread(op)), None)
