"""Makes another pass's moves again, on a copy of its input, and notes what `licm`'s rules say of each."""

from collections.abc import Iterator
from dataclasses import replace

from xdsl.ir import Block, Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.lineage import Lineage
from mlirnb.ir.copy import Copies
from mlirnb.ir.message import Atom, Message
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import values_of, walk
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.judge import Judge, Ruling
from mlirnb.passes.licm.loops import Loop
from mlirnb.passes.licm.remarks import Hoisted
from mlirnb.passes.licm.rules import Decision
from mlirnb.passes.review import reasons
from mlirnb.passes.review.departures import Departures, landmark
from mlirnb.passes.review.remarks import Unproven


def replayed_moves(copies: Copies, analyses: Analyses, lineage: Lineage, after: Analyses) -> Iterator[Hoisted]:
    """A remark on each op that the pass hoisted, about the ops of its output. `analyses` are those of the copy."""
    # A lineage also pairs ops that only look alike, such as a load and the one that promotion puts before the loop.
    heirs = {copies[old]: new for old, new in lineage.later.items() if place_of(old) == place_of(new)}
    replay = _Replay(heirs, after)
    hoister = Hoister(analyses, replay.rulings)
    hoister.hoist(walk(analyses.program.module))
    twins = _with_values(heirs)
    for remark in hoister.remarks:
        assert isinstance(remark, Hoisted)
        heir, place = heirs[remark.subject], _old_place(remark, heirs)
        if place is None:
            continue
        moved = replace(
            remark,
            subject=heir,
            reason=remark.reason.about(twins),
            loops=[name.about(twins) for name in remark.loops],
            old_block=place[0],
            old_neighbour=place[1],
            runs_after=after.runs.of_op(heir),
        )
        if refusal := replay.refusals.get(remark.subject):
            blocker = heirs.get(refusal.blocker) if refusal.blocker else None
            yield _as_unproven(moved, refusal.reason.about(twins), blocker)
        else:
            yield moved


class _Replay:
    """Lets go the ops that the other pass moved. `heirs` gives, for each op here, what that pass made of it."""

    def __init__(self, heirs: dict[Operation, Operation], after: Analyses) -> None:
        self.refusals: dict[Operation, Decision] = {}
        """For each op, why it should have stayed in the first loop that `licm` would keep it in."""
        self._heirs, self._after = heirs, after.program
        self._positions = {op: position for position, op in enumerate(walk(after.program.module))}

    def rulings(self, judge: Judge, loop: Loop) -> Iterator[Ruling]:
        mark = self._heirs.get(landmark(loop))
        if mark is None or not loop.can_have_preheader():
            return
        departed = Departures(mark, self._after, self._positions)

        def has_left(op: Operation, decision: Decision) -> bool:
            return op in self._heirs and self._heirs[op] in departed

        for ruling in judge.rulings(loop, has_left):
            if not has_left(ruling.op, ruling.decision):
                continue
            if ruling.decision.moves:
                yield ruling
            else:
                reason = reasons.unproven(ruling.op, loop.name, ruling.decision.reason)
                self.refusals.setdefault(ruling.op, ruling.decision._replace(reason=reason))
                yield ruling._replace(decision=ruling.decision._replace(moves=True))


def _with_values(heirs: dict[Operation, Operation]) -> dict[Atom, Atom]:
    """The heirs of ops, and of their values where the pass left them as many."""
    twins: dict[Atom, Atom] = {}
    for op, heir in heirs.items():
        twins[op] = heir
        own, later = values_of(op), values_of(heir)
        if len(own) == len(later):
            twins.update(zip(own, later, strict=True))
    return twins


def _old_place(remark: Hoisted, heirs: dict[Operation, Operation]) -> tuple[Block, Operation | None] | None:
    """The block of the output in which the op stood, and the op there that it followed. `None` if that is gone."""
    end = remark.old_block.last_op
    block = heirs[end].parent if end in heirs else None
    if block is None:
        return None
    neighbour = remark.old_neighbour
    while neighbour is not None and not (neighbour in heirs and heirs[neighbour].parent is block):
        neighbour = neighbour.prev_op
    return block, heirs[neighbour] if neighbour else None


def _as_unproven(moved: Hoisted, reason: Message, blocker: Operation | None) -> Unproven:
    doubted = replace(moved, verdict="unproven", reason=reason, plain=False)
    return Unproven(**vars(doubted), blocker=blocker)
