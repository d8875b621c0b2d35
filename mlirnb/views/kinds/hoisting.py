"""The Hoisting view: what left its loop, what stayed, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from xdsl.ir import Block, Operation

from mlirnb.analysis.runs import Runs
from mlirnb.ir.listing import Listing, indent_of
from mlirnb.ir.message import Code, Message, counted, first_few, mention, sentences
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.ir.unread import walk_for_loops
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.journal import Past, Replaced, total_of
from mlirnb.passes.licm.remarks import Blocked, Hoisted, loop_names
from mlirnb.passes.licm.work import Work
from mlirnb.passes.predicted import without_predictions
from mlirnb.passes.review.remarks import Left, Unproven
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.described import Described
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.vouched import Vouched
from mlirnb.views.abridgement import Abridgement, Functions, listing_without
from mlirnb.views.measured import Measured, measured_at, why_not_measured
from mlirnb.views.report import Note, Report, Request, Row, Text, Tone
from mlirnb.views.sheet import Sheet

_BLOCKED_LINKS = 2
_PURPOSE = Message("This view shows what `--pass licm` does, and any other pass that takes ops out of loops.")
_UNPROVEN = Message(
    "An unproven move may be wrong, or rest on more than `licm` knows. `--run` looks for an input on which it is wrong."
)
_UNITS = {"promoted": "location", "hoisted": "op", "sunk": "op", "removed": "unused load"}


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    outcome = stage.hoisting
    if outcome is None:
        return _without_moves(Sheet(stage, request.function, Abridgement(stage.module, request, ())), stage)
    is_reviewed = outcome is not stage.outcome
    remarks = (outcome if is_reviewed else stage).remarks
    sheet = Sheet(stage, request.function, Abridgement(stage.module, request, _by_urgency(remarks)))
    if request.function:
        remarks = [remark for remark in remarks if sheet.holds(_home(remark))]
    measured = measured_at(stages, at)
    arrows = _draw(sheet, stage, [remark for remark in remarks if sheet.lists(_home(remark))], measured)
    work = [work for function, work in outcome.work.items() if sheet.holds(function)]
    owners = [op for op in walk_for_loops(sheet.root) if op.regions]
    unexplored = _unexplored(owners, stage)
    if not all(isinstance(remark, Blocked | Left) for remark in remarks):
        summary = measured.work_saved(sheet) if measured else _work_saved(work)
    elif remarks:
        summary = None
    elif work:
        summary = outcome.if_silent
    elif unexplored:
        summary = None
    else:
        summary = _no_loops(owners, stage)
    price = None
    if stage.mentions("tensor<"):  # only tensors have one, and it takes all of bufferization to find
        from mlirnb.views.price import show_price

        price = show_price(sheet, stages, at, request.function)
    caution = _UNPROVEN if any(isinstance(remark, Unproven) for remark in remarks) else None
    detail = sentences(unexplored, caution, _ended(summary, price), price, why_not_measured(stages, at))
    headline = _review_headline(remarks) if is_reviewed else _headline(stage, remarks)
    return sheet.report(headline, detail, arrows=arrows, above=[measured.caption] if measured else [])


def _ended(summary: Message | None, next_sentence: Message | None) -> Message | None:
    """A count of work has no full stop while it ends the line."""
    if summary and next_sentence and not str(summary).endswith("."):
        return Message("{}.", summary)
    return summary


def _without_moves(sheet: Sheet, stage: Stage) -> Report:
    if stage.has_steps:
        return sheet.report("This stage is a whole pipeline.", Message("Open one of its steps, such as its `licm`."))
    return sheet.report("No op was moved out of a loop at this stage.", _PURPOSE)


def _home(remark: Remark) -> Operation:
    """An op that tells which function the remark belongs to, even if its subject is gone."""
    owner = remark.removed[0].block.parent_op() if isinstance(remark, Replaced) else None
    return owner or remark.subject


def _by_urgency(remarks: Sequence[Remark]) -> Iterator[Operation]:
    """Where the remarks are, those that warn first."""
    warnings = (remark for remark in remarks if isinstance(remark, Blocked | Left | Unproven))
    return map(_home, chain(warnings, remarks))


def _headline(stage: Stage, remarks: Sequence[Remark]) -> str:
    """What the pass is for comes first, even if it did none of that."""
    counts = Counter(remark.verdict for remark in remarks)
    main = "promoted" if stage.name == "promote" else "hoisted"
    others = [verdict for verdict in _UNITS if verdict != main and counts[verdict]]
    done = [f"{counted(counts[verdict], _UNITS[verdict])} {verdict}" for verdict in (main, *others)]
    return f"{', '.join(done)}, {counts['blocked']:,} blocked."


def _review_headline(remarks: Sequence[Remark]) -> str:
    counts = Counter(remark.verdict for remark in remarks)
    parts = [f"{counted(counts['hoisted'] + counts['unproven'], 'op')} hoisted"]
    if counts["unproven"]:
        parts.append(f"{counts['unproven']:,} of them unproven")
    if counts["left"]:
        parts.append(f"{counts['left']:,} left that could go")
    return f"{', '.join(parts)}."


def _work_saved(work: list[Work]) -> Message | None:
    exact = all(each.exact for each in work)
    before, after = Runs(sum(each.before for each in work), exact), Runs(sum(each.after for each in work), exact)
    is_complete = all(each.complete for each in work)
    if not is_complete and (after.number or 0) >= (before.number or 0):
        return None  # what was saved is in the loops of unknown length
    loops = "loops" if is_complete else "loops of known length"
    return Message("Ops executed in {}: {} → {}", loops, str(before), str(after)) if before.number else None


def _no_loops(owners: list[Operation], stage: Stage) -> Message:
    implicit = next((op for op in owners if model_of(op).has_implicit_loops), None)
    if implicit:
        text = "The only loops are inside ops such as {}, which {} does not enter."
        return Message(text, mention(implicit), _judge_of(stage))
    if any(isinstance(model_of(op), Vouched) for op in owners):
        return Message("There are no loops that {} can enter.", _judge_of(stage))
    return Message("There are no loops.")


def _unexplored(owners: list[Operation], stage: Stage) -> Message | None:
    """Names what may repeat without being a loop that the pass knows."""
    name, unknown = _judge_of(stage), [op for op in owners if _may_be_a_loop(op)]
    if len(unknown) == 1:
        return Message("{} does not understand {}, which may be a loop.", name, mention(unknown[0]))
    if unknown:
        text = "{} does not understand {} and {} with regions, which may be loops."
        return Message(text, name, mention(unknown[0]), counted(len(unknown) - 1, "other op"))
    for op in owners:
        for region in op.regions:
            if region.first_block is not region.last_block and stage.analyses.program.flow(region).is_irreducible:
                return Message("{} leaves a cycle in {} alone, since it has several entries.", name, mention(op))
    return None


def _judge_of(stage: Stage) -> Code:
    """The pass whose knowledge the view shows: the stage's own, or `licm` for a pass that is not ours."""
    return Code(stage.name if stage.hoisting is stage.outcome else "licm")


def _may_be_a_loop(op: Operation) -> bool:
    model = model_of(op)
    return (model is UNDESCRIBED or isinstance(model, Described)) and bool(blocks_of(op))


def _draw(sheet: Sheet, stage: Stage, remarks: list[Remark], measured: Measured | None) -> list[tuple[Row, Row]]:
    """Gives the arrows, each from an old row to a new one."""
    arrows = _draw_changes(sheet, stage, remarks, measured)
    blocked = [remark for remark in remarks if isinstance(remark, Blocked)]
    _draw_blocked(sheet, blocked, measured)
    _draw_left(sheet, [remark for remark in remarks if isinstance(remark, Left)], measured)
    _draw_blockers(sheet, blocked, "blocks")
    _draw_blockers(sheet, [remark for remark in remarks if isinstance(remark, Unproven)], "in the way of")
    return arrows


class _Ghost(NamedTuple):
    """The struck-out rows of an op, for the place where it stood."""

    position: int
    rows: list[Row]
    arrow_to: Row | None


def _draw_changes(
    sheet: Sheet, stage: Stage, remarks: list[Remark], measured: Measured | None
) -> list[tuple[Row, Row]]:
    ghosts = [_draw_move(sheet, remark, measured) for remark in remarks if isinstance(remark, Hoisted)]
    replaced = [remark for remark in remarks if isinstance(remark, Replaced)]
    if replaced:
        assert stage.previous
        old = _before(stage.previous, replaced)
        ghosts += [ghost for remark in replaced for ghost in _draw_replacement(sheet, old, remark, measured)]
        ghosts.sort(key=lambda ghost: place_of(ghost.rows[0].op) if ghost.rows[0].op else (0, 0))
    for ghost in ghosts:
        sheet.insert(ghost.position, ghost.rows)
    return [(ghost.rows[0], ghost.arrow_to) for ghost in ghosts if ghost.arrow_to]


def _draw_move(sheet: Sheet, remark: Hoisted, measured: Measured | None) -> _Ghost:
    """Marks the op at its new place, and repeats it for its old one."""
    op, rows = remark.subject, sheet.rows_of(remark.subject)
    tone: Tone = "bad" if isinstance(remark, Unproven) else "good"
    for row in rows:
        row.tone = tone
    new, left = rows[0], loop_names(remark.loops)
    before, after = remark.runs_before, remark.runs_after
    if measured:
        before, after = measured.runs_before(op), measured.runs_after(op)
    known = before.number is not None and after.number is not None
    new.numbered, new.mark = False, "+"
    new.margin = f"{before} → {after}" if known else Message("from {}", op)
    if not remark.plain:
        new.notes += (Note(tone, [remark.reason]),)
    position, indent = _old_place(sheet, remark.old_block, remark.old_neighbour)
    shift = indent_of(new.text)
    ghosts = [Row(" " * indent + row.text[shift:], tone="ghost", original=row) for row in rows]
    ghosts[0].op, ghosts[0].mark = op, "-"
    if remark.plain:
        text = "only used after {}" if remark.verdict == "sunk" else "pure: leaves {}"
        ghosts[0].margin = Message(text, left)
    return _Ghost(position, ghosts, new)


class _Before(NamedTuple):
    """The stage that the pass got."""

    listing: Listing
    ops: list[Operation]


def _before(stage: Stage, remarks: list[Replaced]) -> _Before:
    """Lists only the functions from which these remarks have removed an op."""
    ops = walk(stage.module)
    removed = (ops[past.number] for remark in remarks for past in remark.removed)
    omitted = Functions(stage.module).without(removed)
    return _Before(listing_without(omitted, stage), ops)


def _draw_replacement(sheet: Sheet, old: _Before, remark: Replaced, measured: Measured | None) -> list[_Ghost]:
    """Marks the new load and stores. An arrow leads to the first of each kind from the first that it replaces."""
    new_rows: dict[bool, Row] = {}
    for op, runs in remark.added.items():
        replaced = [past for past in remark.removed if _is_store(past.op) == _is_store(op)]
        before = total_of([_runs_before(past, old, measured) for past in replaced])
        after = measured.runs_after(op) if measured else runs
        is_known = before.number is not None and after.number is not None
        row = sheet.paint(op, "good", "+", f"{before} → {after}" if is_known else Message("for {}", op))
        row.numbered = False
        new_rows.setdefault(_is_store(op), row)
    ghosts = []
    for past in remark.removed:
        op = old.ops[past.number]
        position, indent = _old_place(sheet, past.block, past.neighbour)
        row = Row(" " * indent + old.listing.lines[old.listing.starts[op]].lstrip(), op, tone="ghost", mark="-")
        ghosts.append(_Ghost(position, [row], new_rows.pop(_is_store(op), None)))
    explained = ghosts[0].arrow_to or ghosts[0].rows[0]
    explained.notes += (Note("good", [remark.reason]),)
    return ghosts


def _runs_before(past: Past, old: _Before, measured: Measured | None) -> Runs:
    return Runs(measured.counts.before.get(old.ops[past.number])) if measured else past.runs


def _is_store(op: Operation) -> bool:
    return not op.results


def _old_place(sheet: Sheet, block: Block, neighbour: Operation | None) -> tuple[int, int]:
    """The row before which the op stood, and its indentation there."""
    listing, first = sheet.listing, block.first_op
    if neighbour and neighbour in listing.starts:
        return listing.span(neighbour).stop, indent_of(sheet.row(neighbour).text)
    if first and first in listing.starts:
        return listing.starts[first], indent_of(sheet.row(first).text)
    # Nothing is printed of the block any more, so the op goes just inside the braces of the op around it.
    owner = block.parent_op()
    assert owner
    span, indent = listing.span(owner), indent_of(sheet.row(owner).text) + 2
    if block.parent is owner.regions[0]:
        return span.start + 1, indent
    return span.stop - 1, indent


def _draw_blocked(sheet: Sheet, remarks: list[Blocked], measured: Measured | None) -> None:
    """Marks each op that stays."""
    for remark in remarks:
        row = sheet.row(remark.subject)
        if row.tone != "good":
            runs = measured.runs_after(remark.subject) if measured else remark.runs
            sheet.paint(remark.subject, "warn", "■", "" if runs.number is None else str(runs))
        row.notes += (Note("warn", partial(_why_it_stays, remark, measured)),)


def _draw_left(sheet: Sheet, remarks: list[Left], measured: Measured | None) -> None:
    for remark in remarks:
        row = sheet.row(remark.subject)
        if not row.tone:
            runs = measured.runs_after(remark.subject) if measured else remark.runs
            sheet.paint(remark.subject, "warn", "■", "" if runs.number is None else str(runs))
        row.notes += (Note("warn", [remark.reason]),)


def _draw_blockers(sheet: Sheet, remarks: Sequence[Blocked | Unproven], verb: str) -> None:
    """Marks each op that keeps another in its loop, or would in `licm`."""
    blocked_by: defaultdict[Operation, list[Operation]] = defaultdict(list)
    for remark in remarks:
        if remark.blocker:
            blocked_by[remark.blocker].append(remark.subject)
    for blocker, ops in blocked_by.items():
        row = sheet.row(blocker)
        links = first_few(ops, _BLOCKED_LINKS if len(ops) <= _BLOCKED_LINKS else 1)
        blocks = Message("{} {}", verb, links)
        row.margin = Message("{} · {}", row.margin, blocks) if row.margin else blocks
        if not row.tone:
            row.tone, row.mark = "bad", "✕"


def _why_it_stays(remark: Blocked, measured: Measured | None) -> list[Text]:
    parts = [part for part in (remark.reason, remark.fix) if part]
    return [without_predictions(part) if measured else part for part in parts]
