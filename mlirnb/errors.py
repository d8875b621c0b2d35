"""The errors that input can cause."""

from collections.abc import Iterable
from difflib import get_close_matches

EXCERPT_WIDTH = 100


class Error(Exception):
    """Base of every error that input can cause. `str()` gives `line:column:` and the cause."""

    def __init__(self, cause: str, line: int | None = None, column: int = 1) -> None:
        super().__init__(cause, line, column)
        self.cause, self.line, self.column = cause, line, column
        self.file: str | None = None
        self.excerpt = ""

    def count_in_characters(self, text: str) -> None:
        """Turns the column from bytes, in which MLIR and LLVM count, into characters of `text`."""
        line = self._line_in(text) or ""
        before = line.encode(errors="replace")[: self.column - 1]
        self.column = len(before.decode(errors="ignore")) + 1

    def _line_in(self, text: str) -> str | None:
        lines = text.split("\n")
        if not self.line or self.line > len(lines):
            return None
        return lines[self.line - 1]

    def quote(self, text: str, file: str | None = None, width: int = 1) -> None:
        """Show the offending line of `text`, with `^~~` under `width` characters. The editor's underline reads this."""
        self.file = file
        line = self._line_in(text)
        if line is None:
            return
        start = max(0, self.column - EXCERPT_WIDTH)
        shown = line[start : self.column + EXCERPT_WIDTH].replace("\t", " ")
        gutter = f"  {self.line} | "
        marker = " " * (self.column - 1 - start) + "^".ljust(min(width, EXCERPT_WIDTH), "~")
        self.excerpt = f"\n{gutter}{shown}\n{'| ':>{len(gutter)}}{marker}"

    def __str__(self) -> str:
        place = [self.file, self.line, self.column] if self.line else [self.file]
        prefix = ":".join(str(part) for part in place if part)
        if prefix:
            prefix += ": "
        first, newline, rest = self.cause.partition("\n")
        return f"{prefix}{first}{self.excerpt}{newline}{rest}"

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a Python traceback."""
        return [f"\x1b[31merror\x1b[0m: {self}"]


class UnknownPass(Error):
    """An engine has no pass of that name."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, or nothing."""
    near = get_close_matches(word, sorted(known), n=1)
    return f" Did you mean '{near[0]}'?" if near else ""
