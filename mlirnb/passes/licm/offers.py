"""Offers `promote` or `hoist-allocs` for an op that `licm` had to leave, once that pass has helped it in a trial.

A trial runs on a copy of the function as `licm` left it. There is at most one for each function and pass, made when a
remark's `fix` is first read.
"""

from collections.abc import Callable, Sequence
from functools import partial

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.memory.aliases import AliasVerdict
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.message import Code, Message, Reworded, Term, sentences
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.passes.licm.rewriting import Helped, LoopRewrite
from mlirnb.passes.table import own_pass
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.registry import model_of

_DEEDS = {
    ("promote", "promoted"): "keeps this location in a value through {}",
    ("promote", "sunk"): "sinks this op below {}",
    ("hoist-allocs", "hoisted"): "lets one buffer serve all trips of {}",
}


class Offers:
    """The offers for one run of `licm`."""

    def __init__(self, analyses: Analyses) -> None:
        self.analyses = analyses
        self._trials: dict[tuple[str, Operation], Helped] = {}

    def attach(self, remarks: Sequence[Remark]) -> None:
        """Each offer follows any edit that the remark suggests already."""
        for remark in remarks:
            if isinstance(remark, Blocked):
                remark.confirm = partial(self._fix_for, remark.confirm)

    def _fix_for(self, confirm_edit: Callable[[Blocked], Message | None] | None, remark: Blocked) -> Message | None:
        edit = confirm_edit(remark) if confirm_edit else None
        offer = None if self._is_hopeless(remark) else self._offer_for(remark.subject)
        if not offer:
            return edit
        is_worded_for_source = isinstance(edit, Reworded | Term)
        return Reworded(sentences(edit, offer), sentences(edit if is_worded_for_source else None, offer))

    def _is_hopeless(self, remark: Blocked) -> bool:
        """Whether the op is kept by a write that is not to its very location. That rules out promotion too."""
        effects = self.analyses.effects
        writes = (
            [access for access in effects.own(remark.blocker) if access.kind is Kind.WRITE] if remark.blocker else []
        )
        reads = [access for access in effects.own(remark.subject) if access.kind is Kind.READ]
        answers = [effects.aliases.of(read.place, write.place).verdict for read in reads for write in writes]
        return AliasVerdict.MAY in answers

    def _offer_for(self, op: Operation) -> Message | None:
        name, function = _pass_for(op), function_of(op)
        if not name:
            return None
        if (name, function) not in self._trials:
            rewrite = own_pass(name)()
            assert isinstance(rewrite, LoopRewrite)
            self._trials[name, function] = rewrite.trial(function, self.analyses)
        help_given = self._trials[name, function].get(op)
        if not help_given or (name, help_given.verdict) not in _DEEDS:
            return None
        deed = Message(_DEEDS[name, help_given.verdict], help_given.loops)
        return Message("Add {}, which {} (checked).", Code(f"--pass {name}"), deed)


def _pass_for(op: Operation) -> str | None:
    model = model_of(op)
    if model.plain_access(op):
        return "promote"
    allocates = any(effect.kind is Kind.ALLOCATE for effect in model.effects(op))
    return "hoist-allocs" if allocates and not is_llvm(op) else None
