"""The JSON report. `docs/python.md` gives its format: raise VERSION when that changes."""

from collections.abc import Sequence
from typing import Any

from mlirnb.ir.origin import line_of
from mlirnb.passes.base import Remark
from mlirnb.pipeline.stage import Stage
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
    }


def _remark(remark: Remark, stage: Stage) -> dict[str, Any]:
    names, fix = stage.listing.names, remark.fix
    return {
        "verdict": remark.verdict,
        "op": remark.subject.name,
        "line": remark.line,
        "results": [names[result] for result in remark.subject.results if result in names],
        "reason": remark.reason.text(names),
        "fix": fix.text(names) if fix else None,
        **remark.details(),
    }


def _view(report: Report) -> dict[str, Any]:
    rows = [
        {
            "line": line_of(row.op) if row.op else None,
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
