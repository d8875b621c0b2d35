"""The source places that debug info gives an instruction."""

import re
from functools import cache

from xdsl.ir import Operation

from mlirnb.ir.llvm.form import form_of, is_llvm, statement_text
from mlirnb.ir.source_place import SourcePlace

_RECORD_LOCATION = re.compile(r"(!\d+)\)$")


def attachment(op: Operation, kind: str) -> str:
    """The reference after `!kind` on an instruction, a function or a variable, or the empty string."""
    found = _attachment_pattern(kind).search(statement_text(op))
    return found[1] if found else ""


@cache
def _attachment_pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf" !{re.escape(kind)} (!\d+)")


def location_of(op: Operation) -> str:
    """The reference to the op's `DILocation`, or to a function's `DISubprogram`."""
    if op.name == "dbg" and (found := _RECORD_LOCATION.search(statement_text(op))):
        return found[1]
    return attachment(op, "dbg")


def debug_place(op: Operation) -> SourcePlace | None:
    """The user's place by the op's `!dbg` alone. LLVM's passes drop that from what they hoist."""
    return form_of(op).context.locations.users_place(location_of(op)) if is_llvm(op) else None


def debug_frames(op: Operation) -> tuple[SourcePlace, ...]:
    """The op's own place, then those of the calls that it was inlined through."""
    return form_of(op).context.locations.frames(location_of(op)) if is_llvm(op) else ()


def loop_frames(branch: Operation) -> tuple[SourcePlace, ...]:
    """As `debug_frames`, for the start of the loop that the branch closes."""
    locations = form_of(branch).context.locations
    return locations.frames(locations.loop_start(attachment(branch, "llvm.loop")))


def debug_loop_place(branch: Operation) -> SourcePlace | None:
    """As `debug_place`, for the start of the loop that the branch closes."""
    locations = form_of(branch).context.locations
    return locations.users_place(locations.loop_start(attachment(branch, "llvm.loop")))
