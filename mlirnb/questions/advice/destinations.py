"""Finds the ops that write into a new tensor though one that is no longer needed is at hand."""

from collections import Counter
from collections.abc import Iterator, Sequence

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import block_of, blocks_of, definer, walk
from mlirnb.questions.advice.edits import WriteInto
from mlirnb.semantics.destinations import elementwise_inputs, is_empty
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor, static_shape

_LONGEST_CHAIN = 32
"""So many ops in a row may share a buffer. One-Shot Analysis takes minutes on a thousand."""


class Destinations:
    """Proposes other destinations for the ops in `root`. A poor choice costs a trial, and cannot change a result."""

    def __init__(self, state: AnalysisState, root: Operation) -> None:
        self._state, self._ops = state, walk(root)
        self._positions = {op: position for position, op in enumerate(self._ops)}

    def into_inputs(self, may_overwrite_arguments: bool) -> list[WriteInto]:
        """Lets each elementwise op overwrite an input that nothing reads afterwards."""
        if not any(map(elementwise_inputs, self._ops)):
            return []
        edits = []
        chains: Counter[SSAValue] = Counter()
        owners: set[SSAValue] = set()  # the tensors that have a buffer to themselves
        for op in self._ops:
            owners.update(result for result in op.results if is_tensor(result) and self._owns(result, owners))
            if may_overwrite_arguments or not model_of(op).is_function:
                arguments = (argument for block in blocks_of(op) for argument in block.args)
                owners.update(value for value in arguments if is_tensor(value) and self._is_writable(value))
            spare = [value for value in elementwise_inputs(op) if value in owners and self._ends_at(value, op)]
            if spare and is_empty(op.operands[-1]) and chains[spare[0]] < _LONGEST_CHAIN:
                chains[op.results[0]] = chains[spare[0]] + 1
                edits.append(WriteInto(op, len(op.operands) - 1, spare[0]))
        return edits

    def into_carried(self) -> Iterator[WriteInto]:
        """Lets each loop compute the next value of a tensor in the buffer of the last."""
        for op in self._ops:
            for index, own in carried_by(op).items():
                edit = self.instead_of_empty(operands_of(op)[index], own)
                if edit and self._ends_at(own, edit.op):
                    yield edit

    def instead_of_empty(self, value: SSAValue, destination: SSAValue) -> WriteInto | None:
        """If the value is computed in an empty tensor, the edit that computes it in the destination."""
        if static_shape(destination) is None:  # the two might differ in size
            return None
        while block_of(value) is block_of(destination) and not isinstance(value, BlockArgument):
            sources = self._state.get_aliasing_op_operands(value)
            if len(sources) != 1 or sources[0].op is not definer(value):
                return None
            op, index = sources[0][:2]
            value = operands_of(op)[index]
            if value.type == destination.type and is_empty(value):
                return WriteInto(op, index, destination)
        return None

    def _owns(self, result: SSAValue, owners: set[SSAValue]) -> bool:
        sources = self._state.get_aliasing_op_operands(result)
        shared = [(operands_of(op)[index], op) for op, index, *_ in sources if self._state.is_in_place(op, index)]
        return self._is_writable(result) and all(value in owners and self._ends_at(value, op) for value, op in shared)

    def _is_writable(self, value: SSAValue) -> bool:
        return not self._state.model(definer(value)).why_read_only(value)

    def _ends_at(self, value: SSAValue, op: Operation) -> bool:
        """Whether the op is the last to use the value, and no earlier one has handed its buffer on."""
        if block_of(value) is not op.parent:
            return False
        others = (use for use in value.uses if use.operation is not op)
        return not any(
            self._positions[use.operation] > self._positions[op]
            or self._state.get_aliasing_values(use.operation, use.index)
            for use in others
        )


def carried_by(terminator: Operation) -> dict[int, SSAValue]:
    """For each tensor that a loop's terminator hands on, the block argument at the same place among those carried."""
    loop, block = terminator.parent_op(), terminator.parent
    if terminator.next_op or not loop or not block or not model_of(loop).is_loop:
        return {}
    operands: Sequence[SSAValue] = operands_of(terminator)
    # Before them may stand a counter among the arguments, and a condition among the operands.
    pairs = zip(reversed(range(len(operands))), reversed(block.args), strict=False)
    return {index: own for index, own in sorted(pairs) if is_tensor(own) and own.type == operands[index].type}
