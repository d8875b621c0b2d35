"""FIR's addresses, boxes, loads and stores. A `Box` is `()` for a whole variable, and otherwise unknown."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.arithmetic import SIGNED_CAST
from mlirnb.semantics.buffers import Accessor, Allocator, Reinterpreter, Toucher
from mlirnb.semantics.dialects.fir.variables import declared_attributes, variable_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, Effect, Facts, Kind, Provenance, Root, Storage
from mlirnb.semantics.shapes import integer_width, is_address, segments, within


def is_box(value: SSAValue) -> bool:
    return text_of(value.type).startswith(("!fir.box<", "!fir.class<"))


class Allocation(Allocator):
    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        is_surely_there = self.storage is Storage.STACK and not definer(value).operands
        return Root(self.storage, value, () if is_surely_there else None)


class AddressOf(Reinterpreter):
    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return True

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        name = symbol_name(definer(value), "symbol")
        definition = facts.symbol(definer(value), name)
        return Root(Storage.GLOBAL, name, (), constant=bool(definition and attribute_text(definition, "constant")))


class Part(Reinterpreter):
    """A box or address within what its first operand describes. Using a box reads the descriptor behind it."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        for box in filter(is_box, operands_of(op)):
            declare, attributes, start = declared_attributes(box)
            made_here = definer(box).name in ("fir.embox", "fir.rebox", "fir.load")
            if not made_here and (not declare or "optional" in attributes or isinstance(start.owner, Operation)):
                return Message("uses the descriptor {}, which may be absent", box)
        return None


class Section(Part):
    """`embox` and `rebox`. With a slice, they divide by its strides to count the elements."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        for stride in _strides(op):
            if facts.integer(stride).low <= 0:
                return Message("divides by a stride from {}, which is not known to be positive", stride)
        return super().may_trap(op, facts)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return _strides(op)


def _strides(op: Operation) -> list[SSAValue]:
    """The strides of the op's slice, or the slice itself if they cannot be seen."""
    section = next((value for value in operands_of(op) if text_of(value.type).startswith("!fir.slice<")), None)
    if section is None:
        return []
    if definer(section).name != "fir.slice":
        return [section]
    triples = segments(definer(section))[0]
    # A single subscript has an undefined end and stride, which are not used.
    ranges = zip(triples[1::3], triples[2::3], strict=True)
    return [stride for end, stride in ranges if definer(end).name != "fir.undefined"]


class Dimensions(Part):
    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        box, dimension = operands_of(op)
        extents = re.search(r"!fir\.array<((?:[\d?]+x)+)", text_of(box.type))
        rank = extents[1].count("x") if extents else 0
        if not within((facts.integer(dimension),), (rank,)):
            return Message("is undefined if {} has no dimension {}", box, dimension)
        return super().may_trap(op, facts)

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return operands_of(op)[1:]


class Convert(Reinterpreter):
    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        return Root(Storage.UNKNOWN, value) if self.captures(definer(value)) else super().source(value, facts)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return () if is_address(op.operands[0]) and is_address(op.results[0]) else operands_of(op)

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        return SIGNED_CAST.integer(op, facts) if (integer_width(op.operands[0]) or 0) > 1 else None

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return all(map(integer_width, (op.operands[0], op.results[0])))


class Access(Accessor):
    def effects(self, op: Operation) -> Sequence[Effect]:
        address = op.operands[self.position]
        own = Effect(self.kinds[0], address, lambda facts: (), tag=variable_of(address))
        return [own, Effect(Kind.WRITE, HIDDEN)] if self.must_not_move(op) else [own]

    def must_not_move(self, op: Operation) -> Message | None:
        return _volatility(op.operands[self.position])


class Copy(Toucher):
    def must_not_move(self, op: Operation) -> Message | None:
        return _volatility(op.operands[0]) or _volatility(op.operands[1])


def _volatility(address: SSAValue) -> Message | None:
    variable = variable_of(address)
    words = text_of(address.type) + (variable.attributes if variable else declared_attributes(address)[1])
    if "volatile>" in words or "volatile," in words or "asynchronous" in words:
        return Message("accesses a volatile or asynchronous variable, so each run of it counts")
    return None
