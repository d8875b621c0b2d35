"""The JSON report. `docs/python.md` gives its format: raise VERSION when that changes."""

from collections.abc import Sequence
from typing import Any

from mlirnb.ir.origin import line_of
from mlirnb.passes.base import Remark
from mlirnb.pipeline.stage import Stage
from mlirnb.views.render.words import plain
from mlirnb.views.report import Cell, Figure, Outline, Report, Table

VERSION = 1


def to_dict(stages: Sequence[Stage], reports: dict[str, Report]) -> dict[str, Any]:
    return {
        "version": VERSION,
        "language": stages[-1].language.name,
        "ir": stages[-1].ir,
        "stages": [
            {
                "pass": stage.spec and str(stage.spec),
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
        "fix": fix and fix.text(names),
        **remark.details(),
    }


def _view(report: Report) -> dict[str, Any]:
    rows = [
        {
            "line": row.op and line_of(row.op),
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
        rows = [
            [plain(c.text if isinstance(c, Cell) else c, report) for c in row] for row in (panel.header, *panel.rows)
        ]
    return {"title": plain(panel.title, report), "rows": rows}
