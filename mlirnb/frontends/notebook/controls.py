"""Draws a live view with its controls."""

from collections import Counter
from html import escape

from mlirnb.frontends.notebook.scene import Scene
from mlirnb.ir.demangle import demangled
from mlirnb.views.identity import Ids, NameResolver
from mlirnb.views.render.folding import Window
from mlirnb.views.render.frame import button, framed, notice, tabs
from mlirnb.views.render.html import Drawing, Links
from mlirnb.views.render.html_listing import ListingDrawing
from mlirnb.views.render.stage_bar import PIPELINE_VIEW, Mode, stage_bar
from mlirnb.views.report import Setting
from mlirnb.views.table import VIEWS

MAX_SETTING = 10**6
NOALIAS = "assume-noalias"
_LONG = 60
"""A listing gets a search box from this many lines on."""


def pass_switch(at: int) -> str:
    """The key of the switch for one of the cell's passes."""
    return f"pass-{at}"


def live_html(scene: Scene, window: Window, ids: Ids) -> str:
    resolver = NameResolver(scene.report, scene.stage if VIEWS[scene.view].compares and scene.report.rows else None)
    listing = ListingDrawing(Drawing(scene.report, Links(ids, resolver, has_kernel=True)), window)
    views = sorted({scene.view, *scene.views}, key=list(VIEWS).index)
    chips = stage_bar(scene.stages, scene.at, Mode.KERNEL)
    return framed(listing, tabs(views, scene.view), chips, _actions(scene), _tools(scene, listing))


def _actions(scene: Scene) -> str:
    """The switches and the button beside the headline."""
    report = scene.report
    actions = [_switch(setting) for setting in report.settings if setting.is_switch]
    if VIEWS[scene.view].uses_aliases:
        actions.append(_switch(Setting(NOALIAS, "Arguments never alias", scene.job.assume_noalias)))
    if report.offer:
        label, _ = report.offer
        actions.append(button(escape(label), "copy", "offer"))
    else:
        actions.append(button("Copy IR", "copy", "ir"))
    return "".join(actions)


def _tools(scene: Scene, listing: ListingDrawing) -> str:
    """The rows of controls under the headline."""
    sliders = (_slider(each, each.key in scene.settings) for each in scene.report.settings if not each.is_switch)
    groups = [_finder(scene, listing), _pass_switches(scene), "".join(sliders)]
    if scene.failure:
        groups.append(f'<span class="error">{escape(scene.failure)}</span>')
    return "".join(f'<div class="tools">{group}</div>' for group in groups if group) + _notices(scene)


def _notices(scene: Scene) -> str:
    if scene.displaced_view != "run":
        return _missing_function(scene)
    not_run = notice("These passes have not been run, since a click never runs the IR. Copy the magic line to do so.")
    return not_run + _missing_function(scene)


def _switch(setting: Setting) -> str:
    checked = " checked" if setting.value else ""
    box = f'<input data-action="set" data-key="{escape(setting.key)}" type="checkbox"{checked}>'
    return f"<label>{box}{escape(setting.label)}</label>"


def _slider(setting: Setting, is_moved: bool) -> str:
    """With a number field for an exact value, which may be past the slider's end."""
    label, key = escape(setting.label), f'data-key="{escape(setting.key)}"'
    field = f'<input data-action="set" {key} aria-label="{label}" value="{setting.value}" min="0"'
    unmoved = "" if is_moved else ' aria-disabled="true"'
    return (
        f'<span class="slider"><span>{label}</span>'
        f'{field} type="range" max="{max(setting.high, setting.value)}">'
        f'{field} type="number" max="{MAX_SETTING}" required>'
        f'<button data-action="reset" {key} aria-label="Reset {label}" title="Reset"{unmoved}>↺</button></span>'
    )


def _pass_switches(scene: Scene) -> str:
    if len(scene.job.passes) < 2:
        return ""
    switches = (Setting(pass_switch(at), spec.name, at not in scene.off) for at, spec in enumerate(scene.job.passes))
    return "".join(map(_switch, switches)) + button("Copy magic line", "copy", "magic")


def _finder(scene: Scene, listing: ListingDrawing) -> str:
    """The function picker and the search box, which a short listing does without. The Pipeline view has its own."""
    if scene.view == PIPELINE_VIEW:
        return _function_picker(scene) + _line_picker(scene)
    is_long = max(scene.job.source.text.count("\n"), len(scene.report.rows)) >= _LONG
    if not scene.is_readable or not (is_long or scene.picked_function or listing.window.search):
        return ""
    return _function_picker(scene) + _search_box(listing)


def _function_picker(scene: Scene) -> str:
    picked, shown = scene.picked_function, scene.request.function
    names = scene.function_names
    if len(names) < 2 and not picked:
        return ""
    options = [
        '<option value="">All functions</option>' if picked else '<option value="" selected>All functions</option>'
    ]
    for name, label in zip(names, _labels(names), strict=True):
        selected = " selected" if name == shown else ""
        options.append(f'<option value="{escape(name)}"{selected}>{escape(label)}</option>')
    if picked and not shown:
        options.append(
            f"<option selected disabled>All functions (no {escape(picked.label(scene.stage))} here)</option>"
        )
    return f'<select data-action="function" aria-label="Function">{"".join(options)}</select>'


def _labels(symbols: list[str]) -> list[str]:
    """The names in the source program. Overloads have their symbols too."""
    names = [demangled(symbol) for symbol in symbols]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({symbol})" for name, symbol in zip(names, symbols, strict=True)]


def _line_picker(scene: Scene) -> str:
    return (
        f'<label>Line <input data-action="line" type="number" aria-label="Line" placeholder="any" '
        f'value="{scene.line or ""}" min="1" max="{MAX_SETTING}"></label>'
    )


def _missing_function(scene: Scene) -> str:
    if not scene.picked_function or scene.request.function or not scene.is_readable:
        return ""
    return notice(f"{scene.picked_function.absence(scene.stages, scene.at)}, so all functions are shown.")


def _search_box(listing: ListingDrawing) -> str:
    window, count = listing.window, len(listing.matches)
    parts = [
        '<input type="search" data-action="search" aria-label="Search" placeholder="Search" '
        f'value="{escape(window.search)}">'
    ]
    if count:
        parts.append(f"<output>{window.match % count + 1:,} of {count:,}</output>")
        parts += [button("↑ Previous", "match", "previous"), button("↓ Next", "match", "next")]
    elif window.search:
        parts.append("<output>No matches</output>")
    return f'<span class="search">{"".join(parts)}</span>'
