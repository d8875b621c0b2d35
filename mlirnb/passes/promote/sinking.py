"""Moves what only an exit uses to that exit, and removes loads that nothing uses.

An op may run once at an exit, in place of on every trip, if it only computes and reads, nothing in the loop writes
what it reads, and every path to that exit runs it. Its operands then still hold what they held on its last run.

Only a loop of branches has such ops: the values of a structured loop are not visible after it.
"""

from collections.abc import Iterator
from functools import cached_property

from xdsl.ir import Block, Operation

from mlirnb.analysis.memory.effects import Effects
from mlirnb.ir.build import erase, insert_before, ops_in, replace_uses
from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import ancestors
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.exits import BranchExit, branch_exits_of
from mlirnb.passes.licm.journal import Journal
from mlirnb.passes.licm.loops import BranchLoop, Loop
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.passes.licm.rules import Decision
from mlirnb.passes.licm.sequence import refusal_of_loop
from mlirnb.passes.promote.accesses import LoopAccesses
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import Forwarding
from mlirnb.semantics.registry import model_of

_MAX_EXITS = 32
_NO_EXIT = Decision(False, Message("no single exit was found that follows it and leads to all its uses."))


def remove_unused_loads(loop: Loop, journal: Journal) -> int:
    """Such a load would keep the stores that it may read in the loop. Gives how many there were."""
    if loop.opt_out:
        return 0
    removed = 0
    for op in reversed(loop.ops):
        access = model_of(op).plain_access(op) if op.parent else None
        if access and not access.is_store and not any(_users(op)):
            for note in _debug_notes(op):
                erase(note)
            erase(op)
            remark = journal.note_replacement([op], [], loop, "removed")
            remark.reason = Message("Nothing uses what {} loads, so it is removed.", mention(op))
            removed += 1
    return removed


class Sinking:
    """Decides for one loop when it is made, and edits in `apply`."""

    def __init__(self, loop: BranchLoop, effects: Effects, journal: Journal) -> None:
        self.loop, self.effects, self.journal = loop, effects, journal
        self.accesses = LoopAccesses(loop, effects)
        self.sunk: dict[Operation, BranchExit] = {}
        """Users come before the ops that they use."""
        self._notes_left_behind: list[Operation] = []
        for block in reversed(loop.order):
            if loop.flow.innermost[block] is loop.loop:
                for op in reversed(ops_in(block)):
                    self._decide(op)

    def apply(self) -> None:
        for note in self._notes_left_behind:
            if note.parent:
                erase(note)
        starts = {way_out: way_out.start() for way_out in dict.fromkeys(self.sunk.values())}
        for op, way_out in reversed(self.sunk.items()):
            start = starts[way_out]
            insert_before(op, start)
            for user in _users(op):
                # A phi in the exit would now come before the op. It has only the one edge, so it is not needed.
                if user.parent is start.parent and (edges := model_of(user).incoming(user)):
                    replace_uses(user.results[0], edges[0][1])
                    erase(user)
            is_plain = not self.effects.own(op)
            reason = Message("Only the code after the loop uses its result.")
            if not is_plain:
                reason = Message("{} No write in the loop reaches what it reads.", reason)
            self.journal.note_move(op, self.loop, "sunk", reason, is_plain)

    def _decide(self, op: Operation) -> None:
        users = list(_users(op))
        is_used_inside = any(user.parent in self.loop.blocks and user not in self.sunk for user in users)
        if not users or is_used_inside or not self._only_computes(op):
            return
        way_out = next((way_out for way_out in self._exits if self._serves(way_out, op, users)), None)
        refusal = self._loop_refusal or self._overwritten(op)
        if way_out and not refusal:
            self.sunk[op] = way_out
            self._notes_left_behind += [note for note in _debug_notes(op) if not self._is_served_by(way_out, note, op)]
        elif self.effects.own(op):  # arithmetic that stays is not worth a remark
            self._refuse(op, refusal or _NO_EXIT)

    def _refuse(self, op: Operation, refusal: Decision) -> None:
        cause = Message("only the code after the loop uses its result, but {}", refusal.reason)
        self.journal.note_refusal(Blocked(op, "blocked", reasons.stays(op, self.loop.name, cause), refusal.blocker))

    def _only_computes(self, op: Operation) -> bool:
        if op.regions or op.next_op is None or model_of(op).fixed:
            return False
        if self.effects.must_not_move(op) or self.effects.may_not_return(op):
            return False
        return all(access.kind is Kind.READ for access in self.effects.own(op))

    def _overwritten(self, op: Operation) -> Decision | None:
        for read in self.effects.own(op):
            anywhere = read._replace(place=self.effects.places.over_all_runs(read.place, self.loop.blocks))
            if conflict := self.accesses.writers.conflict(anywhere, lambda write: True):
                return Decision(False, reasons.blocked_by(read, conflict), conflict.access.op)
        return None

    def _serves(self, way_out: BranchExit, op: Operation, users: list[Operation]) -> bool:
        branch = way_out.branches[0]
        assert op.parent and branch.parent
        if len(way_out.branches) > 1 or not self.loop.flow.dominates(op.parent, branch.parent):
            return False
        return all(self._is_served_by(way_out, user, op) for user in users) and way_out.can_take_ops()

    def _is_served_by(self, way_out: BranchExit, user: Operation, op: Operation) -> bool:
        """Whether the user gets the op's result only after the loop was left this way."""
        if user in self.sunk:
            return self.sunk[user] is way_out
        edges = model_of(user).incoming(user)
        if edges is None:
            return self._follows(way_out, self._block_around(user))
        sources = [block for block, value in edges if value.owner is op]
        leaving = way_out.branches[0].parent if user.parent is way_out.target else None
        return all(block is leaving or self._follows(way_out, block) for block in sources)

    def _follows(self, way_out: BranchExit, block: Block) -> bool:
        return self._is_dedicated[way_out] and self.loop.flow.dominates(way_out.target, block)

    def _block_around(self, op: Operation) -> Block:
        """The block beside the loop's own that holds the op, at any depth."""
        region = self.loop.loop.header.parent
        return next(outer.parent for outer in (op, *ancestors(op)) if outer.parent and outer.parent.parent is region)

    @cached_property
    def _exits(self) -> list[BranchExit]:
        return branch_exits_of(self.loop)[:_MAX_EXITS]

    @cached_property
    def _is_dedicated(self) -> dict[BranchExit, bool]:
        return {way_out: way_out.is_dedicated() for way_out in self._exits}

    @cached_property
    def _loop_refusal(self) -> Decision | None:
        return refusal_of_loop(self.loop)


def _all_users(op: Operation) -> dict[Operation, None]:
    return {use.operation: None for result in op.results for use in result.uses}


def _users(op: Operation) -> Iterator[Operation]:
    return (user for user in _all_users(op) if not _is_debug_note(user))


def _debug_notes(op: Operation) -> list[Operation]:
    """They tell a debugger where a variable is, and must not change what is decided."""
    return list(filter(_is_debug_note, _all_users(op)))


def _is_debug_note(op: Operation) -> bool:
    return isinstance(model_of(op), Forwarding) and not op.results and op.next_op is not None
