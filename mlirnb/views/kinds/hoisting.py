"""The Hoisting view: what left its loop, what stayed, and why."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from xdsl.ir import Operation

from mlirnb.analysis.trips import Runs
from mlirnb.ir.listing import indent_of
from mlirnb.message import Message, counted, joined
from mlirnb.passes.licm.remarks import Blocked, Hoisted, Work, loop_names
from mlirnb.stage import Stage
from mlirnb.views.report import Note, Report, Request, Row, Text
from mlirnb.views.sheet import Sheet

_BLOCKED_LINKS = 2


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet = Sheet(stage, request.function)
    if stage.view != "hoisting":
        return sheet.report("Nothing was hoisted at this stage.", Message("This view shows what `--pass licm` does."))
    hoisted = [remark for remark in stage.remarks if isinstance(remark, Hoisted) and sheet.holds(remark.subject)]
    blocked = [remark for remark in stage.remarks if isinstance(remark, Blocked) and sheet.holds(remark.subject)]
    texts = {remark: [row.text for row in sheet.rows_of(remark.subject)] for remark in hoisted}
    arrows = [_draw_move(sheet, remark, texts[remark]) for remark in hoisted]
    _draw_blocks(sheet, blocked)
    work = (work for function, work in stage.outcome.findings.items() if sheet.holds(function))
    return sheet.report(*headline(len(hoisted), len(blocked), work), arrows=arrows)


def headline(hoisted: int, blocked: int, work: Iterable[Work]) -> tuple[str, str]:
    work = list(work)
    title = f"{counted(hoisted, 'op')} hoisted, {blocked:,} blocked."
    if not (hoisted or blocked):
        return title, "Every op in a loop uses a value that the loop computes." if work else "There are no loops."
    exact = all(each.exact for each in work)
    before, after = (Runs(sum(each[side] for each in work), exact) for side in (0, 1))
    loops = "loops" if all(each.complete for each in work) else "loops of known length"
    return title, f"Ops executed in {loops}: {before} → {after}" if before.number and hoisted else ""


def _draw_move(sheet: Sheet, remark: Hoisted, texts: list[str]) -> tuple[Row, Row]:
    op, rows = remark.subject, sheet.rows_of(remark.subject)
    for row in rows:
        row.tone = "good"
    new, left = rows[0], loop_names(remark.loops)
    known = remark.runs_before.number is not None and remark.runs_after.number is not None
    new.numbered, new.mark = False, "+"
    new.margin = f"{remark.runs_before} → {remark.runs_after}" if known else Message("from {}", op)
    if not remark.plain:
        new.notes += (Note("good", [remark.reason]),)
    position, indent = _old_place(sheet, remark)
    shift = indent_of(texts[0])
    ghosts = [Row(" " * indent + text[shift:], tone="ghost") for text in texts]
    ghosts[0].op, ghosts[0].mark = op, "-"
    ghosts[0].margin = Message("pure: leaves {}", left) if remark.plain else ""
    sheet.insert(position, ghosts)
    return ghosts[0], new


def _old_place(sheet: Sheet, remark: Hoisted) -> tuple[int, int]:
    """The row before which the op stood, and its indentation there."""
    listing, neighbour, first = sheet.listing, remark.old_neighbour, remark.old_block.first_op
    if neighbour in listing.starts:
        assert neighbour
        return listing.span(neighbour).stop, indent_of(sheet.row(neighbour).text)
    if first in listing.starts:
        assert first
        return listing.starts[first], indent_of(sheet.row(first).text)
    owner = remark.old_block.parent_op()
    assert owner
    is_first = remark.old_block.parent is owner.regions[0]
    span = listing.span(owner)
    return span.start + 1 if is_first else span.stop - 1, indent_of(sheet.row(owner).text) + 2


def _draw_blocks(sheet: Sheet, remarks: list[Blocked]) -> None:
    victims: defaultdict[Operation, list[Operation]] = defaultdict(list)
    for remark in remarks:
        row = sheet.row(remark.subject)
        if row.tone != "good":
            sheet.paint(remark.subject, "warn", "■", "" if remark.runs.number is None else str(remark.runs))
        row.notes += (Note("warn", partial(_why_it_stays, remark)),)
        if remark.blocker:
            victims[remark.blocker].append(remark.subject)
    for blocker, ops in victims.items():
        row = sheet.row(blocker)
        links = joined(ops) if len(ops) <= _BLOCKED_LINKS else Message("{} and {} more", ops[0], len(ops) - 1)
        row.margin = Message("{} · blocks {}", row.margin, links) if row.margin else Message("blocks {}", links)
        if not row.tone:
            row.tone, row.mark = "bad", "✕"


def _why_it_stays(remark: Blocked) -> list[Text]:
    fix = remark.fix
    return [remark.reason, *([fix] if fix else [])]
