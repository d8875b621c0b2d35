"""Cuts a long listing down to its findings, or the matches of a search, and what stands around them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.ir.message import counted
from mlirnb.views.report import Row

FIRST_ROWS = 300
_CONTEXT = 3
ROWS_OF_A_FINDING = 1 + 2 * _CONTEXT
_MATCHES_AT_ONCE = 40


class Fold(NamedTuple):
    """A run of hidden rows, and how many of them are marked or match the search."""

    start: int
    size: int
    findings: int
    matches: int

    def __str__(self) -> str:
        words = [counted(self.size, "line")]
        if self.findings:
            words.append(f"{self.findings:,} of them marked")
        if self.matches:
            words.append(counted(self.matches, "match", "matches"))
        return ", ".join(words)


class Window(NamedTuple):
    """Which rows to show: about `limit` rows around the findings, and those `opened` by hand."""

    limit: int | None = None
    opened: Collection[int] = ()
    search: str = ""
    match: int = 0
    """Which match of the search the reader is at. It wraps round at both ends."""

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.search), re.IGNORECASE)


def matching_rows(rows: Sequence[Row], window: Window) -> list[int]:
    if not window.search:
        return []
    search = window.pattern.search
    return [at for at, row in enumerate(rows) if any(search(side.text) for side in row.sides)]


def fold(rows: Sequence[Row], window: Window, matches: Sequence[int] = ()) -> list[int | Fold]:
    """The positions of the rows to show, with a fold for each run of the others."""
    if window.limit is None or len(rows) <= window.limit:
        return list(range(len(rows)))
    marked = [at for at, row in enumerate(rows) if _is_marked(row)]
    if matches:
        current = window.match % len(matches)
        first = current - current % _MATCHES_AT_ONCE
        shown = _with_context(rows, matches[first : first + _MATCHES_AT_ONCE], len(rows))
    elif marked:
        urgent = (at for at in marked if any(side.tone in ("warn", "bad", "info") for side in rows[at].sides))
        shown = _with_context(rows, chain(urgent, marked), window.limit)
    else:
        shown = _with_context(rows, range(len(rows)), window.limit)
    shown.update(at for at in window.opened if 0 <= at < len(rows))
    items: list[int | Fold] = []
    start = 0
    for at in [*sorted(shown), len(rows)]:
        hidden = at - start
        if hidden == 1:  # a fold would take as much room as the row
            items.append(start)
        elif hidden > 1:
            items.append(Fold(start, hidden, _count(marked, start, at), _count(matches, start, at)))
        if at < len(rows):
            items.append(at)
        start = at + 1
    return items


def same_rows(positions: Collection[int], old: Sequence[Row], new: Sequence[Row]) -> set[int]:
    """Where the rows at these positions stand in a listing of the same IR that has other functions."""
    wanted = {anchor for at, anchor in enumerate(_anchors(old)) if at in positions}
    return {at for at, anchor in enumerate(_anchors(new)) if anchor in wanted}


def _anchors(rows: Sequence[Row]) -> Iterator[tuple[Operation | None, bool, int]]:
    """For each row: the last op up to it, whether that is struck out, and how many rows above it stands."""
    op, is_ghost, start = None, False, 0
    for at, row in enumerate(rows):
        if row.op:
            op, is_ghost, start = row.op, row.tone == "ghost", at
        yield op, is_ghost, at - start


def _is_marked(row: Row) -> bool:
    if row.mark or row.notes:
        return True
    return row.beside is not None and _is_marked(row.beside)


def _count(positions: Sequence[int], start: int, end: int) -> int:
    return bisect_left(positions, end) - bisect_left(positions, start)


def _with_context(rows: Sequence[Row], wanted: Iterable[int], limit: int) -> set[int]:
    """The first of the wanted rows, each with its neighbours and its function's first line."""
    shown: set[int] = set()
    searched = -1  # every row up to here has its function's first line shown
    for at in wanted:
        if len(shown) >= limit:
            break
        shown.update(range(max(0, at - _CONTEXT), min(len(rows), at + _CONTEXT + 1)))
        stop = searched if searched < at else -1  # the wanted rows may start again from the top
        for above in range(at, stop, -1):
            if any(map(_starts_function, rows[above].sides)):
                shown.add(above)
                break
        searched = at
    return shown


def _starts_function(row: Row) -> bool:
    is_label = row.text.endswith(":")
    if row.is_caption:
        return True
    return row.op is not None and not row.text.startswith(" ") and not is_label
