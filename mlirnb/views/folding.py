"""Cuts a long listing down to its findings and what stands around them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mlirnb.message import counted
from mlirnb.views.report import Row

FIRST_ROWS = 400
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
    shown = _chosen(rows, window) | {at for at in window.opened if 0 <= at < len(rows)}
    items: list[int | Fold] = []
    start = 0
    for at in [*sorted(shown), len(rows)]:
        if at - start > 1:
            items.append(Fold(start, at - start, sum([bool(row.mark) for row in rows[start:at]])))
        elif at > start:
            items.append(start)
        items.append(at)
        start = at + 1
    return items[:-1]


def _chosen(rows: Sequence[Row], window: Window) -> set[int]:
    limit = window.limit or len(rows)
    if window.search:
        wanted = [at for at, row in enumerate(rows) if window.search in row.text]
    else:
        marked = [at for at, row in enumerate(rows) if row.mark or row.notes]
        wanted = sorted(marked, key=lambda at: rows[at].tone not in ("warn", "bad", "info")) or list(range(limit))
    shown: set[int] = set()
    for at in wanted:
        if len(shown) >= limit:
            break
        shown.update(range(max(0, at - _CONTEXT), min(len(rows), at + _CONTEXT + 1)))
    heading = None  # the first line of the function that each row is in
    for at in range(max(shown, default=0)):
        if rows[at].op and not rows[at].text.startswith(" "):
            heading = at
        if heading is not None and at in shown:
            shown.add(heading)
    return shown
