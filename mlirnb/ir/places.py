"""Where in the user's own program an op stands, whichever language the IR is in."""

from collections.abc import Iterator

from xdsl.ir import Operation

from mlirnb.ir.llvm.form import attachment, form_of, is_llvm, location_of
from mlirnb.ir.origin import origin_of
from mlirnb.ir.source_place import SourcePlace

_MAX_USERS_ASKED = 32


def source_place(op: Operation) -> SourcePlace | None:
    """The line that the user wrote, not that of a header which was inlined there."""
    return debug_place(op) or origin_of(op).source


def debug_place(op: Operation) -> SourcePlace | None:
    """The place by the op's `!dbg` alone. LLVM's passes drop that from what they hoist."""
    return form_of(op).context.places.users_place(location_of(op)) if is_llvm(op) else None


def frames_of(op: Operation) -> tuple[SourcePlace, ...]:
    """The op's own place, then those of the calls that it was inlined through. An origin has only the user's frame."""
    place = origin_of(op).source
    if place and not debug_place(op):
        return (place,)
    return form_of(op).context.places.frames(location_of(op)) if is_llvm(op) else ()


def loop_place(op: Operation) -> SourcePlace | None:
    """The start of a loop, given the loop's op or the branch at its latch."""
    if is_llvm(op):
        places = form_of(op).context.places
        if start := places.users_place(places.loop_start(attachment(op, "llvm.loop"))):
            return start
    return source_place(op)


def place_near(op: Operation) -> SourcePlace | None:
    """The op's place, or else that of the nearest op that needs its result."""
    return next(filter(None, map(source_place, nearest_users(op))), None)


def nearest_users(op: Operation) -> Iterator[Operation]:
    """The op, then the first few of those that need its result, breadth first."""
    found = [op]
    for nearest in found:
        yield nearest
        for use in (use for result in nearest.results for use in result.uses):
            if len(found) == _MAX_USERS_ASKED:
                break
            if use.operation.name != "dbg" and use.operation not in found:
                found.append(use.operation)
