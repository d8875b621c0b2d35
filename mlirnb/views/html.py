"""Draws a report as HTML that holds no script, id or anything else that differs between runs.

An untrusted notebook drops the style sheet but keeps inline styles, so those carry what reading depends on.
"""

import base64
from collections.abc import Iterator
from html import escape

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.origin import line_of
from mlirnb.message import Code, atom_text
from mlirnb.views.folding import Fold, Window, fold
from mlirnb.views.highlight import highlighted
from mlirnb.views.report import Cell, Figure, Outline, Panel, Report, Row, Text
from mlirnb.views.words import clipped, plain

_TINTS = {"good": "46,160,67", "warn": "227,179,65", "bad": "248,81,73", "info": "56,139,253"}
_STYLES = {tone: f' style="background-color:rgba({tint},0.17)"' for tone, tint in _TINTS.items()}
_LANES = 4
_COLOURS = 8


def markup(text: Text, report: Report) -> str:
    if isinstance(text, str):
        return escape(text)
    pieces = []
    for atom in text.atoms():
        words = escape(atom_text(atom, report.names), quote=False)
        if type(atom) is str:
            pieces.append(words)
        elif isinstance(atom, Operation):
            pieces.append(f'<u class="to">{words}</u>' if line_of(atom) else words)
        elif isinstance(atom, SSAValue):
            pieces.append(f"<code><var>{words}</var></code>")
        else:
            pieces.append(f"<code>{words}</code>" if isinstance(atom, Code) else words)
    return "".join(pieces)


def body(report: Report, window: Window) -> str:
    """The last one is kept, since a widget opens on just what its static copy shows."""
    if report.drawn[0] != window:
        listing = _listing(report, window) if report.rows else ""
        report.drawn = window, _panels(report.above, report) + listing + _panels(report.below, report)
    return report.drawn[1]


def _panels(panels: list[Panel], report: Report) -> str:
    return f'<div class="panels">{"".join(_panel(panel, report) for panel in panels)}</div>' if panels else ""


def _listing(report: Report, window: Window) -> str:
    items = fold(report.rows, window)
    rows = [report.rows[item] for item in items if isinstance(item, int)]
    code = iter(highlighted(clipped(row.text) for row in rows))
    two_sided = any(row.beside for row in rows)
    left = iter(highlighted(clipped(row.beside.text) if row.beside else "" for row in rows) if two_sided else ())
    digits = len(str(max((line_of(row.op) or 0 for row in rows if row.op), default=0)))
    lines: list[str] = []
    tracks: dict[Row, int] = {}
    for item in items:
        if isinstance(item, Fold):
            lines.append(f'<div class="fold" data-action="unfold" data-value="{item.start}">⋯ {item}</div>')
            continue
        row = report.rows[item]
        tracks[row] = len(lines) + 1
        if two_sided:
            lines.append(_row(row.beside or Row(""), None, next(left), digits, report))
        lines.append(_row(row, item, next(code), digits, report))
        if row.notes:
            lines += _notes(row, digits, report)
    arrows = "" if two_sided else "".join(_arrows(report, tracks))
    kind = "listing two" if two_sided else "listing"
    style = f"font-family:monospace;white-space:pre-wrap;--digits:{digits}"
    return f'<div class="scroll"><div class="{kind}" style="{style}">{"".join(lines)}{arrows}</div></div>'


def _row(row: Row, position: int | None, code: str, digits: int, report: Report) -> str:
    line = (line_of(row.op) or "") if row.op and row.numbered else ""
    for name, group in row.badges.items() if row.badges else ():
        token = f"<var>{escape(name, quote=False)}</var>"
        code = code.replace(token, f'<span class="g{group % _COLOURS}">{token}<sub>{group}</sub></span>')
    if row.tone == "ghost":
        text = code.lstrip(" ")
        code = f"{code[: len(code) - len(text)]}<s>{text}</s>"
    tone = f' class="{row.tone}"{_STYLES.get(row.tone, "")}' if row.tone else ""
    margin = f'<small style="float:right">{markup(row.margin, report)}</small>' if row.margin else ""
    key = "" if position is None else f' data-row="{position}"'
    gutter = f"<abbr>{line:>{digits}}</abbr><em> {row.mark or ' '} </em>"
    return f"<div{tone}{key}>{gutter}<span>{code}</span>{margin}</div>"


def _notes(row: Row, digits: int, report: Report) -> Iterator[str]:
    indent = digits + 4 + min(20, len(row.text) - len(row.text.lstrip()))
    for note in row.notes:
        style = f"--in:{indent * 0.6:.1f}em;margin-left:{indent * 0.6:.1f}em;padding-left:0.7em;font-family:sans-serif"
        border = f"border-left:3px solid rgb({_TINTS.get(note.tone, '128,128,128')})"
        text = "<br>".join(markup(line, report) for line in note.texts())
        yield f'<div class="note" style="{style};{border}">{text}</div>'


def _arrows(report: Report, tracks: dict[Row, int]) -> Iterator[str]:
    """Each is a bracket that spans rows of the listing's grid, in the first lane that is free."""
    spans = sorted((tracks[new], tracks[old]) for old, new in report.arrows if old in tracks and new in tracks)
    ends = [0] * _LANES
    for first, second in spans:
        top, bottom = sorted((first, second))
        lane = next((n for n, end in enumerate(ends) if end < top), ends.index(min(ends)))
        ends[lane] = bottom
        kind = "arrow" if first < second else "arrow down"
        yield f'<span class="{kind}" style="grid-row:{top}/{bottom + 1};--lane:{lane}"></span>'


def _panel(panel: Panel, report: Report) -> str:
    if isinstance(panel, Figure):
        data = base64.b64encode(panel.svg().encode()).decode()
        content = f'<img alt="{escape(panel.title)}" src="data:image/svg+xml;base64,{data}">'
    elif isinstance(panel, Outline):
        items = ((depth, markup(text, report)) for depth, text in panel.items)
        content = "".join(
            f'<div class="item" style="margin-left:{depth * 1.4:.1f}em">{text}</div>' for depth, text in items
        )
    else:
        header = "".join(f"<th>{markup(text, report)}</th>" for text in panel.header)
        rows = "".join(f"<tr>{''.join(_cell(cell, report) for cell in row)}</tr>" for row in panel.rows)
        content = f'<table class="{"grid" if panel.is_grid else "plain"}"><tr>{header}</tr>{rows}</table>'
    return f'<div class="panel"><div class="title"><b>{markup(panel.title, report)}</b></div>{content}</div>'


def _cell(cell: Cell | Text, report: Report) -> str:
    if not isinstance(cell, Cell):
        return f"<td>{markup(cell, report)}</td>"
    hint = f' title="{escape(plain(cell.hint, report))}"' if cell.hint else ""
    action = f' data-action="set" data-key="{cell.choice[0]}" data-value="{cell.choice[1]}"' if cell.choice else ""
    return f"<td{_STYLES.get(cell.tone, '')}{hint}{action}>{markup(cell.text, report)}</td>"
