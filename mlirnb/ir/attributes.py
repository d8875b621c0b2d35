"""Types and attributes that keep their text, so that what xDSL does not understand passes through unchanged."""

import math
import re
import weakref
from collections.abc import Iterator, Mapping, MutableMapping
from decimal import Decimal
from functools import lru_cache

from xdsl.ir import Attribute, BuiltinAttribute, Data, Operation, TypeAttribute
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from mlirnb.input.source import STRING
from mlirnb.ir.dialects import cached_until_dialects_change, context
from mlirnb.ir.syntax import closing, split_list

# xDSL expands splats, so a short `dense<0.0>` can cost it minutes and gigabytes.
_MAX_ELEMENTS = 10_000
_MAX_TEXT = 100_000
_DENSE_SHAPE = re.compile(r"> : (?:tensor|vector|memref)<([\dx]+)x")
_ENTRY = re.compile(rf"({STRING}|[^\s=]+)(?: = (.*))?", re.DOTALL)
_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)

# The text of each attribute that was read, by the attribute's id. xDSL's attributes have no field for it, and equal
# ones may be spelt differently.
_spellings: dict[int, str] = {}


class Verbatim(Data[str], BuiltinAttribute, TypeAttribute):
    """A type or attribute known only by its text."""

    name = "verbatim"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        return parser.parse_str_literal()

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data)

    print_builtin = print_parameter


@cached_until_dialects_change(maxsize=4096)
def parse_attribute(text: str) -> Attribute:
    """The type or attribute that `text` spells. It is `Verbatim` if xDSL cannot parse it, or not quickly."""
    if _is_too_large(text):
        return verbatim(text)
    try:
        parser = Parser(context(), text)
        attribute = parser.parse_attribute()
        if parser.pos < len(text):
            return verbatim(text)
    except Exception:  # xDSL refuses valid MLIR in many ways
        return verbatim(text)
    _remember_spelling(attribute, text)
    return attribute


def _is_too_large(text: str) -> bool:
    if len(text) > _MAX_TEXT:
        return True
    if "dense" not in text:
        return False
    for shape in _DENSE_SHAPE.findall(text):
        sizes = map(int, shape.strip("x").split("x"))
        if math.prod(sizes) > _MAX_ELEMENTS:
            return True
    return False


@lru_cache(maxsize=4096)
def verbatim(text: str) -> Verbatim:
    attribute = object.__new__(Verbatim)
    attribute.__dict__["data"] = text  # xDSL's constructor is slow, and there is one for each LLVM instruction
    return attribute


def _remember_spelling(attribute: Attribute, text: str) -> None:
    key = id(attribute)
    if key not in _spellings:
        # The entry goes with the attribute, before another object can get its id.
        weakref.finalize(attribute, _spellings.pop, key).atexit = False
    _spellings[key] = text


def text_of(attribute: Attribute) -> str:
    """The text that the attribute was read from. For one that a pass has made, it is what xDSL prints."""
    if type(attribute) is Verbatim:
        return attribute.data
    if spelling := _spellings.get(id(attribute)):
        return spelling
    own_text = getattr(attribute, "text", None)  # the form of an LLVM instruction has this field
    return own_text if isinstance(own_text, str) else str(attribute)


def function_sides(kind: Attribute) -> tuple[list[Attribute], list[Attribute]] | None:
    """The inputs and outputs of a function type, even one that xDSL cannot parse."""
    text = text_of(kind)
    if not text.startswith("("):
        return None
    inputs_end = closing(text, 0)
    inputs, outputs = text[1 : inputs_end - 1], text[inputs_end + len(" -> ") :]
    if outputs.startswith("("):
        outputs = outputs[1:-1]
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


def entry_texts(attributes: Mapping[str, Attribute]) -> Mapping[str, str]:
    """The text of each entry in an op's properties or attributes. It parses nothing."""
    if type(attributes) is LazyAttributes:
        return entries(attributes.text)
    return {key: text_of(value) for key, value in attributes.items() if key != "op_name__"}


def dictionary_text(attributes: Mapping[str, Attribute]) -> str:
    """An op's properties or attributes as generic form has them, without the braces."""
    return attributes.text if type(attributes) is LazyAttributes else _join(entry_texts(attributes))


def _join(texts: Mapping[str, str]) -> str:
    """The opposite of `entries`."""
    written = []
    for key, text in texts.items():
        name = key if _BARE_NAME.fullmatch(key) else f'"{key}"'
        written.append(name if text == "unit" else f"{name} = {text}")
    return ", ".join(written)


def attribute_text(op: Operation, name: str) -> str | None:
    """The text of a property or attribute of the op. It parses nothing."""
    dictionaries: tuple[Mapping[str, Attribute], ...] = (op.properties, op.attributes)
    for attributes in dictionaries:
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
    if text is None:
        return None
    return text.removeprefix("@").strip('"')
