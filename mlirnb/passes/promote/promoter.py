"""Takes the loops of a function from the inside out: sinks, promotes, and hoists what promotion has made invariant.

The load before an inner loop and the store after it are accesses of the next loop out, which may promote them again.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import walk
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.exits import Exit
from mlirnb.passes.licm.invariants import Invariants
from mlirnb.passes.licm.journal import Journal
from mlirnb.passes.licm.judge import Judge, Ruling
from mlirnb.passes.licm.loops import BranchLoop, Loop, StructuredLoop
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.passes.licm.rounds import Round, rounds_in
from mlirnb.passes.licm.rules import Decision
from mlirnb.passes.promote import wording
from mlirnb.passes.promote.locations import Addresses, locations_in, plain_access, special_stores
from mlirnb.passes.promote.rewriter import rewrite
from mlirnb.passes.promote.rules import Promotion, Rules
from mlirnb.passes.promote.sinking import Sinking, remove_unused_loads
from mlirnb.passes.promote.versions import Version
from mlirnb.semantics.registry import model_of

# Each costs a walk over the loop's blocks, and no machine has registers for more.
_MAX_LOCATIONS = 256
_TOO_MANY = Decision(False, Message("only the first {} locations of a loop are tried.", _MAX_LOCATIONS))


@dataclass
class _LoopPlan:
    """All that is to be promoted in one loop."""

    loop: Loop
    exits: list[Exit]
    promotions: list[Promotion] = field(default_factory=list)
    addresses: list[Ruling] = field(default_factory=list)
    """The ops in the loop that compute the addresses."""
    entry: Operation | None = None


class Promoter:
    """One run of `promote`, which changes the IR in place."""

    def __init__(self, analyses: Analyses, journal: Journal) -> None:
        self.analyses, self.journal, self.judge = analyses, journal, Judge(analyses)
        self._freed: set[Operation] = set()
        """The ops that a promotion, or the hoisting after it, has given an invariant operand."""
        self._built: defaultdict[Operation, list[Version]] = defaultdict(list)
        self._refusals = 0
        self._setjmp: Operation | None = None

    def rewrite(self, scope: Operation) -> None:
        self._setjmp = next((op for op in walk(scope) if model_of(op).returns_twice(op)), None)
        rounds = rounds_in(scope, self.analyses.program)
        if self._sweep(rounds, scope):
            # Two loads of an outer loop's variable may now be one value, and so two inner addresses one location.
            self.journal.forget_refusals(walk(scope))
            self._sweep(rounds, scope)

    def _sweep(self, rounds: list[Round], scope: Operation) -> bool:
        """Gives whether it promoted something around loops in which it had refused something."""
        refusals, may_find_more = self._refusals, False
        for loops in rounds:
            has_refused = self._refusals > refusals
            self._sink(loops, scope)
            has_promoted = self._promote(loops, scope)
            if self._freed:
                self._hoist_freed(loops)
            if has_promoted:
                self._sink(loops, scope)
                may_find_more = may_find_more or has_refused
        return may_find_more

    def _sink(self, loops: Round, scope: Operation) -> None:
        removed = sum(remove_unused_loads(loop, self.journal) for loop in loops.loops())
        if removed:
            self.analyses.invalidate(scope)
        effects = self.analyses.effects
        plans = [Sinking(loop, effects, self.journal) for loop in loops.loops() if isinstance(loop, BranchLoop)]
        for plan in plans:
            plan.apply()
        if any(plan.sunk for plan in plans):
            self.analyses.invalidate(scope)

    def _promote(self, loops: Round, scope: Operation) -> bool:
        addresses = Addresses(self.analyses.effects)
        plans = [plan for loop in loops.loops() if (plan := self._plan(loop, addresses)).promotions]
        # One loop's exit may lead straight into the next, so all preheaders come before any new exit block.
        for plan in plans:
            for ruling in plan.addresses:
                self.journal.hoist(ruling, plan.loop)
            if any(promotion.load_like for promotion in plan.promotions):
                plan.entry = plan.loop.preheader_end()
        for plan in plans:
            self._apply(plan)
        if plans:
            self.analyses.invalidate(scope)
        return bool(plans)

    def _plan(self, loop: Loop, addresses: Addresses) -> _LoopPlan:
        invariants, rules = Invariants(loop, self.judge), Rules(loop, self.judge, addresses, self._built, self._setjmp)
        plan = _LoopPlan(loop, rules.exits)
        for number, location in enumerate(locations_in(invariants, addresses)):
            promotion, refusal = rules.decide(location) if number < _MAX_LOCATIONS else (None, _TOO_MANY)
            if promotion:
                plan.promotions.append(promotion)
            if refusal:
                self._refuse(location.stores[0], loop, refusal)
        for op, cause in special_stores(invariants):
            self._refuse(op, loop, Decision(False, cause))
        accesses = (plain_access(op) for promotion in plan.promotions for op in promotion.location.ops)
        plan.addresses = invariants.ops_behind(value for access in accesses for value in access.address)
        return plan

    def _refuse(self, store: Operation, loop: Loop, refusal: Decision) -> None:
        self._refusals += 1
        reason = reasons.stays(store, loop.name, refusal.reason)
        self.journal.note_refusal(Blocked(store, "blocked", reason, refusal.blocker, refusal.edit))

    def _apply(self, plan: _LoopPlan) -> None:
        loop = plan.loop
        if isinstance(loop, StructuredLoop) and any(promotion.needs_guard for promotion in plan.promotions):
            model_of(loop.op).guard(loop.op)
        has_stores = any(promotion.at_exits for promotion in plan.promotions)
        exits = {way_out: way_out.start() for way_out in plan.exits} if has_stores else {}
        for promotion in plan.promotions:
            done = rewrite(promotion, loop, plan.entry, exits)
            self._freed.update(done.freed)
            self._built[promotion.location.stores[0]] += promotion.versions
            remark = self.journal.note_replacement(done.removed, done.added, loop, "promoted")
            remark.reason = wording.promoted(promotion, remark)

    def _hoist_freed(self, loops: Round) -> None:
        """A load that always saw one value from outside the loop leaves users that are now invariant."""
        for loop in loops.loops():
            if not self._freed.isdisjoint(loop.ops):
                for ruling in self.judge.rulings(loop, self._is_freed):
                    if ruling.decision.moves and ruling.op in self._freed:
                        self.journal.hoist(ruling, loop)

    def _is_freed(self, op: Operation, decision: Decision) -> bool:
        if not decision.moves or op not in self._freed or op.regions:
            self._freed.discard(op)
            return False
        self._freed.update(use.operation for result in op.results for use in result.uses)
        return True
