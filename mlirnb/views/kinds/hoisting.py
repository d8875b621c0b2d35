"""The Hoisting view: what left its loop, what stayed, and why."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from xdsl.ir import Operation

from mlirnb.analysis.runs import Runs
from mlirnb.ir.listing import indent_of
from mlirnb.ir.message import Message, counted, first_few, mention, sentences
from mlirnb.ir.traverse import blocks_of
from mlirnb.passes.licm import LicmOutcome
from mlirnb.passes.licm.remarks import Blocked, Hoisted, loop_names
from mlirnb.passes.licm.work import Work
from mlirnb.passes.predicted import without_predictions
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.described import Described
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.views.measured import Measured, measured_at, why_not_measured
from mlirnb.views.report import Note, Report, Request, Row, Text
from mlirnb.views.sheet import Sheet

_BLOCKED_LINKS = 2


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet = Sheet(stage, request.function)
    if not isinstance(stage.outcome, LicmOutcome):
        return sheet.report("Nothing was hoisted at this stage.", Message("This view shows what `--pass licm` does."))
    hoisted = [remark for remark in stage.remarks if isinstance(remark, Hoisted) and sheet.holds(remark.subject)]
    blocked = [remark for remark in stage.remarks if isinstance(remark, Blocked) and sheet.holds(remark.subject)]
    measured = measured_at(stages, at)
    arrows = [_draw_move(sheet, remark, measured) for remark in hoisted]
    _draw_blocked(sheet, blocked, measured)
    work = [work for function, work in stage.outcome.work.items() if sheet.holds(function)]
    headline = f"{counted(len(hoisted), 'op')} hoisted, {len(blocked):,} blocked."
    owners = [op for op in sheet.ops() if op.regions]
    unexplored = _unexplored(owners, stage)
    if hoisted:
        summary = measured.work_saved(sheet) if measured else _work_saved(work)
    elif blocked:
        summary = None
    elif work:
        summary = Message("Each op that `licm` tried uses a value that its loop computes.")
    elif unexplored:
        summary = None
    else:
        summary = _no_loops(owners)
    detail = sentences(unexplored, summary, why_not_measured(stages, at))
    return sheet.report(headline, detail, arrows=arrows, above=[measured.caption] if measured else [])


def _work_saved(work: list[Work]) -> Message | None:
    exact = all(each.exact for each in work)
    before, after = Runs(sum(each.before for each in work), exact), Runs(sum(each.after for each in work), exact)
    loops = "loops" if all(each.complete for each in work) else "loops of known length"
    return Message("Ops executed in {}: {} → {}", loops, str(before), str(after)) if before.number else None


def _no_loops(owners: list[Operation]) -> Message:
    implicit = next((op for op in owners if model_of(op).has_implicit_loops), None)
    if implicit:
        return Message("The only loops are inside ops such as {}, which `licm` does not enter.", mention(implicit))
    return Message("There are no loops.")


def _unexplored(owners: list[Operation], stage: Stage) -> Message | None:
    """Names what may repeat without being a loop that `licm` knows."""
    unknown = [op for op in owners if _may_be_a_loop(op)]
    if len(unknown) == 1:
        return Message("`licm` does not understand {}, which may be a loop.", mention(unknown[0]))
    if unknown:
        text = "`licm` does not understand {} and {} with regions, which may be loops."
        return Message(text, mention(unknown[0]), counted(len(unknown) - 1, "other op"))
    for op in owners:
        for region in op.regions:
            if region.first_block is not region.last_block and stage.analyses.program.flow(region).is_irreducible:
                return Message("`licm` leaves a cycle in {} alone, since it has several entries.", mention(op))
    return None


def _may_be_a_loop(op: Operation) -> bool:
    model = model_of(op)
    return (model is UNDESCRIBED or isinstance(model, Described)) and bool(blocks_of(op))


def _draw_move(sheet: Sheet, remark: Hoisted, measured: Measured | None) -> tuple[Row, Row]:
    """Marks the op at its new place and repeats it, struck out, at its old one. Gives the two ends of the arrow."""
    op, rows = remark.subject, sheet.rows_of(remark.subject)
    for row in rows:
        row.tone = "good"
    new, left = rows[0], loop_names(remark.loops)
    before, after = remark.runs_before, remark.runs_after
    if measured:
        before, after = measured.runs_before(op), measured.runs_after(op)
    known = before.number is not None and after.number is not None
    new.numbered, new.mark = False, "+"
    new.margin = f"{before} → {after}" if known else Message("from {}", op)
    if not remark.plain:
        new.notes += (Note("good", [remark.reason]),)
    position, indent = _old_place(sheet, remark)
    shift = indent_of(new.text)
    ghosts = [Row(" " * indent + row.text[shift:], tone="ghost", original=row) for row in rows]
    ghosts[0].op, ghosts[0].mark = op, "-"
    ghosts[0].margin = Message("pure: leaves {}", left) if remark.plain else ""
    sheet.insert(position, ghosts)
    return ghosts[0], new


def _old_place(sheet: Sheet, remark: Hoisted) -> tuple[int, int]:
    """The row before which the op stood, and its indentation there."""
    listing, neighbour, first = sheet.listing, remark.old_neighbour, remark.old_block.first_op
    if neighbour and neighbour in listing.starts:
        return listing.span(neighbour).stop, indent_of(sheet.row(neighbour).text)
    if first and first in listing.starts:
        return listing.starts[first], indent_of(sheet.row(first).text)
    # Nothing is printed of the block any more, so the op goes just inside the braces of the op around it.
    owner = remark.old_block.parent_op()
    assert owner
    span, indent = listing.span(owner), indent_of(sheet.row(owner).text) + 2
    if remark.old_block.parent is owner.regions[0]:
        return span.start + 1, indent
    return span.stop - 1, indent


def _draw_blocked(sheet: Sheet, remarks: list[Blocked], measured: Measured | None) -> None:
    """Marks each op that stays, and each op that keeps another in its loop."""
    blocked_by: defaultdict[Operation, list[Operation]] = defaultdict(list)
    for remark in remarks:
        row = sheet.row(remark.subject)
        if row.tone != "good":
            runs = measured.runs_after(remark.subject) if measured else remark.runs
            sheet.paint(remark.subject, "warn", "■", "" if runs.number is None else str(runs))
        row.notes += (Note("warn", partial(_why_it_stays, remark, measured)),)
        if remark.blocker:
            blocked_by[remark.blocker].append(remark.subject)
    for blocker, ops in blocked_by.items():
        row = sheet.row(blocker)
        links = first_few(ops, _BLOCKED_LINKS if len(ops) <= _BLOCKED_LINKS else 1)
        row.margin = Message("{} · blocks {}", row.margin, links) if row.margin else Message("blocks {}", links)
        if not row.tone:
            row.tone, row.mark = "bad", "✕"


def _why_it_stays(remark: Blocked, measured: Measured | None) -> list[Text]:
    parts = [part for part in (remark.reason, remark.fix) if part]
    return [without_predictions(part) if measured else part for part in parts]
