"""What a review reports, besides the moves that it agrees with."""

from dataclasses import dataclass
from typing import Any

from xdsl.ir import Operation

from mlirnb.analysis.runs import Runs
from mlirnb.ir.origin import line_of
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.remarks import Hoisted


@dataclass(eq=False, repr=False)
class Unproven(Hoisted):
    """Another pass took an op out of a loop in which `licm` would keep it."""

    blocker: Operation | None = None

    def details(self) -> dict[str, Any]:
        return super().details() | {"blocker": line_of(self.blocker) if self.blocker else None}


@dataclass(eq=False, repr=False)
class Left(Remark):
    """Another pass left an op in a loop that `licm` takes it out of."""

    runs: Runs

    def details(self) -> dict[str, Any]:
        return {"runs": self.runs.number, "runs_exact": self.runs.exact}
