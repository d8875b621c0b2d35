"""Whether an op whose operands are invariant may leave a loop, and the reason either way."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, Operation

from mlirnb.analysis.aliases import Verdict
from mlirnb.analysis.conflicts import AccessIndex, Conflict, apart_by_tags
from mlirnb.analysis.effects import Access, Effects, Finding
from mlirnb.analysis.validity import Validity
from mlirnb.analysis.wording import describe_root, name_place
from mlirnb.ir.traverse import walk
from mlirnb.message import Message, mention, sentences
from mlirnb.passes.licm.loops import Doubt, Loop
from mlirnb.passes.licm.remarks import Edit
from mlirnb.semantics.memory import Kind, Storage
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of

PLAIN = Message("It has no effects and cannot trap, and its operands do not change in the loop.")


class Decision(NamedTuple):
    moves: bool
    reason: Message
    blocker: Operation | None = None
    edit: Edit | None = None
    speculated: bool = False
    """Whether it moves to where it may not have run."""


FREE = Decision(True, PLAIN)


class Rules:
    def __init__(self, loop: Loop, effects: Effects, validity: Callable[[Operation], Validity]) -> None:
        self.loop, self.effects, self.validity = loop, effects, validity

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

    def decide(self, op: Operation, doubt: Doubt | None) -> Decision:
        parts = walk(op) if op.regions else (op,)
        accesses = self.effects.within(parts)
        refusal = self._pinned(op, accesses) or self._conflict(op, parts, accesses) or self.thread_refusal(op)
        if refusal:
            return refusal
        if not accesses and not self.effects.hazard(op):
            return FREE
        if doubt and (risk := self._risk(op, accesses)):
            return Decision(False, Message("{}, and {}.", risk, doubt.reason), doubt.blocker, doubt.unguarded)
        return Decision(True, self._why_undisturbed(op, accesses), speculated=doubt is not None)

    def thread_refusal(self, op: Operation) -> Decision | None:
        switch = self._thread_switch
        if not switch or not self.effects.depends_on_thread(op):
            return None
        text = "its result may depend on the thread, and the code after {} may run on another."
        return Decision(False, Message(text, mention(switch)), switch)

    def _risk(self, op: Operation, accesses: list[Access]) -> Message | None:
        """What could go wrong if the op ran where it did not before."""
        for access in accesses:
            if access.kind is Kind.WRITE:
                return Message("it {} {}", "writes" if access.certain else "may write", name_place(access.place))
        for accessor in dict.fromkeys(access.op for access in accesses):
            if invalid := self.validity(op).may_trap(accessor):
                return _say(op, Finding(accessor, invalid))
        finding = self.effects.hazard(op)
        return _say(op, finding) if finding else None

    def _pinned(self, op: Operation, accesses: list[Access]) -> Decision | None:
        finding = self.effects.pin(op)
        for access in () if finding else accesses:
            if access.kind is Kind.ALLOCATE:
                finding = Finding(access.cause, Message("allocates, and `licm` never lets trips share an allocation"))
            elif access.kind is not Kind.READ and access.place.roots[0].subject is None:
                finding = Finding(access.cause, _outside_effect(access))
            elif access.kind is Kind.FREE:
                finding = Finding(
                    access.cause, Message("frees {}" if access.certain else "may free {}", name_place(access.place))
                )
            if finding:
                break
        finding = finding or self.effects.stall(op)
        return Decision(False, Message("{}.", _say(op, finding))) if finding else None

    def _conflict(self, op: Operation, parts: Sequence[Operation], accesses: list[Access]) -> Decision | None:
        if not accesses:
            return None
        own = set(parts)
        inner_blocks: set[Block | None] = {part.parent for part in parts[1:]}
        for access in accesses:
            if access.op is not op:
                access = access._replace(place=self.effects.places.over_all_runs(access.place, inner_blocks))
            if access.kind is Kind.READ:
                constant = all(root.constant for root in access.place.roots)
                found = None if constant else self._writers.conflict(access, self._still_in)
            else:
                found = self._writers.conflict(access, lambda w: w.op not in own and self._still_in(w))
                # A later read sees this write on every trip, wherever the write stands.
                found = found or self._readers.conflict(
                    access, lambda r: self._positions[r.op] < self._positions[op] and self._still_in(r)
                )
            if found:
                return _refusal(access, found, found.access.op in own)
        return None

    def _still_in(self, access: Access) -> bool:
        return access.op.parent in self.loop.blocks

    def _why_undisturbed(self, op: Operation, accesses: list[Access]) -> Message:
        if not accesses:
            return Message("")
        written = next((access for access in accesses if access.kind is Kind.WRITE), None)
        if written:
            text = "Every trip writes the same to {}, and nothing else in the loop writes there or reads it earlier."
            return Message(text, name_place(written.place))
        read = accesses[0]
        if all(root.constant for access in accesses for root in access.place.roots):
            return Message("{} is constant.", name_place(read.place))
        write = (
            next((w for w in self._changes if w.place.base == read.place.base), None)
            if len(self._changes) < 16
            else None
        )
        write = write or next(iter(self._changes), None)
        if not write or not self._still_in(write):
            return Message("Nothing left in the loop writes what it reads." if write else "The loop writes no memory.")
        aliases, other = self.effects.aliases, write.place
        if len(accesses) > 1 or read.op is not op:
            return Message("No write in the loop reaches anything that it reads.")
        apart = apart_by_tags(read, write) or (lambda: aliases.explained(read.place, other).reason)
        return Message("No write in the loop reaches it, not even {}. {}", mention(write.op), apart)


def _say(op: Operation, finding: Finding) -> Message:
    if finding.op is op:
        return Message("it {}", finding.what)
    return Message("it runs {}, which {}", mention(finding.op), finding.what)


def stall_doubt(op: Operation, stall: Finding) -> Doubt:
    if stall.op is op:
        return Doubt(Message("{} comes first, which {}", mention(op), stall.what), op)
    return Doubt(Message("{} comes first and runs {}, which {}", mention(op), mention(stall.op), stall.what), op)


def _outside_effect(access: Access) -> Message:
    if model_of(access.cause).synchronizes(access.cause):
        return Message("may synchronize with other threads")
    if model_of(access.cause).call(access.cause) or access.place.roots[0].storage is not Storage.HIDDEN:
        return Message("may change memory or state that cannot be seen from here")
    return Message("has an effect outside the program's memory")


def _refusal(access: Access, conflict: Conflict, is_own: bool) -> Decision:
    other, alias = conflict
    if is_own:
        return Decision(
            False, Message("it may write what it reads, so each run can differ. {}", alias.reason), edit=_edit(conflict)
        )
    if model_of(other.cause) is UNDESCRIBED:
        text = "{} has no description, so it may touch any memory. `mlirnb.describe` gives it one."
        return Decision(False, Message(text, mention(other.cause)), other.op)
    if model_of(other.cause).synchronizes(other.cause) and other.place.value is None:
        through = Message("") if other.cause is other.op else Message(" through {}", mention(other.cause))
        text = "{} may synchronize with other threads{}, and they may use the same memory."
        return Decision(False, Message(text, mention(other.op), through), other.op)
    sure = alias.verdict is Verdict.MUST and other.certain and access.certain
    if other.kind is Kind.READ:
        action = "reads that memory first" if sure else "may read that memory first"
    elif other.kind is Kind.FREE:
        action = "may free that memory"
    elif access.kind is Kind.READ:
        action = "overwrites what it reads" if sure else "may overwrite what it reads"
    else:
        action = "writes there too" if sure else "may write there too"
    through = Message("") if other.cause is other.op else Message(", through {}", mention(other.cause))
    vague = other.place.value is None and other.place.roots[0].subject is None
    reach = Message("It can reach {}.", describe_root(other.place.roots[0])) if vague else None
    reason = sentences(Message("{} {}{}.", mention(other.op), action, through), reach, alias.reason)
    return Decision(False, reason, other.op, _edit(conflict))


def _edit(conflict: Conflict) -> Edit | None:
    """An argument that may be declared unaliased."""
    roots = conflict.alias.roots
    if not roots or roots[0] == roots[1]:
        return None
    arguments = (root.subject for root in roots if root.storage is Storage.ARGUMENT and not root.exclusive)
    return next((argument for argument in arguments if isinstance(argument, BlockArgument)), None)
