"""What `licm` reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xdsl.ir import Block, BlockArgument, Operation

from mlirnb.analysis.memory.validity import MissingPromise
from mlirnb.analysis.runs import Runs
from mlirnb.ir.message import Message, joined
from mlirnb.ir.origin import line_of
from mlirnb.passes.base import Remark

Edit = BlockArgument[Any] | Operation | MissingPromise
"""An argument to declare unaliased, a loop to guard, or an argument to declare dereferenceable."""


@dataclass(eq=False, repr=False)
class Hoisted(Remark):
    """An op left one or more loops."""

    loops: list[Message]
    """Those that it left, from the inside out."""
    plain: bool
    """It has no effects and cannot trap, so there is little to explain."""
    old_block: Block
    old_neighbour: Operation | None
    """The op that it used to follow."""
    runs_before: Runs
    runs_after: Runs
    speculated: bool = False
    """Whether it left some loop in which it was not sure to run."""

    def details(self) -> dict[str, Any]:
        return {
            "loops": len(self.loops),
            "runs_before": self.runs_before.number,
            "runs_after": self.runs_after.number,
            "runs_exact": self.runs_before.exact and self.runs_after.exact,
        }


@dataclass(eq=False, repr=False)
class Blocked(Remark):
    """An op stays in a loop although its operands do not change there."""

    blocker: Operation | None = None
    edit: Edit | None = None
    """A change that may free the op. It becomes the `fix` once a trial has confirmed it."""
    runs: Runs = Runs()  # noqa: RUF009
    confirm: Callable[["Blocked"], Message | None] | None = None

    @property
    def fix(self) -> Message | None:
        return self.confirm(self) if self.confirm else None

    def details(self) -> dict[str, Any]:
        return {
            "blocker": line_of(self.blocker) if self.blocker else None,
            "runs": self.runs.number,
            "runs_exact": self.runs.exact,
        }


def loop_names(loops: list[Message]) -> Message:
    """Loops from one source line share a name, and are then only counted."""

    def names() -> Message:
        if len(loops) <= 3 and len(set(map(str, loops))) == len(loops):
            return joined(loops)
        return Message("{} loops", len(loops))

    return loops[0] if len(loops) == 1 else Message("{}", names)
