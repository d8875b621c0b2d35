"""Checks that marking an argument `noalias` lets a store be promoted, on a copy of the function as the pass got it."""

from collections import defaultdict
from functools import cached_property

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.message import Atom, Code, Message
from mlirnb.ir.terms import exclusive_advice
from mlirnb.ir.traverse import values_of, walk
from mlirnb.passes.base import PassInput, Remark
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.passes.licm.rewriting import LoopRewrite
from mlirnb.semantics.registry import model_of

# Each trial costs a run over the function, so only the first few arguments get one.
_TRIALS_PER_FUNCTION = 3


class Trials:
    """The checked edits for one run of the pass. `ops` are the module's ops in the order that they had before it."""

    def __init__(self, promote: LoopRewrite, ops: list[Operation], given: PassInput) -> None:
        self.promote, self.ops, self.given = promote, ops, given
        self._arguments: defaultdict[Operation, list[BlockArgument]] = defaultdict(list)
        self._fixes: dict[BlockArgument, dict[Atom, Message]] = {}

    def attach(self, remarks: list[Remark]) -> None:
        for remark in remarks:
            if isinstance(remark, Blocked) and isinstance(remark.edit, BlockArgument):
                tried = self._arguments[function_of(remark.subject)]
                if remark.edit not in tried and len(tried) < _TRIALS_PER_FUNCTION:
                    tried.append(remark.edit)
                if remark.edit in tried:
                    remark.confirm = self._fix_for

    def _fix_for(self, remark: Blocked) -> Message | None:
        argument = remark.edit
        assert isinstance(argument, BlockArgument)
        if argument not in self._fixes:
            self._fixes[argument] = self._try(function_of(remark.subject), argument)
        return self._fixes[argument].get(remark.subject)

    def _try(self, function: Operation, argument: BlockArgument) -> dict[Atom, Message]:
        spellings: list[str | None] = []

        def mark(copy: Operation) -> None:
            spellings.append(model_of(copy).mark_exclusive(copy, argument.index))

        helped = self.promote.trial(self._originals[function], self._analyses, mark)
        if not spellings[0]:
            return {}
        check = "checked" if self.given.is_users_input() else "checked on the IR that reaches this pass"
        advice = Message("If nothing overlaps {}, mark it {}", argument, Code(spellings[0]))
        fixes = {}
        for op, given in helped.items():
            promise = Message("{}, and this store leaves {} ({}).", advice, given.loops.about(self._shown), check)
            fixes[self._shown[op]] = exclusive_advice(argument, promise)
        return fixes

    @cached_property
    def _analyses(self) -> Analyses:
        return Analyses(self.given.original(), self.given.assume_noalias)

    @cached_property
    def _originals(self) -> dict[Operation, Operation]:
        return dict(zip(self.ops, walk(self.given.original()), strict=True))

    @cached_property
    def _shown(self) -> dict[Atom, Atom]:
        """For each op of the input, and each loop's variable, the one that the views show."""
        shown: dict[Atom, Atom] = {}
        for op, original in self._originals.items():
            shown[original] = op
            shown.update(
                zip(values_of(original)[len(original.results) :], values_of(op)[len(op.results) :], strict=False)
            )
        return shown
