"""A place in the program that a compiler made the IR from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

_LIBRARY = re.compile(
    r"^/usr/(?:local/)?(?:include|lib\w*)/|^/opt/(?:rocm|homebrew|nvidia|intel)|^/usr/local/cuda|^/nix/store/"
    r"|/include/c\+\+/|/lib/clang/|/sysroot/|\.sdk/|/Program Files"
    r"|^/rustc/|^library/(?:core|alloc|std)/src/|^/rust/deps/|/rustlib/|/\.cargo/(?:registry|git)/"
    r"|/(?:site|dist)-packages/|/lib/python3\.\d+/|^<frozen "
)
_NOTEBOOK_CELL = re.compile(r"/ipykernel_\d+/\d+\.py$|(?:^|/)<?ipython-input-[\w-]+(?:>|\.py)$")
_MARK = re.compile(r"\|source:((?:[\da-f]{2})*):(\d{1,10}):(\d{1,10}):((?:\w+:\w+)?)")
HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl", ".ipp", ".tcc")


@dataclass(frozen=True, order=True)
class SourcePlace:
    """A line of the user's C, Fortran or Python, as opposed to a line of the IR."""

    file: str
    """The file's name without its folders, which a shared notebook should not give away."""
    line: int
    column: int
    """Counted from 1, or 0 if it is not known."""
    path: str = ""
    """The file as the compiler found it."""
    checksum: str = ""
    """Of the file's content then, as in `md5:0cc1…`."""

    @staticmethod
    def at(path: str, line: int, column: int, checksum: str = "") -> "SourcePlace":
        path = path.replace("\\", "/")
        file = "<cell>" if _NOTEBOOK_CELL.search(path) else path.rpartition("/")[2]
        return SourcePlace(file, line, column, path, checksum)

    @property
    def is_library(self) -> bool:
        """Whether the file came with a compiler, the system or a package."""
        return _is_library(self.path)

    @property
    def is_notebook_cell(self) -> bool:
        """IPython's name for a cell holds a process id or a hash, so `file` is `<cell>`."""
        return bool(_NOTEBOOK_CELL.search(self.path))

    @property
    def is_header(self) -> bool:
        return self.file.endswith(HEADER_SUFFIXES)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def __repr__(self) -> str:
        return f"SourcePlace({self.file!r}, {self.line}, {self.column})"


@lru_cache(maxsize=4096)
def _is_library(path: str) -> bool:
    return bool(_LIBRARY.search(path))


def users_frame(
    frames: Sequence[SourcePlace], is_in_function_with_loop: Callable[[SourcePlace], bool] = lambda frame: False
) -> SourcePlace | None:
    """Of an op's place and the calls that it was inlined through, innermost first, the one that its author looks at.

    That is the innermost in the user's own code. A function in a header counts as part of the line that calls it,
    unless it has a loop. Line 0 is how a compiler says that an op belongs to no one line.
    """
    own = [frame for frame in frames if not frame.is_library] or frames[-1:]
    known = [frame for frame in own if frame.line]
    for frame in known[:-1]:
        if not frame.is_header or is_in_function_with_loop(frame):
            return frame
    return known[-1] if known else None


@lru_cache(maxsize=4096)
def place_mark(place: SourcePlace) -> str:
    """The place as one word, for an engine to carry along. In hex, no part of a path can be taken for IR."""
    return f"|source:{place.path.encode(errors='replace').hex()}:{place.line}:{place.column}:{place.checksum}"


def marked_place(text: str) -> SourcePlace | None:
    """The user's frame among the marks in the text. There are several where an engine has inlined or merged ops."""
    if "|source:" not in text:
        return None
    return users_frame([_unmarked(*mark) for mark in _MARK.findall(text)])


@lru_cache(maxsize=4096)
def _unmarked(path: str, line: str, column: str, checksum: str) -> SourcePlace:
    return SourcePlace.at(bytes.fromhex(path).decode(errors="replace"), int(line), int(column), checksum)
