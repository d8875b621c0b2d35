"""The state of one live view, and what each click does to it.

A message from the browser picks among what the cell already named. It never names a pass, a program or a path.
"""

import shlex
from dataclasses import replace
from typing import Any

from xdsl.ir import SSAValue

from mlirnb.analysis.calls import function_of
from mlirnb.errors import Error
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.origin import line_of, name_of
from mlirnb.ir.traverse import definer
from mlirnb.notebook.controls import live_html
from mlirnb.notebook.selection import followed
from mlirnb.pipeline import PassError, run_job
from mlirnb.result import Result
from mlirnb.stage import Stage
from mlirnb.views.folding import FIRST_ROWS, Window
from mlirnb.views.identity import Ids, Subject
from mlirnb.views.overview import stage_for, views_of
from mlirnb.views.report import Report, Request
from mlirnb.views.table import build_report

_UNFOLD_ROWS = 200
_MAX_SETTING = 10**6


class Session:
    def __init__(self, result: Result, view: str, function: str | None, other_options: str = "") -> None:
        self.result, self.view, self.other_options = result, view, other_options
        self.job = result.job
        self.off: frozenset[int] = frozenset()
        self.request, self.window = Request(function), Window(FIRST_ROWS)
        self.failure = ""
        self.ids = Ids()
        self._results = {result.job: result}
        self._at: int | None = None
        self._report: Report | None = None

    @property
    def at(self) -> int:
        return stage_for(self.view, self.result.stages) if self._at is None else self._at

    @property
    def stage(self) -> Stage:
        return self.result.stages[self.at]

    @property
    def report(self) -> Report:
        if not self._report:
            try:
                if self._at is None and self.request == Request(self.request.function):
                    self._report = self.result.report(self.view, self.request.function)
                else:
                    self._report = build_report(self.view, self.result.stages, self.at, self.request)
            except Error as error:
                self._report = Report("This view is not available here.", str(error))
        return self._report

    def handle(self, message: dict[str, Any]) -> dict[str, Any]:
        action, value = message.get("action"), str(message.get("value", ""))
        number = min(int(value), _MAX_SETTING) if value.isascii() and value.isdigit() and len(value) < 10 else 0
        if action == "copy":
            return {"copy": self._copy(value), "what": value}
        if action == "view" and value in self.views():
            self._open(value)
        elif action == "stage" and number < len(self.result.stages):
            follows = self.view == self.stage.view or self.view == "hoisting"
            self._step(number)
            self.view = self.stage.view if follows else self.view
        elif action == "set":
            self._set(str(message.get("key")), number)
        elif action == "select":
            self._select(self.ids.subject(number))
        elif action == "function":
            self._ask(function=value or None)
            self.window = Window(FIRST_ROWS)
        elif action == "search":
            self.window = Window(FIRST_ROWS, search=value)
        elif action == "unfold":
            self._unfold(number, _UNFOLD_ROWS)
        elif action == "reveal":
            rows = (at for at, row in enumerate(self.report.rows) if row.op and line_of(row.op) == number)
            self._unfold(max(0, next(rows, 0) - 10), 20)
        subject = self.request.value or self.request.op
        selected = self.ids.of(subject) if subject else None
        return {"html": self.html(), "selected": selected, "line": number if action == "reveal" else None}

    def _ask(self, **changes: Any) -> None:
        self.request, self._report = replace(self.request, **changes), None

    def _unfold(self, start: int, count: int) -> None:
        self.window = self.window._replace(opened={*self.window.opened, *range(start, start + count)})

    def _open(self, view: str) -> None:
        at = self.at
        owned = any(stage.view == view for stage in self.result.stages) and view not in ("ir", "changes")
        if (owned and self.stage.view != view) or (view == "buffers" and not self.stage.mentions("tensor<")):
            at = stage_for(view, self.result.stages)
        self._step(at)
        self.view = view

    def _step(self, target: int) -> None:
        """The selection follows its op from stage to stage."""
        subject = self.request.value or self.request.op
        self._choose(followed(subject, self.result.stages, self.at, target) if subject else None)
        self._at, self.window = target, self.window._replace(opened=())

    def _select(self, subject: Subject | None) -> None:
        is_again = subject is self.request.op or subject is self.request.value
        self._choose(None if is_again else subject)

    def _choose(self, subject: Subject | None) -> None:
        if isinstance(subject, SSAValue):
            is_listed = subject in self.stage.listing.names
            name = self.stage.listing.names.get(subject) or f"%{name_of(subject)}"
            function = symbol_name(function_of(definer(subject))) if is_listed else None
            self._ask(op=None, value=subject, clicked=(name, function))
        else:
            self._ask(op=subject, value=None, clicked=None)

    def _set(self, key: str, number: int) -> None:
        passes = {f"pass-{at}": at for at in range(len(self.job.passes))}
        if key == "assume-noalias":
            self.job = replace(self.job, assume_noalias=bool(number))
            self._rerun(self._at)
        elif key in passes:
            self.off = self.off - {passes[key]} if number else self.off | {passes[key]}
            self._rerun(None)
        else:
            self._ask(settings={**self.request.settings, key: number})

    def _rerun(self, at: int | None) -> None:
        job = replace(self.job, passes=tuple(spec for n, spec in enumerate(self.job.passes) if n not in self.off))
        try:
            if job not in self._results:
                self._results[job] = Result(job, run_job(job))
            self.result, self.failure = self._results[job], ""
            self._at = at if (at or 0) < len(self.result.stages) else None
        except PassError as error:
            self.result, self.failure, self._at = Result(job, error.stages), str(error), None
        if self.view not in self.views():
            self.view = self.result.stages[-1].view
        self._choose(None)

    def views(self) -> list[str]:
        return views_of(self.result.stages, self.at, self.job.language.name, self.job.source.text)

    def _copy(self, what: str) -> str:
        if what == "magic":
            return self._magic_line()
        return self.report.offer[1]() if what == "offer" and self.report.offer else self.stage.ir

    def _magic_line(self) -> str:
        job = self.result.job
        words = [word for spec in job.passes for word in ("--pass", str(spec))] + [
            "--assume-noalias"
        ] * job.assume_noalias
        words += ["--show", self.view] * (self.view != self.result.stages[-1].view)
        words += ["--function", self.request.function] if self.request.function else []
        magic, _, rest = (self.other_options or f"%%{job.language.name}").partition(" ")
        return " ".join(filter(None, (magic, shlex.join(words), rest)))

    def html(self) -> str:
        return live_html(self)
