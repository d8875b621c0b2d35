"""Addresses and the instructions that access them. A `Box` is a range of bytes."""

import re
from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.layout import Layout
from mlirnb.ir.traverse import definer
from mlirnb.message import Message
from mlirnb.semantics.buffers import Allocator, Barrier
from mlirnb.semantics.dialects.llvm_ir.tbaa import tag_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, Box, Effect, Facts, Kind, Root, Source, Storage, View
from mlirnb.semantics.model import Model

_ORDERED = re.compile(r" (?:acquire|release|acq_rel|seq_cst)\b")
# These make a wrong value poison at worst. All other metadata may make it undefined behaviour.
_HARMLESS = re.compile(r", !(?:dbg|annotation|range|nonnull|align|fpmath) !\d+")


def drop_promises(op: Operation) -> None:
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
            kind = layout.member(kind, 0)
            element = layout.measure(kind)
            if not element:
                return None, kind
            offset += index * element.allocated
    return offset, kind


class PointerCast(Model):
    def source(self, value: SSAValue, facts: Facts) -> Source:
        op = definer(value)
        return Root(Storage.UNKNOWN, value) if self.captures(op) else self.view(op, facts)

    def view(self, op: Operation, facts: Facts) -> View:
        return View(op.operands[0])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        form = form_of(op)
        return () if form.result.startswith("ptr") and form.slots[0].type.startswith("ptr") else operands_of(op)


class ElementPointer(PointerCast):
    def view(self, op: Operation, facts: Facts) -> View:
        form = form_of(op)

        def lift(box: Box) -> Box | None:
            offset = byte_offset(op, form.context.layout, facts.integer)[0]
            # Without a promise not to wrap, only offsets too small to wrap are exact, even when chained.
            small = 1 << max(0, form.context.layout.index_bits(form.result) - 8)
            if offset is None or not (
                "inbounds" in form.keywords or "nusw" in form.keywords or -small < offset.low <= offset.high < small
            ):
                return None
            return (box[0] + offset,)

        return View(op.operands[0], lift, contained=False)


class Alloca(Allocator):
    def __init__(self) -> None:
        super().__init__(Storage.STACK)

    def source(self, value: SSAValue, facts: Facts) -> Source:
        op = definer(value)
        form = form_of(op)
        element, count = (
            form.context.layout.measure(form.subject),
            facts.integer(op.operands[0]).constant if op.operands else 1,
        )
        shape = (element.allocated * count,) if element and count else None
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
            measure = form.context.layout.measure(accessed_type(op))
            return measure and (Linear.span(measure.stored),)

        pointer, alignment = operands_of(op)[self.position], alignment_in(form.text)
        effects = [Effect(kind, pointer, extent, alignment, tag) for kind in self.kinds]
        if "volatile" in form.keywords:
            effects.append(Effect(Kind.WRITE, HIDDEN))
        return [*effects, *Barrier().effects(op)] if _ORDERED.search(form.text) else effects

    def pin(self, op: Operation) -> Message | None:
        form = form_of(op)
        if "volatile" in form.keywords:
            return Message("is volatile, so each run of it counts")
        is_atomic = len(self.kinds) > 1 or "atomic" in form.keywords
        if is_atomic and not (op.name == "load" and " unordered" in form.text):
            return Message("is atomic, so each run of it counts")
        return None

    def returns(self, op: Operation) -> bool:
        return op.name == "load" or "volatile" not in form_of(op).keywords

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        """An index with a safe range can still be poison."""
        pointer = definer(op.operands[self.position])
        while pointer.name in ("getelementptr", "bitcast", "addrspacecast", "phi", "select"):
            if pointer.name in ("phi", "select") or any(
                definer(index).name != "constant" for index in pointer.operands[1:]
            ):
                return Message("accesses {}, which is not known to be valid", op.operands[self.position])
            pointer = definer(pointer.operands[0])
        return None

    def weaken(self, op: Operation) -> None:
        drop_promises(op)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return [operand for at, operand in enumerate(operands_of(op)) if at != self.position]
