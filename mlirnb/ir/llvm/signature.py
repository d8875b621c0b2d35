"""The first line of a function."""

import re
from functools import lru_cache
from typing import NamedTuple

from mlirnb.ir.llvm.form import Slot
from mlirnb.ir.llvm.syntax import HOLE, NAME, split_type
from mlirnb.ir.syntax import closing, split_list

_NAME = re.compile(rf'"[^"]*"|@({NAME})\(')
_PARAMETER_NAME = re.compile(rf"(?:(?:^| )(%{NAME}|{HOLE}))?$")
_AFTER_ATTRIBUTES = re.compile(
    r'"[^"]*"| (?:section|partition|comdat|align|gc|prefix|prologue|personality)\b| !| \{$|$'
)


class Signature(NamedTuple):
    """A `define` or `declare` line, cut where it may need an edit."""

    head: str
    """Up to and with the opening parenthesis: linkage, calling convention, result and name."""
    name: str
    parameters: tuple[Slot, ...]
    variadic: bool
    attributes: str
    tail: str

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(line: str) -> "Signature":
        name = next(found for found in _NAME.finditer(line) if found[1])
        end = closing(line, name.end() - 1)
        items = split_list(line[name.end() : end - 1])
        parameters = []
        for _, kind, rest in map(split_type, (item for item in items if item != "...")):
            own = _PARAMETER_NAME.search(rest)
            assert own
            parameters.append(Slot(kind, own[1] or "", rest[: own.start()]))
        cut = next(found.start() for found in _AFTER_ATTRIBUTES.finditer(line, end) if not found[0].startswith('"'))
        return Signature(
            line[: name.end()], name[1].strip('"'), tuple(parameters), "..." in items, line[end:cut], line[cut:]
        )

    @property
    def keywords(self) -> list[str]:
        return self.head.partition("@")[0].split()

    def with_attributes(self, index: int, attributes: str) -> "Signature":
        """Gives a parameter more. They go first, where they outrank any that it has with the same names."""
        parameters = list(self.parameters)
        parameters[index] = parameters[index]._replace(
            attributes=f"{attributes} {parameters[index].attributes}".strip()
        )
        return self._replace(parameters=tuple(parameters))

    def with_holes(self) -> str:
        return self._line(HOLE)

    def with_names(self) -> str:
        return self._line(None)

    def _line(self, hole: str | None) -> str:
        items = [" ".join(filter(None, (one.type, one.attributes, hole or one.value))) for one in self.parameters]
        if self.variadic:
            items.append("...")
        return f"{self.head}{', '.join(items)}){self.attributes}{self.tail}"
