"""The JSON report. `docs/python.md` gives its format: raise VERSION when that changes."""

from collections.abc import Sequence
from typing import Any

from mlirnb.ir.origin import line_of
from mlirnb.ir.source_place import SourcePlace
from mlirnb.passes.base import Remark
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import culprit_of, record_of
from mlirnb.views.render.words import plain, plain_rows
from mlirnb.views.report import Figure, Outline, Report, Table

VERSION = 1


def to_dict(stages: Sequence[Stage], reports: dict[str, Report]) -> dict[str, Any]:
    return {
        "version": VERSION,
        "language": stages[-1].language.name,
        "ir": stages[-1].ir,
        "stages": [
            {
                "pass": str(stage.spec) if stage.spec else None,
                "changed": stage.changed,
                "remarks": [_remark(remark, stage) for remark in stage.remarks],
            }
            for stage in stages
        ],
        "views": {name: _view(report) for name, report in reports.items()},
        **_run(stages),
    }


def _run(stages: Sequence[Stage]) -> dict[str, object]:
    """The key `run`, if the stages have been compared."""
    verdict = record_of(stages).verdict
    if not verdict:
        return {}
    culprit = culprit_of(stages)
    run = {
        "outcome": verdict.outcome,
        "reason": verdict.reason,
        "function": verdict.signature.name if verdict.signature else None,
        "culprit": stages.index(culprit) if culprit else None,
        "step": _culprit_step(verdict.culprit),
        "tried": verdict.tried,
        "dropped": len(verdict.dropped),
        "stages": [{"outcome": one.outcome, "reason": one.reason or None, "line": one.line} for one in verdict.stages],
    }
    return {"run": run}


def _culprit_step(culprit: Stage | None) -> dict[str, object] | None:
    if not culprit or not culprit.parent:
        return None
    return {"index": culprit.parent.steps.index(culprit), "pass": culprit.name, "function": culprit.function}


def source_as_json(place: SourcePlace | None) -> dict[str, object] | None:
    return {"file": place.file, "line": place.line, "column": place.column} if place else None


def _remark(remark: Remark, stage: Stage) -> dict[str, Any]:
    names, fix = stage.listing.names, remark.fix
    return {
        "verdict": remark.verdict,
        "op": remark.subject.name,
        "line": remark.line,
        "source": source_as_json(remark.source),
        "results": [names[result] for result in remark.subject.results if result in names],
        "reason": remark.reason.text(names),
        "fix": fix.text(names) if fix else None,
        **remark.details(),
    }


def _view(report: Report) -> dict[str, Any]:
    rows = [
        {
            "line": line_of(row.op) if row.op else None,
            "source": {"file": row.source.file, "line": row.source.line} if row.source else None,
            "text": row.text,
            "mark": row.mark,
            "margin": plain(row.margin, report),
            "notes": [plain(line, report) for note in row.notes for line in note.texts()],
        }
        for row in report.rows
        if row.mark or row.margin or row.notes
    ]
    return {
        "headline": f"{plain(report.headline, report)} {plain(report.detail, report)}".strip(),
        "rows": rows,
        "panels": [_panel(panel, report) for panel in (*report.above, *report.below) if not isinstance(panel, Figure)],
    }


def _panel(panel: Table | Outline, report: Report) -> dict[str, Any]:
    if isinstance(panel, Outline):
        rows = [["  " * depth + plain(text, report)] for depth, text in panel.items]
    else:
        rows = plain_rows(panel, report)
    return {"title": plain(panel.title, report), "rows": rows}
