"""Draws a report for a terminal."""

from collections.abc import Iterator
from dataclasses import replace

from mlirnb.ir.collector import collector_paused
from mlirnb.ir.listing import indent_of
from mlirnb.views.render.folding import Fold, Window, fold
from mlirnb.views.render.words import clipped, line_number, plain, plain_rows
from mlirnb.views.report import Outline, Panel, Report, Row, Table

_WIDTH = 100
_MARGIN_AT = 76


@collector_paused()
def to_text(report: Report, window: Window = Window()) -> str:  # noqa: B008
    lines = _wrapped(f"{plain(report.headline, report)} {plain(report.detail, report)}".strip(), "")
    for panel in report.above:
        lines += _panel(panel, report)
    if report.rows and report.rows[0].beside:  # a terminal is too narrow for two columns
        before = [row.beside for row in report.rows if row.beside and (row.beside.text or row.source)]
        after = [replace(row, beside=None) for row in report.rows if row.text or row.source]
        for title, rows in (("Before", before), ("After", after)):
            lines += ["", title, *_listing(replace(report, rows=rows), window)]
    elif report.rows:
        lines += ["", *_listing(report, window)]
    if report.unlisted:
        lines.append(f"⋯ {report.unlisted}")
    for panel in report.below:
        lines += _panel(panel, report)
    return "\n".join(lines) + "\n"


def _listing(report: Report, window: Window) -> Iterator[str]:
    items = [item if isinstance(item, Fold) else report.rows[item] for item in fold(report.rows, window)]
    rows = [item for item in items if isinstance(item, Row)]
    numbers = {row: line_number(row) for row in rows}
    digits = max(map(len, numbers.values()), default=0)
    column = min(_MARGIN_AT, max((len(row.text) for row in rows if row.margin), default=0))
    for row in items:
        if isinstance(row, Fold):
            yield f"{'':{digits}}   ⋯ {row}"
            continue
        text = clipped(row.text)
        if row.source and not row.numbered:
            text = f"── {row.source}  {text}"
        if row.margin:
            text = f"{text:{column}}   ◂ {plain(row.margin, report)}"
        if row.is_caption:
            yield from ("", text) if row is not rows[0] else (text,)
            continue
        yield f"{numbers[row]:>{digits}} {row.mark or ' '} {text}".rstrip()
        for note in row.notes:
            indent = " " * (digits + 5 + min(20, indent_of(row.text))) + "│ "
            for line in note.texts():
                yield from _wrapped(plain(line, report), indent)


def _wrapped(text: str, indent: str) -> list[str]:
    lines, start, room = [], 0, _WIDTH - len(indent)
    # Like `textwrap`, which would be half the cost of a large view.
    while len(text) - start > room and (end := text.rfind(" ", start + 1, start + room + 1)) > 0:
        lines.append(indent + text[start:end])
        start = end + 1
    return [*lines, indent + text[start:]]


def _panel(panel: Panel, report: Report) -> list[str]:
    if isinstance(panel, Outline):
        items = [line for depth, text in panel.items for line in _wrapped(plain(text, report), "  " * (depth + 1))]
        return ["", plain(panel.title, report), *items]
    if not isinstance(panel, Table):
        return []
    rows = plain_rows(panel, report)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)) for row in rows]
    title = [plain(panel.title, report)] if panel.title else []
    return ["", *title, *map(str.rstrip, lines)]
