"""Whether two places overlap: no, may or must, each with its reason.

Places on one base are compared by their indices. Places on different bases are compared by their roots:
allocations, globals and `noalias` arguments are each alone, and a pointer of unknown origin can be any of
them that escapes. `must` means that both start at the same element.

The indices of two places share an unknown only if they share the value behind it. So an answer holds across
the trips of a loop if one of the places is invariant in it, which is all that hoisting asks.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from xdsl.ir import SSAValue

from mlirnb.analysis.escapes import Escapes
from mlirnb.analysis.places import Place, Places
from mlirnb.analysis.wording import describe_box, describe_root
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import definer
from mlirnb.message import Code, Message, joined, mention, sentences
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Root, Storage
from mlirnb.semantics.shapes import is_memref, whole

_LOCAL = (Storage.HEAP, Storage.STACK)
_MAX_CHAIN = 4


class Verdict(StrEnum):
    NO = auto()
    MAY = auto()
    MUST = auto()


class Alias(NamedTuple):
    verdict: Verdict
    reason: Message
    roots: tuple[Root, Root] | None = None
    """The pair that may be one, if that is why."""


class Meeting(Enum):
    NEVER = auto()
    IF_ESCAPED = auto()
    MAYBE = auto()


def is_private(root: Root) -> bool:
    return root.exclusive or root.storage in _LOCAL


class Aliases:
    def __init__(self, places: Places, assume_noalias: bool) -> None:
        self.places, self.assume_noalias = places, assume_noalias
        self.escapes = Escapes(places)

    def of_values(self, first: SSAValue, second: SSAValue) -> Alias:
        """Of the whole buffers; for pointers, of all that they could reach."""
        if first is second:
            return Alias(Verdict.MUST, Message("They are the same value."))
        place = self.places.place
        if is_memref(first) or is_memref(second):
            return self.explained(place(first, whole(first)), place(second, whole(second)))
        starts = place(first, (Linear(),)), place(second, (Linear(),))
        answer = self.explained(*starts)
        if answer.verdict is Verdict.NO and starts[0].base == starts[1].base:
            reason = Message("They point at different bytes of one buffer, so either can reach the other's.")
            return Alias(Verdict.MAY, sentences(*(self._chain(at, at.roots[0]) for at in starts), reason))
        return answer

    def explained(self, first: Place, second: Place) -> Alias:
        """The answer, with the views and choices that lead to it."""
        answer = self.of(first, second)
        roots = answer.roots or (first.roots[0], second.roots[0])
        chains = [self._chain(place, root) for place, root in zip((first, second), roots, strict=True)]
        return answer._replace(reason=sentences(*chains[: 1 + (first.value is not second.value)], answer.reason))

    def of(self, first: Place, second: Place) -> Alias:
        if first.base == second.base and not (isinstance(first.base, Root) and first.base.subject is None):
            return self._by_indices(first, second)
        answer = None
        for one in first.roots:
            for other in second.roots:
                answer = self._by_roots(one, other)
                if answer.verdict is not Verdict.NO:
                    return answer
        assert answer
        several = len(first.roots) + len(second.roots) > 2
        return (
            Alias(Verdict.NO, Message("No buffer that one may be can overlap one of the other's."))
            if several
            else answer
        )

    def meeting(self, one: Root, other: Root) -> Meeting:
        """For two different roots. It depends only on their storage and on `exclusive`."""
        kinds = {one.storage, other.storage}
        if Storage.HIDDEN in kinds:
            return Meeting.MAYBE if len(kinds) == 1 else Meeting.NEVER
        if Storage.ANY in kinds:
            return Meeting.MAYBE
        if Storage.UNKNOWN in kinds:
            return Meeting.IF_ESCAPED if is_private(one) or is_private(other) else Meeting.MAYBE
        if is_private(one) or is_private(other) or kinds == {Storage.GLOBAL}:
            return Meeting.NEVER
        return Meeting.NEVER if self.assume_noalias and len(kinds) == 1 else Meeting.MAYBE

    def _by_roots(self, one: Root, other: Root) -> Alias:
        a, b = describe_root(one), describe_root(other)
        if one == other:
            return Alias(Verdict.MAY, Message("Both may be in {}.", a), (one, other))
        meeting = self.meeting(one, other)
        own, stranger = (one, other) if is_private(one) else (other, one)
        if meeting is Meeting.NEVER:
            return Alias(Verdict.NO, _why_apart(own, stranger))
        if meeting is Meeting.IF_ESCAPED:
            if captor := self.escapes.captor(own):
                reason = Message("{} escapes through {}.", describe_root(own), mention(captor))
                return Alias(Verdict.MAY, sentences(_why_unknown(stranger), reason), (one, other))
            return Alias(Verdict.NO, Message("The address of {} never escapes.", describe_root(own)))
        if one.storage is other.storage is Storage.ARGUMENT:
            return Alias(Verdict.MAY, Message("Arguments {} and {} may be one buffer.", a, b), (one, other))
        if {one.storage, other.storage} == {Storage.ARGUMENT, Storage.GLOBAL}:
            passed, argument = (a, b) if one.storage is Storage.GLOBAL else (b, a)
            return Alias(Verdict.MAY, Message("A caller may pass {} as {}.", passed, argument), (one, other))
        return Alias(Verdict.MAY, sentences(_why_unknown(one), _why_unknown(other)), (one, other))

    @staticmethod
    def _by_indices(first: Place, second: Place) -> Alias:
        base = describe_root(first.base) if isinstance(first.base, Root) else Message("{}", first.base)
        others = dict(second.views)
        frames = [(Message("{}", view), box, others[view]) for view, box in first.views if view in others]
        if first.box is not None and second.box is not None:
            frames.append((base, first.box, second.box))
        for name, a, b in frames:
            if len(a) == len(b) and not all((x - y).may_be_zero() for x, y in zip(a, b, strict=True)):
                if any(x.high < y.low or y.high < x.low for x, y in zip(a, b, strict=True)):
                    parts = Code(describe_box(a)), Code(describe_box(b))
                    return Alias(Verdict.NO, Message("They cover different parts of {}: {} and {}.", name, *parts))
                return Alias(Verdict.NO, Message("Their indices into {} always differ.", name))
        if not frames:
            return Alias(Verdict.MAY, Message("Both are in {}, and where in it is not known.", base))
        name, a, b = frames[0]
        exact = (first.exact and second.exact) or first.value is second.value is not None
        if exact and len(a) == len(b) and all(_start(x - y).constant == 0 for x, y in zip(a, b, strict=True)):
            return Alias(Verdict.MUST, Message("Both start at the same element of {}.", name))
        if a and any(abs(end) < 2**48 for at in (*a, *b) for end in (at.low, at.high)):
            return Alias(
                Verdict.MAY, Message("They cover {} and {} of {}.", Code(describe_box(a)), Code(describe_box(b)), name)
            )
        return Alias(Verdict.MAY, Message("Their indices into {} may be equal.", name))

    def _chain(self, place: Place, root: Root) -> Message | None:
        chain = self.places.chain(place.value, root) if place.value else []
        named = chain[:-1]
        if not named:
            is_renamed = chain and isinstance(root.subject, str) and line_of(definer(chain[0]))
            return Message("{} is {}.", chain[0], describe_root(root)) if is_renamed else None
        steps = [mention(definer(value)) for value in named[:_MAX_CHAIN]]
        if len(named) > _MAX_CHAIN:
            steps.append(Message("{} more", len(named) - _MAX_CHAIN))
        verb = "comes" if len(place.roots) == 1 else "may come"
        return Message("{} {} from {} through {}.", chain[0], verb, describe_root(root), joined(steps))


def _start(at: Linear) -> Linear:
    return at.split()[0] + at.offset


def _why_apart(own: Root, other: Root) -> Message:
    a, b = describe_root(own), describe_root(other)
    if Storage.HIDDEN in (own.storage, other.storage):
        return Message("State outside the IR is in no buffer.")
    if own.storage in _LOCAL and other.storage in _LOCAL:
        return Message("{} and {} are separate allocations.", a, b)
    if own.storage in _LOCAL or other.storage in _LOCAL:
        return Message("{} is allocated here, so it is not {}.", *((a, b) if own.storage in _LOCAL else (b, a)))
    if own.exclusive:
        return Message("Argument {} is declared not to alias anything else.", a)
    if own.storage is Storage.GLOBAL:
        return Message("{} and {} are separate globals.", b, a)
    return Message("Arguments {} and {} are assumed never to alias.", b, a)


def _why_unknown(root: Root) -> Message | None:
    if root.storage is not Storage.UNKNOWN or not isinstance(root.subject, SSAValue):
        return None
    return Message("{} comes from {} and may point anywhere.", root.subject, mention(definer(root.subject)))
