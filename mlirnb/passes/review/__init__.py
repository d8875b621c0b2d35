"""A second opinion on a pass that is not ours: what it took out of loops, and what it left there.

Its moves are read off the lineage of the two stages, and made again on a copy of its input under `licm`'s rules.
A move that they refuse is unproven, which need not mean wrong: the pass may know more. What `licm` then hoists from a
copy of its output is what the pass left.

Only an op that moved as it is counts. One that the pass rewrote, split or replaced on the way is left out.
"""

import re

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.lineage import Lineage
from mlirnb.ir.copy import Copies
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.hoister import Hoister
from mlirnb.passes.licm.outcome import LicmOutcome
from mlirnb.passes.licm.remarks import Hoisted, loop_names
from mlirnb.passes.licm.work import Work, compare_work, work_in_loops
from mlirnb.passes.review import reasons
from mlirnb.passes.review.remarks import Left
from mlirnb.passes.review.replay import replayed_moves
from mlirnb.semantics.registry import copy_with_models, model_of

_HOISTER = re.compile(r"licm|lnicm|loop-invariant-code-motion")
_IF_SILENT = Message("`licm` would not move anything either.")


def is_hoister(name: str) -> bool:
    """Whether a pass's name says that it is there to hoist."""
    return _HOISTER.search(name) is not None


def has_moved_ops(lineage: Lineage) -> bool:
    """Constants do not count, since every pass that folds gathers them at the top."""
    return not all(model_of(op).is_constant for op in lineage.moved)


def review(name: str, lineage: Lineage, before: Analyses, after: Analyses) -> LicmOutcome | None:
    """What the pass did to loops; `None` if it is not there to hoist, and did not."""
    copies, analyses = _scratch_copy(before)
    remarks: list[Remark] = [*replayed_moves(copies, analyses, lineage, after)]
    if not remarks and not is_hoister(name):
        return None
    remarks += _left_behind(after)
    remarks.sort(key=lambda remark: remark.line or 0)
    return LicmOutcome(remarks=remarks, work=_work(lineage, before, after), if_silent=_IF_SILENT)


def _scratch_copy(analyses: Analyses) -> tuple[Copies, Analyses]:
    """A copy of the module to hoist in, and its analyses."""
    module = analyses.program.module
    copies = copy_with_models(module)
    return copies, Analyses(copies[module], analyses.aliases.assume_noalias)


def _left_behind(after: Analyses) -> list[Left]:
    copies, analyses = _scratch_copy(after)
    originals = copies.originals()
    hoister = Hoister(analyses)
    hoister.hoist(walk(analyses.program.module))
    left = []
    for remark in hoister.remarks:
        if isinstance(remark, Hoisted):
            op = originals[remark.subject]
            reason = reasons.left(remark.subject, loop_names(remark.loops), remark.loops[-1])
            left.append(Left(op, "left", reason.about(originals), remark.runs_before))
    return left


def _work(lineage: Lineage, before: Analyses, after: Analyses) -> dict[Operation, Work]:
    old = work_in_loops([op for op in lineage.old if op.regions], before.runs)
    new = work_in_loops([op for op in lineage.new if op.regions], after.runs)
    surviving = {lineage.later[function]: blocks for function, blocks in old.items() if function in lineage.later}
    return compare_work(surviving, new)
