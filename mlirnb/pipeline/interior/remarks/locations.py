"""The locations by which LLVM's remarks point at ops. IR without debug info is lent some, with its own lines."""

import re
from itertools import count
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.ir.attributes import attribute_text, verbatim
from mlirnb.ir.llvm.debug.locations import Locations
from mlirnb.ir.llvm.edit import respell
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.metadata import Metadata, has_debug_info
from mlirnb.ir.llvm.writer import print_llvm
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import frames_of
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.traverse import children

INPUT_FILE = "mlirnb-input"
"""The file of a location whose line is one of the IR."""
_FILE = re.compile(r"\n(!\d+) = !DIFile\(")
_FIRST_FREE_NODE = 100_000_000


class Location(NamedTuple):
    """Where an op was written, even if that is in a header that has been inlined. Line 0 is no place."""

    path: str
    line: int
    column: int

    @staticmethod
    def of(op: Operation) -> "Location":
        frames = frames_of(op)
        return Location.at(frames[0]) if frames else Location(INPUT_FILE, line_of(op) or 0, 0)

    @staticmethod
    def at(place: SourcePlace) -> "Location":
        return Location(place.path, place.line, place.column)


def files_in(text: str) -> dict[str, SourcePlace]:
    """A place in each file of the debug info, by the name that remarks give it. They leave out its directory."""
    metadata = Metadata(text)
    locations, files = Locations(metadata), {}
    for reference in _FILE.findall(text):
        if place := locations.place(f"!DIScope(file: {reference})"):
            files[metadata.node(reference).string("filename")] = place
    return files


def text_with_locations(module: Operation) -> str:
    """The module for an engine, with a location on each instruction. This changes the module."""
    text = print_llvm(module, with_origins=True)
    if has_debug_info(text):
        return text
    references = (f"!{number}" for number in count(_FIRST_FREE_NODE))
    unit, file, version = next(references), next(references), next(references)
    nodes = [
        f"!llvm.dbg.cu = !{{{unit}}}",
        f"{unit} = distinct !DICompileUnit(language: DW_LANG_C, file: {file}, emissionKind: NoDebug)",
        f'{file} = !DIFile(filename: "{INPUT_FILE}", directory: "")',
    ]
    if '"Debug Info Version"' not in text:  # without it LLVM drops all debug info
        nodes += [f"!llvm.module.flags = !{{{version}}}", f'{version} = !{{i32 2, !"Debug Info Version", i32 3}}']
    for function in children(module):
        if function.name == "define":
            scope = next(references)
            fields = f"file: {file}, type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: {unit}"
            nodes.append(f"{scope} = distinct !DISubprogram({fields})")
            _locate_instructions(function, scope)
    return print_llvm(module, with_origins=True) + "\n".join(nodes) + "\n"


def _locate_instructions(function: Operation, scope: str) -> None:
    respell(function, f"{form_of(function).text.removesuffix('{')}!dbg {scope} {{")
    for op in children(function):
        location = f", !dbg !DILocation(line: {line_of(op) or 0}, scope: {scope})"
        op.properties["metadata"] = verbatim((attribute_text(op, "metadata") or "") + location)


def is_written_at(op: Operation, place: SourcePlace | None) -> bool:
    """Whether the op's own place is this one, or that of a call that it was inlined through. Column 0 is any."""
    if not place:
        return True
    on_line = (frame for frame in frames_of(op) if (frame.path, frame.line) == (place.path, place.line))
    return any(place.column in (0, frame.column) for frame in on_line)
