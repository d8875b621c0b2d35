"""Checks suggested edits: each is made on a copy of its function as the pass got it, and the pass runs on that.

The IR that the pass left would not do, since a second run can hoist more than a first.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.message import Atom, Code, Message
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.passes.base import PassInput
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.remarks import Blocked, Edit, Hoisted, loop_names
from mlirnb.semantics.registry import model_of

# Each trial costs a run over the function, so a large function gets only its first few.
_MIN_TRIALS = 2
_OPS_PER_FUNCTION = 2_000


class Trials:
    """The checked edits for one run of the pass. `ops` are the module's ops in the order that they had before it."""

    def __init__(self, given: PassInput, ops: Sequence[Operation]) -> None:
        self.given, self.ops = given, ops
        self._loops_left = Counter[Operation]()
        self._blocked: defaultdict[Operation, defaultdict[Edit, list[Blocked]]] = defaultdict(lambda: defaultdict(list))
        self._fixes: dict[Operation, dict[Blocked, Message]] = {}
        self._symbol_tables: dict[Operation, dict[str | None, Operation]] = {}

    def attach(self, remarks: Sequence[Hoisted | Blocked]) -> None:
        """Lets each remark that suggests an edit have it checked when its `fix` is first read."""
        for remark in remarks:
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

    @cached_property
    def _originals(self) -> dict[Operation, Operation]:
        return dict(zip(self.ops, walk(self.given.original()), strict=True))

    def _try(self, function: Operation, edit: Edit, remarks: list[Blocked]) -> dict[Blocked, Message]:
        original = self._originals[function]
        copies = copy_op(original)
        twins = {op: copies[self._originals[op]] for op in walk(function) if op in self._originals}
        shown = _shown_for(twins)
        advice = _make(edit, twins[function], twins)
        if not advice:
            return {}
        # The copy is in no module, so its symbols are looked up in that of the original.
        hoister = Hoister(Analyses(next(ancestors(original), original), self.given.assume_noalias))
        hoister.program.symbol_tables = self._symbol_tables
        hoister.hoist(walk(twins[function]))
        moved = {remark.subject: remark for remark in hoister.remarks if isinstance(remark, Hoisted)}
        fixes = {}
        for blocked in remarks:
            hoisted = moved.get(twins[blocked.subject])
            left_already = self._loops_left[blocked.subject]
            if hoisted and len(hoisted.loops) > left_already:
                fixes[blocked] = self._promise(advice, blocked, hoisted, left_already).about(shown)
        return fixes

    def _promise(self, advice: Message, blocked: Blocked, hoisted: Hoisted, left_already: int) -> Message:
        check = "checked" if self.given.is_users_input() else "checked on the IR that reaches this pass"
        if blocked.runs.number is not None and hoisted.runs_after.number is not None:
            check += f": {blocked.runs} → {hoisted.runs_after}"
        return Message("{}, and this op leaves {} ({}).", advice, loop_names(hoisted.loops[left_already:]), check)


def _make(edit: Edit, function: Operation, twins: dict[Operation, Operation]) -> Message | None:
    """Makes the edit in the copied function, and says how."""
    if isinstance(edit, BlockArgument):
        spelling = model_of(function).mark_exclusive(function, edit.index)
        return Message("If nothing overlaps {}, mark it {}", edit, Code(spelling)) if spelling else None
    return model_of(edit).guard(twins[edit])


def _shown_for(twins: dict[Operation, Operation]) -> dict[Atom, Atom]:
    """For each op and value of the copy, the one that the views show."""
    shown: dict[Atom, Atom] = {}
    for op, twin in twins.items():
        shown[twin] = op
        shown.update(zip(twin.results, op.results, strict=True))
        for copied, region in zip(twin.regions, op.regions, strict=True):
            if copied.first_block and region.first_block:
                shown.update(zip(copied.first_block.args, region.first_block.args, strict=True))
    return shown
