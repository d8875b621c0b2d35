"""The user's text: how it is loaded, and the limits that it must keep."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

from mlirnb.errors import Error
from mlirnb.input.dumps import log_language

MAX_BYTES = 100_000_000
MAX_LOG_BYTES = 500_000_000
"""A log repeats its module, and only one dump of it is parsed at a time."""
MAX_NESTING = 200

_HEAD = 1_000_000
"""A large input is a log if it has a banner this near its start."""

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_NOT_BRACKETS = re.compile(rf"{STRING}|//[^\n]*|;[^\n]*|->|>(?<= >)=|<=")
_SECTION_BREAK = re.compile(r"(?m)^// -----[ \t]*$")
_CODE = re.compile(r"(?m)^[ \t]*(?!//)\S")
_LLVM_LINE = re.compile(r"(?m)^[ \t]*(?:define |declare |target (?:triple|datalayout) |source_filename |; ModuleID)")
_FILE_NAME = re.compile(
    r"(?i)(?:[^\n{}\"=]|\{\w+\}){1,4096}\.(?:mlir|fir|ll|bc|log|txt|c|cc|cpp|cxx|hip|rs|f|f90|f95|f03|f08)"
)

# The lines that are copied along with IR. A backslash continues a command.
FENCE = r"(?:```|~~~)[^\n]*"
PROMPT = r"(?:\([\w.-]+\) )?(?:\[?[\w.-]+@[\w.-]+[: ][^\n$]*)?\$(?: (?:\\\n|[^\n])*)?$"
MAGIC = r"%%(?:mlir|llvm)\b[^\n]*"
_HEADING = re.compile(rf"(?m)(?:\s*+(?:{FENCE}|{PROMPT}|{MAGIC}))*")
_FOOTING = re.compile(rf"\s*(?:{FENCE}|{PROMPT})?")


@dataclass(frozen=True)
class SourceFile:
    """C, C++, HIP, Rust or Fortran that was given to a compiler."""

    name: str
    """As the IR's debug info has it. Text that is in no file is called `cell.c`, `cell.rs` and so on."""
    text: str
    path: str | None = None
    warnings: str = ""
    """What the compiler said about it."""


@dataclass(frozen=True)
class Source:
    """The user's IR, and the name of its file if it has one."""

    text: str
    file: str | None = None
    compiled_from: SourceFile | None = None
    earlier_folder: str | None = None
    """The folder of the file that an earlier cell read, if this continues that cell."""

    @property
    def folder(self) -> str | None:
        """Where the input came from, and so where its source files may be."""
        return str(Path(self.file).parent) if self.file else self.earlier_folder

    @staticmethod
    def of(text: str, file: str | None = None) -> "Source":
        """Text as people paste it: with a byte-order mark, any line ends, colour codes or a page's spaces."""
        if len(text) > MAX_BYTES:
            _check_large_input(text[:_HEAD], len(text))
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if "\x1b" in text:
            text = re.sub(r"\x1b\[[\d;]*m", "", text)
        if "\u00a0" in text:
            # A no-break space in a string is data, and stays.
            text = re.sub(rf"({STRING})|\u00a0", lambda found: found[1] or " ", text)
        return Source(_unwrapped(text), file)

    def sections(self) -> "list[Source]":
        """The parts with any IR between `// -----` lines. Each keeps its line numbers. A log is one part."""
        if self.compiled_from or "// -----" not in self.text or log_language(self.text):
            return [self]
        sections, lines_before = [], 0
        for part in _SECTION_BREAK.split(self.text):
            if _CODE.search(part):
                sections.append(Source("\n" * lines_before + part, self.file))
            lines_before += part.count("\n")
        return sections if len(sections) > 1 else [self]

    @staticmethod
    def decode(content: bytes, file: str | None = None) -> "Source":
        try:
            return Source.of(content.decode("utf-8"), file)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            failure = Error("this is not UTF-8 text. Save the file as UTF-8.", line)
            failure.file = file
            raise failure from None


def _unwrapped(text: str) -> str:
    """Drops the fences, prompts and magic lines before and after the IR. Every other line keeps its number."""
    heading = _HEADING.match(text)
    start = heading.end() if heading else 0
    end = len(text)
    while True:
        last_break = text.rfind("\n", start, end)
        if last_break < 0 or not _FOOTING.fullmatch(text, last_break, end):
            break
        end = last_break
    if start == end:
        return text  # there is no IR: let the parser say so
    ending = "\n" if text[end:].strip() else text[end:]
    return "\n" * text.count("\n", 0, start) + text[start:end] + ending


def read_file(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            return read_within_limit(file)
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None


def read_within_limit(file: BinaryIO) -> bytes:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        head = content[:_HEAD].decode("latin-1")
        _check_large_input(head, len(content))
        content += file.read(MAX_LOG_BYTES - MAX_BYTES)
        _check_large_input(head, len(content))
    return content


def _check_large_input(head: str, size: int) -> None:
    """Only a log may be larger than `MAX_BYTES`."""
    if not log_language(head):
        check_size(size)
    if size > MAX_LOG_BYTES:
        raise Error(
            f"the log is larger than the limit of {MAX_LOG_BYTES // 1_000_000} MB. Print only what changes, with "
            "-print-changed or --mlir-print-ir-after-change, or keep the log's start with `head -c`."
        )


def is_bitcode(content: bytes) -> bool:
    return content.startswith((b"BC\xc0\xde", b"\xde\xc0\x17\x0b"))


def looks_like_llvm(text: str) -> bool:
    return bool(_LLVM_LINE.search(text))


def looks_like_file_name(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text))


def written_source(source: Source) -> Source:
    """What the user wrote: the IR itself, or what was compiled to it."""
    file = source.compiled_from
    return Source(file.text, file.path) if file else source


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Error(f"the input is larger than the limit of {MAX_BYTES // 1_000_000} MB")


def without_false_brackets(text: str) -> str:
    """Blanks strings, comments, arrows and comparisons. All else keeps its offset."""
    return _NOT_BRACKETS.sub(lambda found: " " * len(found[0]), text)


def check_nesting(text: str) -> None:
    """Refuse brackets nested past the limit, before they overflow a native parser's stack."""
    code = _NOT_BRACKETS.sub("", text).encode("ascii", "replace")
    for pair in ("{}", "()", "[]", "<>"):
        if max(_depths(code, pair.encode()), default=0) > MAX_NESTING:
            brackets = re.finditer(f"[{re.escape(pair)}]", without_false_brackets(text))
            depths = zip(brackets, _depths(code, pair.encode()), strict=True)
            offset = next(bracket.start() for bracket, depth in depths if depth > MAX_NESTING)
            raise Error(f"nested deeper than the limit of {MAX_NESTING} levels", *position(text, offset))


def _depths(code: bytes, pair: bytes) -> Iterator[int]:
    """The depth after each bracket of this pair."""
    # Only the brackets are kept, as the signed bytes 1 and -1. Their running sum is the depth.
    others = bytes(byte for byte in range(256) if byte not in pair)
    return accumulate(memoryview(code.translate(bytes.maketrans(pair, b"\x01\xff"), others)).cast("b"))


def position(text: str, offset: int) -> tuple[int, int]:
    """The line and column of an offset, both counted from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
