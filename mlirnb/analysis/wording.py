"""How messages name memory."""

from collections.abc import Iterable

from mlirnb.analysis.places import Place
from mlirnb.message import Code, Message, joined
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box, Root, Storage

_MAX_NAMES = 4


def describe_root(root: Root) -> Message:
    if root.subject is None:
        words = {Storage.ANY: "any memory", Storage.HIDDEN: "state outside the IR"}
        return Message(words.get(root.storage, "any non-local memory"))
    return Message("{}", Code(f"@{root.subject}") if isinstance(root.subject, str) else root.subject)


def describe_box(box: Box) -> str:
    def dimension(at: Linear) -> str:
        low, high = (str(n) if abs(n) < 2**48 else "" for n in (at.low, at.high))
        return low if at.low == at.high else f"{low}..{high}" if low or high else "?"

    return f"[{', '.join(map(dimension, box))}]"


def describe_roots(roots: Iterable[Root], last: str = " and ") -> Message:
    names = list(map(describe_root, roots))
    more = [Message("{} more", len(names) - _MAX_NAMES)] if len(names) > _MAX_NAMES else []
    return joined(names[:_MAX_NAMES] + more, last=last)


def name_place(place: Place) -> Message:
    """By the value that it is reached through, if there is one."""
    return Message("{}", place.value) if place.value else describe_root(place.roots[0])


def describe_place(place: Place, with_part: bool = True) -> Message:
    """Its roots, and the part of a single root if anything is known of that."""
    part = describe_box(place.box) if with_part and place.box and isinstance(place.base, Root) else ""
    return Message("{}{}", describe_roots(place.roots, " or "), part if any(map(str.isdigit, part)) else "")
