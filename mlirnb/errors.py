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
        """MLIR and LLVM count columns in bytes."""
        line = "".join(text.split("\n")[self.line - 1 : self.line] if self.line else ())
        self.column = len(line.encode(errors="replace")[: self.column - 1].decode(errors="ignore")) + 1

    def quote(self, text: str, file: str | None = None, width: int = 1) -> None:
        """Show the offending line of `text`, with `^~~` under `width` characters. The editor's underline reads this."""
        self.file = file
        lines = text.split("\n")
        if not self.line or self.line > len(lines):
            return
        start = max(0, self.column - EXCERPT_WIDTH)
        shown = lines[self.line - 1][start : self.column + EXCERPT_WIDTH].replace("\t", " ")
        gutter = f"  {self.line} | "
        marker = " " * (self.column - 1 - start) + "^".ljust(min(width, EXCERPT_WIDTH), "~")
        self.excerpt = f"\n{gutter}{shown}\n{'| ':>{len(gutter)}}{marker}"

    def __str__(self) -> str:
        place = [self.file, self.line, self.line and self.column]
        prefix = ":".join(str(part) for part in place if part)
        first, newline, rest = self.cause.partition("\n")
        return f"{prefix}{': ' if prefix else ''}{first}{self.excerpt}{newline}{rest}"

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a Python traceback."""
        return [f"\x1b[31merror\x1b[0m: {self}"]


class UnknownPass(Error):
    """An engine has no pass of that name."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of `known`, or nothing."""
    near = get_close_matches(word, sorted(known), n=1)
    return f" Did you mean '{near[0]}'?" if near else ""
