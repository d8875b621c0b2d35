"""Checks suggested edits: each is made on a copy of its function as the pass got it, and the pass runs on that.

The IR that the pass left would not do, since a second run can hoist more than a first.
"""

from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.memory.validity import MissingPromise
from mlirnb.ir.copy import Copies
from mlirnb.ir.message import Code, Message, counted
from mlirnb.ir.terms import ReadableAdvice, exclusive_advice
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import PassInput
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.moves import copy_before
from mlirnb.passes.licm.remarks import Blocked, Edit, Hoisted, loop_names
from mlirnb.passes.predicted import Predicted
from mlirnb.semantics.registry import model_of

# Each trial costs a run over the function, so a large function gets only its first few.
_MIN_TRIALS = 2
_OPS_PER_FUNCTION = 2_000


class _Trial(NamedTuple):
    """Edits to make together, and the remarks whose ops they may free."""

    edits: tuple[Edit, ...]
    remarks: list[Blocked]


class _Outcome(NamedTuple):
    """The ops that a trial freed, and those that one more promise may free."""

    fixes: dict[Blocked, Message]
    still_missing: defaultdict[MissingPromise, list[Blocked]]


class Trials:
    """The checked edits for one run of the pass."""

    def __init__(self, given: PassInput, run: Hoister) -> None:
        self.given = given
        self._analyses, self._moves, self._remarks = run.analyses, run.moves, run.remarks
        self._loops_left = Counter[Operation]()
        self._blocked: defaultdict[Operation, defaultdict[Edit, list[Blocked]]] = defaultdict(lambda: defaultdict(list))
        self._fixes: dict[Operation, dict[Blocked, Message]] = {}

    def attach(self) -> None:
        """Lets each remark that suggests an edit have it checked when its `fix` is first read."""
        for remark in self._remarks:
            if isinstance(remark, Hoisted):
                self._loops_left[remark.subject] = len(remark.loops)
            elif remark.edit is not None:
                self._blocked[function_of(remark.subject)][remark.edit].append(remark)
                remark.confirm = self.fix_for

    def fix_for(self, remark: Blocked) -> Message | None:
        function = function_of(remark.subject)
        if function not in self._fixes:
            self._fixes[function] = self._try_all(function)
        return self._fixes[function].get(remark)

    def _try_all(self, function: Operation) -> dict[Blocked, Message]:
        allowed = max(_MIN_TRIALS, _OPS_PER_FUNCTION // len(walk(function)))
        trials = [_Trial((edit,), remarks) for edit, remarks in self._blocked[function].items()]
        fixes: dict[Blocked, Message] = {}
        for trial in islice(trials, allowed):
            copies = copy_before(self._moves[function], function)
            with self._analyses.standing_in(copies[function], function):
                outcome = self._try(trial, copies, function)
            fixes |= outcome.fixes
            trials += [_Trial((*trial.edits, edit), remarks) for edit, remarks in outcome.still_missing.items()]
        return fixes

    def _try(self, trial: _Trial, copies: Copies, function: Operation) -> _Outcome:
        outcome = _Outcome({}, defaultdict(list))
        steps = [step for edit in trial.edits if (step := _make(edit, copies[function], copies))]
        if len(steps) < len(trial.edits):
            return outcome
        hoister = Hoister(self._analyses)
        hoister.hoist(walk(copies[function]))
        shown = copies.originals()
        moved = {remark.subject: remark for remark in hoister.remarks if isinstance(remark, Hoisted)}
        wanted = {remark.subject: remark.edit for remark in hoister.remarks if isinstance(remark, Blocked)}
        for blocked in trial.remarks:
            hoisted, edit = moved.get(copies[blocked.subject]), wanted.get(copies[blocked.subject])
            left_already = self._loops_left[blocked.subject]
            if hoisted and len(hoisted.loops) > left_already:
                promise = self._promise(steps, blocked, hoisted, left_already)
                outcome.fixes[blocked] = _with_source_wording(promise, trial.edits).about(shown)
            elif isinstance(edit, MissingPromise) and len(steps) == 1 and isinstance(blocked.edit, BlockArgument):
                # A read under a condition often needs both: that nothing overlaps it, and that it is valid.
                argument = function.regions[0].blocks[0].args[edit.argument.index]
                outcome.still_missing[edit._replace(argument=argument)].append(blocked)
        return outcome

    def _promise(self, steps: list[Message], blocked: Blocked, hoisted: Hoisted, left_already: int) -> Message:
        check = "checked" if self.given.is_users_input() else "checked on the IR that reaches this pass"
        counts = ""
        if blocked.runs.number is not None and hoisted.runs_after.number is not None:
            counts = Predicted(f": {blocked.runs} → {hoisted.runs_after}")
        loops = loop_names(hoisted.loops[left_already:])
        advice = Message("{}, and", *steps) if len(steps) == 1 else Message("{}. {}. With both,", *steps)
        return Message("{} this op leaves {} ({}{}).", advice, loops, check, counts)


def _with_source_wording(promise: Message, edits: tuple[Edit, ...]) -> Message:
    """Edits of one argument's declaration may be possible in the source too."""
    first, last = edits[0], edits[-1]
    if isinstance(last, BlockArgument):
        return exclusive_advice(last, promise)
    if isinstance(last, MissingPromise) and first in (last, last.argument):
        return ReadableAdvice(promise, last.argument, last.promise.size, is_exclusive=len(edits) > 1)
    return promise


def _make(edit: Edit, function: Operation, copies: Copies) -> Message | None:
    """Makes the edit in the copied function, and says how."""
    if isinstance(edit, BlockArgument):
        spelling = model_of(function).mark_exclusive(function, edit.index)
        return Message("If nothing overlaps {}, mark it {}", edit, Code(spelling)) if spelling else None
    if isinstance(edit, MissingPromise):
        spelling = model_of(function).mark_dereferenceable(function, edit.argument.index, edit.promise)
        size = counted(edit.promise.size, "byte")
        text = "If {} always points at {} that can be read, mark it {}"
        return Message(text, edit.argument, size, Code(spelling)) if spelling else None
    return model_of(edit).guard(copies[edit])
