"""Addresses and the instructions that access them. A `Box` is a range of bytes."""

import re
from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.layout import Layout, primitive_bits
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.buffers import OTHER_THREADS, Allocator
from mlirnb.semantics.dialects.llvm_ir.attributes import function_words
from mlirnb.semantics.dialects.llvm_ir.target import layout_of
from mlirnb.semantics.dialects.llvm_ir.tbaa import tag_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, Box, Effect, Facts, Kind, Provenance, Root, Storage, View
from mlirnb.semantics.model import Model, Safe

_ORDERED = re.compile(r" (?:acquire|release|acq_rel|seq_cst)\b")
_SANITIZERS = ("sanitize_address", "sanitize_hwaddress", "sanitize_thread")
# These make a wrong value poison at worst. All other metadata may make it undefined behaviour.
_HARMLESS = re.compile(r", !(?:dbg|annotation|range|nonnull|align|fpmath) !\d+")


def has_promising_metadata(op: Operation) -> bool:
    return bool(_HARMLESS.sub("", attribute_text(op, "metadata") or ""))


def drop_promising_metadata(op: Operation) -> None:
    if metadata := attribute_text(op, "metadata"):
        del op.properties["metadata"]
        if kept := "".join(_HARMLESS.findall(metadata)):
            op.properties["metadata"] = verbatim(kept)


def alignment_in(text: str) -> int:
    found = re.search(r"\balign (\d+)", text)
    return int(found[1]) if found else 1


def byte_offset(op: Operation, layout: Layout, integer: Callable[[SSAValue], Linear]) -> tuple[Linear | None, str]:
    """What a `getelementptr` adds to its base, and the type that it arrives at."""
    kind, offset = f"[0 x {form_of(op).subject}]", Linear()
    for index in map(integer, operands_of(op)[1:]):
        if layout.fields(kind) is not None:
            struct = layout.measure(kind)
            if not struct or index.constant is None:
                return None, kind
            kind, offset = layout.member(kind, index.constant), offset + struct.offsets[index.constant]
        else:
            is_vector, kind = kind.startswith("<"), layout.member(kind, 0)
            element = layout.measure(kind)
            if not element or (is_vector and primitive_bits(kind) % 8):
                return None, kind
            # The lanes of a vector have no padding between them.
            offset += index * (element.stored if is_vector else element.allocated)
    return offset, kind


class PointerCast(Safe):
    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """Only the flat address space is sure to reach the memory of the others."""
        op = definer(value)
        return operands_of(op) if form_of(op).result == "ptr" else None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        return Root(Storage.UNKNOWN, value) if self.captures(op) else self.view(op, facts)

    def view(self, op: Operation, facts: Facts) -> View:
        return View(op.operands[0])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        form = form_of(op)
        return () if form.result.startswith("ptr") and form.slots[0].type.startswith("ptr") else operands_of(op)


class ElementPointer(PointerCast):
    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        """If no step goes backwards and the access at the end is in bounds, then so is each step.

        A step back counts even with no flags of its own, as it can hide that an `inbounds` step is out of bounds.
        """
        op = definer(value)
        if any(facts.integer(index).low < 0 for index in operands_of(op)[1:]):
            return None
        return operands_of(op)

    def view(self, op: Operation, facts: Facts) -> View:
        form, layout = form_of(op), layout_of(op)

        def lift(box: Box) -> Box | None:
            offset = byte_offset(op, layout, facts.integer)[0]
            # Without a promise not to wrap, only offsets too small to wrap are exact, even when chained.
            small = 1 << max(0, layout.index_bits(form.result) - 8)
            if offset is None or not (
                "inbounds" in form.keywords or "nusw" in form.keywords or -small < offset.low <= offset.high < small
            ):
                return None
            return (box[0] + offset,)

        return View(op.operands[0], lift, contained=False)


class Alloca(Allocator):
    def __init__(self) -> None:
        super().__init__(Storage.STACK)

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        form = form_of(op)
        element, count = (
            layout_of(op).measure(form.subject),
            facts.integer(op.operands[0]).constant if op.operands else 1,
        )
        shape = (element.allocated * count,) if element and count and count > 0 else None
        return Root(Storage.STACK, value, shape, alignment_in(form.text))


def accessed_type(op: Operation) -> str:
    form = form_of(op)
    return form.subject or form.slots[op.name != "store"].type


class Access(Model):
    """A load, store or atomic update, through the pointer that is operand `position`."""

    def __init__(self, position: int, *kinds: Kind) -> None:
        self.position, self.kinds = position, kinds

    def effects(self, op: Operation) -> Sequence[Effect]:
        form, tag = form_of(op), tag_of(op)

        def extent(facts: Facts) -> Box | None:
            measure = layout_of(op).measure(accessed_type(op))
            return measure and (Linear.span(measure.stored),)

        pointer, alignment = operands_of(op)[self.position], alignment_in(form.text)
        effects = [Effect(kind, pointer, extent, alignment, tag) for kind in self.kinds]
        if "volatile" in form.keywords:
            effects.append(Effect(Kind.WRITE, HIDDEN))
        return [*effects, *OTHER_THREADS] if self.synchronizes(op) else effects

    def synchronizes(self, op: Operation) -> bool:
        return bool(_ORDERED.search(form_of(op).text))

    def must_not_move(self, op: Operation) -> Message | None:
        form = form_of(op)
        if "volatile" in form.keywords:
            return Message("is volatile, so each run of it counts")
        is_atomic = len(self.kinds) > 1 or "atomic" in form.keywords
        if is_atomic and not (op.name == "load" and " unordered" in form.text):
            return Message("is atomic, so each run of it counts")
        return None

    def may_not_return(self, op: Operation) -> Message | None:
        if op.name != "load" and "volatile" in form_of(op).keywords:
            return Message("is a volatile write, which may not return")
        return None

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        function = op.parent_op()
        assert function
        for word in function_words(function):
            if word in _SANITIZERS:
                return Message("may draw a false report from {} if it runs early", Code(word))
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return [op.operands[self.position]]

    def makes_promises(self, op: Operation) -> bool:
        return has_promising_metadata(op)

    def drop_promises(self, op: Operation) -> None:
        drop_promising_metadata(op)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return [operand for at, operand in enumerate(operands_of(op)) if at != self.position]
