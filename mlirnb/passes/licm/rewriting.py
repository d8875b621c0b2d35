"""What the passes share that do more to a loop than `licm` does."""

from collections import Counter
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.passes.licm import LicmOutcome
from mlirnb.passes.licm.journal import Journal
from mlirnb.passes.licm.remarks import Blocked
from mlirnb.passes.licm.rounds import scopes_in
from mlirnb.passes.licm.work import compare_work, work_in_loops


@dataclass(frozen=True)
class LoopRewrite(Pass):
    """A pass that edits the loops of one function at a time, and explains itself in the Hoisting view."""

    view = "hoisting"

    def rewrite(self, scope: Operation, analyses: Analyses, journal: Journal) -> None:
        """Edit the loops of a function, or those outside all functions."""
        raise NotImplementedError

    def remarks_after(self, ops: list[Operation], analyses: Analyses) -> list[Remark]:
        """Rewrites a module or function, given as all its ops in source order."""
        journal = Journal(analyses, ops)
        for scope in scopes_in(ops, analyses.program):
            self.rewrite(scope, analyses, journal)
        return journal.remarks()

    def run(self, module: Operation, given: PassInput) -> Outcome:
        analyses, ops = Analyses(module, given.assume_noalias), walk(module)
        owners = [op for op in ops if op.regions]
        before = work_in_loops(owners, analyses.runs)
        remarks = self.remarks_after(ops, analyses)
        after = work_in_loops([op for op in walk(module) if op.regions], analyses.runs)
        done = Counter(remark.verdict for remark in remarks if not isinstance(remark, Blocked))
        summary = ", ".join(f"{number:,} {verdict}" for verdict, number in done.items())
        return LicmOutcome(bool(done), summary or "no change", remarks, work=compare_work(before, after))
