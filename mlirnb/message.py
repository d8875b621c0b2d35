"""Sentences that point at ops and values, so that each view can draw the references in its own way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias, cast

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.origin import line_of, name_of


class Code(str):
    """Text to be set as code."""


Atom: TypeAlias = str | Operation | SSAValue
Part: TypeAlias = "Atom | int | Message | Callable[[], Message]"


class Message:
    """Each `{}` in the template takes a part, and backticks mark code. An op reads as its line, a value as its name.

    Text from the user's IR goes in the parts, never in the template. A function as a part is called on reading.
    """

    __slots__ = ("parts", "template")

    def __init__(self, template: str, *parts: Part) -> None:
        self.template, self.parts = template, parts

    def atoms(self) -> Iterator[Atom]:
        for texts, part in zip(_pieces(self.template), (*self.parts, ""), strict=True):
            yield from texts
            if type(part) is Message:
                yield from part.atoms()
            elif callable(part):
                yield from part().atoms()
            elif part != "":
                yield f"{part:,}" if isinstance(part, int) else cast("Atom", part)

    def text(self, names: Mapping[SSAValue, str]) -> str:
        return "".join(atom_text(atom, names) for atom in self.atoms())

    def __bool__(self) -> bool:
        return bool(self.template)

    def __str__(self) -> str:
        return self.text({})

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


@lru_cache(maxsize=1024)
def _pieces(template: str) -> list[list[str]]:
    """The plain and code pieces before each `{}`, and after the last."""
    stretches = (enumerate(text.split("`")) for text in template.split("{}"))
    return [[Code(piece) if number % 2 else piece for number, piece in stretch if piece] for stretch in stretches]


def atom_text(atom: Atom, names: Mapping[SSAValue, str]) -> str:
    if isinstance(atom, str):
        return atom
    if isinstance(atom, Operation):
        return f"line {line}" if (line := line_of(atom)) else "a new line"
    return names.get(atom) or _spelt(name_of(atom) or "?")


def _spelt(name: str) -> str:
    return name if name.startswith("@") else f"%{name}"


def mention(op: Operation) -> Message:
    return Message("the {} on {}", Code(op.name), op)


def joined(parts: Sequence[Part], separator: str = ", ", last: str | None = " and ") -> Message:
    if len(parts) < 2 or last is None:
        return Message(separator.join(["{}"] * len(parts)), *parts)
    return Message(separator.join(["{}"] * (len(parts) - 1)) + last + "{}", *parts)


def sentences(*parts: "Message | None") -> Message:
    return joined([part for part in parts if part], " ", None)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
