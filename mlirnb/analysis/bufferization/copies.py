"""Why each operand that is not in place needs a buffer of its own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bufferization.decisions import ReadAfterWrite, value_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message, mention, sentences
from mlirnb.ir.traverse import ancestors, definer, walk
from mlirnb.semantics.bufferizable.base import UNKNOWN
from mlirnb.semantics.shapes import shape_of, size_in_bytes

if TYPE_CHECKING:
    from mlirnb.analysis.bufferization.state import AnalysisState


@dataclass(frozen=True)
class Copy:
    op: Operation
    index: int
    cause: str
    """`conflict`, `read-only`, `parallel`, `loop` or `option`; `unexplained` if none of them fits."""
    reason: Message
    bytes: int | None
    """`None` for a dynamic shape."""
    is_fresh: bool
    """The new buffer need not be filled, since its old contents are not used."""
    conflict: ReadAfterWrite | None = None


def explain_copies(state: "AnalysisState") -> list[Copy]:
    explainer = _Explainer(state)
    return [explainer.explain(op, index) for op, index in state.decisions.out_of_place]


def copies_result(state: "AnalysisState", op: Operation, index: int) -> bool:
    """An op that only makes a view of one operand is copied after it, where there is less to copy."""
    aliases = state.get_aliasing_values(op, index)
    if len(aliases) != 1 or state.bufferizes_to_memory_write(op, index):
        return False
    view = aliases[0].value
    return view in op.results and shape_of(view) is not None and len(state.get_aliasing_op_operands(view)) == 1


class _Explainer:
    def __init__(self, state: "AnalysisState") -> None:
        self.state, self.leader = state, state.sharing.aliasing.leader
        self.positions = {op: position for position, op in enumerate(walk(state.module))}
        self.by_write = {conflict.write: conflict for conflict in reversed(state.decisions.conflicts)}
        self.by_buffers: dict[frozenset[SSAValue], ReadAfterWrite] = {}
        for conflict in state.decisions.conflicts:
            if state.is_in_place(*conflict.write):
                self.by_buffers.setdefault(frozenset(self.leader(value_of(side)) for side in conflict[1:]), conflict)

    def explain(self, op: Operation, index: int) -> Copy:
        state, operand = self.state, operands_of(op)[index]
        aliases = [alias.value for alias in state.get_aliasing_values(op, index)]
        buffers = list(dict.fromkeys(map(self.leader, (operand, *aliases))))
        writes = state.bufferizes_to_memory_write(op, index)
        copied = aliases[0] if copies_result(state, op, index) else operand
        size, is_fresh = size_in_bytes(copied), state.can_omit_tensor_copy(op, index)
        if not state.is_analysed(op):
            text = "The pass's options switch the analysis off here, so whatever is written gets a new buffer."
            return Copy(op, index, "option", Message(text), size, is_fresh)
        pairs = (frozenset((first, second)) for first in buffers for second in buffers)
        conflict = self.by_write.get((op, index)) or next(filter(None, map(self.by_buffers.get, pairs)), None)
        conflict = conflict and (self._direct_conflict(op, index) or conflict)
        writer = op if writes else self._writer(buffers[::-1])
        found: tuple[str, Message] | None
        if conflict and conflict.write == (op, index):
            found = self._of_conflict(op, conflict)
        else:
            found = self._read_only(op, writer, buffers) or (conflict and self._of_conflict(op, conflict))
            found = found or self._parallel(op, writer, operand)
        cause, reason = found or ("unexplained", Message("One-Shot Bufferize gives no reason, and mlirnb finds none."))
        return Copy(op, index, cause, reason, size, is_fresh, conflict if cause in ("conflict", "loop") else None)

    def _direct_conflict(self, op: Operation, index: int) -> ReadAfterWrite | None:
        """The op's own write against the next read of the same value.

        Of several conflicts, upstream reports one at random. This one is the plainest, and the same on every run.
        """
        state, operand = self.state, operands_of(op)[index]
        later = [
            (use.operation, use.index)
            for use in operand.uses
            if state.bufferizes_to_memory_read(use.operation, use.index) and self._follows(use.operation, op)
        ]
        definitions = state.find_definitions(operand) if later and state.bufferizes_to_memory_write(op, index) else []
        if not definitions:
            return None
        return ReadAfterWrite(
            definitions[0], (op, index), min(later, key=lambda read: (self.positions[read[0]], read[1]))
        )

    def _follows(self, later: Operation, op: Operation) -> bool:
        sibling = next((outer for outer in (later, *ancestors(later)) if outer.parent is op.parent), op)
        return self.positions[sibling] > self.positions[op]

    def _writer(self, buffers: list[SSAValue]) -> Operation | None:
        uses = (use for buffer in buffers for value in self.state.sharing.aliases_of(buffer) for use in value.uses)
        state = self.state
        return next(
            (
                u.operation
                for u in uses
                if state.is_in_place(u.operation, u.index) and state.bufferizes_to_memory_write(u.operation, u.index)
            ),
            None,
        )

    def _of_conflict(self, op: Operation, conflict: ReadAfterWrite) -> tuple[str, Message]:
        definition, (write, _), (read, _) = conflict
        writer, region = _named(write, op), self.state.get_enclosing_repetitive_region(write)
        loop = region and region.parent
        unknown = (
            Message("Bufferization does not know that op, so it counts as a write.")
            if self.state.model(write) is UNKNOWN
            else None
        )
        if (
            loop
            and loop in ancestors(read)
            and loop is not definer(definition)
            and loop not in ancestors(definer(definition))
        ):
            text = "{} is defined outside the loop on {}. In place, {} would destroy what {} reads on each trip."
            return "loop", sentences(
                Message(text, definition, loop, writer, "the same op" if read is write else Message("{}", read)),
                unknown,
            )
        reader = (
            Message("it also reads through operand {}", conflict.read[1])
            if read is write
            else Message("{} still reads", read)
        )
        if not self.state.bufferizes_to_memory_read(*conflict.read):
            reader = Message("{} hands on to a later read", read)
        text = "In place, {} would destroy the contents of {} that {}."
        return "conflict", sentences(Message(text, writer, definition, reader), unknown)

    def _read_only(
        self, op: Operation, writer: Operation | None, buffers: list[SSAValue]
    ) -> tuple[str, Message] | None:
        for value in (value for buffer in buffers for value in self.state.sharing.aliases_of(buffer)) if writer else ():
            if writer and (why := self.state.model(definer(value)).why_read_only(value)):
                if self.state.model(writer) is UNKNOWN:
                    text = "Bufferization does not know {}, so it may write its operands and its results are read-only."
                    return "read-only", Message(text, mention(writer))
                return "read-only", Message(
                    "{} {}, and in place {} would write its buffer.", value, why, _named(writer, op)
                )
        return None

    def _parallel(self, op: Operation, writer: Operation | None, operand: SSAValue) -> tuple[str, Message] | None:
        for loop in ancestors(writer) if writer else ():
            if writer and self.state.model(loop).is_parallel(loop, self.state):
                text = "{} is defined outside the parallel loop on {}, so all threads would share what {} writes."
                outside = (v for v in self.state.find_definitions(operand) if loop not in ancestors(definer(v)))
                return "parallel", Message(text, next(outside, operand), loop, _named(writer, op))
        return None


def _named(writer: Operation, subject: Operation) -> Message:
    return Message("this op") if writer is subject else mention(writer)
