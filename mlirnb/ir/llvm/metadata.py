"""A module's numbered metadata. Debug info can be most of the text, so a node is parsed only when it is asked for."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from mlirnb.ir.syntax import split_list, unquoted

_DEFINITION = re.compile(r"\n(!\d+) = (?:distinct )?(.*)")
_BASIC_TYPE = re.compile(r'\n(!\d+) = !DIBasicType\(name: "([^"]+)"')
_SPECIALIZED = re.compile(r"!(\w+)\(")
_FIELD = re.compile(r'(\w+): ("[^"]*"|!\w*[({][^)}]*[)}]|[^,)]*)')


def has_debug_info(text: str) -> bool:
    return "!DICompileUnit(" in text


class Node(NamedTuple):
    """A specialized node such as `!DILocation(line: 3, scope: !7)`. A field that it lacks reads as empty."""

    kind: str
    fields: Mapping[str, str]

    def field(self, name: str) -> str:
        return self.fields.get(name, "")

    def string(self, name: str) -> str:
        return unquoted(self.field(name))

    def number(self, name: str) -> int:
        text = self.field(name)
        return int(text) if text.isdigit() else 0


class Metadata:
    """Finds nodes by their references, such as `!7`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._nodes: dict[str, Node] = {}
        self._operands: dict[str, list[str]] = {}

    @cached_property
    def _definitions(self) -> dict[str, str]:
        return dict(_DEFINITION.findall(self._text))

    @cached_property
    def basic_types(self) -> dict[str, str]:
        """The reference to each, by its name, such as `unsigned char`."""
        return {name: reference for reference, name in _BASIC_TYPE.findall(self._text)}

    def attached(self, kind: str) -> set[str]:
        """The references that follow `!kind` anywhere in the module."""
        return set(re.findall(rf" !{re.escape(kind)} (!\d+)", self._text))

    def operands(self, reference: str) -> list[str]:
        """Those of a tuple. The list is shared: do not change it."""
        if reference not in self._operands:
            text = self._definitions.get(reference, reference)
            self._operands[reference] = split_list(text[2:-1]) if text.startswith("!{") else []
        return self._operands[reference]

    def node(self, reference: str) -> Node:
        """Anything but a specialized node gives one with no kind and no fields."""
        if reference not in self._nodes:
            text = self._definitions.get(reference, reference)
            kind = _SPECIALIZED.match(text)
            self._nodes[reference] = Node(kind[1], dict(_FIELD.findall(text))) if kind else Node("", {})
        return self._nodes[reference]
