"""Edits of IR on tensors that keep what it computes. Whether one saves anything is for a trial to find out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bufferization.decisions import ReadAfterWrite
from mlirnb.ir.build import erase, insert_before, operands_of
from mlirnb.ir.copy import Copies, copy_op
from mlirnb.ir.message import Message, joined, mention
from mlirnb.ir.traverse import ancestors, definer, walk
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.destinations import is_empty, is_filled

_MAX_NAMED = 5


class Edit(Protocol):
    """One step that the user can take by hand."""

    @property
    def op(self) -> Operation:
        """The op under which the advice stands."""

    def make(self, twins: Copies) -> None:
        """Makes the edit in a copy of the module."""

    def words(self, stage: Stage) -> Message:
        """What to do, as a clause in lower case."""


def edited(module: Operation, edits: Sequence[Edit]) -> Operation:
    """A copy with the edits made, and without the destinations that they leave unused."""
    twins = copy_op(module)
    for edit in edits:
        edit.make(twins)
    for op in reversed(walk(module)):
        result = op.results[0] if op.results else None
        if result and result.first_use and not twins[result].first_use and (is_empty(result) or is_filled(result)):
            erase(twins[op])
    return twins[module]


@dataclass(frozen=True)
class MoveRead:
    """Puts a read, with the ops that it needs, before the write that would destroy what it reads."""

    op: Operation
    moved: tuple[Operation, ...]
    anchor: Operation

    @staticmethod
    def resolving(conflict: ReadAfterWrite, stage: Stage) -> "MoveRead | None":
        """`None` if the move is not safe."""
        write, read = conflict.write[0], conflict.read[0]
        reads = {op.parent: op for op in (read, *ancestors(read))}
        anchor = next(op for op in (write, *ancestors(write)) if op.parent in reads)
        read, between, op = reads[anchor.parent], [], anchor.next_op
        while op and op is not read:
            between.append(op)
            op = op.next_op
        if not op or not read.next_op:
            return None
        moved, needed = [], {read}
        for op in reversed([*between, read]):
            if op in needed:
                moved.append(op)
                needed.update(definer(value) for inner in walk(op) for value in operands_of(inner))
        if anchor in needed or not _may_overtake(moved, [anchor, *between], stage):
            return None
        return MoveRead(write, tuple(reversed(moved)), anchor)

    def make(self, twins: Copies) -> None:
        for op in self.moved:
            insert_before(twins[op], twins[self.anchor])

    def words(self, stage: Stage) -> Message:
        places = (_name(op, stage) for op in self.moved)
        moved = list({place.text(stage.listing.names): place for place in places}.values())
        if len(moved) > _MAX_NAMED:
            moved = [moved[-1], Message("the {} ops in between that it needs", len(self.moved) - 1)]
        return Message("move {} above {}", joined(moved), _name(self.anchor, stage))


def _may_overtake(moved: list[Operation], passed: list[Operation], stage: Stage) -> bool:
    effects = stage.analyses.effects
    if any(effects.within(walk(op)) or effects.must_not_move(op) or effects.may_not_return(op) for op in moved):
        return False
    return not (any(map(effects.may_trap, moved)) and any(map(effects.may_not_return, passed)))


@dataclass(frozen=True)
class WriteInto:
    """Gives an op a tensor of the same shape in place of an empty one, whose contents it could not rely on."""

    op: Operation
    index: int
    destination: SSAValue

    def make(self, twins: Copies) -> None:
        twins[self.op].operands[self.index] = twins[self.destination]

    def words(self, stage: Stage) -> Message:
        text = "let {} write into {} in place of {}"
        return Message(text, _name(self.op, stage), self.destination, self.op.operands[self.index])


@dataclass(frozen=True)
class FillAgain:
    """Gives an op a newly filled tensor in place of one that others need too."""

    op: Operation
    index: int

    def make(self, twins: Copies) -> None:
        fill = definer(self.op.operands[self.index])
        own_fill = _repeated(fill, twins[self.op], twins)
        own_fill.operands[1] = _repeated(definer(fill.operands[1]), own_fill, twins).results[0]
        twins[self.op].operands[self.index] = own_fill.results[0]

    def words(self, stage: Stage) -> Message:
        filled = self.op.operands[self.index]
        text = "give {} its own {}: repeat the fill and its empty tensor right before it, and drop unused old ones"
        return Message(text, _name(self.op, stage), filled)


def _repeated(op: Operation, anchor: Operation, twins: Copies) -> Operation:
    """A new copy of the op's twin, right before the anchor."""
    again: Operation = copy_op(twins[op])[twins[op]]
    insert_before(again, anchor)
    return again


def _name(op: Operation, stage: Stage) -> Message:
    """After a pass, ops need not have lines of their own."""
    if not stage.previous:
        return Message("{}", op)
    return Message("{}", op.results[0]) if op.results else mention(op)
