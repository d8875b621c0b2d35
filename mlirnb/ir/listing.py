"""Printed IR that knows which op is on which line and what each value is called."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation, SSAValue


@dataclass(eq=False)
class Listing:
    text: str
    names: dict[SSAValue, str]
    """With their `%`."""
    locate: Callable[[], dict[Operation, int]]
    wrapper: Operation | None = None
    """A module that has no name or attributes, and so nothing to show."""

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
        """The op's lines, with those of its regions."""
        start = self.starts[op]
        depth, end = indent_of(self.lines[start]), start + 1
        while end < len(self.lines):
            indent = indent_of(self.lines[end])
            if indent < depth or (indent == depth and (end in self.ops or not (op.regions or self.lines[end].strip()))):
                break
            end += 1
            if not depth and self.lines[end - 1] == "}":
                break
        while not self.lines[end - 1]:
            end -= 1
        return range(start, end)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
