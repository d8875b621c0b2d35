"""The cf dialect on tensors."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.semantics.bufferizable.base import AliasingValue, Inspecting, State
from mlirnb.semantics.registry import model_of


class Branch(Inspecting):
    """Hands each tensor on to an argument of a successor."""

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        arguments = [argument for block in op.successors for argument in block.args]
        has_condition = model_of(op).condition(op) is not None
        position = index - 1 if has_condition else index
        return [AliasingValue(arguments[position], is_definite=False)]


MODELS = {"br": Branch(), "cond_br": Branch()}
