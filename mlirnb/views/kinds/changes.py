"""The Changes view: the ops that one pass added, removed, moved and rewrote."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from xdsl.ir import Operation

from mlirnb.analysis.lineage import Lineage
from mlirnb.errors import Error
from mlirnb.ir.origin import line_of
from mlirnb.message import Message
from mlirnb.stage import Stage
from mlirnb.views.report import Cell, Note, Report, Request, Row, Setting, Table
from mlirnb.views.sheet import Sheet


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    new = Sheet(stage, request.function)
    if not stage.previous:
        return new.report("This is the input.", "No pass has run yet.")
    try:
        old: Sheet | None = Sheet(stage.previous, request.function)
    except Error:
        old = None  # the pass made this function
    lineage, side_by_side = stage.lineage, request.settings.get("side-by-side", 0)
    counts = _paint(old, new, lineage)
    for remark in stage.remarks if stage.view == "changes" else ():
        new.row(remark.subject).notes += (Note("info", [remark.reason]),)
    pairs = list(align(old, new, lineage))
    title = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("added", "removed", "moved", "rewritten") if counts[kind])
    totals = [Counter(_dialect(op) for op in _shown(sheet)) for sheet in (old, new)]
    report = new.report(f"{title or 'No op changed'}.", f"Ops: {totals[0].total():,} → {totals[1].total():,}")
    report.rows = two_sided(pairs) if side_by_side else [row for pair in pairs for row in _unified(*pair)]
    report.settings = [Setting("side-by-side", "Side by side", side_by_side)]
    if totals[0] != totals[1]:
        report.below = [_dialect_table(*totals)]
    return report


def _shown(sheet: Sheet | None) -> list[Operation]:
    return [row.op for row in sheet.rows.values() if row.op] if sheet else []


def _dialect(op: Operation) -> str:
    return op.name.partition(".")[0]


def _dialect_table(before: Counter[str], after: Counter[str]) -> Table:
    rows: list[list[Cell | str]] = [
        [name, f"{before[name]:,}", f"{after[name]:,}", f"{after[name] - before[name]:+,}".replace("+0", "")]
        for name in sorted(before | after)
    ]
    return Table("Ops by dialect", ["", "before", "after", "change"], rows)


def _paint(old: Sheet | None, new: Sheet, lineage: Lineage) -> Counter[str]:
    counts: Counter[str] = Counter()
    for op in _shown(new):
        if op not in lineage.earlier:
            counts["added"] += 1
            new.paint(op, "good", "+")
        elif op in lineage.moved:
            counts["moved"] += 1
            new.paint(op, "info", "↷", Message("moved from {}", op) if line_of(op) else "moved").numbered = False
        elif lineage.is_rewritten(op):
            counts["rewritten"] += 1
            new.paint(op, "warn", "~", "rewritten")
    for op in _shown(old):
        assert old
        if op not in lineage.later:
            counts["removed"] += 1
            old.paint(op, "bad", "-")
        elif lineage.later[op] in lineage.moved:
            old.paint(op, "ghost", "↷", "moved away")
        elif lineage.is_rewritten(lineage.later[op]):
            old.paint(op, "ghost", "~", "before")
    return counts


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
    for at, row in enumerate(after):
        if not row.op:
            tails[_shape(row)].append(at)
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


def _unified(before: Row | None, after: Row | None) -> list[Row]:
    is_shown = before and (not after or (after.mark == "~" and before.text.strip() != after.text.strip()))
    return [row for row in (before if is_shown else None, after) if row]


def two_sided(pairs: Sequence[tuple[Row | None, Row | None]]) -> list[Row]:
    rows = []
    for paired, group in groupby(pairs, all):
        members = list(group)
        sides = ([row for row in side if row] for side in zip(*members, strict=True))
        for before, after in members if paired else zip_longest(*sides):
            rows.append(after or Row(""))
            rows[-1].beside = before or Row("")
    return rows
