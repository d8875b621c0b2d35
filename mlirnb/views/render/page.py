"""One self-contained page with every stage and view."""

from collections.abc import Sequence
from html import escape
from string import Template

from mlirnb.errors import Error
from mlirnb.input.source import Source
from mlirnb.pipeline.stage import Stage
from mlirnb.views.function_choice import FunctionChoice
from mlirnb.views.identity import Ids, NameResolver
from mlirnb.views.overview import stage_for, views_of
from mlirnb.views.render.folding import Fold, Window
from mlirnb.views.render.frame import asset, framed, notice, strip, tabs
from mlirnb.views.render.html import Drawing, Links
from mlirnb.views.render.html_listing import ListingDrawing
from mlirnb.views.report import Report, Request, unavailable
from mlirnb.views.table import VIEWS, build_report

_ROWS = 5_000


def to_page(articles: Sequence[str], title: str) -> str:
    return Template(asset("page.html")).substitute(
        title=escape(title),
        style=asset("view.css") + asset("live.css"),
        script=asset("listing.js") + asset("keyboard.js") + asset("page.js"),
        articles="\n".join(articles),
    )


def article(stages: Sequence[Stage], source: Source, first: str, function: str | None) -> str:
    """The part of a page for one input. It opens on the view `first`, and only an error of that view is raised."""
    opening = stage_for(first, stages)
    first_report = build_report(first, stages, opening, Request(function))
    picked = FunctionChoice.named(function, stages, opening)
    sections, ids = [], Ids()
    for at, stage in enumerate(stages):
        views = views_of(stages, at, stage.language.name, source.text)
        if first not in views:
            views.append(first)
        for view in views:
            is_first = view == first and at == opening
            if is_first:
                report = first_report
            elif VIEWS[view].needs_its_pass and stage.view != view:
                continue
            else:
                report = _report_if_available(view, stages, at, picked)
            resolver = NameResolver(report, stage if VIEWS[view].compares else None)
            listing = ListingDrawing(Drawing(report, Links(ids, resolver, has_kernel=False)), Window(_ROWS))
            chips = strip(stages, at, live=True)
            html = framed(listing, tabs(views, view), chips, tools=_what_is_left_out(listing))
            own = ' data-own="1"' if view == stage.view else ""
            hidden = "" if is_first else " hidden"
            sections.append(f'<section data-stage="{at}" data-view="{view}"{own}{hidden}>{html}</section>')
    return f"<article>{''.join(sections)}</article>"


def _report_if_available(view: str, stages: Sequence[Stage], at: int, picked: FunctionChoice | None) -> Report:
    function = picked.name_at(stages, at) if picked else None
    if picked and not function:
        return unavailable(f"{picked.absence(stages, at)}.")
    try:
        return build_report(view, stages, at, Request(function))
    except Error as error:
        return unavailable(str(error))


def failed_article(error: Error) -> str:
    """The part of a page for an input that gave no result."""
    head = '<div class="head"><strong>This section failed.</strong></div>'
    return f'<article><div class="mlirnb">{head}<div class="tools error">{escape(str(error))}</div></div></article>'


def _what_is_left_out(listing: ListingDrawing) -> str:
    missing = sum(item.size for item in listing.items if isinstance(item, Fold))
    if not missing:
        return ""
    total = len(listing.drawing.report.rows)
    return notice(
        f"{missing:,} of {total:,} lines are left out: past {_ROWS:,} lines, a page keeps the findings first. "
        "--function NAME shows one function, and --format text every line."
    )
