"""Which Fortran variable an address belongs to, and what the language promises about it."""

from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, text_of
from mlirnb.semantics.dialects.fir.fields import selected_field
from mlirnb.semantics.fortran_types import Field, element_record
from mlirnb.semantics.memory import Tag

_DECLARES = ("fir.declare", "hlfir.declare")
_SELECTORS = ("fir.coordinate_of", "hlfir.designate")
_KEEP_THE_TYPE = (*_DECLARES, "fir.volatile_cast", "fir.box_addr")
_FOLLOWED = (*_KEEP_THE_TYPE, *_SELECTORS, "fir.convert", "fir.array_coor", "fir.embox", "fir.rebox")


class Variable(NamedTuple):
    """A tag for the accesses to one Fortran variable."""

    name: str
    attributes: str
    """The text of its `fortran_attrs`."""
    is_behind_descriptor: bool
    """The access is to the data of a pointer or allocatable, not to its descriptor."""
    fields: tuple[Field, ...]
    """The way from the variable, or an element of it, towards the part that is accessed."""

    @property
    def is_pointee(self) -> bool:
        return self.is_behind_descriptor and "pointer" in self.attributes

    def apart_from(self, other: Tag) -> str | None:
        if not isinstance(other, Variable):
            return None
        return self._excludes(other) or other._excludes(self) or self._other_field(other)

    def _other_field(self, other: "Variable") -> str | None:
        """Two elements of one variable are the same or apart, so different fields of them never overlap."""
        if (self.name, self.is_behind_descriptor) != (other.name, other.is_behind_descriptor):
            return None
        for mine, theirs in zip(self.fields, other.fields, strict=False):
            if mine.record != theirs.record:
                break
            if mine != theirs:
                return f"They are in different fields, {mine.name} and {theirs.name}."
        return None

    def _excludes(self, other: "Variable") -> str | None:
        """What Fortran promises about this pointer's or allocatable's data that keeps `other` out of it."""
        if self.is_pointee:
            if not other.is_pointee and "target" not in other.attributes:
                return f"A Fortran pointer can reach only targets, and {other.name} is none."
        elif self.is_behind_descriptor and "target" not in self.attributes:
            is_same_data = other.name == self.name and other.is_behind_descriptor
            if not is_same_data:
                return f"The data of the allocatable {self.name} belongs to no other variable."
        return None


class Declaration(NamedTuple):
    """What is found by following an address back through the ops that derive it."""

    declare: Operation | None
    """The last `declare` on the way, which is the outermost one if calls were inlined."""
    attributes: str
    """The `fortran_attrs` of every `declare` on the way."""
    base: SSAValue
    """Where the way ends."""


def declaration_of(address: SSAValue) -> Declaration:
    declare, attributes = None, ""
    while isinstance(op := address.owner, Operation) and _derives_address(op):
        if op.name in _DECLARES:
            declare = op
            attributes += attribute_text(op, "fortran_attrs") or ""
        address = op.operands[0]
    return Declaration(declare, attributes, address)


def _derives_address(op: Operation) -> bool:
    """Whether its result points into what its first operand points to. A number has a builtin type, with no `!`."""
    return op.name in _FOLLOWED and text_of(op.operands[0].type).startswith("!")


def _fields_towards(address: SSAValue) -> tuple[Field, ...]:
    """The fields that are selected on the way to the address, as far as the types can be trusted."""
    fields: list[Field] = []
    while isinstance(op := address.owner, Operation) and _derives_address(op):
        if op.name == "fir.convert":
            fields.clear()  # what follows may see the memory as another type, or from another start
        elif op.name in _SELECTORS and (field := selected_field(op)):
            fields.append(field)
        elif op.name not in _KEEP_THE_TYPE and _record_name(op.operands[0]) != _record_name(address):
            fields.clear()  # it selects fields in a way that is not followed
        address = op.operands[0]
    return tuple(reversed(fields))


def _record_name(address: SSAValue) -> str | None:
    record = element_record(address)
    return record.fields[0].record if record and record.fields else None


def variable_of(address: SSAValue) -> Variable | None:
    """The variable that the address is part of, if that is known and Fortran's aliasing rules hold for it."""
    declare, attributes, base = declaration_of(address)
    load = base.owner
    is_behind_descriptor = False
    if isinstance(load, Operation) and load.name == "fir.load":
        descriptor = load.operands[0]
        declare, own_attributes, base = declaration_of(descriptor)
        if declare is None or descriptor not in declare.results:
            return None  # the descriptor may be a component of the variable, with attributes of its own
        if "pointer" not in own_attributes and "allocatable" not in own_attributes:
            return None
        attributes += own_attributes
        is_behind_descriptor = True
    if declare is None or "cray" in attributes or not _is_own_storage(base, declare):
        return None
    is_dummy = not isinstance(base.owner, Operation)
    if is_dummy and "pointer" in attributes and not is_behind_descriptor:
        return None  # a POINTER dummy may be a component of a target or an allocatable (F2018 15.5.2.13)
    name = (attribute_text(declare, "uniq_name") or "").strip('"')
    return Variable(name, attributes, is_behind_descriptor, _fields_towards(address))


def _is_own_storage(base: SSAValue, declare: Operation) -> bool:
    """Whether `base` is a local, a global, or an argument of the entry block in which it is declared."""
    owner = base.owner
    if isinstance(owner, Operation):
        return owner.name in ("fir.alloca", "fir.address_of")
    return owner.prev_block is None and declare.parent is owner
