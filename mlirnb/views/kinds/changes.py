"""The Changes view: the ops that one pass added, removed, moved and rewrote."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from xdsl.ir import Operation

from mlirnb.analysis.lineage import Lineage
from mlirnb.ir.message import Message
from mlirnb.ir.origin import line_of
from mlirnb.pipeline.interior.llvm import LlvmInterior
from mlirnb.pipeline.logs.replay import FIRST_DUMP
from mlirnb.pipeline.stage import Stage
from mlirnb.views.alignment import RowPair, align, sheet_before, two_sided
from mlirnb.views.report import Cell, Outline, Report, Request, Row, Setting, Table, Tone
from mlirnb.views.sheet import Sheet

_LARGE = 250_000
"""In characters of IR."""


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    new = Sheet(stage, request.function)
    if stage.summary == FIRST_DUMP:
        return new.report("This is a first dump.", f"The log has no earlier IR to show what {stage.name} changed.")
    if not stage.previous:
        return new.report("This is the input.", "No pass has run yet.")
    old = sheet_before(stage, new)
    lineage, side_by_side = stage.lineage, request.settings.get("side-by-side", 0)
    counts = _paint(old, new, lineage)
    defers_remarks = not request.function and _has_costly_remarks(stage)
    if stage.view == "changes" and not defers_remarks:  # other passes' remarks have a view of their own
        _add_remarks(new, stage)
    pairs = list(align(old, new, lineage))
    if not lineage.knows_metadata:
        pairs = _without_changes_of_metadata(pairs)
    title = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("added", "removed", "moved", "rewritten") if counts[kind])
    before, after = _ops_by_kind(old), _ops_by_kind(new)
    report = new.report(f"{title or 'No op changed'}.", f"Ops: {before.total():,} → {after.total():,}")
    report.rows = two_sided(pairs) if side_by_side else [row for pair in pairs for row in _unified(*pair)]
    report.settings = [Setting("side-by-side", "Side by side", side_by_side)]
    if before != after:
        caption = "Ops by opcode" if stage.language.name == "llvm" else "Ops by dialect"
        report.below = [_count_table(caption, before, after)]
    if defers_remarks:
        advice = "For a module of this size, LLVM's remarks are fetched only for one function: pick it with --function."
        report.below.append(Outline("Not shown", [(0, advice)]))
    return report


def _has_costly_remarks(stage: Stage) -> bool:
    """LLVM's take further runs of its passes, which would keep the reader of a large diff waiting."""
    interior = stage.interior
    return isinstance(interior, LlvmInterior) and interior.may_remark and len(interior.start.engine_text()) > _LARGE


def _add_remarks(sheet: Sheet, stage: Stage) -> None:
    for remark in stage.remarks:
        if sheet.holds(remark.subject):  # a reason or a fix may cost a run
            tone: Tone = "warn" if remark.verdict in ("missed", "warning") else "info"
            sheet.note(remark.subject, tone, *filter(None, (remark.reason, remark.fix)))


def _shown(sheet: Sheet | None) -> list[Operation]:
    return [row.op for row in sheet.rows.values() if row.op and not row.is_metadata] if sheet else []


def _without_changes_of_metadata(pairs: Sequence[RowPair]) -> list[RowPair]:
    """Where a log has the metadata of only one of the stages, it has neither come nor gone."""
    kept = []
    for before, after in pairs:
        if after and _is_about_metadata(after):
            after.tone, after.mark = "", ""
        if after or (before and not _is_about_metadata(before)):
            kept.append((before, after))
    return kept


def _is_about_metadata(row: Row) -> bool:
    return row.is_metadata or not row.text


def _ops_by_kind(sheet: Sheet | None) -> Counter[str]:
    """An op of MLIR counts for its dialect, and one of LLVM IR for its opcode."""
    return Counter(op.name.partition(".")[0] for op in _shown(sheet))


def _count_table(title: str, before: Counter[str], after: Counter[str]) -> Table:
    rows: list[list[Cell | str]] = []
    for name in sorted(before | after):
        change = after[name] - before[name]
        rows.append([name, f"{before[name]:,}", f"{after[name]:,}", f"{change:+,}" if change else ""])
    return Table(title, ["", "before", "after", "change"], rows)


def _paint(old: Sheet | None, new: Sheet, lineage: Lineage) -> Counter[str]:
    """Marks the ops that changed, on both sheets, and counts each kind of change."""
    counts: Counter[str] = Counter()
    is_rewritten = cache(lineage.is_rewritten)
    for op in _shown(new):
        if op not in lineage.earlier:
            counts["added"] += 1
            new.paint(op, "good", "+")
        elif op in lineage.moved:
            counts["moved"] += 1
            row = new.paint(op, "info", "↷", Message("moved from {}", op) if line_of(op) else "moved")
            row.numbered = False
        elif is_rewritten(op):
            counts["rewritten"] += 1
            new.paint(op, "warn", "~", "rewritten")
    if not old:
        return counts
    for op in _shown(old):
        if op not in lineage.later:
            counts["removed"] += 1
            old.paint(op, "bad", "-")
        elif lineage.later[op] in lineage.moved:
            old.paint(op, "ghost", "↷", "moved away")
        elif is_rewritten(lineage.later[op]):
            old.paint(op, "ghost", "~", "before")
    return counts


def _unified(before: Row | None, after: Row | None) -> list[Row]:
    """A pair's rows in one column. Of an op that stays, the old row is shown only if a rewrite changed its text."""
    if not before or not after:
        return [row for row in (before, after) if row]
    if after.mark == "~" and before.text.strip() != after.text.strip():
        return [before, after]
    return [after]
