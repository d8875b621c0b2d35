"""Why each operand that is not in place needs a buffer of its own.

The pass gives a reason only for a read-after-write conflict. For the rest, its other rules are tried in turn: a
read-only buffer, then a buffer that threads would share. If none fits, the reason says so and guesses nothing.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bufferization.decisions import Operand, ReadAfterWrite, value_of
from mlirnb.analysis.bufferization.queries import Queries
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message, mention, sentences
from mlirnb.ir.traverse import ancestors, definer, walk
from mlirnb.semantics.bufferizable.base import UNKNOWN
from mlirnb.semantics.shapes import shape_of, size_in_bytes


@dataclass(frozen=True)
class Copy:
    """An operand that is not in place, and why."""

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


def explain_copies(state: Queries) -> list[Copy]:
    explainer = _Explainer(state)
    return [explainer.explain(op, index) for op, index in state.decisions.out_of_place]


def copies_result(state: Queries, op: Operation, index: int) -> bool:
    """Whether the op only makes a view of the operand, so that the smaller view is copied in its stead."""
    aliases = state.get_aliasing_values(op, index)
    if len(aliases) != 1 or state.bufferizes_to_memory_write(op, index):
        return False
    view = aliases[0].value
    return view in op.results and shape_of(view) is not None and len(state.get_aliasing_op_operands(view)) == 1


class _Explainer:
    """Finds the reasons. A buffer is an alias set here, named by the set's leader."""

    def __init__(self, state: Queries) -> None:
        self.state, self.leader = state, state.sharing.aliasing.find
        self.positions = {op: position for position, op in enumerate(walk(state.module))}
        self.reads: dict[SSAValue, list[Operand]] = {}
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
        conflict = self._conflict(op, index, buffers)
        writer = op if writes else self._writer(buffers[::-1])
        found = None
        is_own_conflict = conflict is not None and conflict.write == (op, index)
        if writer and not is_own_conflict:
            found = self._read_only(op, writer, buffers)
        if conflict and not found:
            found = self._of_conflict(op, conflict)
        if writer and not found:
            found = self._parallel(op, writer, operand)
        cause, reason = found or ("unexplained", Message("One-Shot Bufferize gives no reason, and mlirnb finds none."))
        return Copy(op, index, cause, reason, size, is_fresh, conflict if cause in ("conflict", "loop") else None)

    def _conflict(self, op: Operation, index: int, buffers: list[SSAValue]) -> ReadAfterWrite | None:
        """A conflict that the operand would cause in place, if the pass reported one for it or for its buffers."""
        pairs = (frozenset((first, second)) for first in buffers for second in buffers)
        reported = self.by_write.get((op, index)) or next(filter(None, map(self.by_buffers.get, pairs)), None)
        if not reported:
            return None
        return self._direct_conflict(op, index) or self._about_what_is_written(reported)

    def _about_what_is_written(self, conflict: ReadAfterWrite) -> ReadAfterWrite:
        """Upstream counts both sides of a choice, such as a `select`, as one buffer, and may name the wrong side."""
        state, (reader, index) = self.state, conflict.read
        written = state.find_definitions(value_of(conflict.write))
        if conflict.definition in written:
            return conflict
        reads = [conflict.read]
        if state.bufferizes_to_alias_only(reader, index):
            for alias in state.get_aliasing_values(reader, index):
                reads += [(side.op, side.index) for side in state.get_aliasing_op_operands(alias.value)]
        for read in reads:
            for definition in state.find_definitions(value_of(read)):
                if definition in written:
                    return ReadAfterWrite(definition, conflict.write, read)
        return conflict

    def _direct_conflict(self, op: Operation, index: int) -> ReadAfterWrite | None:
        """The op's own write against the next read of the same value.

        Of several conflicts, upstream reports one at random. This one is the plainest, and the same on every run.
        """
        state, operand = self.state, operands_of(op)[index]
        read = self._next_read(operand, op)
        if not read or not state.bufferizes_to_memory_write(op, index):
            return None
        definitions = state.find_definitions(operand)
        return ReadAfterWrite(definitions[0], (op, index), read) if definitions else None

    def _next_read(self, value: SSAValue, op: Operation) -> Operand | None:
        """The first read of the value in the rest of the op's block."""
        if value not in self.reads:
            uses = ((use.operation, use.index) for use in value.uses)
            reads = (use for use in uses if self.state.bufferizes_to_memory_read(*use))
            self.reads[value] = sorted(reads, key=lambda read: (self.positions[read[0]], read[1]))
        if not op.next_op:
            return None
        ordered = self.reads[value]
        at = bisect_left(ordered, self.positions[op.next_op], key=lambda read: self.positions[read[0]])
        return ordered[at] if at < len(ordered) and self._follows(ordered[at][0], op) else None

    def _follows(self, later: Operation, op: Operation) -> bool:
        """Whether `later`, or an op around it, comes after `op` in the block of `op`."""
        sibling = next((outer for outer in (later, *ancestors(later)) if outer.parent is op.parent), op)
        return self.positions[sibling] > self.positions[op]

    def _values_in(self, buffers: list[SSAValue]) -> Iterator[SSAValue]:
        for buffer in buffers:
            yield from self.state.sharing.aliases_of(buffer)

    def _writer(self, buffers: list[SSAValue]) -> Operation | None:
        """The first op that writes one of the buffers in place."""
        for value in self._values_in(buffers):
            for use in value.uses:
                user: Operation = use.operation
                if self.state.is_in_place(user, use.index) and self.state.bufferizes_to_memory_write(user, use.index):
                    return user
        return None

    def _of_conflict(self, op: Operation, conflict: ReadAfterWrite) -> tuple[str, Message]:
        definition, (write, _), (read, read_index) = conflict
        writer, unknown = _named(write, op), None
        if self.state.model(write) is UNKNOWN:
            unknown = Message("Bufferization does not know that op, so it counts as a write.")
        if loop := self._loop_that_repeats(conflict):
            text = "{} is defined outside the loop on {}. In place, {} would destroy what {} reads on each trip."
            reason = Message(text, definition, loop, writer, "the same op" if read is write else read)
            return "loop", sentences(reason, unknown)
        if not self.state.bufferizes_to_memory_read(read, read_index):
            reader = Message("{} hands on to a later read", read)
        elif read is write:
            reader = Message("it also reads through operand {}", read_index)
        else:
            reader = Message("{} still reads", read)
        text = "In place, {} would destroy the contents of {} that {}."
        return "conflict", sentences(Message(text, writer, definition, reader), unknown)

    def _loop_that_repeats(self, conflict: ReadAfterWrite) -> Operation | None:
        """The innermost loop around the write, if the read is in it too and the definition is not."""
        region = self.state.get_enclosing_repetitive_region(conflict.write[0])
        loop = region.parent if region else None
        if loop is None or loop not in ancestors(conflict.read[0]):
            return None
        owner = definer(conflict.definition)
        return None if loop is owner or loop in ancestors(owner) else loop

    def _read_only(self, op: Operation, writer: Operation, buffers: list[SSAValue]) -> tuple[str, Message] | None:
        for value in self._values_in(buffers):
            why = self.state.model(definer(value)).why_read_only(value)
            if not why:
                continue
            if self.state.model(writer) is UNKNOWN:
                text = "Bufferization does not know {}, so it may write its operands and its results are read-only."
                return "read-only", Message(text, mention(writer))
            text = "{} {}, and in place {} would write its buffer."
            return "read-only", Message(text, value, why, _named(writer, op))
        return None

    def _parallel(self, op: Operation, writer: Operation, operand: SSAValue) -> tuple[str, Message] | None:
        for loop in ancestors(writer):
            if self.state.model(loop).is_parallel(loop, self.state):
                text = "{} is defined outside the parallel loop on {}, so all threads would share what {} writes."
                definitions = self.state.find_definitions(operand)
                outside = (value for value in definitions if loop not in ancestors(definer(value)))
                return "parallel", Message(text, next(outside, operand), loop, _named(writer, op))
        return None


def _named(writer: Operation, subject: Operation) -> Message:
    return Message("this op") if writer is subject else mention(writer)
