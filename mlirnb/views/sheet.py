"""A stage's listing as rows for a view to annotate."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.listing import Listing, indent_of
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.pipeline.lookup import find_function, functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.views.abridgement import Abridgement, listing_without
from mlirnb.views.metadata import is_metadata
from mlirnb.views.report import Note, Report, Row, Text, Tone, Unlisted


class Sheet:
    """The rows of a whole stage or of one function, by their index in the stage's listing."""

    def __init__(self, stage: Stage, function: str | None = None, abridgement: Abridgement | None = None) -> None:
        self._abridgement = abridgement
        omitted = abridgement.omitted if abridgement else set()
        self.listing: Listing = listing_without(omitted, stage)
        self._absent = {function for function in omitted if function not in self.listing.starts}
        self.root = find_function(stage.module, function) if function else stage.module
        self.is_whole = not function
        lines, ops = self.listing.lines, self.listing.ops
        if function:
            self.span = self.listing.span(self.root)
            self.indent = indent_of(lines[self.span[0]])
        elif self.listing.wrapper in self.listing.starts:  # its own two lines say nothing
            self.span, self.indent = self.listing.span(stage.module)[1:-1], 2
        else:
            self.span, self.indent = range(len(lines)), 0
        self.rows = {n: Row(lines[n][self.indent :], ops.get(n), is_metadata=is_metadata(lines[n])) for n in self.span}
        self._inserted: defaultdict[int, list[Row]] = defaultdict(list)

    def ops(self) -> list[Operation]:
        return walk(self.root)

    def functions(self) -> list[Operation]:
        return list(functions_in(self.root).values()) if self.is_whole else [self.root]

    def holds(self, op: Operation) -> bool:
        return self.is_whole or function_of(op) is self.root or self.root in ancestors(op)

    def lists(self, op: Operation) -> bool:
        """Whether an op that the sheet holds has rows: its function may have been left out."""
        if not self._abridgement or not self._absent:
            return True
        return self._abridgement.functions.around(op) not in self._absent

    def index(self, op: Operation) -> int | None:
        """The op's row, or that of the nearest op around it that is printed."""
        starts = self.listing.starts
        if op in starts:
            return starts[op]
        if not self.lists(op):
            return None
        return next((starts[outer] for outer in ancestors(op) if outer in starts), None)

    def row(self, op: Operation) -> Row:
        """The op's row. An op that is not on this sheet gets a spare one, so that callers need not check."""
        at = self.index(op)
        return self.rows[at] if at in self.rows else Row("")

    def rows_of(self, op: Operation) -> list[Row]:
        """The op's row and those of its regions."""
        span = self.listing.span(op) if op.regions and op in self.listing.starts else ()
        return [self.rows[at] for at in span if at in self.rows] or [self.row(op)]

    def paint(self, op: Operation, tone: Tone, mark: str, margin: Text = "") -> Row:
        """Colours and marks the op's row. Without a `margin` the row keeps the one that it has."""
        row = self.row(op)
        row.tone, row.mark, row.margin = tone, mark, margin or row.margin
        return row

    def note(self, op: Operation, tone: Tone, *lines: Text) -> None:
        self.row(op).notes += (Note(tone, lines),)

    def insert(self, before: int, rows: Iterable[Row]) -> None:
        self._inserted[before] += rows

    def report(self, headline: Text, detail: Text = "", **extras: Any) -> Report:
        rows = [row for at, own in self.rows.items() for row in (*self._inserted.get(at, ()), own)]
        rows += self._inserted.get(self.span.stop, [])
        return Report(headline, detail, rows, self.listing.names, unlisted=self._unlisted(), **extras)

    def _unlisted(self) -> Unlisted | None:
        if not self._abridgement or not self._absent:
            return None
        return Unlisted(len(self._absent), len(self._absent & self._abridgement.findings.keys()))
