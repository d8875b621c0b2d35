"""What the Hoisting view draws besides remarks."""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.ir.message import Message
from mlirnb.passes.base import Outcome
from mlirnb.passes.licm.work import Work


@dataclass(kw_only=True)
class LicmOutcome(Outcome):
    """What `licm` or a pass like it did, with the work that it saved."""

    work: dict[Operation, Work]
    """For each function that has loops."""
    if_silent: Message
    """Why the pass may have no remark on a loop."""
