"""Lines up the listings of two stages."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from mlirnb.analysis.lineage import Lineage
from mlirnb.pipeline.lookup import function_name
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Row
from mlirnb.views.sheet import Sheet


def sheet_before(stage: Stage, new: Sheet) -> Sheet | None:
    """What the sheet shows, as it was before the stage's pass. There is none for a function that the pass made."""
    assert stage.previous
    if new.is_whole:
        return Sheet(stage.previous)
    earlier = stage.lineage.earlier.get(new.root)
    name = function_name(stage.previous.module, earlier) if earlier else None
    return Sheet(stage.previous, name) if name else None


def align(old: Sheet | None, new: Sheet, lineage: Lineage) -> Iterator[tuple[Row | None, Row | None]]:
    """Pairs of rows, anchored at the ops that kept their place."""
    before, after = list(old.rows.values()) if old else [], list(new.rows.values())
    positions = {row.op: at for at, row in enumerate(before) if row.op}
    done_before = done_after = 0
    for at, row in enumerate(after):
        earlier = lineage.earlier.get(row.op) if row.op and row.op not in lineage.moved else None
        partner = positions.get(earlier, -1) if earlier else -1
        if partner >= done_before:
            yield from _between(before[done_before:partner], after[done_after:at])
            yield before[partner], row
            done_before, done_after = partner + 1, at + 1
    yield from _between(before[done_before:], after[done_after:])


def _between(before: list[Row], after: list[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """Between anchors only braces and labels can pair up; the others come or go."""
    tails: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, candidate in enumerate(after):
        if not candidate.op:
            tails[_shape(candidate)].append(at)
    gone: list[Row] = []
    done = 0
    for row in [*before, None]:
        queue = tails[_shape(row)] if row and not row.op else deque()
        while queue and queue[0] < done:
            queue.popleft()
        if row and not queue:
            gone.append(row)
            continue
        end = queue.popleft() if row else len(after)
        for lone in gone:
            lone.tone, lone.mark = lone.tone or "bad", lone.mark or "-"
        for lone in after[done:end]:
            lone.tone, lone.mark = lone.tone or "good", lone.mark or "+"
        yield from ((lone, None) for lone in gone)
        yield from ((None, lone) for lone in after[done:end])
        if row:
            yield row, after[end]
        gone, done = [], end + 1


def _shape(row: Row) -> str:
    return re.sub(r"\d+|\s+;.*|\s+//.*", "", row.text)


def two_sided(pairs: Sequence[tuple[Row | None, Row | None]], quiet: bool = False) -> list[Row]:
    """`quiet` takes off the marks of rows that only came or went."""
    rows = []
    for paired, group in groupby(pairs, all):
        members = list(group)
        sides = ([row for row in side if row] for side in zip(*members, strict=True))
        for before, after in members if paired else zip_longest(*sides):
            rows.append(after or Row(""))
            rows[-1].beside = before or Row("")
    for row in (side for pair in rows for side in (pair, pair.beside) if quiet and side and side.mark in ("+", "-")):
        row.tone, row.mark = "", ""
    return rows
