"""One self-contained page with every stage and view."""

from collections.abc import Sequence
from html import escape
from string import Template

from mlirnb.errors import Error
from mlirnb.source import Source
from mlirnb.stage import Stage
from mlirnb.views.folding import Window
from mlirnb.views.frame import asset, framed, strip, tabs
from mlirnb.views.overview import stage_for, views_of
from mlirnb.views.report import Report, Request
from mlirnb.views.table import build_report

_ROWS = 5_000


def to_page(articles: Sequence[str], title: str) -> str:
    return Template(asset("page.html")).substitute(
        title=escape(title),
        style=asset("view.css") + asset("live.css"),
        script=asset("listing.js") + asset("page.js"),
        articles="\n".join(articles),
    )


def article(stages: Sequence[Stage], source: Source, first: str, function: str | None) -> str:
    """The part of a page for one input."""
    sections = []
    for at, stage in enumerate(stages):
        views = list(dict.fromkeys([*views_of(stages, at, stage.language.name, source.text), first]))
        for view in views:
            is_first = view == first and at == stage_for(first, stages)
            if view == "hoisting" != stage.view and not is_first:
                continue
            try:
                report = build_report(view, stages, at, Request(function))
            except Error as error:
                if is_first:
                    raise
                report = Report("This view is not available here.", str(error))
            html = framed(report, Window(_ROWS), tabs(views, view), strip(stages, at, live=True))
            flags = ' data-own="1"' * (view == stage.view) + " hidden" * (not is_first)
            sections.append(f'<section data-stage="{at}" data-view="{view}"{flags}>{html}</section>')
    return f"<article>{''.join(sections)}</article>"
