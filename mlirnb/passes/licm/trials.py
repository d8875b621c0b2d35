"""Checks suggested edits: each is made on a copy of its function as the pass got it, and the pass runs on that.

The IR that the pass left would not do, since a second run can hoist more than a first.
"""

from collections import Counter, defaultdict

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.copy import Copies
from mlirnb.ir.message import Atom, Code, Message
from mlirnb.ir.terms import exclusive_advice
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
            allowed = max(_MIN_TRIALS, _OPS_PER_FUNCTION // len(walk(function)))
            self._fixes[function] = {}
            for edit, remarks in list(self._blocked[function].items())[:allowed]:
                self._fixes[function] |= self._try(function, edit, remarks)
        return self._fixes[function].get(remark)

    def _try(self, function: Operation, edit: Edit, remarks: list[Blocked]) -> dict[Blocked, Message]:
        copies = copy_before(self._moves[function], function)
        try:
            return self._fixes_in(copies, function, edit, remarks)
        finally:
            self._analyses.invalidate(copies[function])
            copies[function].drop_all_references()  # it uses the module's globals and constants

    def _fixes_in(
        self, copies: Copies, function: Operation, edit: Edit, remarks: list[Blocked]
    ) -> dict[Blocked, Message]:
        advice = _make(edit, copies[function], copies)
        if not advice:
            return {}
        # The copy is in no module, so it shares the symbols of the real one, and all that is known of its callees.
        hoister = Hoister(self._analyses)
        hoister.hoist(walk(copies[function]))
        shown: dict[Atom, Atom] = {copy: original for original, copy in copies.items()}
        moved = {remark.subject: remark for remark in hoister.remarks if isinstance(remark, Hoisted)}
        fixes = {}
        for blocked in remarks:
            hoisted = moved.get(copies[blocked.subject])
            left_already = self._loops_left[blocked.subject]
            if hoisted and len(hoisted.loops) > left_already:
                fixes[blocked] = self._promise(advice, blocked, hoisted, left_already).about(shown)
        return fixes

    def _promise(self, advice: Message, blocked: Blocked, hoisted: Hoisted, left_already: int) -> Message:
        check = "checked" if self.given.is_users_input() else "checked on the IR that reaches this pass"
        counts = ""
        if blocked.runs.number is not None and hoisted.runs_after.number is not None:
            counts = Predicted(f": {blocked.runs} → {hoisted.runs_after}")
        loops = loop_names(hoisted.loops[left_already:])
        promise = Message("{}, and this op leaves {} ({}{}).", advice, loops, check, counts)
        return exclusive_advice(blocked.edit, promise) if isinstance(blocked.edit, BlockArgument) else promise


def _make(edit: Edit, function: Operation, copies: Copies) -> Message | None:
    """Makes the edit in the copied function, and says how."""
    if isinstance(edit, BlockArgument):
        spelling = model_of(function).mark_exclusive(function, edit.index)
        return Message("If nothing overlaps {}, mark it {}", edit, Code(spelling)) if spelling else None
    return model_of(edit).guard(copies[edit])
