"""Draws a report's sentences and panels as HTML that holds no script and nothing that differs between runs.

An untrusted notebook drops the style sheet but keeps inline styles, so those carry what reading depends on.
"""

import base64
from functools import partial
from html import escape
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Code, atom_text
from mlirnb.ir.origin import line_of
from mlirnb.views.buffers.chart import LifetimeChart
from mlirnb.views.identity import Ids, NameResolver, Subject
from mlirnb.views.render.lifetimes import lifetimes_html
from mlirnb.views.render.timeline import timeline_html
from mlirnb.views.render.words import plain
from mlirnb.views.report import Cell, Figure, Outline, Panel, Report, Text, Tone
from mlirnb.views.timeline.panel import Timeline

TINTS = {"good": "46,160,67", "warn": "227,179,65", "bad": "248,81,73", "info": "56,139,253"}


class Links(NamedTuple):
    """What a script needs to act on clicks. Only with a kernel can it have the view built again."""

    ids: Ids
    resolver: NameResolver
    has_kernel: bool


def tinted(tone: Tone, *rules: str) -> str:
    """A style attribute with the tone's background and any other rules."""
    if tone in TINTS:
        rules = (f"background-color:rgba({TINTS[tone]},0.17)", *rules)
    return f' style="{";".join(rules)}"' if rules else ""


class Drawing:
    """One report as HTML. Without `links` it is static."""

    def __init__(self, report: Report, links: Links | None = None) -> None:
        self.report, self.links = report, links

    def id_attribute(self, subject: Subject | None) -> str:
        return f' data-id="{self.links.ids.of(subject)}"' if self.links and subject else ""

    def markup(self, text: Text) -> str:
        """A sentence as HTML, in which lines and values can be clicked."""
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
                pieces.append(f"<code><var{self.id_attribute(atom)}>{words}</var></code>")
            else:
                pieces.append(f"<code>{words}</code>" if isinstance(atom, Code) else words)
        return "".join(pieces)

    def panels(self, panels: list[Panel]) -> str:
        return f'<div class="panels">{"".join(map(self._panel, panels))}</div>' if panels else ""

    def _panel(self, panel: Panel) -> str:
        if isinstance(panel, Timeline):
            return timeline_html(panel, is_live=bool(self.links and self.links.has_kernel))
        if isinstance(panel, LifetimeChart):
            content = lifetimes_html(panel, self.markup, partial(plain, report=self.report), self.id_attribute)
        elif isinstance(panel, Figure):
            data = base64.b64encode(panel.svg().encode()).decode()
            content = f'<img alt="{escape(panel.title)}" src="data:image/svg+xml;base64,{data}">'
        elif isinstance(panel, Outline):
            content = "".join(
                f'<div class="item" style="margin-left:{depth * 1.4:.1f}em">{self.markup(text)}</div>'
                for depth, text in panel.items
            )
        else:
            header = "".join(f"<th>{self.markup(text)}</th>" for text in panel.header)
            cells = ("".join(self._cell(cell, panel.is_grid) for cell in row) for row in panel.rows)
            rows = "".join(f"<tr>{row}</tr>" for row in cells)
            content = f'<table class="{"grid" if panel.is_grid else "plain"}"><tr>{header}</tr>{rows}</table>'
        return f'<div class="panel"><div class="title"><b>{self.markup(panel.title)}</b></div>{content}</div>'

    def _cell(self, cell: Cell | Text, is_in_grid: bool) -> str:
        """With a kernel a click makes the cell's choice. On a page it shows the cell's hint."""
        if not isinstance(cell, Cell):
            return f"<td>{self.markup(cell)}</td>"
        hint = f' title="{escape(plain(cell.hint, self.report))}"' if cell.hint else ""
        if cell.choice and self.links and self.links.has_kernel:
            key, value = cell.choice
            attributes = f'{hint} data-action="set" data-key="{escape(key)}" data-value="{value}"'
        elif cell.choice and not is_in_grid:
            attributes = ""  # its hint is about a click that only a kernel could answer
        elif hint and self.links and not self.links.has_kernel:
            attributes = f'{hint} data-action="explain"'
        else:
            attributes = hint
        return f"<td{tinted(cell.tone)}{attributes}>{self.markup(cell.text)}</td>"
