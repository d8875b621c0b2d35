"""The func dialect on tensors, where function boundaries are bufferized."""

from collections.abc import Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.ir.message import Message
from mlirnb.semantics.bufferizable.base import FRESH, UNKNOWN, AliasingValue, Bufferizable, Relation, State
from mlirnb.semantics.dialects.func import argument_attributes


def is_function_boundary(op: Operation) -> bool:
    """Whether only `bufferize-function-boundaries` lets the pass touch the op. That goes for this whole dialect."""
    return op.name.startswith("func.")


class Function(Bufferizable):
    """Its arguments are writable unless they are marked otherwise."""

    allocates = False

    def why_read_only(self, value: SSAValue) -> Message | None:
        if not isinstance(value, BlockArgument) or value.block.prev_block:
            return None
        if argument_attributes(value).get("bufferization.writable") == "false":
            return Message("is an argument marked `bufferization.writable = false`")
        return None


class DirectCall(Bufferizable):
    """Reads, writes and aliases as its callee does. If that is not known, it may do all three."""

    allocates = False

    def reads(self, op: Operation, index: int, state: State) -> bool:
        signature = state.signature(op)
        return not signature or index in signature.read

    def writes(self, op: Operation, index: int, state: State) -> bool:
        signature = state.signature(op)
        return not signature or index in signature.written

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        signature = state.signature(op)
        if not signature:
            return UNKNOWN.aliases(op, index, state)
        results = sorted(result for argument, result in signature.aliases if argument == index)
        if len(results) == 1 and (index, results[0]) in signature.equivalents:
            return [AliasingValue(op.results[results[0]])]
        return [AliasingValue(op.results[result], Relation.UNKNOWN, False) for result in results]


MODELS = {"func": Function(), "call": DirectCall(), "return": FRESH}
