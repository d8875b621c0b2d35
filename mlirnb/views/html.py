"""Draws a report as HTML that holds no script and nothing that differs between runs.

An untrusted notebook drops the style sheet but keeps inline styles, so those carry what reading depends on.
"""

import base64
import re
from collections.abc import Iterator
from html import escape, unescape
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.origin import line_of
from mlirnb.message import Code, atom_text
from mlirnb.views.folding import Fold, Window, fold
from mlirnb.views.highlight import highlighted
from mlirnb.views.identity import Ids, NameResolver, RowPlace, Subject
from mlirnb.views.report import Cell, Figure, Outline, Panel, Report, Row, Text
from mlirnb.views.words import clipped, plain

_TINTS = {"good": "46,160,67", "warn": "227,179,65", "bad": "248,81,73", "info": "56,139,253"}
_STYLES = {tone: f' style="background-color:rgba({tint},0.17)"' for tone, tint in _TINTS.items()}
_LANES = 4
_COLOURS = 8
_NAME = re.compile(r"<(var|samp)>([^<]*)</\1>")


class Links(NamedTuple):
    """What lets a script tell which op or value was clicked."""

    ids: Ids
    resolver: NameResolver


class Drawing:
    """One report as HTML. Without `links` it is static."""

    def __init__(self, report: Report, window: Window, links: Links | None = None) -> None:
        self.report, self.window, self.links = report, window, links

    def markup(self, text: Text) -> str:
        if isinstance(text, str):
            return escape(text)
        pieces = []
        for atom in text.atoms():
            words = escape(atom_text(atom, self.report.names), quote=False)
            if type(atom) is str:
                pieces.append(words)
            elif isinstance(atom, Operation):
                pieces.append(f'<u class="to">{words}</u>' if line_of(atom) else words)
            elif isinstance(atom, SSAValue):
                pieces.append(f"<code><var{self._id(atom)}>{words}</var></code>")
            else:
                pieces.append(f"<code>{words}</code>" if isinstance(atom, Code) else words)
        return "".join(pieces)

    def body(self) -> str:
        listing = self._listing() if self.report.rows else ""
        return self._panels(self.report.above) + listing + self._panels(self.report.below)

    def _id(self, subject: Subject | None) -> str:
        return f' data-id="{self.links.ids.of(subject)}"' if self.links and subject else ""

    def _panels(self, panels: list[Panel]) -> str:
        return f'<div class="panels">{"".join(map(self._panel, panels))}</div>' if panels else ""

    def _listing(self) -> str:
        report = self.report
        items = fold(report.rows, self.window)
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
                lines.append(self._row(row.beside or Row(""), RowPlace(item, is_left=True), next(left), digits))
            lines.append(self._row(row, RowPlace(item), next(code), digits))
            if row.beside:
                lines += self._notes(row.beside, digits)
            lines += self._notes(row, digits)
        arrows = "" if two_sided else "".join(_arrows(report, tracks))
        kind = "listing two" if two_sided else "listing"
        style = f"font-family:monospace;white-space:pre-wrap;--digits:{digits}"
        return f'<div class="scroll"><div class="{kind}" style="{style}">{"".join(lines)}{arrows}</div></div>'

    def _row(self, row: Row, place: RowPlace, code: str, digits: int) -> str:
        line = (line_of(row.op) or "") if row.op and row.numbered else ""
        if self.links or row.badges:
            code = self._with_identities(code, row, place)
        if row.tone == "ghost":
            text = code.lstrip(" ")
            code = f"{code[: len(code) - len(text)]}<s>{text}</s>"
        tone = f' class="{row.tone}"{_STYLES.get(row.tone, "")}' if row.tone else ""
        margin = f'<small style="float:right">{self.markup(row.margin)}</small>' if row.margin else ""
        key = "" if place.is_left else f' data-row="{place.position}"'
        gutter = f"<abbr>{line:>{digits}}</abbr><em> {row.mark or ' '} </em>"
        return f"<div{tone}{key}{self._id(row.op)}>{gutter}<span>{code}</span>{margin}</div>"

    def _with_identities(self, code: str, row: Row, place: RowPlace) -> str:
        """Gives each name its value's id and badge."""
        names = [unescape(name) for _, name in _NAME.findall(code)]
        values = iter(self.links.resolver.values(place, names) if self.links and names else ())

        def identified(found: re.Match[str]) -> str:
            tag, name = found.groups()
            token = f"<{tag}{self._id(next(values, None))}>{name}</{tag}>"
            group = row.badges.get(unescape(name)) if row.badges else None
            return token if group is None else f'<span class="g{group % _COLOURS}">{token}<sub>{group}</sub></span>'

        return _NAME.sub(identified, code)

    def _notes(self, row: Row, digits: int) -> Iterator[str]:
        for note in row.notes:
            indent = digits + 4 + min(20, len(row.text) - len(row.text.lstrip()))
            style = (
                f"--in:{indent * 0.6:.1f}em;margin-left:{indent * 0.6:.1f}em;padding-left:0.7em;font-family:sans-serif"
            )
            border = f"border-left:3px solid rgb({_TINTS.get(note.tone, '128,128,128')})"
            text = "<br>".join(map(self.markup, note.texts()))
            yield f'<div class="note" style="{style};{border}">{text}</div>'

    def _panel(self, panel: Panel) -> str:
        if isinstance(panel, Figure):
            data = base64.b64encode(panel.svg().encode()).decode()
            content = f'<img alt="{escape(panel.title)}" src="data:image/svg+xml;base64,{data}">'
        elif isinstance(panel, Outline):
            content = "".join(
                f'<div class="item" style="margin-left:{depth * 1.4:.1f}em">{self.markup(text)}</div>'
                for depth, text in panel.items
            )
        else:
            header = "".join(f"<th>{self.markup(text)}</th>" for text in panel.header)
            rows = "".join(f"<tr>{''.join(map(self._cell, row))}</tr>" for row in panel.rows)
            content = f'<table class="{"grid" if panel.is_grid else "plain"}"><tr>{header}</tr>{rows}</table>'
        return f'<div class="panel"><div class="title"><b>{self.markup(panel.title)}</b></div>{content}</div>'

    def _cell(self, cell: Cell | Text) -> str:
        if not isinstance(cell, Cell):
            return f"<td>{self.markup(cell)}</td>"
        hint = f' title="{escape(plain(cell.hint, self.report))}"' if cell.hint else ""
        action = f' data-action="set" data-key="{cell.choice[0]}" data-value="{cell.choice[1]}"' if cell.choice else ""
        return f"<td{_STYLES.get(cell.tone, '')}{hint}{action}>{self.markup(cell.text)}</td>"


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
