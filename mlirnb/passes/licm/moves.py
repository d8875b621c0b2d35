"""A record of what `licm` did to a function, from which a copy of it can be put back as it was."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, Operation

from mlirnb.ir.build import insert_before
from mlirnb.ir.copy import Copies
from mlirnb.semantics.registry import copy_with_models


class Promises(NamedTuple):
    """An op's properties and attributes, from before it dropped those that a speculated op must not keep."""

    properties: dict[str, Attribute]
    attributes: dict[str, Attribute]


class Move(NamedTuple):
    """One op's leaving one loop."""

    op: Operation
    old_next: Operation
    promises: Promises | None


def copy_before(moves: Sequence[Move], function: Operation) -> Copies:
    """A copy of the function with the moves undone. New preheaders stay, since an empty one changes nothing."""
    copies = copy_with_models(function)
    for move in reversed(moves):
        twin = copies[move.op]
        insert_before(twin, copies[move.old_next])
        if move.promises:
            twin.properties, twin.attributes = move.promises.properties.copy(), move.promises.attributes.copy()
    return copies
