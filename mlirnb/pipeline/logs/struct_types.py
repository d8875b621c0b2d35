"""Stand-ins for the struct types that a log's functions use and the log does not define.

LLVM's parser wants a body for each. It gets one that fits the uses, and the stage then has the type as `opaque`, so
that no analysis, pass or run relies on a layout that was made up.
"""

import re
from collections.abc import Collection, Iterable

from mlirnb.input.source import STRING
from mlirnb.ir.llvm.syntax import NAME
from mlirnb.ir.printed import Part

TYPE_DEFINITION = re.compile(rf"(?m)^(%{NAME}) = type .*\n")
_LOCAL = re.compile(rf"blockaddress\([^)]*\)|(%{NAME})|{STRING}|;.*")
_RESULT_OR_LABEL = re.compile(rf"(?m)^(?:  %({NAME}) = |({NAME}):)")
_HEADER = re.compile(r"(?m)^(?:define|declare) .*")
_PARAMETER = re.compile(rf"(?<!,) %({NAME})[,)]")
_INDICES = re.compile(r"getelementptr .*")
_FIELD_INDEX = re.compile(r", i32 (\d{1,3})\b")


def types_used(functions: Iterable[Part]) -> list[str]:
    """A name with a `%` is a type unless its function defines it."""
    types: dict[str, None] = {}
    for function in functions:
        values = {result or label for result, label in _RESULT_OR_LABEL.findall(function.text)}
        values.update(_PARAMETER.findall("".join(_HEADER.findall(function.text))))
        for name in _LOCAL.findall(function.text):
            if name and name[1:] not in values and not name[1:].isdigit():
                types[name] = None
    return list(types)


def stand_in(name: str, bodies: str) -> str:
    """A definition with enough fields for each `getelementptr`. Each is an array, since those take any index."""
    uses = [use for use in _INDICES.findall(bodies) if name in use]
    depth = max((use.count(",") for use in uses), default=0)
    count = 1 + max((int(index) for use in uses for index in _FIELD_INDEX.findall(use)), default=0)
    field = f"{'[0 x ' * depth}i8{']' * depth}"
    return f"{name} = type {{ {', '.join([field] * count)} }}\n"


def made_opaque(text: str, names: Collection[str]) -> str:
    return TYPE_DEFINITION.sub(lambda found: f"{found[1]} = type opaque\n" if found[1] in names else found[0], text)
