"""The source places in LLVM's debug info."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.llvm.form import form_of, statement_text
from mlirnb.ir.llvm.metadata import Metadata, Node
from mlirnb.ir.source_place import SourcePlace

_RECORD_LOCATION = re.compile(r"(!\d+)\)$")


def attachment(op: Operation, kind: str) -> str:
    """The reference after `!kind` on an instruction, a function or a variable, or the empty string."""
    text = attribute_text(op, "metadata") or form_of(op).text
    found = re.search(rf" !{re.escape(kind)} (!\d+)", text)
    return found[1] if found else ""


def location_of(op: Operation) -> str:
    """The reference to the op's `DILocation`, or to a function's `DISubprogram`."""
    if op.name == "dbg" and (found := _RECORD_LOCATION.search(statement_text(op))):
        return found[1]
    return attachment(op, "dbg")


def debug_frames(op: Operation) -> tuple[SourcePlace, ...]:
    """The op's own place, then those of the calls that it was inlined through."""
    return _frames(form_of(op).context.metadata, location_of(op))


def loop_frames(branch: Operation) -> tuple[SourcePlace, ...]:
    """As `debug_frames`, for the loop that the branch closes. The first location in `!llvm.loop` is its start."""
    metadata = form_of(branch).context.metadata
    for operand in metadata.operands(attachment(branch, "llvm.loop")):
        if metadata.node(operand).kind == "DILocation":
            return _frames(metadata, operand)
    return ()


def inlining_chain(metadata: Metadata, reference: str) -> Iterator[Node]:
    """The location, then that of each call that it was inlined at."""
    seen = set()
    while reference and reference not in seen:
        seen.add(reference)
        location = metadata.node(reference)
        yield location
        reference = location.field("inlinedAt")


def _frames(metadata: Metadata, reference: str) -> tuple[SourcePlace, ...]:
    places = (place_of_node(metadata, location) for location in inlining_chain(metadata, reference))
    return tuple(place for place in places if place)


def place_of_node(metadata: Metadata, location: Node) -> SourcePlace | None:
    """Of a `DILocation`, or of the declaration of a function, a variable or a type."""
    scope = metadata.node(location.field("scope")) if location.kind == "DILocation" else location
    file = metadata.node(scope.field("file"))
    path = file.string("filename")
    if path in ("", "<unknown>"):
        return None
    if not PureWindowsPath(path).drive:
        path = posixpath.join(file.string("directory"), path)
    return SourcePlace.at(path, location.number("line"), location.number("column"), _checksum(file))


def _checksum(file: Node) -> str:
    if not file.field("checksum"):
        return ""
    return f"{file.field('checksumkind').removeprefix('CSK_').lower()}:{file.string('checksum').lower()}"
