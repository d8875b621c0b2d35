"""The record of a conversion, which the Mapping view draws."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from xdsl.ir import Operation, SSAValue

Kind = Literal["source", "target"]
"""A source materialization rebuilds the old type; a target materialization makes the new ones."""


class Replacement(NamedTuple):
    values: tuple[SSAValue, ...]
    pattern: str
    function: str | None


@dataclass
class Materialization:
    kind: Kind
    inputs: tuple[SSAValue, ...]
    outputs: tuple[SSAValue, ...]
    ops: list[Operation]
    users: list[Operation]
    """It was made for the first and reused for the others."""

    @property
    def survives(self) -> bool:
        return any(op.parent for op in self.ops)


@dataclass
class Trace:
    originals: set[SSAValue]
    """The values of the input."""
    replacements: dict[SSAValue, Replacement] = field(default_factory=dict)
    materializations: dict[SSAValue, list[Materialization]] = field(default_factory=dict)
    """By the value that was asked for."""
    built: dict[Operation, None] = field(default_factory=dict)
    """The ops of all materializations."""
    unconverted: dict[Operation, bool] = field(default_factory=dict)
    """Ops that keep an old type, and whether a pattern for them declined."""
