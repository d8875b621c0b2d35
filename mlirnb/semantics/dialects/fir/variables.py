"""Which Fortran variable an address belongs to, and what the language promises about it."""

from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, text_of
from mlirnb.semantics.memory import Tag

_FOLLOWED = ("declare", "volatile_cast", "convert", "array_coor", "coordinate_of", "embox", "rebox", "box_addr")


class Variable(NamedTuple):
    name: str
    attributes: str
    is_behind_descriptor: bool
    """The access is to the data of a pointer or allocatable, not to its descriptor."""

    @property
    def is_pointee(self) -> bool:
        return self.is_behind_descriptor and "pointer" in self.attributes

    def apart_from(self, other: Tag) -> str | None:
        if not isinstance(other, Variable):
            return None
        for one, another in ((self, other), (other, self)):
            if one.is_pointee and not another.is_pointee and "target" not in another.attributes:
                return f"A Fortran pointer can reach only targets, and {another.name} is none."
            is_allocated = one.is_behind_descriptor and not one.is_pointee and "target" not in one.attributes
            if is_allocated and one[::2] != another[::2]:
                return f"The data of the allocatable {one.name} belongs to no other variable."
        return None


def declared_attributes(address: SSAValue) -> tuple[Operation | None, str, SSAValue]:
    """The outermost `fir.declare` on the way back from the address, the attributes of all, and where the way ends."""
    declare, attributes, op = None, "", address.owner
    while (
        isinstance(op, Operation)
        and op.name.removeprefix("fir.") in _FOLLOWED
        and text_of(op.operands[0].type)[0] == "!"
    ):
        if op.name == "fir.declare":
            declare, attributes = op, attributes + (attribute_text(op, "fortran_attrs") or "")
        address = op.operands[0]
        op = address.owner
    return declare, attributes, address


def variable_of(address: SSAValue) -> Variable | None:
    declare, attributes, start = declared_attributes(address)
    origin = start.owner
    is_loaded = isinstance(origin, Operation) and origin.name == "fir.load"
    if is_loaded:
        assert isinstance(origin, Operation)
        declare, own, start = declared_attributes(origin.operands[0])
        is_descriptor = (
            declare and declare.results[0] is origin.operands[0] and ("pointer" in own or "allocatable" in own)
        )
        declare, attributes, origin = declare if is_descriptor else None, attributes + own, start.owner
    is_named = (
        origin.name in ("fir.alloca", "fir.address_of") if isinstance(origin, Operation) else origin.prev_block is None
    )
    if (
        not declare
        or not is_named
        or "cray" in attributes
        or (declare.parent is not origin and not isinstance(origin, Operation))
    ):
        return None
    if "pointer" in attributes and not is_loaded and not isinstance(origin, Operation):
        return None  # a POINTER dummy may be a component of a target or an allocatable (F2018 15.5.2.13)
    return Variable((attribute_text(declare, "uniq_name") or "").strip('"'), attributes, is_loaded)
