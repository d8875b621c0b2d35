"""Where in the user's own program an op stands, whichever language the IR is in."""

from collections.abc import Iterator

from xdsl.ir import Operation

from mlirnb.ir.llvm.debug.places import debug_frames, debug_loop_place, debug_place
from mlirnb.ir.llvm.form import is_debug_record, is_llvm
from mlirnb.ir.origin import origin_of
from mlirnb.ir.source_place import SourcePlace

_MAX_USERS_ASKED = 32


def source_place(op: Operation) -> SourcePlace | None:
    """The line that the user wrote, not that of a header which was inlined there."""
    return debug_place(op) or origin_of(op).source


def frames_of(op: Operation) -> tuple[SourcePlace, ...]:
    """The op's own place, then those of the calls that it was inlined through. An origin has only the user's frame."""
    place = origin_of(op).source
    return (place,) if place and not debug_place(op) else debug_frames(op)


def loop_place(op: Operation) -> SourcePlace | None:
    """The start of a loop, given the loop's op or the branch at its latch."""
    start = debug_loop_place(op) if is_llvm(op) else None
    return start or source_place(op)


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
            if not is_debug_record(use.operation) and use.operation not in found:
                found.append(use.operation)
