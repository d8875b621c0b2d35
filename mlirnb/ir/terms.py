"""The parts of sentences that more than one pass needs, and that the Source view puts in the program's own words."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Message, Part, Recipe, Role, Term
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


class ExclusiveAdvice(Message):
    """A checked fix that declares arguments to overlap nothing. Each source language has its own edit, or none."""

    __slots__ = ("arguments", "effect")

    def __init__(self, in_ir: Message, effect: str | Message, *arguments: SSAValue) -> None:
        super().__init__("{}", in_ir)
        self.arguments, self.effect = arguments, effect

    def __reduce__(self) -> Recipe:
        return ExclusiveAdvice, (*self.parts, self.effect, *self.arguments)


def exclusive_advice(argument: SSAValue, in_ir: Message, effect: str = "", others: Sequence[SSAValue] = ()) -> Message:
    """`effect` says what the edit brings about, as in "LLVM vectorizes the loop". `others` need the edit too."""
    return ExclusiveAdvice(in_ir, effect, argument, *others)


class ReadableAdvice(Message):
    """A checked fix that promises `size` bytes behind an argument, and perhaps that nothing overlaps them."""

    __slots__ = ("argument", "is_exclusive", "size")

    def __init__(self, in_ir: Message, argument: SSAValue, size: int, is_exclusive: bool) -> None:
        super().__init__("{}", in_ir)
        self.argument, self.size, self.is_exclusive = argument, size, is_exclusive

    def __reduce__(self) -> Recipe:
        return ReadableAdvice, (*self.parts, self.argument, self.size, self.is_exclusive)
