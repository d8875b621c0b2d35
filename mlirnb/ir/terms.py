"""The parts of sentences that more than one pass needs, and that the Source view puts in the program's own words."""

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Message, Part, Role, Term
from mlirnb.ir.places import loop_place


def loop_name(anchor: Operation, without_place: Message) -> Message:
    """As in "the loop at k.c:6". `anchor` is the loop's op, or the branch at its latch."""

    def in_ir() -> Message:
        place = loop_place(anchor)
        return Message("the loop at {}", str(place)) if place else without_place

    return Term(Role.LOOP, anchor, "{}", in_ir)


def accessed(op: Operation, in_ir: Part) -> Message:
    """What a load or a store touches, which the source calls `out[i]`."""
    return Term(Role.ACCESSED, op, "{}", in_ir)


def exclusive_advice(argument: SSAValue, in_ir: Message) -> Message:
    """A checked fix that declares an argument to overlap nothing. Each source language has its own edit, or none."""
    return Term(Role.EXCLUSIVE, argument, "{}", in_ir)
