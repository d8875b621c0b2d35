"""What the passes share that do more to a loop than `licm` does."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.passes.licm.journal import Journal, Replaced
from mlirnb.passes.licm.outcome import LicmOutcome
from mlirnb.passes.licm.remarks import Blocked, Hoisted, loop_names
from mlirnb.passes.licm.rounds import scopes_in
from mlirnb.passes.licm.work import compare_work, work_in_loops
from mlirnb.semantics.registry import copy_with_models


class Help(NamedTuple):
    """What a trial did to one op."""

    verdict: str
    loops: Message


Helped = dict[Operation, Help]


@dataclass(frozen=True)
class LoopRewrite(Pass):
    """A pass that edits the loops of one function at a time, and explains itself in the Hoisting view."""

    view = "hoisting"
    if_silent: ClassVar[Message]

    def rewrite(self, scope: Operation, analyses: Analyses, journal: Journal) -> None:
        """Edit the loops of a function, or those outside all functions."""
        raise NotImplementedError

    def run(self, module: Operation, given: PassInput) -> Outcome:
        analyses, ops = Analyses(module, given.assume_noalias), walk(module)
        before = work_in_loops([op for op in ops if op.regions], analyses.runs)
        remarks = self._rewrite_all(ops, analyses)
        work = compare_work(before, work_in_loops([op for op in walk(module) if op.regions], analyses.runs))
        self.attach_fixes(remarks, ops, given)
        done = Counter(remark.verdict for remark in remarks if not isinstance(remark, Blocked))
        summary = ", ".join(f"{number:,} {verdict}" for verdict, number in done.items())
        return LicmOutcome(bool(done), summary or "no change", remarks, work=work, if_silent=self.if_silent)

    def attach_fixes(self, remarks: list[Remark], ops: list[Operation], given: PassInput) -> None:
        """Let the edits that remarks suggest be checked. `ops` are the module's, in the order that they had."""

    def trial(
        self, function: Operation, analyses: Analyses, edit: Callable[[Operation], object] | None = None
    ) -> Helped:
        """What the pass would take out of the function's loops, perhaps after an edit. It works on a copy."""
        copies = copy_with_models(function)
        copy = copies[function]
        originals = copies.originals()
        helped: Helped = {}
        with analyses.standing_in(copy, function):
            if edit:
                edit(copy)
            for remark in self._rewrite_all(walk(copy), analyses):
                if isinstance(remark, Hoisted | Replaced):
                    given = Help(remark.verdict, loop_names(remark.loops).about(originals))
                    twins = [past.op for past in remark.removed] if isinstance(remark, Replaced) else [remark.subject]
                    helped |= {op: given for op in map(originals.get, twins) if isinstance(op, Operation)}
        return helped

    def _rewrite_all(self, ops: list[Operation], analyses: Analyses) -> list[Remark]:
        journal = Journal(analyses, ops)
        for scope in scopes_in(ops, analyses.program):
            self.rewrite(scope, analyses, journal)
        return journal.remarks()
