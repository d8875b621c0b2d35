"""Models that several dialects build their memory ops from."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer
from mlirnb.message import Message
from mlirnb.semantics.memory import (
    EVERYTHING,
    HIDDEN,
    VISIBLE,
    Box,
    Effect,
    Facts,
    Kind,
    Root,
    Source,
    Storage,
    View,
    touches,
    unknown_lift,
)
from mlirnb.semantics.model import Model
from mlirnb.semantics.shapes import is_memref, shape_of


class Accessor(Model):
    """Reads or writes the buffer that is operand `position`, at the indices that follow it."""

    def __init__(self, position: int, *kinds: Kind) -> None:
        self.position, self.kinds = position, kinds

    def box(self, op: Operation, facts: Facts) -> Box | None:
        return tuple(map(facts.integer, operands_of(op)[self.position + 1 :]))

    def effects(self, op: Operation) -> Sequence[Effect]:
        buffer = operands_of(op)[self.position]
        return [Effect(kind, buffer, lambda facts: self.box(op, facts)) for kind in self.kinds]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op)[: self.position]


class Toucher(Model):
    """Has the given effects on the whole of some operands: `Toucher((Kind.READ, 0), (Kind.WRITE, 1))`."""

    def __init__(self, *touched: tuple[Kind, int]) -> None:
        self.touched = touched

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(kind, operands_of(op)[index]) for kind, index in self.touched]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


class Allocator(Model):
    def __init__(self, storage: Storage) -> None:
        self.storage = storage

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.ALLOCATE, result) for result in op.results]

    def source(self, value: SSAValue, facts: Facts) -> Source:
        return Root(self.storage, value, shape_of(value))


class Viewer(Model):
    """Its results are views of its first operand, with the same indices."""

    def source(self, value: SSAValue, facts: Facts) -> Source:
        return View(operands_of(definer(value))[0])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


class Reinterpreter(Viewer):
    """Its results may reach anywhere in the memory that its first operand is part of."""

    def source(self, value: SSAValue, facts: Facts) -> Source:
        return View(operands_of(definer(value))[0], unknown_lift, contained=False)


class Observable(Model):
    """Acts on the world outside the IR, like a print."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.WRITE, HIDDEN)]


class Barrier(Model):
    """Other threads may change any memory while it waits."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.READ, EVERYTHING), Effect(Kind.WRITE, EVERYTHING)]

    def pin(self, op: Operation) -> Message | None:
        return Message("synchronizes with other threads")


class OpaqueCall(Model):
    """A call as it looks without its callee's body."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return touches(VISIBLE, HIDDEN)

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        return Message("calls code that may trap")

    def returns(self, op: Operation) -> bool:
        return False


class DmaStart(Model):
    """Its buffers are the source, the destination and the tag."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        source, destination, tag = filter(is_memref, operands_of(op))
        return [Effect(Kind.READ, source), Effect(Kind.WRITE, destination), Effect(Kind.WRITE, tag)]

    def pin(self, op: Operation) -> Message:
        return Message("starts a transfer that a later wait expects")

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


class DmaWait(Model):
    """A transfer goes on until the wait for its tag, so the wait has the effects of every such transfer."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        tag = operands_of(op)[0]
        users = {use.operation: None for use in tag.uses}
        in_sight = definer(tag).name in ("memref.alloc", "memref.alloca") and all(
            user.name.endswith((".dma_start", ".dma_wait", ".dealloc")) for user in users
        )
        if not in_sight:
            return [Effect(Kind.READ, EVERYTHING), Effect(Kind.WRITE, EVERYTHING)]
        started = [e for user in users if user.name.endswith(".dma_start") for e in DmaStart().effects(user)]
        # The start may have been on an earlier trip, when its views had other offsets.
        return [
            Effect(Kind.WRITE, tag),
            *(e._replace(extent=lambda facts: None) for e in started if e.target is not tag),
        ]

    def pin(self, op: Operation) -> Message:
        return Message("waits for a transfer")

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()
