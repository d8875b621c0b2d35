"""The Run view: whether all stages did the same, and otherwise which pass changed what, on which input."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mlirnb.ir.message import counted
from mlirnb.pipeline.address import address_of
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import Record, record_of
from mlirnb.questions.execution.verdict import StageVerdict, Verdict
from mlirnb.views.kinds import changes
from mlirnb.views.report import Cell, Outline, Panel, Report, Request, Table, Text, Tone
from mlirnb.views.sheet import Sheet

_HEADLINES = {"same": "Same.", "differs": "Differs.", "unknown": "Unknown."}
_TONES: dict[str, Tone] = {"agrees": "good", "differs": "bad", "skipped": "warn"}


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    record = record_of(stages)
    verdict = record.verdict
    if not verdict:
        return Report("Nothing has been run.", "Add --run, or call compare() on the result first.")
    headline = _HEADLINES[verdict.outcome]
    if verdict.outcome == "same" and len(stages) == 1:
        headline = "It runs."
    evidence = _evidence(record)
    overview: list[Panel] = [_stage_table(verdict), *_step_table(verdict), *_dropped(record)]
    shown, own = stages[at], verdict.of(stages[at])
    if not own or own.outcome != "differs":
        return Report(headline, verdict.reason, above=evidence + overview)
    report = changes.build(stages, at, _widened(request, shown))
    caption = Outline(f"What {shown.name} changed", [(0, report.headline)])
    return replace(report, headline=headline, detail=verdict.reason, above=[*evidence, caption], below=overview)


def _widened(request: Request, stage: Stage) -> Request:
    """All functions are shown if the picked one calls others, since the fault may be in those."""
    if request.function and any("call" in op.name for op in Sheet(stage, request.function).ops()):
        return replace(request, function=None)
    return request


def _evidence(record: Record) -> list[Panel]:
    """The input on which the culprit differs, and the outputs around the first difference."""
    from mlirnb.views.difference import difference_panels  # it needs NumPy

    verdict = record.verdict
    if not verdict or not verdict.culprit or not verdict.difference:
        return []
    panels: list[Panel] = []
    if record.failing_input:
        title = "The given input" if record.has_given_input else "The smallest input found"
        panels.append(Outline(title, [(0, line) for line in record.failing_input]))
    return panels + difference_panels(verdict.difference, verdict.culprit.name)


def _stage_table(verdict: Verdict) -> Table:
    """Neighbours with the same outcome share a row, so that a long pipeline stays short."""
    groups: list[tuple[list[str], str, str]] = []
    for at, one in enumerate(verdict.stages):
        why = _why(one, verdict)
        if at > 1 and groups[-1][1:] == (one.outcome, why):
            groups[-1][0].append(one.stage.name)
        else:
            groups.append(([one.stage.name], one.outcome, why))
    rows: list[list[Cell | Text]] = []
    for names, outcome, why in groups:
        label = ", ".join(names) if len(names) <= 3 else f"{names[0]} … {names[-1]} ({len(names)} passes)"
        word = "runs" if not rows and outcome == "agrees" else outcome
        rows.append([label, Cell(word, _TONES[outcome]), why])
    return Table("Each stage against the input", ["stage", "outcome", ""], rows)


def _step_table(verdict: Verdict) -> list[Panel]:
    stages = [one.stage for one in verdict.stages]
    rows: list[list[Cell | Text]] = []
    for one in verdict.steps:
        step = one.stage
        label = f"{step.name} on @{step.function}" if step.function else step.name
        rows.append([address_of(stages, step), label, Cell(one.outcome, _TONES[one.outcome]), _why(one, verdict)])
    return [Table("Steps that the bisection ran", ["step", "pass", "outcome", ""], rows)] if rows else []


def _why(one: StageVerdict, verdict: Verdict) -> str:
    if one.outcome == "differs" and one.stage is not verdict.culprit:
        return ""  # it may be about another input than the one on show
    return f"{one.reason} on line {one.line}" if one.line else one.reason


def _dropped(record: Record) -> list[Panel]:
    verdict = record.verdict
    if not verdict or not verdict.dropped:
        return []
    reasons = Counter(one.reason for one in verdict.dropped).most_common()
    title = f"Dropped: {len(verdict.dropped)} of {counted(verdict.tried, 'input')}"
    return [Outline(title, [(0, f"On {count}, the first stage {reason}.") for reason, count in reasons])]
