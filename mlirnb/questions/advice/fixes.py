"""Tries changes that may lower what a pipeline copies and allocates, and keeps those that do.

No trial runs the program. Each change keeps what it computes by construction: see `edits.py`, and for the others,
MLIR's own passes and options. A trial runs the rest of the pipeline again, so their number is limited.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.attribution import EmittedCopy
from mlirnb.analysis.usage.ledger import Totals
from mlirnb.ir.message import Message, counted
from mlirnb.ir.traverse import walk
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.advice.destinations import Destinations
from mlirnb.questions.advice.edits import Edit, FillAgain, MoveRead
from mlirnb.questions.advice.figures import helps
from mlirnb.questions.advice.passes import PipelineChanges, specs_of
from mlirnb.questions.advice.trials import Change, Fix, first_to_rerun, try_change
from mlirnb.questions.buffers import PASS, TO_LOOPS, Bufferization, is_above_linalg
from mlirnb.questions.memory import memory_at, needs_bufferizing, stage_that_is_emitted
from mlirnb.semantics.destinations import is_filled

MAX_TRIALS, OPS_IN_TRIALS = 12, 3_000
_STEPS_IN_AN_OP = 1_000
"""So many steps of One-Shot Analysis take about as long as all else that a trial does for one op."""
_FIRST_MOVES = 3
"""So many moves are tried before all else, and the others last."""


class Advice:
    """The fixes for a pipeline. Those that edit the IR edit stage `at`, or the last before it that has tensors."""

    def __init__(self, stages: Sequence[Stage], at: int, function: str | None, every: bool) -> None:
        self._stages, self._at, self._function = stages, _stage_to_edit(stages, at), function
        self._memory = memory_at(stages, stage_that_is_emitted(stages), function)
        self._totals = self._memory.totals
        self._ops = len(walk(stages[at].module))
        self._every = every
        self._overwriting: Change | None = None

    @staticmethod
    def of(stages: Sequence[Stage], at: int, function: str | None = None, every: bool = False) -> "Advice":
        known = stages[at].remember(_Known, _Known)
        key = stages[-1], function, every
        if key not in known:
            known[key] = Advice(stages, at, function, every)
        return known[key]

    @cached_property
    def fixes(self) -> list[Fix]:
        """Best first. Each stands alone: its figures are for the pipeline as it is, with that one change."""
        found: dict[Change, Fix] = {}
        for change in self._changes[: self._budget]:
            rival = found.get(change.simpler) if change.simpler else None
            if fix := self._helpful(change, rival):
                found[change] = fix
        fixes = list(found.values())
        return sorted([*fixes, *self._all_edits(fixes)], key=_rank)

    @property
    def untried(self) -> int:
        return len(self._changes[self._budget :])

    @property
    def _budget(self) -> int:
        if self._every or not self._changes:
            return len(self._changes)
        # One-Shot Analysis is cubic in the number of tensors that share a buffer.
        steps = sum(size**3 for size in self._run.state.sharing.set_sizes) if self._run else 0
        return min(MAX_TRIALS, OPS_IN_TRIALS // (self._ops + steps // _STEPS_IN_AN_OP))

    @cached_property
    def _run(self) -> Bufferization | None:
        """That of the stage to edit, if all its tensors get buffers."""
        stage = self._stages[self._at]
        if not needs_bufferizing(stage) or is_above_linalg(stage):
            return None
        run = Bufferization.of(self._stages, self._at)
        return None if run.left_on_tensors else run

    @property
    def edit_to_offer(self) -> Fix | None:
        """The best edited IR. That which is there to overwrite arguments is only for those who ask for it."""
        return next((fix for fix in self.fixes if fix.change.edits and fix.change is not self._overwriting), None)

    def _helpful(self, change: Change, rival: Fix | None) -> Fix | None:
        fix, before = try_change(change, self._stages, self._function), self._totals
        to_beat: list[Totals] = [before, rival.after] if rival else [before]
        if not fix or not all(helps(totals, fix.after, change.may_raise_peak) for totals in to_beat):
            return None
        fix.before = before
        return fix

    def _all_edits(self, fixes: list[Fix]) -> list[Fix]:
        """One more trial, of all helpful edits at once."""
        editing = [fix for fix in fixes if fix.change.edits and fix.change is not self._overwriting]
        if len(editing) < 2:
            return []
        edits = [edit for fix in editing for edit in fix.change.edits]
        change = self._editing(edits, Message("make {} together", counted(len(edits), "edit")))
        fix = self._helpful(change, min(editing, key=_rank))
        return [fix] if fix else []

    @cached_property
    def _changes(self) -> list[Change]:
        """The likeliest to help come first."""
        memory = self._memory
        if memory.undecided or not (memory.copies or memory.allocations) or self._at < first_to_rerun(self._stages):
            return []
        of_pipeline, run = list(PipelineChanges(self._stages, memory).all()), self._run
        if not run:
            return of_pipeline
        inside = set(walk(self._root))
        copies = [copy for copy in run.copies if copy.op in inside]
        moves = self._moves(copies)
        others = [*self._fills(copies), *of_pipeline[:1], *self._destinations(run), *of_pipeline[1:]]
        return [*moves[:_FIRST_MOVES], *others, *moves[_FIRST_MOVES:]]

    @property
    def _root(self) -> Operation:
        module = self._stages[self._at].module
        return find_function(module, self._function) if self._function else module

    def _moves(self, copies: list[EmittedCopy]) -> list[Change]:
        largest_first = sorted(copies, key=lambda copy: -(copy.bytes or 0))
        conflicts = [copy.decision.conflict for copy in largest_first if copy.decision and copy.decision.conflict]
        # Finding a move walks the ops between the two, so no more are looked for than could be tried.
        limit = None if self._every else 4 * MAX_TRIALS
        moves = (MoveRead.resolving(conflict, self._stages[self._at]) for conflict in conflicts[:limit])
        return [self._editing([move]) for move in dict.fromkeys(moves) if move]

    def _fills(self, copies: list[EmittedCopy]) -> Iterator[Change]:
        decisions = (copy.decision for copy in copies if copy.decision)
        edits = [FillAgain(each.op, each.index) for each in decisions if is_filled(each.op.operands[each.index])]
        if edits:
            yield self._editing(edits, Message("give {} ops a fill of their own", len(edits)))

    def _destinations(self, run: Bufferization) -> Iterator[Change]:
        destinations = Destinations(run.state, self._root)
        if carried := list(destinations.into_carried()):
            yield self._editing(carried, Message("let {} ops write into what their loop carries", len(carried)))
        simpler = None
        if own := destinations.into_inputs(may_overwrite_arguments=False):
            simpler = self._editing(own, Message("let {} ops write into an input that is no longer needed", len(own)))
            yield simpler
        if (edits := destinations.into_inputs(may_overwrite_arguments=True)) != own:
            title = Message("let {} ops write into an input, even if it is an argument", len(edits))
            self._overwriting = replace(self._editing(edits, title), simpler=simpler)
            yield self._overwriting

    def _editing(self, edits: Sequence[Edit], title: Message | None = None) -> Change:
        """The title stands for several edits."""
        passes = specs_of(self._stages[self._at + 1 :])
        return Change(self._at, passes, title if len(edits) > 1 else None, tuple(edits))


class _Known(dict[tuple[Stage, str | None, bool], Advice]):
    """The advice about one stage, by the pipeline's last stage and by what was asked."""


def _stage_to_edit(stages: Sequence[Stage], at: int) -> int:
    if needs_bufferizing(stages[at]):
        return at
    rerun = range(first_to_rerun(stages) + 1, at + 1)
    return next((made_at - 1 for made_at in rerun if stages[made_at].name in (PASS, TO_LOOPS)), at)


def _rank(fix: Fix) -> tuple[int, int, int]:
    after = fix.after
    return after.peak.nominal + after.copied.nominal, after.allocated.nominal, after.copies
