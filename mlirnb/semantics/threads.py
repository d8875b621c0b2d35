"""Models that the dialects for GPUs and OpenMP build on."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import captured_values
from mlirnb.semantics.buffers import Accessor, Barrier
from mlirnb.semantics.memory import Effect, Facts, Kind, anywhere
from mlirnb.semantics.model import Model


class Convergent(Model):
    """Threads run it together, and exchange values. Before a loop, other threads may take part than on its trips.

    MLIR calls several such ops pure, as it has no word for convergence. `touched` are its effects on operands.
    """

    def __init__(self, *touched: tuple[Kind, int]) -> None:
        self.touched = touched

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(kind, operands_of(op)[index], anywhere) for kind, index in self.touched]

    def must_not_move(self, op: Operation) -> Message:
        return Message("is convergent, so the threads that run it together must stay the same")


class SchedulingHint(Model):
    """Tells the back end or the hardware how to order the instructions around it."""

    def must_not_move(self, op: Operation) -> Message:
        return Message("steers the scheduling of the instructions around it")


class BufferAccessor(Accessor):
    """Goes through a buffer resource, at an offset that need not be inside the buffer."""

    def box(self, op: Operation, facts: Facts) -> None:
        return None


class Team(Barrier):
    """Runs its region on several threads, which share all the memory that the region can name."""

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return [*operands_of(op), *captured_values(op)]

    def must_not_move(self, op: Operation) -> Message:
        return Message("starts other threads")


BARRIER, CONVERGENT, SCHEDULING_HINT = Barrier(), Convergent(), SchedulingHint()
