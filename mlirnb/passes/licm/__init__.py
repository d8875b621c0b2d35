"""Loop-invariant code motion, for structured loops and for loops built from branches.

An op leaves a loop if its operands are defined outside, nothing in the loop touches the memory that it depends
on, and it either surely runs on the first trip or is harmless where it would not have run. The pass only moves
ops: it does not sink them, promote memory to values, peel or version loops, or enter irreducible cycles.

`rules.py` has the conditions and why they are sound, `judge.py` applies them to a loop, and `hoister.py` moves.
`rewriting.py` and what it imports serve `promote` and `hoist-allocs`, which `offers.py` suggests.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.message import Message
from mlirnb.ir.unread import walk_for_loops
from mlirnb.passes.base import Outcome, Pass, PassInput
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.offers import Offers
from mlirnb.passes.licm.outcome import LicmOutcome
from mlirnb.passes.licm.remarks import Hoisted
from mlirnb.passes.licm.trials import Trials

__all__ = ["Licm", "LicmOutcome"]

_IF_SILENT = Message("Each op that `licm` tried uses a value that its loop computes.")


@dataclass(frozen=True)
class Licm(Pass):
    """Hoist loop-invariant ops, and say why the others stay."""

    view = "hoisting"

    def run(self, module: Operation, given: PassInput) -> Outcome:
        hoister = Hoister(Analyses(module, given.assume_noalias))
        work = hoister.run(walk_for_loops(module))
        Trials(given, hoister).attach()
        Offers(hoister.analyses).attach(hoister.remarks)
        moved = sum(isinstance(remark, Hoisted) for remark in hoister.remarks)
        summary = f"{moved:,} moved" if moved else "no change"
        return LicmOutcome(bool(moved), summary, hoister.remarks, work=work, if_silent=_IF_SILENT)
