"""Lines up the listings of two stages."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest

from mlirnb.analysis.lineage import Lineage
from mlirnb.pipeline.lookup import function_name
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Row
from mlirnb.views.sheet import Sheet

RowPair = tuple[Row | None, Row | None]
"""A row before the pass and a row after it. A row that only came or went has no partner."""


def sheet_before(stage: Stage, new: Sheet) -> Sheet | None:
    """What the sheet shows, as it was before the stage's pass. There is none for a function that the pass made."""
    assert stage.previous
    if new.is_whole:
        return Sheet(stage.previous)
    earlier = stage.lineage.earlier.get(new.root)
    name = function_name(stage.previous.module, earlier) if earlier else None
    return Sheet(stage.previous, name) if name else None


def align(old: Sheet | None, new: Sheet, lineage: Lineage) -> Iterator[RowPair]:
    """Pairs of rows, anchored at the ops that kept their place."""
    before = list(old.rows.values()) if old else []
    after = list(new.rows.values())
    positions = {row.op: at for at, row in enumerate(before) if row.op}
    done_before = done_after = 0
    for at, row in enumerate(after):
        if not row.op or row.op in lineage.moved or row.op not in lineage.earlier:
            continue
        partner = positions.get(lineage.earlier[row.op])
        if partner is not None and partner >= done_before:
            yield from _between(before[done_before:partner], after[done_after:at])
            yield before[partner], row
            done_before, done_after = partner + 1, at + 1
    yield from _between(before[done_before:], after[done_after:])


def _between(before: list[Row], after: list[Row]) -> Iterator[RowPair]:
    """Pairs the rows between two anchors. Only rows without an op, such as braces and labels, can find a partner.

    Empty rows pair last, or the one before a removed block would skip the brace that ends its function.
    """
    if not before and not after:
        return
    for gone, come, pair in _split_at_pairs(before, after, lambda row: not row.op and bool(row.text)):
        for old, new, empty_pair in _split_at_pairs(gone, come, lambda row: not row.op):
            yield from _unpaired(old, new)
            if empty_pair:
                yield empty_pair
        if pair:
            yield pair


def _split_at_pairs(
    before: list[Row], after: list[Row], may_pair: Callable[[Row], bool]
) -> Iterator[tuple[list[Row], list[Row], RowPair | None]]:
    """Each pair of like rows, after the old and the new rows that come before it. The last item has those left over."""
    candidates: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, row in enumerate(after):
        if may_pair(row):
            candidates[_shape(row)].append(at)
    gone: list[Row] = []
    done = 0
    for row in before:
        partner = _take_first(candidates[_shape(row)], done) if may_pair(row) else None
        if partner is None:
            gone.append(row)
            continue
        yield gone, after[done:partner], (row, after[partner])
        gone, done = [], partner + 1
    yield gone, after[done:], None


def _take_first(positions: deque[int], least: int) -> int | None:
    """Removes and gives the first position from `least` on. Those before it are dropped."""
    while positions:
        position = positions.popleft()
        if position >= least:
            return position
    return None


def _unpaired(gone: list[Row], come: list[Row]) -> Iterator[RowPair]:
    """Marks the rows as removed and as added, unless the view has marked them."""
    for row in gone:
        row.tone, row.mark = row.tone or "bad", row.mark or "-"
        yield row, None
    for row in come:
        row.tone, row.mark = row.tone or "good", row.mark or "+"
        yield None, row


def _shape(row: Row) -> str:
    """The row's text without numbers and comments, which change whenever blocks are renumbered."""
    return re.sub(r"\d+|\s+;.*|\s+//.*", "", row.text)


def two_sided(pairs: Sequence[RowPair]) -> list[Row]:
    """The new rows, each with an old one beside it. Removed rows stand beside those added in their place."""
    rows = []
    for _, group in groupby(pairs, key=lambda pair: None in pair):
        run = list(group)
        left = [before for before, _ in run if before]
        right = [after for _, after in run if after]
        for before, after in zip_longest(left, right):
            row = after or Row("")
            row.beside = before or Row("")
            rows.append(row)
    return rows
