"""How messages name memory."""

from collections.abc import Iterable

from mlirnb.analysis.memory.extents import UNBOUNDED, Frame, is_only_a_bound
from mlirnb.analysis.memory.indices import stride_of
from mlirnb.analysis.memory.places import Place
from mlirnb.ir.message import Code, Message, first_few
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import ERRNO, Box, Root, Storage

_MAX_NAMES = 4


def describe_root(root: Root) -> Message:
    if root == ERRNO:
        return Message("`errno`")
    if root.subject is None:
        words = {Storage.ANY: "any memory", Storage.HIDDEN: "state outside the IR"}
        return Message(words.get(root.storage, "any non-local memory"))
    return Message("{}", Code(f"@{root.subject}") if isinstance(root.subject, str) else root.subject)


def describe_frame(frame: Frame) -> Message:
    return describe_root(frame) if isinstance(frame, Root) else Message("{}", frame)


def describe_box(box: Box) -> str:
    """Ranges that hold the box, as in "[3, 0..14]"."""
    return f"[{', '.join(map(_describe_range, box))}]"


def describe_strided(box: Box) -> str:
    """With the gaps in the ranges, as in "[3, 0..14 by 2]"."""
    return f"[{', '.join(map(_describe_steps, box))}]"


def _describe_range(at: Linear) -> str:
    low, high = (str(end) if abs(end) < UNBOUNDED else "" for end in (at.low, at.high))
    if not low and not high:
        return "?"
    return low if low == high else f"{low}..{high}"


def _describe_steps(at: Linear) -> str:
    text, stride = _describe_range(at), stride_of(at)
    is_bounded = -UNBOUNDED < at.low < at.high < UNBOUNDED
    return f"{text} by {stride}" if stride > 1 and is_bounded else text


def describe_roots(roots: Iterable[Root], last: str = " and ") -> Message:
    return first_few(list(map(describe_root, roots)), _MAX_NAMES, last)


def name_place(place: Place) -> Message:
    """By the value that it is reached through, if there is one."""
    return Message("{}", place.value) if place.value else describe_root(place.roots[0])


def describe_place(place: Place, with_part: bool = True) -> Message:
    """Its roots, and the part of a single root if anything is known of that. A mere bound says "at most"."""
    if not with_part or not _part(place):
        return describe_roots(place.roots, " or ")
    bound = describe_bound(place)
    return Message("at most {}", bound) if is_only_a_bound(place) else bound


def describe_bound(place: Place) -> Message:
    """Memory that the place lies in."""
    return Message("{}{}", describe_roots(place.roots, " or "), _part(place))


def _part(place: Place) -> str:
    if not place.box or not isinstance(place.base, Root):
        return ""
    part = describe_strided(place.box)
    return part if any(map(str.isdigit, part)) else ""
