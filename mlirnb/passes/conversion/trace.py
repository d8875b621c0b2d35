"""The record of a conversion, which the Mapping view draws."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.traverse import values_of, walk

Kind = Literal["source", "target"]
"""A source materialization rebuilds the old type; a target materialization makes the new ones."""


class Replacement(NamedTuple):
    """The values that stand for an old one, and the name of the pattern that made them."""

    values: tuple[SSAValue, ...]
    pattern: str


@dataclass
class Materialization:
    """Ops that were inserted to give a value in other types than it has."""

    kind: Kind
    inputs: tuple[SSAValue, ...]
    outputs: tuple[SSAValue, ...]
    ops: list[Operation]
    users: list[Operation]
    """The ops that asked for it. It was made for the first, and reused for the others."""

    @property
    def survives(self) -> bool:
        return any(op.parent for op in self.ops)


@dataclass
class Trace:
    """All that a conversion did to the values of a module."""

    originals: list[SSAValue]
    """The values that the module had at first, in the order of `values_in`."""
    replacements: dict[SSAValue, Replacement] = field(default_factory=dict)
    materializations: dict[SSAValue, list[Materialization]] = field(default_factory=dict)
    """By the value that was asked for."""
    cancelled: dict[SSAValue, SSAValue] = field(default_factory=dict)
    """For the result of a cast that only undid others, the value that its users got instead."""
    built: dict[Operation, None] = field(default_factory=dict)
    """The ops of all materializations."""
    unconverted: dict[Operation, bool] = field(default_factory=dict)
    """Ops that keep an old type, and whether a pattern for them declined."""

    def leaves(self, value: SSAValue) -> list[SSAValue]:
        """What the value became in the end, which may be itself."""
        step = self.replacements.get(value)
        return [leaf for new in step.values for leaf in self.leaves(new)] if step else [value]

    def family(self, value: SSAValue) -> list[SSAValue]:
        """The value, and all that stood for it or for a part of it: replacements and materializations."""
        members, seen = [value], {value}
        for member in members:  # the list grows as heirs are found
            heirs = [output for made in self.materializations.get(member, ()) for output in made.outputs]
            if member in self.replacements:
                heirs += self.replacements[member].values
            if member in self.cancelled:
                heirs.append(self.cancelled[member])
            members += [heir for heir in heirs if heir not in seen]
            seen.update(heirs)
        return members


def values_in(module: Operation) -> list[SSAValue]:
    """Every value in the module, in an order that is the same for a copy of it."""
    return [value for op in walk(module) for value in values_of(op)]
