"""The text of the file that a source place is in.

IR can name any file, and a notebook that shows its lines is shared. So a file is shown only if the IR has its
checksum, which proves that its author knew the content, or else if it is plainly a source file of this project.
"""

import hashlib
import linecache
import re
from pathlib import Path
from typing import NamedTuple

from mlirnb.input.source import Source
from mlirnb.ir.source_place import HEADER_SUFFIXES, SourcePlace

MAX_SOURCE_BYTES = 10_000_000

_SUFFIXES = {
    *HEADER_SUFFIXES,
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".cppm", ".cu", ".hip", ".cl", ".m", ".mm"),
    *(".f", ".for", ".f77", ".f90", ".f95", ".f03", ".f08", ".f18", ".cuf"),
    *(".rs", ".py", ".jl", ".zig", ".swift", ".mlir", ".fir", ".ll"),
}
_ALGORITHMS = ("md5", "sha1", "sha256")
_LINE_END = re.compile(r"\r\n?|\n")


class SourceText(NamedTuple):
    """A file's lines, or why they cannot be shown."""

    lines: tuple[str, ...]
    """Line `n` is at index `n - 1`. Empty if the text is absent."""
    absence: str | None = None


class _Absent(Exception):
    """Its text completes a sentence that begins with the file's name."""


def source_text(place: SourcePlace, source: Source) -> SourceText:
    """The whole file of the place, read anew on each call. `source` is the input that the IR came from."""
    try:
        lines = _LINE_END.split(_text(place, source))
        if not lines[-1]:
            lines.pop()
        if place.line > len(lines):
            raise _Absent(f"has no line {place.line}, so it has changed since it was compiled")
    except _Absent as absent:
        return SourceText((), f"{place.file} {absent}")
    return SourceText(tuple(lines))


def _text(place: SourcePlace, source: Source) -> str:
    compiled = source.compiled_from
    if compiled and _is_same_name(place.path, compiled.name):
        return compiled.text
    if place.is_notebook_cell:
        return _cell_text(place)
    if place.file.startswith("<"):
        raise _Absent("is not a file")
    folders = _project_folders(source)
    content = _checked_content(place, folders) if place.checksum else _project_content(place, folders)
    return content.decode("utf-8-sig", errors="replace")


def _is_same_name(path: str, name: str) -> bool:
    """A compiler may put its working folder before the name that it was given."""
    return Path(path) == Path(name) or Path(path) == Path(name).absolute()


def _cell_text(place: SourcePlace) -> str:
    """IPython keeps the code of each cell that it has run in `linecache`, under a name that no file has."""
    if place.path not in linecache.cache:
        raise _Absent("was run by another kernel")
    return "".join(linecache.getlines(place.path))


def _project_folders(source: Source) -> list[Path]:
    """The input's folder, if it has one, and the working folder."""
    folders = [Path(source.folder).expanduser()] if source.folder else []
    return [*folders, Path()]


def _checked_content(place: SourcePlace, folders: list[Path]) -> bytes:
    """The checksum also identifies a file that has moved along with its IR."""
    algorithm, _, digest = place.checksum.partition(":")
    if algorithm not in _ALGORITHMS:
        raise _Absent("has a checksum of an unknown kind")
    files = _existing([folder / name for name in (place.path, place.file) for folder in folders])
    for file in files:
        content = _read(file)
        if hashlib.new(algorithm, content, usedforsecurity=False).hexdigest() == digest:
            return content
    raise _Absent("has changed since it was compiled")


def _project_content(place: SourcePlace, folders: list[Path]) -> bytes:
    file = _existing([folder / place.path for folder in folders])[0]
    if file.suffix.lower() not in _SUFFIXES:
        raise _Absent("is not read, since the IR has no checksum for it and it is not a source file")
    if not any(file.is_relative_to(folder.resolve()) for folder in folders):
        raise _Absent(
            "is not read, since the IR has no checksum for it and it is outside the working folder and the input's"
        )
    return _read(file)


def _existing(paths: list[Path]) -> list[Path]:
    """The regular files among them, with symbolic links resolved."""
    files = [path.resolve() for path in paths if _is_local_file(path)]
    if not files:
        raise _Absent("was not found")
    return list(dict.fromkeys(files))


def _is_local_file(path: Path) -> bool:
    if path.as_posix().startswith("//"):  # Windows would log in to that host
        return False
    try:
        return path.is_file()
    except OSError:
        return False


def _read(file: Path) -> bytes:
    try:
        size = file.stat().st_size
        if size > MAX_SOURCE_BYTES:
            raise _Absent(f"is larger than the limit of {MAX_SOURCE_BYTES // 1_000_000} MB")
        with file.open("rb") as stream:
            return stream.read(size)  # a file of /proc has size 0, and reading on might never end
    except OSError as error:
        raise _Absent(f"cannot be read: {error.strerror}") from None
