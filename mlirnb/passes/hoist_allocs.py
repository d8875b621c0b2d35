"""Lets one buffer serve all trips of a loop, in place of a new one for each.

A new buffer's contents are undefined, so what the last trip left in it will do. That is all that a trip can notice if:

1. The op only allocates, and its size is the same on every trip. On the stack, that size is a constant.
2. The trips run one after another.
3. The buffer's address stays in its trip: it is not stored, compared as a number, handed to code that may keep it, or
   carried to another trip or out of the loop.
4. It is never freed in the loop, or once on each trip that allocates it. That free then follows the loop.
5. The first trip surely allocates it, or it is small enough to be allocated in vain.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.memory.allocation_size import allocation_size
from mlirnb.ir.attributes import text_of
from mlirnb.ir.build import insert_before, operands_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.message import Message, Reworded, mention
from mlirnb.ir.traverse import ancestors, values_of
from mlirnb.passes.licm.exits import exits_of
from mlirnb.passes.licm.invariants import Invariants
from mlirnb.passes.licm.journal import Journal
from mlirnb.passes.licm.judge import Judge
from mlirnb.passes.licm.loops import Loop
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.passes.licm.rewriting import LoopRewrite
from mlirnb.passes.licm.rounds import rounds_in
from mlirnb.passes.licm.rules import Decision
from mlirnb.passes.licm.sequence import refusal_of_loop
from mlirnb.semantics.buffers import Allocator
from mlirnb.semantics.memory import Choice, Kind, Root, Storage, View
from mlirnb.semantics.model import Forwarding
from mlirnb.semantics.registry import model_of

# The most bytes that are allocated on a path that had no need of them.
_SPARE_BYTES = {Storage.STACK: 2**15, Storage.HEAP: 2**23}
_SHARED = Message("One buffer serves all trips: its size is the same on each, and none keeps its address.")


@dataclass(frozen=True)
class HoistAllocs(LoopRewrite):
    """Let one buffer serve all trips of a loop."""

    if_silent = Message("`hoist-allocs` found no op in a loop that allocates.")

    def rewrite(self, scope: Operation, analyses: Analyses, journal: Journal) -> None:
        judge = Judge(analyses)
        for loops in rounds_in(scope, analyses.program):
            plans = [_LoopPlan(loop, judge, journal) for loop in loops.loops()]
            # One loop's exit may lead straight into the next, so all preheaders come before any new exit block.
            for plan in plans:
                plan.hoist_allocations()
            for plan in plans:
                plan.sink_frees()
            if any(plan.buffers for plan in plans):
                analyses.invalidate(scope)


class _Scratch(NamedTuple):
    """A buffer that can leave its loop."""

    allocation: Operation
    free: Operation | None


class _LoopPlan:
    """Decides for one loop when it is made, and edits later."""

    def __init__(self, loop: Loop, judge: Judge, journal: Journal) -> None:
        self.loop, self.journal, self.effects = loop, journal, judge.analyses.effects
        self.invariants, self.exits = Invariants(loop, judge), exits_of(loop)
        self.buffers: list[_Scratch] = []
        for op in loop.ops:
            if any(effect.kind is Kind.ALLOCATE for effect in model_of(op).effects(op)):
                decided = self._decide(op)
                if isinstance(decided, _Scratch):
                    self.buffers.append(decided)
                else:
                    journal.note_refusal(Blocked(op, "blocked", _stays(loop, decided.reason), decided.blocker))

    def hoist_allocations(self) -> None:
        sizes = (value for scratch in self.buffers for value in operands_of(scratch.allocation))
        for ruling in self.invariants.ops_behind(sizes):
            self.journal.hoist(ruling, self.loop)
        for scratch in self.buffers:
            self.journal.hoist(self.invariants.rulings[scratch.allocation], self.loop, _SHARED)

    def sink_frees(self) -> None:
        frees = {scratch.free: scratch.allocation for scratch in self.buffers if scratch.free}
        if not frees:
            return
        first, *others = [way_out.start() for way_out in self.exits]
        for free, allocation in frees.items():
            free.operands = [allocation.results[0]]  # another name for it stays in the loop
            insert_before(free, first)
            for start in others:
                insert_before(copy_op(free)[free], start)
            self.journal.note_move(free, self.loop, "sunk", Message("It frees the buffer that all trips share."))

    def _decide(self, op: Operation) -> _Scratch | Decision:
        root = self.effects.places.source(op.results[0])
        only_allocates = isinstance(model_of(op), Allocator) and len(model_of(op).effects(op)) == 1
        if not only_allocates or not isinstance(root, Root) or root.storage not in _SPARE_BYTES:
            return Decision(False, Message("it may do more than allocate, such as give the buffer its contents."))
        if refusal := self._loop_refusal or self._cannot_go_first(op, root) or self._outlives_trip(root):
            return refusal
        frees = [user for _, user in self._uses(op.results[0]) if self._may_free(user)]
        return self._refusal_of_frees(op, frees) or _Scratch(op, next(iter(frees), None))

    def _cannot_go_first(self, op: Operation, root: Root) -> Decision | None:
        for size in operands_of(op):
            if size not in self.invariants:
                in_ir = Message("its size depends on {}, which is computed in the loop.", size)
                return Decision(False, Reworded(in_ir, "its size is computed in the loop."))
        ruling = self.invariants.rulings.get(op)
        if not ruling:
            holder = next((outer for outer in ancestors(op) if outer.parent in self.loop.blocks), None)
            where = mention(holder) if holder else Message("an inner loop")
            return Decision(False, Message("it cannot leave {}.", where), holder)
        return _refusal_of_size(root, ruling.is_sure_to_run)

    def _outlives_trip(self, root: Root) -> Decision | None:
        assert isinstance(root.subject, SSAValue)
        if captor := self.effects.aliases.escapes.captor(root):
            text = "its address gets away through {}, so the trips' buffers may be told apart."
            return Decision(False, Message(text, mention(captor)), captor)
        for value, user in self._uses(root.subject):
            if user.parent not in self.loop.blocks:
                return Decision(False, Message("{} uses it after the loop.", mention(user)), user)
            if self._hands_on(user, value):
                return Decision(False, Message("{} hands it on, so it may outlive its trip.", mention(user)), user)
        return None

    def _hands_on(self, user: Operation, value: SSAValue) -> bool:
        model = model_of(user)
        if model.is_return or (isinstance(model, Forwarding) and (user.results or user.next_op is None)):
            return True
        sources = map(self.effects.places.source, values_of(user))
        return model.is_loop or any(isinstance(source, Choice) and value in source.options for source in sources)

    def _uses(self, buffer: SSAValue) -> Iterator[tuple[SSAValue, Operation]]:
        """Each use of the buffer or of a view of it."""
        views = {buffer: None}
        pending = [buffer]
        for value in pending:
            for user in dict.fromkeys(use.operation for use in value.uses):
                yield value, user
                for result in user.results:
                    source = self.effects.places.source(result)
                    if isinstance(source, View) and source.base is value and result not in views:
                        views[result] = None
                        pending.append(result)

    def _may_free(self, op: Operation) -> bool:
        return any(access.kind is Kind.FREE for access in self.effects.own(op))

    def _refusal_of_frees(self, allocation: Operation, frees: list[Operation]) -> Decision | None:
        if not frees:
            return None
        free = frees[-1]
        only_frees = all(access.kind is Kind.FREE and access.certain for access in self.effects.own(free))
        if not only_frees or model_of(free).call(free) or not self._takes_only(free, allocation.results[0]):
            return Decision(False, Message("{} may free it, and cannot be moved with it.", mention(free)), free)
        if len(frees) > 1 or free.parent is not allocation.parent:
            return Decision(False, Message("{} may not run just once on each trip.", mention(free)), free)
        if not self._has_place_after:
            return Decision(False, Message("there is no place after the loop for {}.", mention(free)), free)
        if thrower := self._thrower:
            return Decision(False, Message("{} may unwind past a free after the loop.", mention(thrower)), thrower)
        return None

    def _takes_only(self, free: Operation, buffer: SSAValue) -> bool:
        """Whether the buffer can stand for the op's one operand, as for the `fir.declare` of Flang's temporaries."""
        operands = operands_of(free)
        if len(operands) != 1 or text_of(operands[0].type) != text_of(buffer.type):
            return False
        return self.effects.aliases.extents.original(operands[0]) is buffer

    @cached_property
    def _has_place_after(self) -> bool:
        return bool(self.exits) and all(way_out.can_take_ops() for way_out in self.exits)

    @cached_property
    def _thrower(self) -> Operation | None:
        return next((op for op in self.loop.ops if model_of(op).may_unwind(op)), None)

    @cached_property
    def _loop_refusal(self) -> Decision | None:
        return refusal_of_loop(self.loop)


def _refusal_of_size(root: Root, is_sure_to_run: bool) -> Decision | None:
    if root.storage is Storage.STACK and (root.shape is None or None in root.shape):
        return Decision(False, Message("it takes an unknown amount of stack, which the loop may give back each trip."))
    if is_sure_to_run:
        return None
    size = allocation_size(root)
    if size is None:
        return Decision(False, Message("it may never run, and its size is not known to be small."))
    if size > _SPARE_BYTES[root.storage]:
        return Decision(False, Message("it may never run, and it is too large to allocate in vain."))
    return None


def _stays(loop: Loop, cause: Message) -> Message:
    in_source = Message("Each trip of {} allocates a new buffer, because {}", loop.name, cause)
    return Reworded(Message("Stays in {}: {}", loop.name, cause), in_source)
