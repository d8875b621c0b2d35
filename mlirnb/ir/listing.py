"""Printed IR that knows which op is on which line and what each value is called."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from xdsl.ir import Operation, SSAValue


@dataclass(eq=False)
class Listing:
    """A module's text, with the lines of its ops and the names of its values."""

    text: str
    names: dict[SSAValue, str]
    """What the text calls each value, with the `%`."""
    locate: Callable[[], dict[Operation, int]]
    """Works out `starts`, on first use."""
    wrapper: Operation | None = None
    """A module that has no name or attributes, and so nothing to show."""
    stops: dict[Operation, int] = field(default_factory=dict)
    """The index past each op's last line, where the printer knows it. Otherwise indentation tells."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.rstrip("\n").split("\n")

    @cached_property
    def starts(self) -> dict[Operation, int]:
        """The index of each op's first line, in order. Ops that custom form leaves out have none."""
        return self.locate()

    @cached_property
    def ops(self) -> dict[int, Operation]:
        return {index: op for op, index in self.starts.items()}

    def span(self, op: Operation) -> range:
        """The op's lines, with those of its regions. An LLVM label has its own line only."""
        start = self.starts[op]
        if op in self.stops:
            return range(start, self.stops[op])
        depth, stop = indent_of(self.lines[start]), start + 1
        for at in range(start + 1, len(self.lines)):
            line = self.lines[at]
            if not line:
                continue
            # At the op's own depth stand its closing brackets and the labels of its blocks.
            if indent_of(line) < depth or (indent_of(line) == depth and at in self.ops):
                break
            stop = at + 1
            if line == "}":  # the module ends, and its resources may follow
                break
        return range(start, stop)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
