"""Loop-invariant code motion, for structured loops and for loops built from branches.

An op leaves a loop if its operands are defined outside, nothing in the loop touches the memory that it depends
on, and it either surely runs on the first trip or is harmless where it would not have run. The pass only moves
ops: it does not sink them, promote memory to values, peel or version loops, or enter irreducible cycles.

`rules.py` has the conditions and why they are sound, `judge.py` applies them to a loop, and `hoister.py` moves.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome, Pass, PassInput
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.remarks import Hoisted
from mlirnb.passes.licm.trials import Trials
from mlirnb.passes.licm.work import Work


@dataclass(kw_only=True)
class LicmOutcome(Outcome):
    """What `licm` did, with the work that it saved."""

    work: dict[Operation, Work]
    """For each function that has loops."""


@dataclass(frozen=True)
class Licm(Pass):
    """Hoist loop-invariant ops, and say why the others stay."""

    view = "hoisting"

    def run(self, module: Operation, given: PassInput) -> Outcome:
        hoister = Hoister(Analyses(module, given.assume_noalias))
        work = hoister.run(walk(module))
        Trials(given, hoister).attach()
        moved = sum(isinstance(remark, Hoisted) for remark in hoister.remarks)
        return LicmOutcome(bool(moved), f"{moved:,} moved" if moved else "no change", hoister.remarks, work=work)
