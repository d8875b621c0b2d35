"""What the Buffers view says beyond its account: the fixes that were checked, and why bufferization fails."""

from collections.abc import Sequence

from mlirnb.errors import Error
from mlirnb.ir.message import Code, Message, counted, first_few, joined, sentences
from mlirnb.pipeline.address import address_of
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.advice.edits import Edit
from mlirnb.questions.advice.failure import Failure
from mlirnb.questions.advice.fixes import Advice
from mlirnb.questions.advice.overwrites import overwrites_in
from mlirnb.questions.advice.trials import Fix
from mlirnb.questions.buffers import Bufferization, Refusal
from mlirnb.views.buffers.conflicts import mark_conflict
from mlirnb.views.report import Outline, Report, Request, Setting
from mlirnb.views.sheet import Sheet

_EVERY_FIX = "every_fix"
_MAX_NAMED = 3


def failure_report(sheet: Sheet, run: Bufferization, refusal: Refusal) -> Report:
    report = sheet.report("Bufferization fails, so there is no count of copies.", str(refusal))
    if not refusal.op:
        return report
    failure = Failure.behind(refusal, run)
    if failure and (departure := failure.departure):
        if departure.conflict:
            mark_conflict(sheet, departure.conflict)
        sheet.note(departure.op, "warn", departure.reason)
    sheet.paint(refusal.op, "bad", "✕", "fails here")
    if failure:
        sheet.note(refusal.op, "bad", failure.demand)
        _list_fixes(report, failure.fixes)
        _offer(report, next((fix for fix in failure.fixes if fix.change.edits), None))
    return report


def add_advice(report: Report, sheet: Sheet, stages: Sequence[Stage], at: int, request: Request) -> None:
    """Adds to a finished report on stage `at`, whose rows are those of the sheet."""
    _tell_overwrites(report, stages, request.function)
    every = request.settings.get(_EVERY_FIX, 0)
    try:
        advice = Advice.of(stages, at, request.function, bool(every))
    except Error:  # what the pipeline emits cannot be counted, or no longer has the function
        return
    edited = next((fix.change.start for fix in advice.fixes if fix.change.edits), at)
    remarks = [_untried(advice.untried)] if advice.untried else []
    if edited == at:
        _note_edits(sheet, stages[at], advice.fixes)
    else:
        remarks.append(Message("{} shows each edit at its op.", Code(f"--stage {address_of(stages, stages[edited])}")))
    _list_fixes(report, advice.fixes, *remarks)
    _offer(report, advice.edit_to_offer)
    if every or advice.untried:
        report.settings.append(Setting(_EVERY_FIX, "Try every fix", every))


def _tell_overwrites(report: Report, stages: Sequence[Stage], function: str | None) -> None:
    if overwrites := overwrites_in(stages, function):
        names = first_few([each.name for each in overwrites], _MAX_NAMED)
        lines = first_few([each.writer for each in overwrites], _MAX_NAMED)
        verb = "is" if len(overwrites) == 1 else "are"
        if not all(each.is_sure for each in overwrites):
            verb = "may be"
        warning = Message("The caller's {} {} overwritten in place, on {}.", names, verb, lines)
        report.detail = sentences(Message("{}", report.detail), warning)


def _list_fixes(report: Report, fixes: Sequence[Fix], *remarks: Message) -> None:
    items = [Message("{}. {}", number, fix.advice) for number, fix in enumerate(fixes, 1)]
    if items or remarks:
        report.above.append(Outline("Fixes, each checked on its own", [(0, item) for item in (*items, *remarks)]))


def _untried(number: int) -> Message:
    text = "{} not tried, since each trial runs the pipeline again. `result.fixes(every=True)` tries all."
    return Message(text, counted(number, "change was", "changes were"))


def _note_edits(sheet: Sheet, stage: Stage, fixes: Sequence[Fix]) -> None:
    """Each edit stands under its op, with the numbers of the fixes that it is part of."""
    numbers: dict[Edit, list[int]] = {}
    for number, fix in enumerate(fixes, 1):
        for edit in fix.change.edits:
            numbers.setdefault(edit, []).append(number)
    for edit, own in numbers.items():
        word = "Fix" if len(own) == 1 else "Fixes"
        sheet.note(edit.op, "good", Message("{} {}: {}.", word, joined(own), edit.words(stage)))


def _offer(report: Report, fix: Fix | None) -> None:
    if fix:
        report.offer = "Apply and copy IR", lambda: fix.ir
