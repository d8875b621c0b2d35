"""Models that several dialects build their memory ops from."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, verbatim
from mlirnb.ir.build import insert_before, make_op, operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.editing import unnamed_origin
from mlirnb.semantics.memory import (
    EVERYTHING,
    HIDDEN,
    VISIBLE,
    Box,
    Effect,
    Facts,
    Kind,
    Provenance,
    Root,
    Storage,
    View,
    anywhere,
    touches,
    unknown_lift,
)
from mlirnb.semantics.memory_spaces import memory_space
from mlirnb.semantics.model import Model, PlainAccess, Safe
from mlirnb.semantics.shapes import integer_width, is_memref, shape_of

OTHER_THREADS = (Effect(Kind.READ, EVERYTHING, certain=False), Effect(Kind.WRITE, EVERYTHING, certain=False))
"""What an op that synchronizes lets other threads do."""


class Accessor(Model):
    """Reads or writes the buffer that is operand `position`, at the indices that follow it."""

    def __init__(self, position: int, *kinds: Kind) -> None:
        self.position, self.kinds = position, kinds

    def box(self, op: Operation, facts: Facts) -> Box | None:
        """The part of the buffer that it touches; `None` for anywhere in the buffer's root."""
        return tuple(map(facts.integer, operands_of(op)[self.position + 1 :]))

    def effects(self, op: Operation) -> Sequence[Effect]:
        buffer = operands_of(op)[self.position]
        space = memory_space(buffer)
        return [Effect(kind, buffer, lambda facts: self.box(op, facts), tag=space) for kind in self.kinds]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op)[: self.position]

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return None


class PlainAccessor(Accessor):
    """One of a pair of ops, `value = load(address...)` and `store(value, address...)`, which can build either."""

    load_name: str
    store_name: str
    shared: Sequence[str] = ()
    """The properties that mean the same on the load and on the store."""

    def address(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op)[self.position :]

    def value(self, op: Operation) -> SSAValue:
        """What it loads or stores."""
        return op.operands[0] if Kind.WRITE in self.kinds else op.results[0]

    def plain_access(self, op: Operation) -> PlainAccess | None:
        if self.must_not_move(op):
            return None
        for name in (*op.properties, *op.attributes):
            is_discardable = "." in name
            if name not in self.shared and name != "operandSegmentSizes" and not is_discardable:
                return None  # a new access would lose what this attribute says
        attributes = tuple(attribute_text(op, name) for name in self.shared)
        return PlainAccess(self.value(op), Kind.WRITE in self.kinds, self.address(op), attributes)

    def build_load(self, op: Operation, before: Operation) -> SSAValue:
        load = make_op(self.load_name, self.address(op), [self.value(op).type], origin=unnamed_origin(op))
        self._copy_shared(op, load)
        insert_before(load, before)
        return load.results[0]

    def build_store(self, op: Operation, value: SSAValue, before: Operation) -> Operation:
        store = make_op(self.store_name, [value, *self.address(op)], origin=unnamed_origin(op))
        self._copy_shared(op, store)
        insert_before(store, before)
        return store

    def _copy_shared(self, old: Operation, new: Operation) -> None:
        for name in self.shared:
            if text := attribute_text(old, name):
                new.properties[name] = verbatim(text)


class Toucher(Model):
    """Has the given effects on the whole of some operands: `Toucher((Kind.READ, 0), (Kind.WRITE, 1))`."""

    def __init__(self, *touched: tuple[Kind, int]) -> None:
        self.touched = touched

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(kind, operands_of(op)[index]) for kind, index in self.touched]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


class Allocator(Model):
    """Each of its results is new memory of one kind of storage."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.ALLOCATE, result) for result in op.results]

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return Root(self.storage, value, shape_of(value))

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue]:
        return ()


class Inquiry(Safe):
    """Asks about a buffer without touching it."""

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        return operands_of(definer(value))


class Viewer(Safe):
    """Its results are views of its first operand, with the same indices."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return View(operands_of(definer(value))[0])

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        op = definer(value)
        return operands_of(op) if self.is_always_valid(op, facts) else None

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        """False if the op claims something about its operand that a guard may have to check first."""
        return False

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


class Renamer(Viewer):
    """Its result is its first operand under another name."""

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return True


class Reinterpreter(Viewer):
    """Its results may reach anywhere in the memory that its first operand is part of."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        if integer_width(value):
            return Root(Storage.UNKNOWN, value)  # a size or a stride, which carries no address
        return View(operands_of(definer(value))[0], unknown_lift, contained=False)


class Observable(Model):
    """Acts on the world outside the IR, like a print."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return [Effect(Kind.WRITE, HIDDEN)]


class Barrier(Model):
    """Other threads may change any memory while it waits."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return OTHER_THREADS

    def synchronizes(self, op: Operation) -> bool:
        return True

    def must_not_move(self, op: Operation) -> Message | None:
        return Message("synchronizes with other threads")


class OpaqueCall(Model):
    """A call as it looks without its callee's body: it may touch any memory that others can reach."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        return touches(VISIBLE, HIDDEN)

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return Message("calls code that may trap")

    def may_not_return(self, op: Operation) -> Message | None:
        return Message("may not return")

    def depends_on_thread(self, op: Operation, facts: Facts) -> bool:
        return True


class DmaStart(Model):
    """Starts a transfer. Its source, destination and tag escape, as the wait may be in unseen code."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        source, destination, tag = filter(is_memref, operands_of(op))
        return [Effect(Kind.READ, source), Effect(Kind.WRITE, destination), Effect(Kind.WRITE, tag)]

    def must_not_move(self, op: Operation) -> Message:
        return Message("starts a transfer that a later wait expects")


class DmaWait(Model):
    """A transfer goes on until the wait for its tag, so the wait has the effects of every such transfer."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        tag = operands_of(op)[0]
        starts = _all_starts(tag)
        if starts is None:
            return [Effect(kind, EVERYTHING, certain=False) for kind in (Kind.READ, Kind.WRITE)]
        effects = [Effect(Kind.WRITE, tag)]
        for start in starts:
            # The start may have been on an earlier trip, when its views had other offsets.
            effects += [e._replace(extent=anywhere) for e in DmaStart().effects(start) if e.target is not tag]
        return effects

    def must_not_move(self, op: Operation) -> Message:
        return Message("waits for a transfer")

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


def _all_starts(tag: SSAValue) -> list[Operation] | None:
    """The ops that start a transfer with this tag; `None` if unseen code or another name for the tag may start one."""
    if definer(tag).name not in ("memref.alloc", "memref.alloca"):
        return None
    users = dict.fromkeys(use.operation for use in tag.uses)
    if not all(user.name.endswith((".dma_start", ".dma_wait", ".dealloc")) for user in users):
        return None
    return [user for user in users if user.name.endswith(".dma_start")]
