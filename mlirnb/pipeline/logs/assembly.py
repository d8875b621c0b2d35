"""A module's text that is joined from several places of a log, and knows the log's line for each of its own."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from mlirnb.ir.message import first_few
from mlirnb.ir.printed import Part

_NAMES_LISTED = 4


class Assembly:
    """`notes` says what the log lacks, and what stands in for it."""

    def __init__(self, parts: Sequence[Part], notes: Sequence[str] = (), unknown_types: Sequence[str] = ()) -> None:
        self.text = "".join(part.text for part in parts)
        self.notes = notes
        self.unknown_types = unknown_types
        """The struct types whose definitions in `text` are made up."""
        self._starts = list(accumulate((part.text.count("\n") for part in parts), initial=1))[:-1]
        self._lines = [part.line for part in parts]

    def log_line(self, line: int) -> int:
        """0 for a line that was made up."""
        at = bisect_right(self._starts, line) - 1
        if at < 0 or not self._lines[at]:
            return 0
        return self._lines[at] + line - self._starts[at]


def symbols_listed(symbols: Sequence[str]) -> str:
    return str(first_few([f"@{symbol}" for symbol in symbols], _NAMES_LISTED))


def undeclared_note(symbols: Sequence[str]) -> str:
    return f"The log does not declare {symbols_listed(symbols)} here, so the worst is assumed."
