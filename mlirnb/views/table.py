"""The one table of views. A view is a line here and a file of its name in `kinds/`, with a `build` function.

The command reads this table before it has loaded anything else, so all that needs xDSL is imported on first use.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from mlirnb.errors import Error, suggestion
from mlirnb.questions.execution.record import deciding_stage, record_of

if TYPE_CHECKING:
    from mlirnb.pipeline.stage import Stage
    from mlirnb.views.report import Report, Request

SIGNS_OF_BUFFERS = ("tensor<", "memref.alloc", "memref.copy", "fir.allocmem")
_LOCATION = re.compile(r'":\d+:\d')


class Shown(NamedTuple):
    """The stage that is on show, with all stages of its pipeline and the user's text."""

    stage: Stage
    stages: Sequence[Stage]
    source: str


@dataclass(frozen=True)
class ViewKind:
    """All that the front ends know of a view."""

    title: str
    languages: tuple[str, ...] = ("mlir", "llvm")
    has_tab: Callable[[Shown], bool] = lambda shown: True
    """Whether it is offered. A view that belongs to a pass of the pipeline always is."""
    suits_any_pass: bool = False
    """It does not turn to a pass that it belongs to, as other views do when they are opened."""
    needs_its_pass: bool = False
    """It has nothing to say about a stage whose pass it does not belong to."""
    opens_before: str | None = None
    """It opens on the IR that reaches the first pass of this name."""
    opens_on: Callable[[Sequence[Stage]], int] | None = None
    """Chooses the stage that it opens on, if no pass does."""
    suits_stage: Callable[[Stage], bool] = lambda stage: True
    """If the stage on show does not suit it, a click on its tab turns to the stage that it opens on."""
    compares: bool = False
    """It also lists the stage before."""
    shows_history: bool = False
    """A click on an op's name shows the op's history."""
    uses_aliases: bool = False
    """It has the switch for `--assume-noalias`."""
    lists_ir: bool = True
    """Its rows are IR, which get their source lines above them and lose their metadata."""
    is_about_one_stage: bool = True
    """It ends with what that stage's pass printed, and with what a log leaves open about it."""


METADATA = "metadata"
"""The setting that keeps metadata, attribute groups and debug records in a listing."""


def has_places(source: str) -> bool:
    """Whether the text of some IR may say where in a program its ops come from."""
    return "!DILocation(" in source or ("loc(" in source and _LOCATION.search(source) is not None)


VIEWS = {
    "source": ViewKind(
        "Source",
        has_tab=lambda shown: len(shown.stages) > 1 and has_places(shown.source),
        suits_any_pass=True,
        uses_aliases=True,
        lists_ir=False,
    ),
    "ir": ViewKind("IR", suits_any_pass=True, shows_history=True),
    "pipeline": ViewKind(
        "Pipeline",
        has_tab=lambda shown: len(shown.stages) > 2 or shown.stages[-1].has_steps,
        suits_any_pass=True,
        lists_ir=False,
        is_about_one_stage=False,
    ),
    "changes": ViewKind(
        "Changes", has_tab=lambda shown: len(shown.stages) > 1, suits_any_pass=True, compares=True, shows_history=True
    ),
    "hoisting": ViewKind(
        "Hoisting",
        compares=True,
        has_tab=lambda shown: shown.stage.is_reviewed and shown.stage.hoisting is not None,
        needs_its_pass=True,
        shows_history=True,
        uses_aliases=True,
    ),
    "effects": ViewKind("Effects", uses_aliases=True),
    "aliases": ViewKind("Aliases", uses_aliases=True),
    "buffers": ViewKind(
        "Buffers",
        ("mlir",),
        has_tab=lambda shown: any(word in shown.source for word in SIGNS_OF_BUFFERS),
        opens_before="one-shot-bufferize",
        suits_stage=lambda stage: stage.mentions("tensor<") or "tensor<" not in stage.source.text,
    ),
    "mapping": ViewKind(
        "Mapping", ("mlir",), has_tab=lambda shown: shown.stage.mentions("unrealized_conversion_cast"), compares=True
    ),
    "perf": ViewKind("Perf", ("llvm",), has_tab=lambda shown: "amdg" in shown.source),
    "run": ViewKind(
        "Run",
        has_tab=lambda shown: record_of(shown.stages).verdict is not None,
        opens_on=deciding_stage,
        suits_stage=lambda stage: False,
        compares=True,
        shows_history=True,
    ),
}


def check_view(name: str, language: str) -> None:
    if name not in VIEWS:
        raise Error(f"there is no view '{name}'.{suggestion(name, VIEWS)} The views are {', '.join(VIEWS)}.")
    if language not in VIEWS[name].languages:
        raise Error(f"the view '{name}' is only for %%{VIEWS[name].languages[0]}")


def build_report(view: str, stages: Sequence[Stage], at: int, request: Request) -> Report:
    """Has the view's own file build its report on stage `at`, and adds what all views share."""
    from mlirnb.ir.collector import collector_paused
    from mlirnb.pipeline.lookup import current_name

    with collector_paused():
        if request.function and VIEWS[view].is_about_one_stage:
            request = replace(request, function=current_name(stages, at, request.function))
        report: Report = import_module(f"mlirnb.views.kinds.{view}").build(stages, at, request)
        if request.op and VIEWS[view].shows_history:
            from mlirnb.views.history import add_history

            add_history(report, stages, at, request.op)
        if VIEWS[view].lists_ir:
            _make_readable(report, stages[at], request)
    if VIEWS[view].is_about_one_stage:
        _add_footnotes(report, stages[at])
    return report


def _add_footnotes(report: Report, stage: Stage) -> None:
    from mlirnb.pipeline.log_notes import notes_on
    from mlirnb.views.report import Outline

    if notes := notes_on(stage):
        report.below.append(Outline("Not in the log", [(0, note) for note in notes]))
    if log := stage.outcome.log:
        report.below.append(Outline(f"What {stage.name} printed", [(0, line) for line in log.split("\n")]))


def _make_readable(report: Report, stage: Stage, request: Request) -> None:
    """Hides the metadata of a listing unless it is asked for, and adds the source lines."""
    from mlirnb.views.metadata import has_metadata, without_metadata
    from mlirnb.views.report import Setting

    if has_metadata(report.rows):
        is_wanted = request.settings.get(METADATA, 0)
        report.settings.append(Setting(METADATA, "Metadata", is_wanted))
        if not is_wanted:
            report.rows = without_metadata(report.rows)
    if has_places(stage.source.text):
        from mlirnb.views.source.lines import with_source_lines

        report.rows = with_source_lines(report.rows, stage.source)
