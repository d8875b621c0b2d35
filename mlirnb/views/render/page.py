"""One self-contained page with the stages of a pipeline and their views."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from string import Template

from mlirnb.errors import Error
from mlirnb.input.source import Source
from mlirnb.pipeline.address import address_of, stages_to
from mlirnb.pipeline.stage import Stage
from mlirnb.views.function_choice import FunctionChoice
from mlirnb.views.identity import Ids, NameResolver
from mlirnb.views.overview import opening_stage, views_of
from mlirnb.views.render.folding import Fold, Window
from mlirnb.views.render.frame import asset, framed, notice, tabs
from mlirnb.views.render.html import Drawing, Links
from mlirnb.views.render.html_listing import ListingDrawing
from mlirnb.views.render.stage_bar import PIPELINE_VIEW, Mode, stage_bar
from mlirnb.views.report import Report, Request, unavailable
from mlirnb.views.table import VIEWS, build_report

_ROWS = 5_000
_STAGES = 24


def to_page(articles: Sequence[str], title: str) -> str:
    return Template(asset("page.html")).substitute(
        title=escape(title),
        style=asset("view.css") + asset("live.css"),
        script=asset("listing.js") + asset("keyboard.js") + asset("page.js"),
        articles="\n".join(articles),
    )


def article(stages: Sequence[Stage], source: Source, first: str, request: Request, opening: Stage | None = None) -> str:
    """The part of a page for one input.

    It opens on the view `first` of `opening`, which may be a step. Only an error of that view is raised.
    """
    opening = opening or opening_stage(first, stages)
    timeline = stages_to(stages, opening)
    first_report = build_report(first, timeline, timeline.index(opening), request)
    picked = FunctionChoice.named(request.function, timeline, timeline.index(opening))
    sections, ids = [], Ids()
    for stage in _stages_on_page(stages, opening):
        timeline = stages_to(stages, stage)
        at = timeline.index(stage)
        views = views_of(timeline, at, stage.language.name, source.text)
        if first not in views:
            views.append(first)
        for view in views:
            is_first = view == first and stage is opening
            if is_first:
                report = first_report
            elif _has_section(view, stage, opening):
                report = _report_if_available(view, timeline, at, request, picked)
            else:
                continue
            resolver = NameResolver(report, stage if VIEWS[view].compares and report.rows else None)
            listing = ListingDrawing(Drawing(report, Links(ids, resolver, has_kernel=False)), Window(_ROWS))
            bar = stage_bar(timeline, at, Mode.PAGE)
            html = framed(listing, tabs(views, view), bar, tools=_what_is_left_out(listing))
            own = ' data-own="1"' if view == stage.view else ""
            hidden = "" if is_first else " hidden"
            address = address_of(stages, stage)
            sections.append(f'<section data-stage="{address}" data-view="{view}"{own}{hidden}>{html}</section>')
    return f"<article>{''.join(sections)}</article>"


def _stages_on_page(stages: Sequence[Stage], opening: Stage) -> list[Stage]:
    """All stages of a short pipeline. Of a long one, its ends and the changing stages nearest to the opening one."""
    kept = list(stages)
    if len(stages) > _STAGES:
        home = stages.index(opening.parent or opening)
        changing = [at for at, stage in enumerate(stages) if stage.changed]
        nearest = sorted(changing, key=lambda at: abs(at - home))[:_STAGES]
        kept = [stages[at] for at in sorted({0, home, *nearest, *changing[-1:]})]
    return [*kept, opening] if opening.parent else kept


def _has_section(view: str, stage: Stage, opening: Stage) -> bool:
    if view == PIPELINE_VIEW:  # it is the same at every stage
        return stage is opening
    return stage.view == view or not VIEWS[view].needs_its_pass


def _report_if_available(
    view: str, stages: Sequence[Stage], at: int, request: Request, picked: FunctionChoice | None
) -> Report:
    try:
        function = picked.name_at(stages, at) if picked else None
        if picked and not function:
            return unavailable(f"{picked.absence(stages, at)}.")
        return build_report(view, stages, at, replace(request, function=function))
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
