"""What surrounds a view in HTML: its tabs, the bar of stages, the headline and the controls."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files

from mlirnb.ir.collector import collector_paused
from mlirnb.pipeline.stage import Stage
from mlirnb.views.render.folding import Window
from mlirnb.views.render.html import Drawing
from mlirnb.views.render.html_listing import ListingDrawing
from mlirnb.views.render.stage_bar import Mode, stage_bar
from mlirnb.views.report import Report
from mlirnb.views.table import VIEWS


@cache
def asset(name: str) -> str:
    """A file of `static/`, without comments and indentation, since every output carries it."""
    text = files("mlirnb.views").joinpath("static", name).read_text(encoding="utf-8")
    return re.sub(r"(?ms)^\s*/\*.*?\*/\n|^\s*//[^\n]*\n|^\s+", "", text)


def button(label: str, action: str, value: object = "", current: bool = False) -> str:
    state = ' aria-current="true"' if current else ""
    return f'<button data-action="{action}" data-value="{escape(str(value))}"{state}>{label}</button>'


def notice(text: str) -> str:
    return f'<div class="notice">{escape(text)}</div>'


def tabs(views: Sequence[str], current: str) -> str:
    return "".join(button(VIEWS[view].title, "view", view, view == current) for view in views)


@collector_paused()
def framed(listing: ListingDrawing, tab_bar: str, stages: str, actions: str = "", tools: str = "") -> str:
    """A whole view: the listing with its headline and panels, and the given HTML for the parts around them."""
    drawing, report = listing.drawing, listing.drawing.report
    headline = f"<strong>{drawing.markup(report.headline)}</strong> {drawing.markup(report.detail)}"
    return (
        f'<div class="mlirnb"><div class="bar"><span class="tabs">{tab_bar}</span> {stages}</div>'
        f'<div class="head"><span role="status">{headline}</span><span class="actions">{actions}</span></div>'
        f"{tools}{drawing.panels(report.above)}{listing.html()}{drawing.panels(report.below)}</div>"
    )


def static_html(report: Report, view: str, stages: Sequence[Stage], current: int, window: Window) -> str:
    title = f'<b aria-current="true">{VIEWS[view].title}</b>'
    return framed(ListingDrawing(Drawing(report), window), title, stage_bar(stages, current, Mode.STATIC))


def with_style(html: str) -> str:
    return f'<div class="mlirnb-static"><style>{asset("view.css")}</style>{html}</div>'
