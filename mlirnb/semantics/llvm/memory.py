"""Addresses and the instructions that access them.

A `Box` is a range of bytes, counted from a pointer. Each `getelementptr` is a view that adds its offset under the
module's data layout. Where a size is not known, the access may be anywhere in its object.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.layout import Layout, primitive_bits
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import OTHER_THREADS, Allocator
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.llvm.attributes import dereferenceable_in, range_in
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.llvm.tags import AccessTag, pointer_space
from mlirnb.semantics.llvm.tbaa import TypeTag
from mlirnb.semantics.llvm.values import Instruction, SafeInstruction, capacity_of
from mlirnb.semantics.memory import HIDDEN, Box, Dereferenceable, Effect, Facts, Kind, Provenance, Root, Storage, View
from mlirnb.semantics.model import PlainAccess, Safe
from mlirnb.semantics.scopes import Scopes

_SYNCHRONIZING = frozenset({"acquire", "release", "acq_rel", "seq_cst"})
_SANITIZERS = ("sanitize_address", "sanitize_hwaddress", "sanitize_thread")


class Destination(NamedTuple):
    """Where a `getelementptr` arrives."""

    offset: Linear | None
    """In bytes from its base."""
    type: str


def indices_of(op: Operation, integer: Callable[[SSAValue], Linear]) -> list[Linear]:
    return [Linear(index) if isinstance(index, int) else integer(index) for index in reader_of(op).indices(op)]


def destination_of(op: Operation, layout: Layout, integer: Callable[[SSAValue], Linear]) -> Destination:
    kind, offset = f"[0 x {reader_of(op).element_type(op)}]", Linear()
    for index in indices_of(op, integer):
        if layout.fields(kind) is not None:
            struct = layout.measure(kind)
            if not struct or index.constant is None:
                return Destination(None, kind)
            offset += struct.offsets[index.constant]
            kind = layout.member(kind, index.constant)
        else:
            is_vector = kind.startswith("<")
            kind = layout.member(kind, 0)
            element = layout.measure(kind)
            if not element or (is_vector and primitive_bits(kind) % 8):
                return Destination(None, kind)
            # The lanes of a vector have no padding between them.
            offset += index * (element.stored if is_vector else element.allocated)
    return Destination(offset, kind)


class PointerCast(SafeInstruction):
    """From one pointer to another it is a view. To or from anything else, the address is lost from sight."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """Only the flat address space is sure to reach the memory of the others."""
        op = definer(value)
        return operands_of(op) if reader_of(op).result_type(op) == "ptr" else None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        return Root(Storage.UNKNOWN, value) if self.captures(op) else self.view(op, facts)

    def view(self, op: Operation, facts: Facts) -> View:
        return View(op.operands[0])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        reader = reader_of(op)
        if reader.result_type(op).startswith("ptr") and reader.operand_type(op, 0).startswith("ptr"):
            return ()
        return operands_of(op)


class ElementPointer(PointerCast):
    """`getelementptr`."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """If no step goes backwards and the access at the end is in bounds, then so is each step.

        A step back counts even with no flags of its own, as it can hide that an `inbounds` step is out of bounds.
        """
        op = definer(value)
        if any(index.low < 0 for index in indices_of(op, facts.integer)):
            return None
        return operands_of(op)

    def view(self, op: Operation, facts: Facts) -> View:
        def lift(box: Box) -> Box | None:
            offset = destination_of(op, reader_of(op).layout(op), facts.integer).offset
            # Another dialect's access, such as FIR's, may have a box that is no range of bytes.
            if len(box) != 1 or offset is None or self._may_wrap(op, offset):
                return None
            return (box[0] + offset,)

        return View(op.operands[0], lift, contained=False)

    def bytes_before(self, value: SSAValue, facts: Facts) -> int:
        """With `inbounds`, its base is in the same object."""
        op = definer(value)
        if "inbounds" not in reader_of(op).flags(op):
            return 0
        offset = destination_of(op, reader_of(op).layout(op), facts.integer).offset
        return 0 if offset is None else max(offset.low, 0)

    def _may_wrap(self, op: Operation, offset: Linear) -> bool:
        """Without a promise not to wrap, only offsets too small to wrap are exact, even when chained."""
        reader = reader_of(op)
        if reader.flags(op) & {"inbounds", "nusw"}:
            return False
        small = 1 << max(0, reader.layout(op).index_bits(reader.result_type(op)) - 8)
        return offset.low <= -small or offset.high >= small


class Alloca(Allocator):
    """A variable on the stack. Its operand, if it has one, is the number of elements."""

    def __init__(self) -> None:
        super().__init__(Storage.STACK)

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        reader = reader_of(op)
        element = reader.layout(op).measure(reader.element_type(op))
        count = facts.integer(op.operands[0]).constant if op.operands else 1
        shape = (element.allocated * count,) if element and count and count > 0 else None
        alignment = reader.alignment(op) or (element.alignment if element else 1)
        return Root(Storage.STACK, value, shape, alignment, capacity=capacity_of(shape, alignment))


class Promising(Instruction):
    """An access or a call. It may promise things that hold only where it stands, and drops them to run earlier."""

    def makes_promises(self, op: Operation) -> bool:
        return reader_of(op).makes_promises(op)

    def drop_promises(self, op: Operation) -> None:
        reader_of(op).drop_promises(op)

    def alias_scopes(self, op: Operation) -> Scopes | None:
        return reader_of(op).alias_scopes(op)

    def dereferenceable(self, value: SSAValue, facts: Facts) -> Dereferenceable | None:
        op = definer(value)
        return dereferenceable_in(reader_of(op).result_attributes(op))

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        """Outside its range it is poison, just as if it had wrapped."""
        return range_in(reader_of(op).result_attributes(op)) if facts.trusts_no_wrap else None

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """The answer may outlast the promise, but only an access asks it of a pointer, and that checks anew."""
        return () if self.dereferenceable(value, facts) else None


class IntegerToPointer(Promising, Safe):
    """`inttoptr`, which may promise that its result is dereferenceable."""


class MemoryInstruction(Promising):
    """A load, store or atomic update, through the pointer that is operand `position`."""

    def __init__(self, position: int, *kinds: Kind) -> None:
        self.position, self.kinds = position, kinds

    def effects(self, op: Operation) -> Sequence[Effect]:
        reader = reader_of(op)
        layout, element = reader.layout(op), reader.element_type(op)
        measure = layout.measure(element)

        def extent(facts: Facts) -> Box | None:
            return (Linear.span(measure.stored),) if measure else None

        pointer, type_tag = operands_of(op)[self.position], reader.type_tag(op)
        space = pointer_space(pointer, op)
        tag = AccessTag(type_tag, space) if type_tag or space else None
        alignment = reader.alignment(op) or layout.greatest_alignment(element)
        size = measure.stored if measure else 0
        effects = [Effect(kind, pointer, extent, alignment, tag, size=size) for kind in self.kinds]
        if Kind.WRITE not in self.kinds and (mark := _immutable_by(op, type_tag)):
            effects = [effect._replace(immutable_by=mark) for effect in effects]
        if reader.atomicity(op).is_volatile:
            effects.append(Effect(Kind.WRITE, HIDDEN))
        if self.synchronizes(op):
            effects += OTHER_THREADS
        return effects

    def synchronizes(self, op: Operation) -> bool:
        return not _SYNCHRONIZING.isdisjoint(reader_of(op).atomicity(op).orderings)

    def must_not_move(self, op: Operation) -> Message | None:
        is_volatile, orderings = reader_of(op).atomicity(op)
        if is_volatile:
            return Message("is volatile, so each run of it counts")
        is_unordered_load = Kind.WRITE not in self.kinds and orderings == {"unordered"}
        if orderings and not is_unordered_load:
            return Message("is atomic, so each run of it counts")
        return None

    def may_not_return(self, op: Operation) -> Message | None:
        if Kind.WRITE in self.kinds and reader_of(op).atomicity(op).is_volatile:
            return Message("is a volatile write, which may not return")
        return None

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        for word in reader_of(op).caller(op).words:
            if word in _SANITIZERS:
                return Message("may draw a false report from {} if it runs early", Code(word))
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return [op.operands[self.position]]

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return [operand for at, operand in enumerate(operands_of(op)) if at != self.position]


def _immutable_by(load: Operation, tag: TypeTag | None) -> str | None:
    if reader_of(load).is_invariant_load(load):
        return "mark as an invariant load"
    return "immutable TBAA tag" if tag and tag.is_immutable else None


class LoadOrStore(MemoryInstruction):
    """A `load` or a `store`. Each notation adds how to build one."""

    def __init__(self, is_store: bool) -> None:
        if is_store:
            super().__init__(1, Kind.WRITE)
        else:
            super().__init__(0, Kind.READ)
        self.is_store = is_store

    def plain_access(self, op: Operation) -> PlainAccess | None:
        is_volatile, orderings = reader_of(op).atomicity(op)
        if is_volatile or orderings:
            return None
        value = op.operands[0] if self.is_store else op.results[0]
        return PlainAccess(value, self.is_store, [op.operands[self.position]])
