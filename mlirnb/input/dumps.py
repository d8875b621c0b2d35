"""Splits what `-print-after-all`, `--mlir-print-ir-after-all` and their kin print into dumps. No IR is parsed here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

When = Literal["start", "before", "after", "output"]
Extent = Literal["module", "function", "loop", "machine", "fragment", "nothing"]
Status = Literal["printed", "unchanged", "failed", "invalidated", "filtered"]

_BANNER_WORDS = re.compile(r" IR (?:Dump|Pass|Deleted) ")
_MLIR_BANNER = re.compile(
    r"// (?:-----//|\*\*\*) IR Dump (?P<when>Before|After) (?P<title>.+?)"
    r"(?P<scope> \('[^']+' operation(?:: @(?P<symbol>.*))?\))? (?://----- //|\*\*\*)"
    r"(?P<old_scope> \('[^']+' operation(?:: @(?P<old_symbol>.*))?\))?"
)
_MLIR_TITLE = re.compile(
    r"(?P<name>.+?)(?P<failed> Failed)?(?: \((?P<flag>[^ ()]*)\)|: (?P<new_flag>[^ {]+)(?:\{.*)?)?"
)
_LLVM_BANNER = re.compile(
    r"(?:[;#] )?\*\*\* IR (?P<verb>Dump At Start|Dump Before|Dump After|Deleted After|Pass) ?(?P<title>.*?)"
    r"(?P<ending> omitted because no change| filtered out| ignored| invalidated| \(invalidated\))? \*\*\*:?"
    r"(?: \(function: (?P<function>.*)\)| \((?:loop|scc): .*\))?"
)
_LLVM_TITLE = re.compile(r"(?:\d+-)?(?P<name>.*?)(?: \((?P<flag>[\w-]+)\))?(?: on (?P<unit>.+))?")
_LLVM_STATUS: dict[str | None, Status] = {
    None: "printed",
    " omitted because no change": "unchanged",
    " filtered out": "filtered",
    " invalidated": "invalidated",
    " (invalidated)": "invalidated",
}

# What a printer writes, line by line. A line of another kind, such as a warning or a prompt, ends the dump.
_REST = r"[^\n]*+(?:\n|\Z)"
_LLVM_IR = re.compile(
    rf"\n*+(?:; ModuleID{_REST})?"
    rf"(?:define {_REST}(?:(?!\}}){_REST}(?!\Z))*+{_REST}"
    rf"|(?!; ModuleID)(?:[;@%!$^]|declare |attributes |target |source_filename |module asm |uselistorder){_REST}|\n)*+"
)
_MLIR_IR = re.compile(
    rf"\n*+(?:[#!]{_REST})*+{_REST}(?:\n*+[ }}^)]{_REST})*+(?:[#!]{_REST})*+(?:\n*+\{{-#(?s:.*?)(?:#-\}}\n?|\Z))?"
)
_MLIR_MODULE = re.compile(rf'\n*+(?:[#!]{_REST})*+"?(?:builtin\.)?module\b')
_MLIR_OPENING = re.compile(rf"\n*+(?:[#!]{_REST})*+(?:[^\n]*\{{ *(?=\n)|[^\n]*+(?<!\))\Z)")
_OUTPUT = {
    "llvm": re.compile(r"\n; ModuleID"),
    "mlir": re.compile(rf'\n(?:[#!][\w$-]+ = {_REST})*+"?(?:builtin\.)?module\b'),
}
_VISIBLE = re.compile(r"\S")
_LLVM_OPENINGS: list[tuple[Extent, re.Pattern[str]]] = [
    ("module", re.compile(r"\n*+(?:; ModuleID|source_filename |target )")),
    ("machine", re.compile(r"\n*+# Machine code")),
    ("loop", re.compile(r"\n*+; (?:Preheader|Loop):|\n*+[\w.$\"-]+: *(?:;|\n)")),
    ("function", re.compile(r"\n*+(?:;[^\n]*+\n)*+(?:define|declare) ")),
]


@dataclass(frozen=True)
class Dump:
    """One banner of a log, and the IR under it."""

    language: Literal["mlir", "llvm"]
    name: str
    """The pass: its name on the command line if the banner has that (`cse`), or else its class (`SROAPass`)."""
    when: When
    status: Status
    unit: str
    """What the pass ran on, in the banner's words: `[module]`, `f`, `(f, g)`, `loop %3 in function f`, or nothing."""
    line: int
    """That of the banner. `text` starts on the next."""
    log: str = field(repr=False, compare=False)
    start: int
    limit: int
    """What lies between this banner and the next is `log[start:limit]`."""
    has_module_scope: bool = False
    """Whether MLIR's banner says that the outermost module follows."""

    @cached_property
    def extent(self) -> Extent:
        """How much was printed: with module scope the module, whatever the pass ran on. A fragment is cut off."""
        if self.status in ("unchanged", "filtered") or not _VISIBLE.search(self.log, self.start, self.limit):
            return "nothing"
        if self._lacks_closing_brace():
            return "fragment"
        if self.language == "mlir":
            is_module = self.has_module_scope or _MLIR_MODULE.match(self.log, self.start, self.limit)
            return "module" if is_module else "function"
        for extent, opening in _LLVM_OPENINGS:
            if opening.match(self.log, self.start, self.limit):
                return extent
        return "nothing"

    def _lacks_closing_brace(self) -> bool:
        """Whether the dump breaks off inside a function or a module."""
        if self.language == "mlir":
            opening = _MLIR_OPENING.match(self.log, self.start, self.limit)
            start = opening.end() if opening else -1
        else:
            start = self.log.rfind("\ndefine ", self.start - 1, self.limit)
        return start >= 0 and self.log.find("\n}", start, self.limit) < 0

    @cached_property
    def end(self) -> int:
        """Where the IR ends in the log."""
        if self.extent not in ("module", "function"):
            return self.start
        found = (_MLIR_IR if self.language == "mlir" else _LLVM_IR).match(self.log, self.start, self.limit)
        return found.end() if found else self.start

    @property
    def text(self) -> str:
        """The module or the functions, without the warnings or output that follow them. Empty for other extents."""
        return self.log[self.start : self.end]

    @property
    def banner_start(self) -> int:
        return self.log.rfind("\n", 0, self.start - 1) + 1

    @property
    def trailer(self) -> str:
        """All else up to the next banner."""
        return self.log[self.end : self.limit]

    @property
    def functions(self) -> tuple[str, ...]:
        """The names of those that the pass ran on, if the banner gives them."""
        if self.unit in ("", "[module]"):
            return ()
        if self.unit.startswith("(") and self.unit.endswith(")"):
            return tuple(self.unit[1:-1].split(", "))
        return (self.unit.rpartition(" in function ")[2],)


@dataclass(frozen=True)
class _Banner:
    language: Literal["mlir", "llvm"]
    name: str
    when: When
    status: Status
    unit: str
    has_module_scope: bool = False


def split_log(log: str) -> list[Dump]:
    """A dump for each banner, in order, less those that only say that a pass manager was "ignored"."""
    banners = list(_banners(log))
    limits = [start for start, _, _ in banners[1:]] + [len(log)]
    dumps = []
    line, counted = 1, 0
    for (start, end, banner), limit in zip(banners, limits, strict=False):
        line += log.count("\n", counted, start)
        counted = start
        if banner:
            dumps.append(Dump(**vars(banner), line=line, log=log, start=min(end + 1, limit), limit=limit))
    return dumps


def final_output(last: Dump) -> Dump | None:
    """The module that the tool wrote as its result, if that follows the log's last dump."""
    log = last.log
    found = _OUTPUT[last.language].search(log, max(last.end - 1, 0))
    if not found or last.extent == "fragment":
        return None
    start = found.start() + 1
    line = last.line + log.count("\n", last.start, start)
    return Dump(last.language, "output", "output", "printed", "", line, log, start, len(log))


def log_language(text: str) -> str | None:
    """Whether the text is a log of "mlir" or of "llvm", or None if it has no banner."""
    return next((banner.language for _, _, banner in _banners(text) if banner), None)


def _banners(log: str) -> Iterator[tuple[int, int, _Banner | None]]:
    """The start and end of each banner's line, and what it says."""
    end = 0
    while words := _BANNER_WORDS.search(log, end):
        start = log.rfind("\n", 0, words.start()) + 1
        end = log.find("\n", words.end())
        if end < 0:
            end = len(log)
        line = log[start:end].strip()
        if found := _MLIR_BANNER.fullmatch(line):
            yield start, end, _mlir_banner(found)
        elif found := _LLVM_BANNER.fullmatch(line):
            yield start, end, _llvm_banner(found)


def _mlir_banner(found: re.Match[str]) -> _Banner:
    title = _MLIR_TITLE.fullmatch(found["title"])
    assert title  # any text is a name
    name = title["flag"] or title["new_flag"] or title["name"]
    when: When = "before" if found["when"] == "Before" else "after"
    status: Status = "failed" if title["failed"] else "printed"
    symbol = found["symbol"] or found["old_symbol"] or ""
    return _Banner("mlir", name, when, status, symbol, has_module_scope=bool(found["scope"] or found["old_scope"]))


def _llvm_banner(found: re.Match[str]) -> _Banner | None:
    if found["ending"] == " ignored":
        return None
    if found["verb"] == "Dump At Start":
        return _Banner("llvm", "input", "start", "printed", "")
    title = _LLVM_TITLE.fullmatch(found["title"])
    assert title  # any text is a name
    when: When = "before" if found["verb"] == "Dump Before" else "after"
    status = "invalidated" if found["verb"] == "Deleted After" else _LLVM_STATUS[found["ending"]]
    return _Banner("llvm", title["flag"] or title["name"], when, status, title["unit"] or found["function"] or "")
