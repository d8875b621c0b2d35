"""Confirms suggested edits: each is made on a copy of its function, and the pass runs again on that."""

from collections import defaultdict
from functools import cached_property

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.calls import function_of
from mlirnb.analysis.program import Program
from mlirnb.ir.copy import copy_op
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.message import Code, Message
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.remarks import Blocked, Edit, Hoisted, loop_names
from mlirnb.semantics.registry import model_of

# Each trial costs a run over the function, so a large function gets only its first few.
_MIN_TRIALS = 2
_OPS_PER_FUNCTION = 2_000


def attach_trials(remarks: list[Blocked], assume_noalias: bool) -> None:
    by_function: defaultdict[Operation, list[Blocked]] = defaultdict(list)
    for remark in remarks:
        if remark.edit is not None:
            by_function[function_of(remark.subject)].append(remark)
    programs: dict[Operation, Program] = {}
    for function, blocked in by_function.items():
        home = next(ancestors(function), function)
        trials = _Trials(function, programs.setdefault(home, Program(home)), blocked, assume_noalias)
        for remark in blocked:
            remark.confirm = trials.fix_for


class _Trials:
    def __init__(self, function: Operation, home: Program, remarks: list[Blocked], assume_noalias: bool) -> None:
        self.function, self.home, self.remarks, self.assume_noalias = function, home, remarks, assume_noalias

    def fix_for(self, remark: Blocked) -> Message | None:
        return self._fixes.get(remark)

    @cached_property
    def _fixes(self) -> dict[Blocked, Message]:
        by_edit: defaultdict[Edit | None, list[Blocked]] = defaultdict(list)
        for remark in self.remarks:
            by_edit[remark.edit].append(remark)
        allowed = max(_MIN_TRIALS, _OPS_PER_FUNCTION // len(walk(self.function)))
        fixes: dict[Blocked, Message] = {}
        for edit, remarks in list(by_edit.items())[:allowed]:
            assert edit is not None
            fixes |= self._try(edit, remarks)
        return fixes

    def _try(self, edit: Edit, remarks: list[Blocked]) -> dict[Blocked, Message]:
        copies = copy_op(self.function)
        function = copies[self.function]
        if isinstance(edit, BlockArgument):
            spelling = model_of(function).mark_exclusive(function, edit.index)
            advice = spelling and Message("If nothing overlaps {}, mark it {}", edit, Code(spelling))
        else:
            advice = model_of(edit).guard(copies[edit])
        if not advice:
            return {}
        analyses = Analyses(self.home.module, self.assume_noalias)
        analyses.program.symbol_tables = self.home.symbol_tables
        hoister = Hoister(analyses)
        hoister.run(function)
        moved = {remark.subject: remark for remark in hoister.remarks if isinstance(remark, Hoisted)}
        return {r: _promise(advice, r, moved[copies[r.subject]]) for r in remarks if copies[r.subject] in moved}


def _promise(advice: Message, blocked: Blocked, hoisted: Hoisted) -> Message:
    known = blocked.runs.number is not None and hoisted.runs_after.number is not None
    gain = f"checked: {blocked.runs} → {hoisted.runs_after}" if known else "checked"
    return Message("{}, and this op leaves {} ({}).", advice, loop_names(hoisted.loops), gain)
