"""FIR's derived types, and how a `Box` addresses their parts.

A variable of a derived type counts as a row of leaves: its fields in order, with those of derived type spelt out. Any
other variable has no dimensions, so its `Box` is `()`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from xdsl.ir import SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.ir.syntax import closing, split_list
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box

_RECORD = re.compile(r"!fir\.type<([^{(>]+)(?:\([^)]*\))?(?=\{)")
_REFERENCE = "!fir.ref<"


class Field(NamedTuple):
    """A component of a derived type."""

    record: str
    name: str
    first_leaf: int


class Record(NamedTuple):
    """A derived type."""

    fields: tuple[Field, ...]
    leaves: int


@lru_cache(maxsize=1024)
def _record_at_start(kind: str) -> Record | None:
    found = _RECORD.match(kind)
    if not found:
        return None
    fields, leaves = [], 0
    for entry in split_list(kind[found.end() + 1 : closing(kind, found.end()) - 1]):
        name, _, field_type = entry.partition(":")
        fields.append(Field(found[1], name, leaves))
        inner = _record_at_start(field_type)
        leaves += inner.leaves if inner else 1
    return Record(tuple(fields), max(leaves, 1))


def element_record(value: SSAValue) -> Record | None:
    """The derived type of the variable, or of each of its elements."""
    kind = text_of(value.type)
    start = kind.find("!fir.type<")
    return _record_at_start(kind[start:]) if start >= 0 else None


def scalar_record(address: SSAValue) -> Record | None:
    """The derived type, if this is a plain reference to one scalar of it."""
    kind = text_of(address.type)
    return _record_at_start(kind.removeprefix(_REFERENCE)) if kind.startswith(_REFERENCE) else None


def whole_variable(address: SSAValue) -> Box:
    record = scalar_record(address)
    return (Linear.span(record.leaves),) if record else ()


def extent_of(address: SSAValue) -> tuple[int, ...]:
    """The shape of a root that is all of this variable."""
    record = scalar_record(address)
    return (record.leaves,) if record else ()


def variable_shape(argument: SSAValue) -> tuple[int, ...] | None:
    """What is surely there of a dummy argument that is present. An array may have no elements."""
    kind = text_of(argument.type)
    if not kind.startswith(_REFERENCE) or kind.startswith(("!fir.ref<!fir.array<", "!fir.ref<none")):
        return None
    return extent_of(argument)
