"""Cuts a long listing down to its findings and what stands around them."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from itertools import chain, islice
from typing import NamedTuple

from mlirnb.message import counted
from mlirnb.views.report import Row

FIRST_ROWS = 300
_CONTEXT = 3


class Fold(NamedTuple):
    start: int
    size: int
    findings: int

    def __str__(self) -> str:
        return counted(self.size, "line") + (f", {self.findings:,} of them marked" if self.findings else "")


class Window(NamedTuple):
    """Which rows to show: `limit` of the most telling, those `opened` by hand, or those with `search` in them."""

    limit: int | None = None
    opened: Collection[int] = ()
    search: str = ""


def fold(rows: Sequence[Row], window: Window) -> list[int | Fold]:
    """The positions of the rows to show, with a fold for each run of the others."""
    if not window.search and (window.limit is None or len(rows) <= window.limit):
        return list(range(len(rows)))
    marked = [at for at, row in enumerate(rows) if row.mark or row.notes]
    shown = _chosen(rows, marked, window) | {at for at in window.opened if 0 <= at < len(rows)}
    items: list[int | Fold] = []
    start = 0
    for at in [*sorted(shown), len(rows)]:
        if at - start > 1:
            items.append(Fold(start, at - start, bisect_left(marked, at) - bisect_left(marked, start)))
        elif at > start:
            items.append(start)
        items.append(at)
        start = at + 1
    return items[:-1]


def _chosen(rows: Sequence[Row], marked: list[int], window: Window) -> set[int]:
    limit = window.limit or len(rows)
    urgent = (at for at in marked if rows[at].tone in ("warn", "bad", "info"))
    found = (at for at, row in enumerate(rows) if window.search in row.text)
    shown: set[int] = set()
    searched = -1  # every row up to here has its function's first line shown
    for at in found if window.search else chain(urgent, marked or range(len(rows))):
        if len(shown) >= limit:
            break
        shown.update(range(max(0, at - _CONTEXT), min(len(rows), at + _CONTEXT + 1)))
        upwards = range(at, searched if searched < at else -1, -1)
        above = (n for n in upwards if rows[n].op and rows[n].text[0] != " " and not rows[n].text.endswith(":"))
        shown.update(islice(above, 1))
        searched = at
    return shown
