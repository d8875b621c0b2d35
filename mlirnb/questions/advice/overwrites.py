"""Finds the tensor arguments whose buffers, which belong to a caller outside the module, are written in place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.errors import Error
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.pipeline.lookup import find_function, functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import PASS, TO_LOOPS, Bufferization, on_linalg
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor


class Overwrite(NamedTuple):
    """An argument, and the first op that writes its buffer."""

    argument: BlockArgument
    writer: Operation
    is_only_function: bool

    @property
    def key(self) -> tuple[str | None, int]:
        """The same in each run of a pipeline."""
        return symbol_name(definer(self.argument)), self.argument.index

    @property
    def is_sure(self) -> bool:
        """A function with no body is only taken to write."""
        return not model_of(self.writer).call(self.writer)

    @property
    def name(self) -> Message:
        if self.is_only_function:
            return Message("{}", self.argument)
        return Message("{} of {}", self.argument, Code(f"@{symbol_name(definer(self.argument))}"))


def overwrites_in(stages: Sequence[Stage], function: str | None) -> list[Overwrite]:
    """Those of the pipeline's bufferization, or if it has none, of the one that its last stage is counted by."""
    reaching = (at - 1 for at, stage in enumerate(stages) if at and stage.name in (PASS, TO_LOOPS))
    at = next(reaching, len(stages) - 1)
    try:
        run = Bufferization.of([on_linalg(stages[at]), *stages[at + 1 :]], 0)
        return list(overwrites(run, function))
    except Error:
        return []


def overwrites(run: Bufferization, function: str | None) -> Iterator[Overwrite]:
    """Of one function, or of all public ones. For a call within the module, bufferization copies what is needed."""
    module = run.stage.module
    entries = [find_function(module, function)] if function else list(filter(_is_public, functions_in(module).values()))
    arguments = [argument for entry in entries for argument in _tensor_arguments(entry)]
    if not arguments:
        return
    # The analysis calls these operands in place, though the op gets a copy with another layout.
    copied = {(copy.op, copy.index) for copy in run.copies if copy.cause in (Cause.LAYOUT, Cause.BOUNDARY)}
    for argument in arguments:
        if writer := _first_writer(argument, run.state, copied):
            yield Overwrite(argument, writer, len(entries) == 1)


def _tensor_arguments(function: Operation) -> list[BlockArgument]:
    block = function.regions[0].first_block
    return [argument for argument in block.args if is_tensor(argument)] if block else []


def _is_public(function: Operation) -> bool:
    return symbol_name(function, "sym_visibility") in (None, "public")


def _first_writer(
    argument: SSAValue, state: AnalysisState, copied: set[tuple[Operation, int | None]]
) -> Operation | None:
    """To MLIR a loop always writes what it carries, so the bodies of loops and callees are searched instead."""
    values, seen = [argument], {argument}
    for value in values:
        for use in value.uses:
            op: Operation = use.operation
            if not state.is_in_place(op, use.index) or (op, use.index) in copied:
                continue
            carried = _inside(op, use.index, state)
            if state.bufferizes_to_memory_write(op, use.index) and not carried:
                return op
            aliases = (*carried, *(alias.value for alias in state.get_aliasing_values(op, use.index)))
            values += [alias for alias in aliases if alias not in seen]
            seen.update(aliases)
    return None


def _inside(op: Operation, index: int, state: AnalysisState) -> Sequence[SSAValue]:
    """What the operand is called in the body of the loop, or of the function that is called."""
    callee = state.callee(op) if state.signature(op) else None
    body = callee.regions[0].first_block if callee else None
    return [body.args[index]] if body else state.model(op).carried(op, index)
