"""FIR's addresses, boxes, loads and stores. `fortran_types.py` says what a `Box` is here."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.arithmetic import SIGNED_CAST
from mlirnb.semantics.buffers import Allocator, PlainAccessor, Reinterpreter, Toucher
from mlirnb.semantics.dialects.fir.fields import selected_field
from mlirnb.semantics.dialects.fir.variables import declaration_of, variable_of
from mlirnb.semantics.dialects.memref import is_constant_global
from mlirnb.semantics.fortran_types import extent_of, scalar_record, whole_variable
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import HIDDEN, Box, Effect, Facts, Kind, Provenance, Root, Storage, View
from mlirnb.semantics.model import Fixed, PlainAccess
from mlirnb.semantics.shapes import grouped, integer_width, is_address, segments, within


def is_box(value: SSAValue) -> bool:
    """Whether the value is a descriptor, which FIR calls a box."""
    return text_of(value.type).startswith(("!fir.box<", "!fir.class<"))


class Allocation(Allocator):
    """New memory. Only stack memory of a fixed size is surely there: the heap may run out."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        is_surely_there = self.storage is Storage.STACK and not definer(value).operands
        return Root(self.storage, value, extent_of(value) if is_surely_there else None)


class DummyScope(Fixed):
    """Stands for one call of a procedure, so that the dummy arguments of inlined calls can be told apart."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue]:
        return ()


class AddressOf(Reinterpreter):
    """The address of a global."""

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return True

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        name = symbol_name(definer(value), "symbol")
        definition = facts.symbol(definer(value), name)
        if definition and definition.name != "fir.global":  # its own dialect describes it in other units
            return Root(Storage.UNKNOWN, value)
        is_constant = is_constant_global(definer(value), name, facts)
        return Root(Storage.GLOBAL, name, extent_of(value), constant=is_constant)


class Part(Reinterpreter):
    """A box or address within what its first operand describes. Using a box reads the descriptor behind it."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        for box in filter(is_box, operands_of(op)):
            if not _is_present(box):
                return Message("uses the descriptor {}, which may be absent", box)
        return None


class Selector(Part):
    """A part of a variable. If that is all of one field of a scalar, its place in the variable is known."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        if not _is_whole_field(op):
            return super().source(value, facts)
        field = selected_field(op)
        assert field

        def lift(box: Box) -> Box | None:
            if len(box) != len(extent_of(value)):
                return None
            within_field = box[0] if box else Linear()
            return (within_field + field.first_leaf,)

        return View(op.operands[0], lift, contained=False)

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return _is_whole_field(op)


def _is_whole_field(op: Operation) -> bool:
    has_subscripts = len(op.operands) > 1 or attribute_text(op, "complex_part") is not None
    return not has_subscripts and scalar_record(op.operands[0]) is not None and selected_field(op) is not None


def _is_present(box: SSAValue) -> bool:
    """Whether the descriptor surely exists: it is made here, or is a dummy argument that is not optional."""
    if definer(box).name in ("fir.embox", "fir.rebox", "fir.load"):
        return True
    declare, attributes, base = declaration_of(box)
    return declare is not None and "optional" not in attributes and not isinstance(base.owner, Operation)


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
    ranges = grouped(triples, [3] * (len(triples) // 3))
    return [stride for _, end, stride in ranges if definer(end).name != "fir.undefined"]


class Dimensions(Part):
    """`box_dims`: the bounds and stride of one dimension of a box."""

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
    """Converts between numbers, or between addresses. An address that becomes a number escapes."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        if _keeps_address(definer(value)):
            return super().source(value, facts)
        return Root(Storage.UNKNOWN, value)

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return () if _keeps_address(op) else operands_of(op)

    def integer(self, op: Operation, facts: Facts) -> Linear | None:
        if integer_width(op.operands[0]) in (None, 1):  # an `i1` is extended with zeros
            return None
        return SIGNED_CAST.integer(op, facts)

    def is_always_valid(self, op: Operation, facts: Facts) -> bool:
        return all(map(integer_width, (op.operands[0], op.results[0])))


def _keeps_address(convert: Operation) -> bool:
    return is_address(convert.operands[0]) and is_address(convert.results[0])


class LoadOrStore(PlainAccessor):
    """`fir.load` and `fir.store`. A volatile one also counts as a write to state outside the IR."""

    load_name = "fir.load"
    store_name = "fir.store"
    shared = ("nontemporal",)

    def effects(self, op: Operation) -> Sequence[Effect]:
        address = op.operands[self.position]
        own = Effect(self.kinds[0], address, lambda facts: whole_variable(address), tag=variable_of(address))
        return [own, Effect(Kind.WRITE, HIDDEN)] if self.must_not_move(op) else [own]

    def must_not_move(self, op: Operation) -> Message | None:
        return volatility(op.operands[self.position])

    def plain_access(self, op: Operation) -> PlainAccess | None:
        if is_box(self.value(op)):
            return None  # a loaded box is a copy in a stack slot, which the next run of that load overwrites
        return super().plain_access(op)


class Copy(Toucher):
    """Copies one whole variable to another."""

    def must_not_move(self, op: Operation) -> Message | None:
        return volatility(op.operands[0]) or volatility(op.operands[1])


def volatility(address: SSAValue) -> Message | None:
    """Why an access to the address must not move, if its type or its variable says so."""
    variable = variable_of(address)
    attributes = variable.attributes if variable else declaration_of(address).attributes
    words = text_of(address.type) + attributes
    if "volatile>" in words or "volatile," in words or "asynchronous" in words:
        return Message("accesses a volatile or asynchronous variable, so each run of it counts")
    return None
