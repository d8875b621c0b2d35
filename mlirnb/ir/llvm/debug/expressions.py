"""Source expressions for the parts of an object: from a type and an offset to `p->cell[j]`.

The private parts of a library's type go by the name of the whole, so a vector's length is just `v`. The elements
that such a type owns are reached through it: `v[i]`.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from mlirnb.ir.llvm.debug.types import DebugType, Member

UNNAMED = "…"

_SEQUENCES = re.compile(r"(?:vector(?!<bool)|basic_string|basic_string_view|span|valarray|Vec)<")
_SMART_POINTERS = re.compile(r"(?:unique_ptr|shared_ptr)<")
# The field that points at the first element, in libstdc++, libc++ and Rust's library.
_FIRST_ELEMENT = ("_M_p", "_M_ptr", "_M_str", "_M_data", "__data_", "pointer", "data_ptr")
_MAX_DEPTH = 32
_SMALL_SHIFT = 0.25
"""The part of a row up to which a constant is taken to belong to the index within the row."""


class Term(NamedTuple):
    """A part of an offset that is not constant: an index times a number of bytes."""

    text: str | None
    stride: int
    """0 for the size of a row of a variable-length array."""


class Offset(NamedTuple):
    """A distance in bytes."""

    constant: int = 0
    terms: tuple[Term, ...] = ()

    def plus(self, other: "Offset") -> "Offset":
        return Offset(self.constant + other.constant, self.terms + other.terms)


class Private(NamedTuple):
    """A private part of a library's type."""

    whole: DebugType
    field: str = ""
    """Empty for a base class, and where debug info leaves the fields out."""
    offset: int = 0

    @property
    def is_first_element(self) -> bool:
        """Whether it is a container's pointer to its first element. Every `std::vector` begins with that."""
        return self.field in _FIRST_ELEMENT or (self.whole.name.startswith("vector<") and not self.offset)


@dataclass(frozen=True)
class Expression:
    """An object in memory, or a variable, as the source would write it."""

    text: str
    type: DebugType
    pointer: str = ""
    """`p`, if the text is `*p`."""
    private: Private | None = None
    """If the object is a private part of what the text names."""


class Access(NamedTuple):
    """What is looked for at an offset: so many bytes, or an object of a given type."""

    size: int
    type: DebugType | None = None
    depth: int = 0
    """How many fields and elements the search has entered. A damaged type may contain itself."""


@dataclass(frozen=True)
class Notation:
    """Writes expressions as one language does."""

    language: str | None
    local_names: frozenset[str]
    """A field with one of these names needs its `this->`."""

    def target(self, pointer: Expression, offset: Offset, access: Access) -> Expression | None:
        """What lies at that distance from where the pointer points."""
        if pointer.private:
            return self._owned_by(pointer, pointer.private, offset, access)
        if not pointer.type.is_pointer:
            return None
        element = pointer.type.element
        if pointer.type.is_reference:
            return self.part(Expression(pointer.text, element), offset, access)
        return self._pointed_at(pointer.text, element, offset, access)

    def _pointed_at(self, pointer: str, element: DebugType, offset: Offset, access: Access) -> Expression | None:
        first = Expression(f"*{pointer}", element, pointer)
        is_within_first = 0 <= offset.constant <= element.size - access.size
        moves_by_elements = any(_is_multiple(term.stride, element.size) for term in offset.terms)
        if pointer == "this" or _ends_in_open_array(element):
            return self.part(first, offset, access)
        if is_within_first and not moves_by_elements and (part := self.part(first, offset, access)):
            return part
        return self._element(_postfix_operand(pointer), element, offset, access)

    def _owned_by(self, pointer: Expression, private: Private, offset: Offset, access: Access) -> Expression | None:
        """What a library's container or smart pointer holds, given one of its private pointers."""
        owner, pointee = private.whole, pointer.type.element
        element = owner.template_argument or pointee
        if _SMART_POINTERS.match(owner.name):
            return self._pointed_at(pointer.text, element, offset, access) if element == pointee else None
        if not (_SEQUENCES.match(owner.name) or owner.is_rust_slice):
            return None
        if not element.size:
            return Expression(f"{self.indexable(pointer)}[{UNNAMED}]", element)
        if not private.is_first_element:
            offset = offset.plus(Offset(0, (Term(None, element.size),)))
        return self._element(self.indexable(pointer), element, offset, access)

    def written(self, expression: Expression) -> str:
        """A private part is `v.…`, so that a sentence does not take it for all of `v`."""
        return f"{self.indexable(expression)}.{UNNAMED}" if expression.private else expression.text

    def indexable(self, array: Expression) -> str:
        """The text that goes before `[`. Rust follows a reference there by itself."""
        if array.pointer and self.language == "rust":
            return array.pointer
        return _postfix_operand(array.text)

    def part(self, whole: Expression, offset: Offset, access: Access) -> Expression | None:
        """The innermost field or element of `whole` that holds all of the access."""
        is_at_start = offset == Offset()
        if is_at_start and whole.type == access.type:
            return whole
        if access.depth > _MAX_DEPTH:
            return None
        inner, access = None, access._replace(depth=access.depth + 1)
        if whole.type.is_struct:
            inner = self._member(whole, offset, access)
        elif whole.type.is_array and not (is_at_start and access.size == whole.type.size):
            inner = self._array_element(whole, offset, access)
        if inner or access.type:
            return inner
        if is_at_start and access.size == whole.type.size:
            return whole
        is_inside = not offset.terms and 0 <= offset.constant <= whole.type.size - access.size
        if is_inside and (whole.private or (whole.type.is_struct and whole.type.is_library)):
            outer = whole.private or Private(whole.type)
            private = Private(outer.whole, "", outer.offset + offset.constant)
            return replace(whole, type=_unknown(whole.type), private=private)
        return None

    def _array_element(self, array: Expression, offset: Offset, access: Access) -> Expression | None:
        if array.private and not array.private.whole.name.startswith("array<"):
            return None
        return self._element(self.indexable(array), array.type.element, offset, access)

    def _element(self, array: str, element: DebugType, offset: Offset, access: Access) -> Expression | None:
        if self.language == "fortran":  # its arrays have bounds and strides that only a descriptor knows
            return None
        index, rest = _split_index(element, offset)
        is_aggregate = element.is_struct or element.is_array
        if not is_aggregate and element.size and (rest != Offset() or access.size > element.size):
            return Expression(f"{array}[{UNNAMED}]", _unknown(element))  # a vector, or a part of an element
        if not element.size and not element.is_array:
            return None
        return self.part(Expression(f"{array}[{index}]", element), rest, access)

    def _member(self, struct: Expression, offset: Offset, access: Access) -> Expression | None:
        members = struct.type.members
        # A struct may have thousands, so most are ruled out by a plain comparison. An open array has no size.
        at = offset.constant
        for member in (one for one in members if one.offset <= at and (at <= one.offset + one.size or not one.size)):
            inside = Offset(offset.constant - member.offset, offset.terms)
            if not _holds(member, inside, access) or _may_index_a_neighbour(member, members, inside):
                continue
            if found := self.part(self._field(struct, member), inside, access):
                return found
        return None

    def _field(self, struct: Expression, member: Member) -> Expression:
        private = struct.private or Private(struct.type)
        inner = Private(private.whole, member.name or private.field, private.offset + member.offset)
        is_in_library = bool(struct.private) or struct.type.is_library
        if not member.name:  # a base class, or an anonymous struct
            return replace(struct, type=member.type, private=inner if is_in_library else None)
        if private.field or (is_in_library and (self.language == "rust" or member.name.startswith("_"))):
            return replace(struct, type=member.type, private=inner)
        return Expression(self._selected(struct, member.name), member.type)

    def _selected(self, struct: Expression, field: str) -> str:
        if self.language == "fortran":
            return f"{struct.text}%{field}"
        if self.language == "rust":
            return f"{self.indexable(struct)}.{re.sub(r'^__(?=[0-9])', '', field)}"  # `__0` is a tuple's `.0`
        if struct.pointer == "this" and field == "__this":  # what a lambda has captured
            return "this"
        if struct.pointer == "this" and field not in self.local_names:
            return field
        if struct.pointer:
            return f"{_postfix_operand(struct.pointer)}->{field}"
        return f"{struct.text}.{field}"


def _split_index(element: DebugType, offset: Offset) -> tuple[str, Offset]:
    """The index of an element, and the offset that remains within it."""
    size = element.size
    if not size:  # a row of a variable-length array
        rows = [term for term in offset.terms if not term.stride]
        if len(rows) == 1:
            within_row = tuple(term for term in offset.terms if term.stride)
            return rows[0].text or UNNAMED, Offset(offset.constant, within_row)
        return UNNAMED, offset.plus(Offset(0, (Term(None, 1),)))
    outer = [term for term in offset.terms if _is_multiple(term.stride, size)]
    inner = tuple(term for term in offset.terms if not _is_multiple(term.stride, size))
    whole_elements, remainder = divmod(offset.constant, size)
    if element.is_array and any(_is_multiple(term.stride, element.element.size) for term in inner):
        # LLVM adds up the constants of both indices, so `a[i][j + 63]` and `a[i + 1][j - 1]` look alike.
        if remainder >= size * (1 - _SMALL_SHIFT):
            whole_elements, remainder = whole_elements + 1, remainder - size
        elif remainder > size * _SMALL_SHIFT:
            return UNNAMED, Offset(remainder, (*inner, Term(None, element.element.size)))
    return _index_text(outer, size, whole_elements), Offset(remainder, inner)


def _index_text(terms: list[Term], size: int, constant: int) -> str:
    summands = []
    for index, stride in terms:
        if not index:
            return UNNAMED
        summands.append(index if stride == size else f"{stride // size} * {factor(index)}")
    if constant or not summands:
        summands.append(str(constant))
    return " + ".join(summands).replace("+ -", "- ")


def factor(text: str) -> str:
    """As an operand of `*`, or as the right one of `-`."""
    return f"({text})" if " + " in text or " - " in text else text


def _postfix_operand(text: str) -> str:
    return f"({text})" if text.startswith("*") else text


def _is_multiple(stride: int, size: int) -> bool:
    return bool(stride and size) and stride % size == 0


def _holds(member: Member, offset: Offset, access: Access) -> bool:
    is_open_array = member.type.is_array and not member.size
    return offset.constant >= 0 and (is_open_array or offset.constant + access.size <= member.size)


def _may_index_a_neighbour(member: Member, members: list[Member], offset: Offset) -> bool:
    """The constant part of `s.b[i - 1]` lies in the field before `b`, so it does not say which array is meant."""
    if not (offset.terms and member.type.is_array and offset.constant >= member.type.element.size):
        return False
    return any(other.type.is_array and other is not member for other in members)


def _ends_in_open_array(kind: DebugType) -> bool:
    """Such a struct is never an element of an array."""
    return kind.is_struct and any(last.type.is_array and not last.size for last in kind.members[-1:])


def _unknown(like: DebugType) -> DebugType:
    return DebugType(like.context, "")
