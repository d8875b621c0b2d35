"""The one table of views. A view's file is imported when the view is first opened."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from mlirnb.errors import Error, suggestion
from mlirnb.ir.collector import collector_paused
from mlirnb.pipeline.stage import Stage
from mlirnb.views.history import add_history
from mlirnb.views.report import Outline, Report, Request


class ViewKind(NamedTuple):
    title: str
    languages: tuple[str, ...] = ("mlir", "llvm")
    uses_aliases: bool = False
    compares: bool = False
    """Whether it also lists the stage before."""


VIEWS = {
    "ir": ViewKind("IR"),
    "changes": ViewKind("Changes", compares=True),
    "hoisting": ViewKind("Hoisting", uses_aliases=True),
    "effects": ViewKind("Effects", uses_aliases=True),
    "aliases": ViewKind("Aliases", uses_aliases=True),
    "buffers": ViewKind("Buffers", ("mlir",)),
    "mapping": ViewKind("Mapping", ("mlir",), compares=True),
    "perf": ViewKind("Perf", ("llvm",)),
}


def check_view(name: str, language: str) -> None:
    if name not in VIEWS:
        raise Error(f"there is no view '{name}'.{suggestion(name, VIEWS)} The views are {', '.join(VIEWS)}.")
    if language not in VIEWS[name].languages:
        raise Error(f"the view '{name}' is only for %%{VIEWS[name].languages[0]}")


@collector_paused()
def build_report(view: str, stages: Sequence[Stage], at: int, request: Request) -> Report:
    report: Report = import_module(f"{__package__}.kinds.{view}").build(stages, at, request)
    if request.op and view in ("ir", "changes", "hoisting"):
        add_history(report, stages, at, request.op)
    if log := stages[at].outcome.log:
        report.below.append(Outline(f"What {stages[at].name} printed", [(0, line) for line in log.split("\n")]))
    return report
