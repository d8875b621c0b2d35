"""Sentences that point at ops and values, so that each view can draw the references in its own way.

A sentence is written once, for a reader of the IR. Where the author of the source program needs other words, a part
of it is `Reworded`, or is a `Term` that `views/source/wording.py` spells in the program's language.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import TypeAlias

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.origin import line_of, name_of
from mlirnb.ir.traverse import definer


class Code(str):
    """Text to be set as code."""


Atom: TypeAlias = str | Operation | SSAValue
Part: TypeAlias = "Atom | int | Message | Callable[[], Message]"
Recipe: TypeAlias = "tuple[Callable[..., Message], tuple[object, ...]]"
"""How to make a message again, with no function among its parts."""


class Message:
    """A sentence that may point at ops and values.

    Each `{}` in the template takes a part, and backticks mark code. An op reads as its line, a value as its name.
    Text from the user's IR goes in the parts, never in the template. A function as a part is called on reading.
    """

    __slots__ = ("parts", "template")

    def __init__(self, template: str, *parts: Part) -> None:
        self.template, self.parts = template, parts

    def pieces(self) -> "list[Atom | Message]":
        """The sentence as a run of text, ops, values and the messages that are its parts."""
        first, *later = _pieces(self.template)
        pieces: list[Atom | Message] = [*first]
        for part, texts in zip(self.parts, later, strict=True):
            if callable(part):
                pieces.append(part())
            elif isinstance(part, int):
                pieces.append(f"{part:,}")
            elif not isinstance(part, str) or part:
                pieces.append(part)
            pieces += texts
        return pieces

    def atoms(self) -> list[Atom]:
        """The sentence as a flat run of text, ops and values."""
        atoms: list[Atom] = []
        for piece in self.pieces():
            if isinstance(piece, Message):
                atoms += piece.atoms()
            else:
                atoms.append(piece)
        return atoms

    def about(self, twins: Mapping[Atom, Atom]) -> "Message":
        """The same words, pointing at the twins of its ops and values in another copy of the IR."""

        def twin(argument: object) -> object:
            if isinstance(argument, Message):
                return argument.about(twins)
            if isinstance(argument, Operation | SSAValue):
                return twins.get(argument, argument)
            return argument

        make, arguments = self.__reduce__()
        return make(*map(twin, arguments))

    def __reduce__(self) -> "Recipe":
        return Message, (self.template, *map(_worked_out, self.parts))

    def text(self, names: Mapping[SSAValue, str]) -> str:
        return "".join([atom_text(atom, names) for atom in self.atoms()])

    def __bool__(self) -> bool:
        return bool(self.template)

    def __str__(self) -> str:
        return self.text({})

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class ListedMessage(Message):
    """A message whose `str()` calls values what a listing calls them. The listing is made only then."""

    __slots__ = ("names",)

    def __init__(self, message: Message, names: Callable[[], Mapping[SSAValue, str]]) -> None:
        super().__init__("{}", message)
        self.names = names

    def __bool__(self) -> bool:
        return bool(self.parts[0])

    def __str__(self) -> str:
        return self.text(self.names())


class Reworded(Message):
    """One statement in two wordings. It reads as the first, except in the Source view."""

    __slots__ = ("in_source",)

    def __init__(self, in_ir: Message, in_source: Part) -> None:
        self.template, self.parts, self.in_source = in_ir.template, in_ir.parts, in_source

    def __reduce__(self) -> Recipe:
        return Reworded, (Message(self.template, *self.parts), _worked_out(self.in_source))


class Role(Enum):
    """What a `Term` says of its subject, with an example in the words of a C program."""

    OP = auto()
    """the store to `out[i]` on line 7"""
    LOOP = auto()
    """the loop on line 6"""
    TRIP = auto()
    """each trip; in a nest, each trip of the loop that is the term's part"""
    ACCESSED = auto()
    """`out[i]`"""
    ACTION = auto()
    """`*k` is loaded"""


class Term(Message):
    """Words about an op that depend on the source program's language and names."""

    __slots__ = ("role", "subject")

    def __init__(self, role: Role, subject: Operation, template: str = "", *parts: Part) -> None:
        """The template and its parts are the words for a reader of the IR."""
        self.role, self.subject, self.template, self.parts = role, subject, template, parts

    def __reduce__(self) -> Recipe:
        return Term, (self.role, self.subject, self.template, *map(_worked_out, self.parts))


def _worked_out(part: Part) -> Part:
    return part() if callable(part) else part


@lru_cache(maxsize=1024)
def _pieces(template: str) -> list[list[str]]:
    """The plain and code pieces before each `{}`, and after the last."""
    return [_split_code(text) for text in template.split("{}")]


def _split_code(text: str) -> list[str]:
    """Cuts the text at its backticks. Every second piece lies between two of them."""
    pieces = enumerate(text.split("`"))
    return [Code(piece) if number % 2 else piece for number, piece in pieces if piece]


def atom_text(atom: Atom, names: Mapping[SSAValue, str]) -> str:
    if isinstance(atom, str):
        return atom
    if isinstance(atom, Operation):
        line = line_of(atom)
        return f"line {line}" if line else "an unnumbered line"
    return names.get(atom) or _value_text(atom)


def _value_text(value: SSAValue) -> str:
    """Outside a listing, a value that nobody named is called after its op."""
    op = definer(value)
    if name := name_of(value):
        return name if name.startswith("@") else f"%{name}"
    if is_literal(op):
        return attribute_text(op, "spelling") or ""
    assert isinstance(value, OpResult | BlockArgument)
    if isinstance(value, BlockArgument):
        return f"argument {value.index} of {mention(op)}"
    return f"the result of {mention(op)}" if len(op.results) == 1 else f"result {value.index} of {mention(op)}"


def is_literal(op: Operation) -> bool:
    """Whether it stands for one of LLVM's constants, which are spelt out where they are used."""
    return not line_of(op) and attribute_text(op, "spelling") is not None


def mention(op: Operation) -> Message:
    """Names an op and its place, as in "the arith.addi on line 3"."""
    if line_of(op):
        return Term(Role.OP, op, "the {} on {}", Code(op.name), op)
    if is_literal(op):
        return Message("a constant")
    return Term(Role.OP, op, "the {} with no source line", Code(op.name))


def only_in_ir(message: Message | None) -> Message | None:
    """A sentence that means nothing to someone who has not read the IR."""
    return Reworded(message, "") if message else None


def joined(parts: Sequence[Part], separator: str = ", ", last: str | None = " and ") -> Message:
    """As in "a, b and c". With `last=None`, the separator also stands before the last part."""
    if len(parts) < 2 or last is None:
        return Message(separator.join(["{}"] * len(parts)), *parts)
    return Message(separator.join(["{}"] * (len(parts) - 1)) + last + "{}", *parts)


def first_few(parts: Sequence[Part], limit: int, last: str = " and ") -> Message:
    """As in "a, b and 7 more"."""
    if len(parts) <= limit:
        return joined(parts, last=last)
    return joined([*parts[:limit], Message("{} more", len(parts) - limit)], last=last)


def sentences(*parts: "Message | None") -> Message:
    return joined([part for part in parts if part], " ", None)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in "1 op" and "2,000 ops"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"
