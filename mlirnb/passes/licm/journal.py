"""Keeps the remarks of a pass that rewrites loops up to date as it goes.

What one loop's edit adds, the next loop's may remove. The remarks are about the input and the final IR only.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import Block, Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.runs import Runs
from mlirnb.ir.build import insert_before
from mlirnb.ir.message import Message, Reworded, Role, Term, sentences
from mlirnb.passes.base import Remark
from mlirnb.passes.licm import reasons
from mlirnb.passes.licm.judge import Ruling
from mlirnb.passes.licm.loops import Loop
from mlirnb.passes.licm.remarks import Blocked, Hoisted, loop_names
from mlirnb.passes.licm.rules import HARMLESS
from mlirnb.semantics.registry import model_of


class Past(NamedTuple):
    """An op of the pass's input, with where it stood and how often it ran."""

    op: Operation
    number: int
    """Its position among all the ops of the input, by which a view finds it in the stage before."""
    block: Block
    runs: Runs
    neighbour: Operation | None = None
    """The last op before it that is still in its place."""


@dataclass(eq=False, repr=False)
class Replaced(Remark):
    """Loads and stores are gone from the IR, and others may stand outside their loops. The subject is the first."""

    loops: list[Message]
    removed: list[Past]
    added: dict[Operation, Runs]

    def details(self) -> Mapping[str, object]:
        before, after = [past.runs for past in self.removed], list(self.added.values())
        return {
            "loops": len(self.loops),
            "removed": len(self.removed),
            "added": len(self.added),
            "runs_before": total_of(before).number,
            "runs_after": total_of(after).number,
            "runs_exact": total_of(before + after).exact,
        }


def total_of(counts: Sequence[Runs]) -> Runs:
    numbers = [runs.number for runs in counts if runs.number is not None]
    return Runs(sum(numbers) if len(numbers) == len(counts) else None, all(runs.exact for runs in counts))


class Journal:
    """The edits of one run of a pass. `ops` are all those of its input, in source order."""

    def __init__(self, analyses: Analyses, ops: list[Operation]) -> None:
        self.analyses = analyses
        self._pasts = {
            op: Past(op, number, op.parent, analyses.runs.of_op(op))
            for number, op in enumerate(ops)
            if op.parent and analyses.runs.of(op.parent).in_loop
        }
        self._moved: dict[Operation, Hoisted] = {}
        self._blocked: dict[Operation, Blocked] = {}
        self._replaced: dict[Replaced, None] = {}
        self._added_by: dict[Operation, Replaced] = {}

    def hoist(self, ruling: Ruling, loop: Loop, reason: Message | None = None) -> None:
        """Put an op before the loop."""
        if not ruling.is_sure_to_run:
            model_of(ruling.op).drop_promises(ruling.op)
        insert_before(ruling.op, loop.preheader_end())
        is_plain = ruling.decision is HARMLESS and not reason
        self.note_move(ruling.op, loop, "hoisted", reason or ruling.decision.reason, is_plain)

    def note_move(self, op: Operation, loop: Loop, verdict: str, reason: Message, is_plain: bool = False) -> None:
        self._blocked.pop(op, None)
        past = self._pasts.get(op)
        if not past:
            return
        loops = self._moved[op].loops if op in self._moved else []
        runs = past.runs
        self._moved[op] = Hoisted(op, verdict, reason, [*loops, loop.name], is_plain, past.block, None, runs, runs)

    def note_replacement(
        self, removed: Sequence[Operation], added: Sequence[Operation], loop: Loop, verdict: str
    ) -> Replaced:
        """Gives the remark, still without a reason. It takes in those of inner loops whose new ops are gone."""
        remark = Replaced(removed[0], verdict, Message(""), [], [], {})
        for inner in dict.fromkeys(self._added_by[op] for op in removed if op in self._added_by):
            del self._replaced[inner]
            remark.loops += inner.loops
            remark.removed += inner.removed
            remark.added |= {op: runs for op, runs in inner.added.items() if op.parent}
        remark.loops.append(loop.name)
        remark.removed += [self._pasts[op] for op in removed if op in self._pasts]
        remark.removed.sort(key=lambda past: past.number)
        remark.subject = remark.removed[0].op
        remark.added |= dict.fromkeys(added, Runs())
        self._added_by |= dict.fromkeys(remark.added, remark)
        self._replaced[remark] = None
        return remark

    def note_refusal(self, remark: Blocked) -> None:
        """Only the first is kept for each op: that of the innermost loop which it cannot leave."""
        self._blocked.setdefault(remark.subject, remark)

    def forget_refusals(self, ops: Sequence[Operation]) -> None:
        """For ops that are about to be decided on again."""
        for op in ops:
            self._blocked.pop(op, None)

    def remarks(self) -> list[Remark]:
        """Call it once, after the last edit."""
        runs, neighbours = self.analyses.runs, self._neighbours()
        moved = [remark for op, remark in self._moved.items() if op.parent]
        blocked = [remark for op, remark in self._blocked.items() if op.parent]
        for move in moved:
            move.old_neighbour, move.runs_after = neighbours[move.subject], runs.of_op(move.subject)
            move.reason = sentences(_leaves(move), move.reason)
        for refusal in blocked:
            refusal.runs = runs.of_op(refusal.subject)
        for replacement in self._replaced:
            replacement.removed = [past._replace(neighbour=neighbours[past.op]) for past in replacement.removed]
            replacement.added = {op: runs.of_op(op) for op in replacement.added}
        return sorted([*moved, *self._replaced, *blocked], key=lambda remark: remark.line or 0)

    def _neighbours(self) -> dict[Operation, Operation | None]:
        """For each op of the input, the last one before it that has not left their block."""
        last_kept: dict[Block, Operation] = {}
        neighbours = {}
        for op, past in self._pasts.items():
            neighbours[op] = last_kept.get(past.block)
            if op.parent and op not in self._moved:
                last_kept[past.block] = op
        return neighbours


def _leaves(move: Hoisted) -> Message:
    if move.verdict == "sunk":
        in_source = Message("{} after {}, not on each trip.", Term(Role.ACTION, move.subject), move.loops[-1])
        return Reworded(Message("Sinks below {}.", loop_names(move.loops)), in_source)
    return reasons.leaves(move.subject, loop_names(move.loops), move.loops[-1])
