"""Scalar promotion: keeps a location that a loop loads and stores in a phi or an `iter_arg`.

`locations.py` finds the candidates, `versions.py` puts each in SSA form, `rules.py` has the conditions and why they
are sound, and `rewriter.py` edits. `sinking.py` moves what only an exit uses, and `promoter.py` drives it all.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.ir.message import Message
from mlirnb.passes.base import PassInput, Remark
from mlirnb.passes.licm.journal import Journal
from mlirnb.passes.licm.rewriting import LoopRewrite
from mlirnb.passes.promote.promoter import Promoter
from mlirnb.passes.promote.trials import Trials


@dataclass(frozen=True)
class Promote(LoopRewrite):
    """Keep a location that a loop loads and stores in a value, and sink what only the exit uses."""

    if_silent = Message("`promote` found no store whose address is known before its loop.")

    def rewrite(self, scope: Operation, analyses: Analyses, journal: Journal) -> None:
        Promoter(analyses, journal).rewrite(scope)

    def attach_fixes(self, remarks: list[Remark], ops: list[Operation], given: PassInput) -> None:
        Trials(self, ops, given).attach(remarks)
