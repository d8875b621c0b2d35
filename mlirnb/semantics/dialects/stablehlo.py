"""StableHLO's control flow, and its ops that talk to other processes. The engine knows which others are pure."""

from collections.abc import Mapping

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Choice, Facts, Provenance
from mlirnb.semantics.model import FORWARDING, Model
from mlirnb.semantics.regions import Branching, Loop, yielded

_COLLECTIVES = "all_gather all_reduce all_to_all collective_broadcast collective_permute reduce_scatter"


class While(Loop):
    """Its first region tests the carried values, and its second computes the next ones."""

    def may_not_return(self, op: Operation) -> Message:
        return Message("may go round for ever")

    def handed_on_unchanged(self, op: Operation) -> Mapping[SSAValue, SSAValue]:
        """JAX passes all of a loop's inputs this way, and `canonicalize` leaves them so."""
        test, body = (region.block for region in op.regions)
        _, next_values = yielded(op)
        unchanged: dict[SSAValue, SSAValue] = {}
        for initial, in_test, in_body, following in zip(
            operands_of(op), test.args, body.args, next_values, strict=True
        ):
            if following is in_body and in_test.type == in_body.type == initial.type:
                unchanged[in_test] = unchanged[in_body] = initial
        return unchanged

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, OpResult | BlockArgument)
        op = definer(value)
        _, next_values = yielded(op)
        return Choice([operands_of(op)[value.index], next_values[value.index]])


class EachRunCounts(Model):
    """An op without effects on memory that still must run as often as it was written."""

    def __init__(self, reason: str) -> None:
        self.reason = Message(reason)

    def must_not_move(self, op: Operation) -> Message:
        return self.reason


MODELS: dict[str, Model] = {
    **dict.fromkeys(_COLLECTIVES.split(), EachRunCounts("exchanges values with other processes")),
    "rng": EachRunCounts("may give other numbers on each run"),
    "while": While(),
    "if": Branching(),
    "case": Branching(),
    "return": FORWARDING,
}
