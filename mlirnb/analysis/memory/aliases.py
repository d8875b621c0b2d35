"""Whether two places overlap: no, may or must, each with its reason.

Places on one base are compared by their indices. Places on different bases are compared by their roots:
allocations, globals and `noalias` arguments are each alone, and a pointer of unknown origin can be any of
them that escapes. The arguments of a private function are apart if they are at every call, and so is what lies in
different memory spaces of a GPU.
`must` means that both start at the same element. Buffers that start apart and yet surely share
an element (LLVM's partial alias) are `may`, with `surely_overlap` set.

Precondition: a value that both places depend on, as an index or as a base, is the same for both. That is so within one
trip of a loop, and across its trips if one of the places is invariant in it. It is not so for two accesses that both
vary in a loop, such as a loop inside an op that is to be hoisted: `a[j]` does meet `a[j + 1]`, one trip later. The
caller must first widen one of them with `Places.over_all_runs`.

The order of ops and the conditions around them are left out, and so is what only an access can promise: its
type-based tag, its alias scopes and its size. `AccessIndex` applies those.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from xdsl.ir import Operation, OpResult, SSAValue

from mlirnb.analysis.memory.arguments import PassedArguments
from mlirnb.analysis.memory.escapes import Escapes
from mlirnb.analysis.memory.extents import UNBOUNDED, Extents, Frame
from mlirnb.analysis.memory.indices import first_index, never_meet, spans_in
from mlirnb.analysis.memory.places import Place, Places
from mlirnb.analysis.memory.spaces import apart_by_spaces
from mlirnb.analysis.memory.wording import describe_box, describe_frame, describe_root
from mlirnb.ir.message import Code, Message, first_few, mention, only_in_ir, sentences
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import ancestors, definer
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import ERRNO, Box, Root, Storage, Tag
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_memref

_LOCAL = (Storage.HEAP, Storage.STACK)
_MAX_CHAIN = 4


class AliasVerdict(StrEnum):
    """Whether two places overlap."""

    NO = auto()
    MAY = auto()
    MUST = auto()


class Alias(NamedTuple):
    """A verdict with its reason."""

    verdict: AliasVerdict
    reason: Message
    roots: tuple[Root, Root] | None = None
    """The pair that may be one, if that is why."""
    surely_overlap: bool = False
    """Whether two memrefs are proved to share an element."""


class Meeting(Enum):
    """Whether two different roots can be the same memory."""

    NEVER = auto()
    IF_ESCAPED = auto()
    MAYBE = auto()


def is_private(root: Root) -> bool:
    """Whether other names can reach the root only if its address escapes."""
    return root.exclusive or root.storage in _LOCAL


class Aliases:
    """Compares places and values. With `assume_noalias`, different arguments are taken never to overlap."""

    def __init__(self, places: Places, assume_noalias: bool) -> None:
        self.places, self.assume_noalias = places, assume_noalias
        self.escapes = Escapes(places)
        self.extents = Extents(places)
        self.passed = PassedArguments(places, self._are_apart_within_function)
        self._by_tags: dict[tuple[Tag, Tag], str | None] = {}

    def of_tags(self, first: Tag | None, second: Tag | None) -> str | None:
        """Why accesses with these tags never overlap, if they promise that."""
        if not first or not second:
            return None
        if (first, second) not in self._by_tags:
            self._by_tags[first, second] = first.apart_from(second)
        return self._by_tags[first, second]

    def of_values(self, first: SSAValue, second: SSAValue) -> Alias:
        """Of the whole buffers; for pointers, of all that they could reach. In a loop, of the values of one trip."""
        if first is second:
            has_elements = is_memref(first) and self.extents.has_elements(first)
            return Alias(AliasVerdict.MUST, Message("They are the same value."), surely_overlap=has_elements)
        for value in (first, second):
            if self.extents.is_empty(value):
                return Alias(AliasVerdict.NO, Message("{} has no elements.", value))
        one, other = self.extents.place(first), self.extents.place(second)
        if one.base != other.base:
            answer = self.of(one, other)
        elif reason := self._of_other_trips(first, second) or self._of_other_trips(second, first):
            answer = Alias(AliasVerdict.MAY, reason)
        elif is_memref(first) and is_memref(second):
            answer = self._of_views(first, second, self.of(one, other))
        else:
            answer = self._of_pointers(first, second)
        return self._with_chains(answer, one, other)

    def explained(self, first: Place, second: Place) -> Alias:
        """The answer, with the views and choices that lead to it."""
        return self._with_chains(self.of(first, second), first, second)

    def of(self, first: Place, second: Place) -> Alias:
        """Whether two places overlap, under the precondition at the top of this file."""
        if first.base == second.base and not (isinstance(first.base, Root) and first.base.subject is None):
            return _by_indices(first, second)
        answer = None
        for one in first.roots:
            for other in second.roots:
                answer = self._by_roots(one, other)
                if answer.verdict is AliasVerdict.NO:
                    continue
                by_spaces = apart_by_spaces(first, one, second, other)
                if not by_spaces:
                    return answer
                answer = Alias(AliasVerdict.NO, Message("{}", by_spaces))
        assert answer
        if len(first.roots) > 1 or len(second.roots) > 1:
            return Alias(AliasVerdict.NO, Message("No buffer that one may be can overlap one of the other's."))
        return answer

    def meeting(self, one: Root, other: Root) -> Meeting:
        """Whether two different roots can overlap. It depends only on their storage and on `exclusive`."""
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
        answer = self._within_function(one, other)
        if answer.verdict is AliasVerdict.NO or not self.passed.apart_at_every_call(one, other):
            return answer
        text = "Only this module can call the function, and at no call can {} and {} overlap."
        return Alias(AliasVerdict.NO, Message(text, describe_root(one), describe_root(other)))

    def _are_apart_within_function(self, one: Root, other: Root) -> bool:
        return self._within_function(one, other).verdict is AliasVerdict.NO

    def _within_function(self, one: Root, other: Root) -> Alias:
        a, b = describe_root(one), describe_root(other)
        if one == other:
            return Alias(AliasVerdict.MAY, Message("Both may be in {}.", a), (one, other))
        meeting = self.meeting(one, other)
        own, stranger = (one, other) if is_private(one) else (other, one)
        if meeting is Meeting.NEVER:
            return Alias(AliasVerdict.NO, _why_apart(own, stranger))
        if reason := _why_too_small(one, other) or _why_too_small(other, one):
            return Alias(AliasVerdict.NO, reason)
        if meeting is Meeting.IF_ESCAPED:
            if stranger == ERRNO:
                return Alias(AliasVerdict.NO, Message("{} is not `errno`.", describe_root(own)))
            if captor := self.escapes.captor(own):
                reason = Message("{} escapes through {}.", describe_root(own), mention(captor))
                return Alias(AliasVerdict.MAY, sentences(_why_unknown(stranger), reason), (one, other))
            return Alias(AliasVerdict.NO, Message("The address of {} never escapes.", describe_root(own)))
        if one.storage is Storage.ARGUMENT and other.storage is Storage.ARGUMENT:
            return Alias(AliasVerdict.MAY, Message("Arguments {} and {} may be one buffer.", a, b), (one, other))
        if {one.storage, other.storage} == {Storage.ARGUMENT, Storage.GLOBAL}:
            passed, argument = (a, b) if one.storage is Storage.GLOBAL else (b, a)
            return Alias(AliasVerdict.MAY, Message("A caller may pass {} as {}.", passed, argument), (one, other))
        return Alias(AliasVerdict.MAY, sentences(_why_unknown(one), _why_unknown(other)), (one, other))

    def _of_views(self, first: SSAValue, second: SSAValue, by_bounds: Alias) -> Alias:
        """For two memrefs on one base: what is certain, beyond what their bounds say."""
        if by_bounds.verdict is AliasVerdict.NO:
            return by_bounds
        overlap = self._why_they_overlap(first, second)
        starts = self.of(self.extents.start(first), self.extents.start(second))
        if starts.verdict is AliasVerdict.MUST:
            return starts._replace(surely_overlap=bool(overlap))
        if self.extents.original(first) is self.extents.original(second):
            return Alias(
                AliasVerdict.MUST, Message("They are one buffer under two names."), surely_overlap=bool(overlap)
            )
        if overlap:
            return Alias(AliasVerdict.MAY, overlap, surely_overlap=True)
        if by_bounds.verdict is AliasVerdict.MUST:  # but a bound need not start where its buffer does
            return Alias(AliasVerdict.MAY, _somewhere_in(self.extents.place(first).base))
        return by_bounds

    def _why_they_overlap(self, first: SSAValue, second: SSAValue) -> Message | None:
        for inner, outer in ((first, second), (second, first)):
            if self.extents.is_inside(inner, outer) and self.extents.has_elements(inner):
                return Message("All of {} is in {}.", inner, outer)
        shared = self.extents.shared(first, second)
        if not shared:
            return None
        if any(at.constant is None for at in shared.element):
            return Message("They share an element of {}, whatever their offsets are.", describe_frame(shared.frame))
        return Message("Both hold {}{}.", describe_frame(shared.frame), describe_box(shared.element))

    def _of_pointers(self, first: SSAValue, second: SSAValue) -> Alias:
        """For two pointers on one base."""
        one, other = (self.places.place(pointer, (Linear(),)) for pointer in (first, second))
        answer = self.of(one, other)
        if answer.verdict is AliasVerdict.MUST:
            return answer
        if answer.verdict is AliasVerdict.NO:
            reason = Message("They point at different bytes of one buffer, so either can reach the other's.")
            return Alias(AliasVerdict.MAY, reason)
        return Alias(AliasVerdict.MAY, Message("Both point into {}.", describe_frame(one.base)))

    def _of_other_trips(self, first: SSAValue, second: SSAValue) -> Message | None:
        """A loop's result is its last trip's value, so what the indices say of one trip does not hold for it."""
        for result, _ in self.extents.views(first):
            loop = definer(result)
            is_loop_result = isinstance(result, OpResult) and model_of(loop).is_loop
            if is_loop_result and _is_in(loop, self.extents.original(result)) and _is_in(loop, second):
                return Message("{} is from the last trip of {}, and {} from any.", first, mention(loop), second)
        return None

    def _with_chains(self, answer: Alias, first: Place, second: Place) -> Alias:
        first_root, second_root = answer.roots or (first.roots[0], second.roots[0])
        second_chain = None if first.value is second.value else self._chain(second, second_root)
        chains = [only_in_ir(chain) for chain in (self._chain(first, first_root), second_chain) if chain]
        return answer._replace(reason=sentences(*chains, answer.reason))

    def _chain(self, place: Place, root: Root) -> Message | None:
        """A sentence on the views and choices through which the place comes from the root."""
        chain = self.places.chain(place.value, root) if place.value else []
        if not chain:
            return None
        if len(chain) == 1:
            is_renamed_global = isinstance(root.subject, str) and line_of(definer(chain[0])) is not None
            return Message("{} is {}.", chain[0], describe_root(root)) if is_renamed_global else None
        steps = first_few([mention(definer(value)) for value in chain[:-1]], _MAX_CHAIN)
        verb = "comes" if len(place.roots) == 1 else "may come"
        return Message("{} {} from {} through {}.", chain[0], verb, describe_root(root), steps)


def _by_indices(first: Place, second: Place) -> Alias:
    """For two places on one base. Their boxes are bounds, so no sentence says that a place fills its box."""
    others = dict(second.views)
    frames: list[tuple[Frame, Box, Box]] = [(view, box, others[view]) for view, box in first.views if view in others]
    if first.box is not None and second.box is not None:
        frames.append((first.base, first.box, second.box))
    frames = [(frame, a, b) for frame, a, b in frames if len(a) == len(b)]
    if not frames:
        return Alias(AliasVerdict.MAY, _somewhere_in(first.base))
    for frame, a, b in frames:
        if any(map(never_meet, a, b)):
            return Alias(AliasVerdict.NO, _why_indices_differ(frame, a, b))
    frame, a, b = frames[0]
    name = describe_frame(frame)
    if _is_start_known(first, a) and _is_start_known(second, b) and all(map(_start_together, a, b)):
        return Alias(AliasVerdict.MUST, Message("Both start at the same element of {}.", name))
    parts = Code(describe_box(a)), Code(describe_box(b))
    if parts[0] == parts[1] and not first.exact and not second.exact:
        return Alias(AliasVerdict.MAY, _somewhere_in(frame))
    if any(abs(end) < UNBOUNDED for at in (*a, *b) for end in (at.low, at.high)):
        return Alias(AliasVerdict.MAY, Message("They lie within {} and {} of {}.", *parts, name))
    return Alias(AliasVerdict.MAY, Message("Their indices into {} may be equal.", name))


def _is_start_known(place: Place, box: Box) -> bool:
    """A bound of one element has no room to start elsewhere."""
    return place.exact or not spans_in(box)


def _start_together(first: Linear, second: Linear) -> bool:
    return first_index(first - second).constant == 0


def _why_indices_differ(frame: Frame, first: Box, second: Box) -> Message:
    name = describe_frame(frame)
    if any(x.high < y.low or y.high < x.low for x, y in zip(first, second, strict=True)):
        parts = Code(describe_box(first)), Code(describe_box(second))
        return Message("They lie in different parts of {}: {} and {}.", name, *parts)
    return Message("Their indices into {} always differ.", name)


def _somewhere_in(base: Frame) -> Message:
    return Message("Both are in {}, and where in it is not known.", describe_frame(base))


def _is_in(loop: Operation, value: SSAValue) -> bool:
    owner = definer(value)
    return loop in ancestors(owner) or (owner is loop and not isinstance(value, OpResult))


def _why_apart(own: Root, other: Root) -> Message:
    a, b = describe_root(own), describe_root(other)
    if Storage.HIDDEN in (own.storage, other.storage):
        return Message("State outside the IR is in no buffer.")
    if own.storage in _LOCAL and other.storage in _LOCAL:
        return Message("{} and {} are separate allocations.", a, b)
    if own.storage in _LOCAL or other.storage in _LOCAL:
        local, rest = (a, b) if own.storage in _LOCAL else (b, a)
        return Message("{} is allocated here, so it is not {}.", local, rest)
    if own.exclusive:
        return Message("Argument {} is declared not to alias anything else.", a)
    if own.storage is Storage.GLOBAL:
        return Message("{} and {} are separate globals.", b, a)
    return Message("Arguments {} and {} are assumed never to alias.", b, a)


def _why_too_small(small: Root, argument: Root) -> Message | None:
    """A pointer with many bytes behind it cannot point into an object that has fewer."""
    if argument.storage is not Storage.ARGUMENT or not isinstance(argument.subject, SSAValue):
        return None
    if small == ERRNO:
        return None  # it may be a field of something larger
    size = argument.shape[0] if argument.shape and not is_memref(argument.subject) else None
    if size is None or small.capacity is None or size <= small.capacity:
        return None
    text = "{} points at {} bytes or more, which do not fit in {}."
    return Message(text, argument.subject, size, describe_root(small))


def _why_unknown(root: Root) -> Message | None:
    if root.storage is not Storage.UNKNOWN or not isinstance(root.subject, SSAValue):
        return None
    return Message("{} comes from {} and may point anywhere.", root.subject, mention(definer(root.subject)))
