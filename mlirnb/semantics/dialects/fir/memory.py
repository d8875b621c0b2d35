"""FIR's addresses, boxes, loads and stores. A `Box` is `()` for a whole variable, and otherwise unknown."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer
from mlirnb.message import Message
from mlirnb.semantics.buffers import Accessor, Allocator, Reinterpreter
from mlirnb.semantics.dialects.fir.variables import declared_attributes, variable_of
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, Effect, Facts, Kind, Root, Source, Storage
from mlirnb.semantics.shapes import integer_width, is_address


def is_box(value: SSAValue) -> bool:
    return text_of(value.type).startswith(("!fir.box<", "!fir.class<"))


class Allocation(Allocator):
    def source(self, value: SSAValue, facts: Facts) -> Source:
        is_surely_there = self.storage is Storage.STACK and not definer(value).operands
        return Root(self.storage, value, () if is_surely_there else None)


class AddressOf(Reinterpreter):
    def source(self, value: SSAValue, facts: Facts) -> Source:
        name = symbol_name(definer(value), "symbol")
        definition = facts.symbol(definer(value), name)
        return Root(Storage.GLOBAL, name, (), constant=bool(definition and attribute_text(definition, "constant")))


class Part(Reinterpreter):
    """A box or address within what its first operand describes. Using a box reads the descriptor behind it."""

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        for box in filter(is_box, operands_of(op)):
            declare, attributes, start = declared_attributes(box)
            made_here = definer(box).name in ("fir.embox", "fir.rebox", "fir.load")
            if not made_here and (not declare or "optional" in attributes or isinstance(start.owner, Operation)):
                return Message("uses the descriptor {}, which may be absent", box)
        return None


class Coordinate(Part):
    """Given the address of a descriptor, it reaches through that."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        is_indirect = text_of(op.operands[0].type).startswith(("!fir.ref<!fir.box<", "!fir.ref<!fir.class<"))
        return [Effect(Kind.READ, op.operands[0])] if is_indirect else ()

    def source(self, value: SSAValue, facts: Facts) -> Source:
        return Root(Storage.UNKNOWN, value) if self.effects(definer(value)) else super().source(value, facts)


class Convert(Reinterpreter):
    def source(self, value: SSAValue, facts: Facts) -> Source:
        return Root(Storage.UNKNOWN, value) if self.captures(definer(value)) else super().source(value, facts)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return () if is_address(op.operands[0]) and is_address(op.results[0]) else operands_of(op)

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        return facts.integer(op.operands[0]) if (integer_width(op.operands[0]) or 0) > 1 else None


class Access(Accessor):
    def effects(self, op: Operation) -> Sequence[Effect]:
        address = op.operands[self.position]
        own = Effect(self.kinds[0], address, lambda facts: (), tag=variable_of(address))
        return [own, Effect(Kind.WRITE, HIDDEN)] if self.pin(op) else [own]

    def pin(self, op: Operation) -> Message | None:
        address = op.operands[self.position]
        variable = variable_of(address)
        words = text_of(address.type) + (variable.attributes if variable else declared_attributes(address)[1])
        if "volatile>" in words or "volatile," in words or "asynchronous" in words:
            return Message("accesses a volatile or asynchronous variable, so each run of it counts")
        return None
