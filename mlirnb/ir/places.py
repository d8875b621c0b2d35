"""Where in the user's own program an op stands, whichever language the IR is in."""

from collections import deque

from xdsl.ir import Operation

from mlirnb.ir.llvm.debug.places import debug_frames, loop_frames
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.origin import origin_of
from mlirnb.ir.source_place import SourcePlace, users_frame

_MAX_USERS_ASKED = 32


def source_place(op: Operation) -> SourcePlace | None:
    """The line that the user wrote, not that of a header which was inlined there."""
    return users_frame(frames_of(op))


def frames_of(op: Operation) -> tuple[SourcePlace, ...]:
    """The op's own place, then those of the calls that it was inlined through. MLIR keeps only the user's frame."""
    if is_llvm(op):
        return debug_frames(op)
    place = origin_of(op).source
    return (place,) if place else ()


def loop_place(op: Operation) -> SourcePlace | None:
    """The start of a loop, given the loop's op or the branch at its latch."""
    frames = loop_frames(op) if is_llvm(op) else ()
    return users_frame(frames) or source_place(op)


def place_near(op: Operation) -> SourcePlace | None:
    """The op's place, or else that of the nearest op that needs its result. LLVM drops the place of what it hoists."""
    placed = op_with_place_near(op)
    return source_place(placed) if placed else None


def op_with_place_near(op: Operation) -> Operation | None:
    """The op whose place `place_near` gives."""
    pending = deque([op])
    for _ in range(_MAX_USERS_ASKED):
        if not pending:
            break
        nearest = pending.popleft()
        if source_place(nearest):
            return nearest
        pending += [use.operation for result in nearest.results for use in result.uses if use.operation.name != "dbg"]
    return None
