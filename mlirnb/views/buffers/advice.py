"""What the Buffers view says beyond its account: the fixes that were checked, and why bufferization fails."""

from functools import partial

from mlirnb.analysis.bufferization.attribution import EmittedCopy
from mlirnb.ir.message import Code, Message, counted, joined, mention, sentences
from mlirnb.questions.buffers import CLEANUP, Bufferization, Refusal
from mlirnb.views.report import Report
from mlirnb.views.sheet import Sheet

_MAX_NAMED = 5
_CLEANUP = Code(",".join(CLEANUP))


def failure_report(sheet: Sheet, run: Bufferization, refusal: Refusal) -> Report:
    if refusal.op:
        sheet.paint(refusal.op, "bad", "✕", "fails here")
    return sheet.report("Bufferization fails, so there is no count of copies.", str(refusal))


def add_advice(report: Report, sheet: Sheet, run: Bufferization, copies: list[EmittedCopy]) -> None:
    """Adds to a finished report, whose rows are those of the sheet. `copies` are the ones that it shows."""
    if removed := len(run.cleaned_up.intersection(copies)):
        cleanup = Message("Running {} afterwards removes {}.", _CLEANUP, counted(removed, "copy", "copies"))
        report.detail = sentences(Message("{}", report.detail), cleanup)
    if run.savings.module and any(copy in run.savings.moves for copy in copies):
        report.offer = "Apply and copy IR", partial(run.stage.language.print, run.savings.module)


def remedies(sheet: Sheet, run: Bufferization, copy: EmittedCopy) -> list[Message]:
    """What a re-run has shown to remove the copy."""
    if copy in run.cleaned_up:
        return [Message("Running {} afterwards removes this copy (checked).", _CLEANUP)]
    if copy not in run.savings.moves:
        return []
    move, copies_after = run.savings.moves[copy]
    if run.stage.previous:
        # The move was tried on this IR, whose ops need not have lines of their own in the input.
        start = Message("In this IR, after {}, move", Code(run.stage.name))
        *moved, anchor = (
            Message("{}", op.results[0]) if op.results else mention(op) for op in (*move.ops, move.anchor)
        )
    else:
        start = Message("Move")
        *moved, anchor = (Message("{}", op) for op in (*move.ops, move.anchor))
    moved = list({place.text(sheet.listing.names): place for place in moved}.values())
    if len(moved) > _MAX_NAMED:
        moved = [moved[-1], Message("the {} ops in between that it needs", len(move.ops) - 1)]
    saving = f"{len(run.copies):,} → {copies_after:,} copies{'' if sheet.is_whole else ' in the module'}"
    return [Message("{} {} above {} and the copy goes (checked: {}).", start, joined(moved), anchor, saving)]
