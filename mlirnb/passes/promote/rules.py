"""Whether a location may be kept in a value through a loop, and whether its stores may then wait for the loop's end.

Its loads may take the value last stored, or one loaded before the loop, if:

1. Nothing else in the loop may write or free it. What other threads do counts as a write of each op that synchronizes.
2. The trips run in order, on one thread.
3. The load before the loop cannot trap: the first trip surely accesses the location, the code just before the loop has
   stored to it, or it is known to be there.

Its stores may be replaced by one at each exit if, besides:

4. Nothing else in the loop may read it.
5. The loop is left only by its exits, or else the memory ends with the function, to which no `longjmp` can come
   back. A loop that never ends does no harm, since by 1 and 4 nobody looks.
6. Each path to an exit has stored to it. A new store could trap, or race with another thread.

Where 3 or 6 fails only because the loop may not run at all, the loop is put in an `if` on its bounds.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.memory.aliases import AliasVerdict
from mlirnb.analysis.memory.conflicts import AccessIndex, Conflict
from mlirnb.analysis.memory.effects import Access, Finding
from mlirnb.analysis.memory.validity import Destination
from mlirnb.ir.message import Message, Reworded, mention, only_in_ir, sentences
from mlirnb.ir.traverse import blocks_of
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.exits import Exit, exits_of
from mlirnb.passes.licm.judge import Judge
from mlirnb.passes.licm.loops import BranchLoop, Loop, NotSureToRun, StructuredLoop
from mlirnb.passes.licm.rules import Decision
from mlirnb.passes.licm.sequence import refusal_of_loop
from mlirnb.passes.promote.accesses import LoopAccesses
from mlirnb.passes.promote.locations import Addresses, Location, plain_access
from mlirnb.passes.promote.versions import Tracker, Version
from mlirnb.semantics.memory import Kind, Root, Storage
from mlirnb.semantics.registry import model_of

_OPS_BEFORE = 64


@dataclass
class Promotion:
    """How one location is to be kept in a value."""

    location: Location
    seen_by: dict[Operation, Version]
    """For each load, the version that takes its place."""
    at_exits: dict[Exit, Version] | None
    """What each exit is to store; `None` if the stores stay."""
    versions: list[Version]
    initial: Version
    load_like: Operation | None = None
    """The pattern for the load before the loop, if one is needed."""
    store_like: Operation | None = None
    is_speculative: bool = False
    needs_guard: bool = False
    has_one_tag: bool = False


class Rules:
    """For one loop. `built` has the versions that inner loops hold already, under a store that stayed there."""

    def __init__(
        self,
        loop: Loop,
        judge: Judge,
        addresses: Addresses,
        built: Mapping[Operation, list[Version]],
        setjmp: Operation | None,
    ) -> None:
        self.setjmp = setjmp
        """A call in the loop's function that may return twice."""
        self.loop, self.judge, self.addresses, self.built = loop, judge, addresses, built
        self.effects = judge.analyses.effects
        self.exits, self.accesses = exits_of(loop), LoopAccesses(loop, self.effects)

    def decide(self, location: Location) -> tuple[Promotion | None, Decision | None]:
        """What can be done, and why any stores have to stay."""
        if refusal := self._loop_refusal or self._other_write(location):
            return None, refusal
        tracker = Tracker(location, self.loop, self.effects.program, self._sure_blocks)
        if tracker.obstacle:
            return None, _cannot_pass(tracker.obstacle)
        refusal = self._other_read(location) or self._unseen_exit(location)
        if not refusal:
            whole = self._with_stores(location, tracker)
            if isinstance(whole, Promotion):
                return whole, None
            refusal = whole
        # A vector may fill many registers, which is worth it only if its stores go too.
        if not location.loads or location.holds_vector:
            return None, refusal
        loads_only = self._plan(location, tracker, None)
        return (loads_only, refusal) if isinstance(loads_only, Promotion) else (None, loads_only)

    def _with_stores(self, location: Location, tracker: Tracker) -> Promotion | Decision:
        states = {way_out: tracker.at_exit(way_out) for way_out in self.exits}
        is_stored = tracker.is_stored_on_first_trip or all(state.is_stored for state in states.values())
        is_stored_before = self._is_stored_before(location)
        if not is_stored and not is_stored_before:
            return self._adds_a_store(location, Message("the loop may end without having stored there"))
        may_not_run = None if is_stored_before else self._may_not_run
        if may_not_run and not self._can_guard:
            return self._adds_a_store(location, may_not_run.reason)
        plan = self._plan(location, tracker, {way_out: state.version for way_out, state in states.items()})
        if isinstance(plan, Promotion):
            plan.store_like = self._least_aligned(location.stores)
            plan.needs_guard = plan.needs_guard or may_not_run is not None
        return plan

    def _adds_a_store(self, location: Location, cause: Message) -> Decision:
        escapes = self.effects.aliases.escapes
        if all(root.storage is Storage.STACK and not escapes.captor(root) for root in self._roots(location)):
            return Decision(False, Message("{}, and no path is given a store that it did not have.", cause))
        text = "{}. A store after it would then be a new one, which could trap or race with another thread."
        return Decision(False, Message(text, cause))

    def _plan(self, location: Location, tracker: Tracker, at_exits: dict[Exit, Version] | None) -> Promotion | Decision:
        built = (version for store in location.stores for version in self.built.get(store, ()))
        versions = tracker.to_build([*tracker.seen_by.values(), *(at_exits or {}).values()], built)
        for version in versions:
            if obstacle := version.obstacle():
                return _cannot_pass(obstacle)
        plan = Promotion(location, tracker.seen_by, at_exits, versions, tracker.initial)
        plan.has_one_tag = len({access.tag for access in self.effects.within(location.ops)}) == 1
        if tracker.initial not in versions:
            return plan
        return self._choose_first_load(plan, tracker.first_access) or plan

    def _choose_first_load(self, plan: Promotion, first_access: Operation | None) -> Decision | None:
        """Fills in how the location is loaded before the loop, or says why it cannot be."""
        location = plan.location
        plan.load_like = self._least_aligned([*location.loads, *location.stores])
        not_sure_to_run = self._may_not_reach(first_access)
        if (not not_sure_to_run and not self._may_not_run) or self._is_stored_before(location):
            return None
        pattern = self._least_aligned(location.loads or location.stores)
        risk = self._risk_of_loading(pattern)
        if not risk:
            plan.load_like, plan.is_speculative = pattern, True
            return None
        if not not_sure_to_run and self._can_guard:
            plan.needs_guard = True
            return None
        not_sure_to_run = not_sure_to_run or self._may_not_run
        assert not_sure_to_run
        reason = Message("a load before the loop {}, and {}.", Reworded(risk, "might fault"), not_sure_to_run.reason)
        return Decision(False, reason, not_sure_to_run.blocker)

    def _risk_of_loading(self, access: Operation) -> Message | None:
        destination = Destination(self.loop.on_entry, speculated=self._positions)
        if invalid := self.judge.validity_at(access).may_trap(access, destination):
            return invalid
        finding = self.effects.may_trap(access)
        return finding.what if finding else None

    def _may_not_reach(self, access: Operation | None) -> NotSureToRun | None:
        """Why a first trip may not get as far as the access."""
        if not access:
            return NotSureToRun(Message("the first trip may not access it"))
        stop = self._first_stop
        if stop and self._positions[stop[0]] <= self._positions[access]:
            return NotSureToRun(Message("{} comes first, and {}", mention(stop[0]), reasons.said_of(*stop)), stop[0])
        return None

    def _other_write(self, location: Location) -> Decision | None:
        for access, conflict in self._conflicts(location, self.accesses.writers):
            reason = reasons.blocked_by(access._replace(kind=Kind.WRITE), conflict)
            return Decision(False, reason, conflict.access.op, reasons.argument_to_mark(conflict))
        return None

    def _other_read(self, location: Location) -> Decision | None:
        for _, conflict in self._conflicts(location, self.accesses.readers):
            reader = conflict.access.op
            reads = Message("{} may read that memory, which must then be up to date.", mention(reader))
            reason = sentences(reads, only_in_ir(conflict.alias.reason))
            return Decision(False, reason, reader, reasons.argument_to_mark(conflict))
        return None

    def _conflicts(self, location: Location, others: AccessIndex) -> Iterator[tuple[Access, Conflict]]:
        own = set(location.ops)
        # All have one address, so only their tags and scopes can make a difference.
        for access in {(access.tag, access.scopes): access for access in self.effects.within(location.ops)}.values():
            if conflict := others.conflict(access, lambda other: other.op not in own):
                yield access, conflict

    @cached_property
    def _exits_can_take_ops(self) -> bool:
        return all(way_out.can_take_ops() for way_out in self.exits)

    def _unseen_exit(self, location: Location) -> Decision | None:
        if not self.exits:
            return Decision(False, Message("the loop has no exit at which to store."))
        if not self._exits_can_take_ops:
            return Decision(False, Message("there is no place after the loop to put it."))
        if not self._side_exit:
            return None
        op, finding = self._side_exit
        text = "the memory must be up to date at {}, because {}."
        if not all(map(self._ends_with_function, self._roots(location))):
            return Decision(False, Message(text, mention(op), reasons.said_of(op, finding)), op)
        if self.setjmp:
            jump = Message("it may jump back to {}", mention(self.setjmp))
            return Decision(False, Message(text, mention(op), jump), op)
        return None

    def _roots(self, location: Location) -> list[Root]:
        return [root for access in self.effects.own(location.stores[0]) for root in access.place.roots]

    def _ends_with_function(self, root: Root) -> bool:
        if root.storage is Storage.HEAP and isinstance(root.subject, SSAValue):
            return not self.effects.aliases.escapes.outlives_function(root.subject)
        return root.storage is Storage.STACK or root.is_copy

    def _is_stored_before(self, location: Location) -> bool:
        """Whether the straight code that leads to the loop stores there, and nothing may change or free it since."""
        pattern = self._least_aligned(location.stores)
        key, place = self.addresses.location_key(plain_access(pattern)), self.effects.own(pattern)[0].place
        for op in self._ops_before:
            access = model_of(op).plain_access(op)
            if access and access.is_store and self.addresses.location_key(access) == key:
                return self._alignment(op) >= self._alignment(pattern) and self._lasts_through_loop(op, location)
            changes = (other.place for other in self.effects.own(op) if other.kind in (Kind.WRITE, Kind.FREE))
            if any(self.effects.aliases.of(place, other).verdict is not AliasVerdict.NO for other in changes):
                return False
        return False

    def _lasts_through_loop(self, store: Operation, location: Location) -> bool:
        """The tags and scopes of the loop's own accesses promise nothing where none of them runs."""
        own, write = set(location.ops), self.effects.own(store)[0]._replace(scopes=None)
        return not self.accesses.writers.conflict(write, lambda other: other.op not in own)

    def _least_aligned(self, accesses: Sequence[Operation]) -> Operation:
        """Its alignment holds whichever of them ran."""
        return min(accesses, key=self._alignment)

    def _alignment(self, access: Operation) -> int:
        return self.effects.own(access)[0].alignment

    @cached_property
    def _loop_refusal(self) -> Decision | None:
        return refusal_of_loop(self.loop)

    @cached_property
    def _ops_before(self) -> list[Operation]:
        return list(islice(_straight_code_before(self.loop), _OPS_BEFORE))

    @cached_property
    def _sure_blocks(self) -> set[Block]:
        if isinstance(self.loop, StructuredLoop):
            return {blocks_of(self.loop.op)[0]}
        return {step.block for step in self.loop.first_trip() if not step.not_sure_to_run}

    @cached_property
    def _may_not_run(self) -> NotSureToRun | None:
        return next(self.loop.first_trip()).not_sure_to_run

    @cached_property
    def _can_guard(self) -> bool:
        loop = self._may_not_run.unguarded if self._may_not_run else None
        return loop is not None and model_of(loop).can_guard(loop)

    @cached_property
    def _stops(self) -> list[tuple[Operation, Finding]]:
        """The ops after which control may not go on."""
        return [(op, finding) for op in self.loop.ops if (finding := self.effects.may_not_return(op))]

    @property
    def _first_stop(self) -> tuple[Operation, Finding] | None:
        return next(iter(self._stops), None)

    @cached_property
    def _side_exit(self) -> tuple[Operation, Finding] | None:
        """An op that may end the function or the program. A loop or an `if` does so only through an op inside it."""
        for op in self.loop.ops:
            if model_of(op).is_return:
                return op, Finding(op, Message("leaves the function"))
        return next((stop for stop in self._stops if not _is_structure(stop[0])), None)

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.loop.ops)}


def _is_structure(op: Operation) -> bool:
    return model_of(op).is_loop or model_of(op).is_branching


def _straight_code_before(loop: Loop) -> Iterator[Operation]:
    """The ops that have surely just run when the loop starts, the latest first."""
    if isinstance(loop, BranchLoop):
        entering = [edge.operation for edge in loop.loop.header.uses if edge.operation.parent not in loop.blocks]
        op = entering[0] if len(entering) == 1 else None
    else:
        assert isinstance(loop, StructuredLoop)
        op = _op_before(loop.op)
    while op and not op.regions and not model_of(op).may_switch_thread(op):
        yield op
        op = _op_before(op)


def _op_before(op: Operation) -> Operation | None:
    block, parent = op.parent, op.parent_op()
    if op.prev_op or not block or not parent:
        return op.prev_op
    if block.prev_block is None:
        return _op_before(parent) if model_of(parent).is_branching else None
    edge = block.get_unique_use()
    return edge.operation if edge else None


def _cannot_pass(op: Operation) -> Decision:
    return Decision(False, Message("a value cannot be handed through {}.", mention(op)), op)
