"""Draws a live view with its controls."""

from html import escape
from typing import TYPE_CHECKING

from mlirnb.lookup import functions_in
from mlirnb.views.frame import button, control, framed, strip, tabs
from mlirnb.views.html import Drawing, Links
from mlirnb.views.identity import NameResolver
from mlirnb.views.report import Setting
from mlirnb.views.table import VIEWS

if TYPE_CHECKING:
    from mlirnb.notebook.session import Session

_LONG = 60
"""A listing gets a search box from this many lines on."""


def live_html(session: "Session") -> str:
    report = session.report
    actions = [control(setting) for setting in report.settings if setting.high == 1]
    if VIEWS[session.view].uses_aliases:
        actions.append(control(Setting("assume-noalias", "Arguments never alias", session.job.assume_noalias)))
    actions.append(
        button(escape(report.offer[0]), "copy", "offer") if report.offer else button("Copy IR", "copy", "ir")
    )
    views = sorted({session.view, *session.views()}, key=list(VIEWS).index)
    chips = strip(session.result.stages, session.at, live=True)
    resolver = NameResolver(report, session.stage if VIEWS[session.view].compares else None)
    drawing = Drawing(report, session.window, Links(session.ids, resolver))
    file = session.job.source.file
    return framed(drawing, tabs(views, session.view), chips, file, "".join(actions), _tools(session))


def _tools(session: "Session") -> str:
    groups = [_finder(session), _switches(session), "".join(control(s) for s in session.report.settings if s.high > 1)]
    groups.append(session.failure and f'<span class="error">{escape(session.failure)}</span>')
    return "".join(f'<div class="tools">{group}</div>' for group in groups if group)


def _finder(session: "Session") -> str:
    if max(session.job.source.text.count("\n"), len(session.report.rows)) < _LONG and not session.request.function:
        return ""
    chosen = (session.request.function or "").removeprefix("@")
    names = [escape(name) for name in functions_in(session.stage.module)]
    options = "".join(f"<option{' selected' * (name == escape(chosen))}>{name}</option>" for name in names)
    everything = '<option value="">All functions</option>'
    picker = f'<select data-action="function" aria-label="Function">{everything}{options}</select>'
    search = '<input type="search" data-action="search" aria-label="Search" placeholder="Search" value="{}">'
    return picker * (len(names) > 1 or bool(chosen)) + search.format(escape(session.window.search))


def _switches(session: "Session") -> str:
    if len(session.job.passes) < 2:
        return ""
    switches = (Setting(f"pass-{at}", spec.name, at not in session.off) for at, spec in enumerate(session.job.passes))
    return "".join(map(control, switches)) + button("Copy magic line", "copy", "magic")
