"""Types and attributes that keep their text, so that what xDSL does not understand passes through unchanged."""

import math
import re
from collections.abc import Iterator, Mapping, MutableMapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from xdsl.ir import Attribute, BuiltinAttribute, Data, Operation, TypeAttribute
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from mlirnb.input.source import STRING
from mlirnb.ir.dialects import context
from mlirnb.ir.syntax import closing, split_list

# xDSL expands splats, so a short `dense<0.0>` can cost it minutes and gigabytes.
_MAX_ELEMENTS = 10_000
_MAX_TEXT = 100_000
_DENSE_SHAPE = re.compile(r"> : (?:tensor|vector|memref)<([\dx]+)x")
_ENTRY = re.compile(rf"({STRING}|[^\s=]+)(?: = (.*))?", re.DOTALL)
_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)


class Verbatim(Data[str], BuiltinAttribute, TypeAttribute):
    """A type or attribute known only by its text."""

    name = "verbatim"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        return parser.parse_str_literal()

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data)

    print_builtin = print_parameter


@lru_cache(maxsize=4096)
def parse_attribute(text: str) -> Attribute:
    """The type or attribute that `text` spells."""
    shapes = _DENSE_SHAPE.findall(text) if "dense" in text else ()
    if len(text) > _MAX_TEXT or any(math.prod(map(int, s.strip("x").split("x"))) > _MAX_ELEMENTS for s in shapes):
        return verbatim(text)
    try:
        parser = Parser(context(), text)
        attribute = parser.parse_attribute()
        if parser.pos < len(text):
            return verbatim(text)
    except Exception:  # xDSL refuses valid MLIR in many ways
        return verbatim(text)
    vars(attribute)["text"] = text
    return attribute


@lru_cache(maxsize=4096)
def verbatim(text: str) -> Verbatim:
    attribute = Verbatim(text)
    vars(attribute)["text"] = text
    return attribute


def text_of(attribute: Attribute) -> str:
    return attribute.__dict__.get("text") or str(attribute)


def function_sides(kind: Attribute) -> tuple[list[Attribute], list[Attribute]] | None:
    """The inputs and outputs of a function type, even one that xDSL cannot parse."""
    text = text_of(kind)
    if not text.startswith("("):
        return None
    inputs, outputs = text[1 : closing(text, 0) - 1], text[closing(text, 0) + len(" -> ") :]
    outputs = outputs[1:-1] if outputs.startswith("(") else outputs
    return list(map(parse_attribute, split_list(inputs))), list(map(parse_attribute, split_list(outputs)))


class LazyAttributes(MutableMapping[str, Attribute]):
    """An op's attribute dictionary, which parses an entry only when somebody asks for its value."""

    __slots__ = ("text",)

    def __init__(self, text: str = "") -> None:
        self.text = text

    def __getitem__(self, key: str) -> Attribute:
        return parse_attribute(entries(self.text)[key])

    def __setitem__(self, key: str, value: Attribute) -> None:
        self.text = _join(entries(self.text) | {key: text_of(value)})

    def __delitem__(self, key: str) -> None:
        rest = dict(entries(self.text))
        del rest[key]
        self.text = _join(rest)

    def __iter__(self) -> Iterator[str]:
        return iter(entries(self.text))

    def __len__(self) -> int:
        return len(entries(self.text))

    def __or__(self, other: Mapping[str, Attribute]) -> dict[str, Attribute]:
        return {**self, **other}

    def __ror__(self, other: Mapping[str, Attribute]) -> dict[str, Attribute]:
        return {**other, **self}

    def __repr__(self) -> str:
        return f"{{{self.text}}}"

    def copy(self) -> "LazyAttributes":
        return LazyAttributes(self.text)


@lru_cache(maxsize=4096)
def entries(text: str) -> dict[str, str]:
    """The text of each entry in `a = 1, b`. The result is shared: do not change it."""
    found = (_ENTRY.fullmatch(item) for item in split_list(text))
    return {entry[1].strip('"'): entry[2] or "unit" for entry in found if entry}


def entry_texts(attributes: Any) -> Mapping[str, str]:
    if type(attributes) is LazyAttributes:
        return entries(attributes.text)
    return {key: text_of(value) for key, value in attributes.items() if key != "op_name__"}


def dictionary_text(attributes: Any) -> str:
    return attributes.text if type(attributes) is LazyAttributes else _join(entry_texts(attributes))


def _join(texts: Mapping[str, str]) -> str:
    names = (key if _BARE_NAME.fullmatch(key) else f'"{key}"' for key in texts)
    return ", ".join(
        name if text == "unit" else f"{name} = {text}" for name, text in zip(names, texts.values(), strict=True)
    )


def attribute_text(op: Operation, name: str) -> str | None:
    """The text of a property or attribute of the op. It parses nothing."""
    attributes: Any
    for attributes in (op.properties, op.attributes):
        if type(attributes) is LazyAttributes:
            if text := entries(attributes.text).get(name):
                return text
        elif name in attributes:
            return text_of(attributes[name])
    return None


def integers_in(op: Operation, name: str) -> tuple[int, ...]:
    """The numbers in an attribute such as `3 : index`, `[1, 2]` or `array<i64: 1, 2>`."""
    return _integers(attribute_text(op, name) or "")


@lru_cache(maxsize=4096)
def _integers(text: str) -> tuple[int, ...]:
    numbers = re.findall(r"(?<![\w.])-?\d+", text.partition(" : ")[0])
    return tuple(int(Decimal(number)) for number in numbers)  # `int` itself refuses more than 4,300 digits


def symbol_name(op: Operation, attribute: str = "sym_name") -> str | None:
    """The name in `"f"`, `@f` or `@"f"`."""
    text = attribute_text(op, attribute)
    return text and text.removeprefix("@").strip('"')
