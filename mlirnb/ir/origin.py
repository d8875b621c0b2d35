"""Where an op or a value came from, and what the user called it."""

from dataclasses import dataclass, field, replace
from typing import cast

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import BlockArgument, BuiltinAttribute, Operation, OpResult, SSAValue
from xdsl.printer import Printer

from mlirnb.errors import Error
from mlirnb.ir.source_place import SourcePlace


@dataclass(frozen=True, init=False, repr=False)
class Origin(BuiltinAttribute):
    """The `location` of an op or block argument. xDSL clones it with its owner and otherwise ignores it.

    `names` has one entry for each value that the source defined there: `x` for `%x`, `r#1` for `%r#1`.
    """

    line: int
    column: int
    names: tuple[str, ...] = ()
    source: SourcePlace | None = field(default=None, compare=False)
    """Where the input says that it comes from. Ask `source_place`, which also reads LLVM's debug info."""

    def __init__(self, line: int, column: int, names: tuple[str, ...] = (), source: SourcePlace | None = None) -> None:
        """Made for each op that is read. It skips xDSL's check, which admits only its own two kinds of attribute."""
        self.__dict__.update(line=line, column=column, names=names, source=source)  # faster than a frozen class's own

    def named(self, names: tuple[str, ...] = ()) -> "Origin":
        """The same place, for other values or for none."""
        return replace(self, names=names)

    def print_builtin(self, printer: Printer) -> None:
        printer.print_string(f'loc("-":{self.line}:{self.column})')

    def __repr__(self) -> str:
        return f"Origin({self.line}, {self.column}, {self.names})"


NOWHERE = Origin(0, 0)


def origin_of(node: Operation | SSAValue) -> Origin:
    """The origin of an op or a block argument. Anything else gives `NOWHERE`."""
    location = getattr(node, "location", None)
    return location if type(location) is Origin else NOWHERE


def set_origin(node: Operation | BlockArgument, origin: Origin) -> None:
    node.location = as_location(origin)


def as_location(origin: Origin) -> LocationAttr:
    """xDSL's types list only its own kinds of location, though any attribute will do."""
    return cast("LocationAttr", origin)


def line_of(op: Operation) -> int | None:
    """The line of the user's source that the op came from."""
    return origin_of(op).line or None


def error_at(op: Operation, cause: str) -> Error:
    return Error(cause, line_of(op), origin_of(op).column)


def place_of(op: Operation) -> tuple[int, int]:
    origin = origin_of(op)
    return origin.line, origin.column


def name_of(value: SSAValue) -> str | None:
    """The user's name for the value, without its `%`."""
    if isinstance(value, OpResult):
        names = origin_of(value.op).names
        if len(names) == len(value.op.results):
            return names[value.index]
    elif isinstance(value, BlockArgument) and (names := origin_of(value).names):
        return names[0]
    return value.name_hint
