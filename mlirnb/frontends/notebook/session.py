"""What each message from the browser does to one live view.

A message picks among what the cell already named. It never names a pass, a program or a path.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import replace

from xdsl.ir import Operation

from mlirnb.frontends.notebook.controls import MAX_SETTING, NOALIAS, live_html, pass_switch
from mlirnb.frontends.notebook.scene import Scene
from mlirnb.ir.origin import line_of
from mlirnb.pipeline.job import Job, PassError
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.advice.explained import run_explained
from mlirnb.result import Result
from mlirnb.views.identity import Ids
from mlirnb.views.overview import opening_stage
from mlirnb.views.render.folding import FIRST_ROWS, Window, fold, matching_rows, same_rows
from mlirnb.views.render.html_listing import UNFOLD_ROWS
from mlirnb.views.report import Report, Request
from mlirnb.views.table import METADATA

_ROWS_AROUND_LINE = 10
_ADDRESS = re.compile(r"([0-9]{1,9})(?:\.[0-9]{1,9})?")


class Session:
    """The state of one live view.

    `other_options` is the magic's name and those of its options that no control changes. `has_run_option` says that
    `--run` is among them, and with it the `--function` to call. No message runs the IR.
    """

    def __init__(
        self,
        result: Result,
        view: str,
        function: str | None,
        other_options: str = "",
        has_run_option: bool = False,
        stage: str | None = None,
        metadata: bool = False,
        line: int | None = None,
    ) -> None:
        shown = opening_stage(view, result.stages) if stage is None else result.stage(stage)
        settings = {METADATA: 1} if metadata else {}
        self.scene = Scene(result.job, result, view, shown, None, settings, line=line).with_function(function)
        self.window = Window(FIRST_ROWS)
        self.ids = Ids()
        self._other_options = other_options or f"%%{result.job.language.name}"
        self._has_run_option = has_run_option
        self._results = {result.job: result}

    @property
    def view(self) -> str:
        return self.scene.view

    @property
    def stage(self) -> Stage:
        return self.scene.stage

    @property
    def request(self) -> Request:
        return self.scene.request

    @property
    def report(self) -> Report:
        return self.scene.report

    def handle(self, message: Mapping[str, object]) -> dict[str, object]:
        """If this raises, the session is as it was, and so still what the browser shows."""
        if message.get("action") == "copy":
            return {"copy": self._text_to_copy(message.get("value"))}
        before = self.scene, self.window, self.ids
        try:
            self._act(message)
            selected = self.scene.selected
            return {"html": self.html(), "selected": self.ids.of(selected) if selected else None}
        except BaseException:
            self.scene, self.window, self.ids = before
            raise

    def html(self) -> str:
        return live_html(self.scene, self.window, self.ids)

    def _act(self, message: Mapping[str, object]) -> None:
        scene, key, value = self.scene, str(message.get("key")), str(message.get("value", ""))
        number = _whole_number(value)
        match message.get("action"):
            case "view" if value in scene.views:
                self._turn_to(scene.in_view(value))
            case "stage" | "step" if stage := self._stage_at(value):
                self._turn_to(scene.at_stage(stage))
            case "steps" if stage := self._stage_at(key):
                self._turn_to(scene.with_steps_toggled(stage))
            case "function":
                self._turn_to(scene.with_function(value))
            case "line":
                self._turn_to(replace(scene, line=number or None))
            case "set" if number is not None:
                self._set(key, min(number, MAX_SETTING))
            case "reset":
                self.scene = replace(scene, settings={name: n for name, n in scene.settings.items() if name != key})
            case "select" if number is not None:
                self._select(number, _whole_number(message.get("row")))
            case "search":
                self._list(None if value else FIRST_ROWS)
                self.window = Window(FIRST_ROWS, search=value)
            case "match":
                step = -1 if value == "previous" else 1
                self.window = self.window._replace(match=self.window.match + step)
            case "unfold" if number is not None:
                size = _whole_number(message.get("size")) or UNFOLD_ROWS
                self._unfold(number, number + min(size, UNFOLD_ROWS))
            case "more" if scene.rows is not None:
                self._list(scene.rows + UNFOLD_ROWS)
                self.window = self.window._replace(limit=self.scene.rows)
            case "reveal" if number is not None:
                self._reveal(number)

    def _stage_at(self, address: str) -> Stage | None:
        """Only a number such as `3` or `3.12` will do. Looking for a name would run each pipeline for its steps."""
        found, result = _ADDRESS.fullmatch(address), self.scene.result
        if not found or int(found[1]) >= len(result.stages):
            return None
        return result.stage(address)

    def _turn_to(self, scene: Scene) -> None:
        """Shows a scene with other rows. Opened folds are forgotten, and a late click on an old row selects nothing."""
        search = self.window.search
        self.scene, self.ids = replace(scene, rows=None if search else FIRST_ROWS), self.ids.successor()
        self.window = Window(FIRST_ROWS, search=search)

    def _list(self, rows: int | None) -> None:
        """Lists enough functions for this many rows, or all."""
        if rows != self.scene.rows:
            self._relist(replace(self.scene, rows=rows))

    def _relist(self, scene: Scene) -> None:
        """Shows a scene that may list other functions. The rows that were unfolded stay so, wherever they now are."""
        before, self.scene = self.report, scene
        if before.unlisted or self.report.unlisted:
            self.window = self.window._replace(opened=same_rows(self.window.opened, before.rows, self.report.rows))

    def _select(self, number: int, row: int | None) -> None:
        """Selects the op or value with this id, or lets go of it if it was selected."""
        subject = self.ids.subject(number)
        if subject is None:
            return
        if isinstance(subject, Operation):
            # Its history counts as a finding, which would fold the rest of a plain listing away.
            rows = self.report.rows
            items = fold(rows, self.window, matching_rows(rows, self.window))
            self.window = self.window._replace(opened={item for item in items if isinstance(item, int)})
        elif row is not None:
            self._unfold(row, row + 1)
        self._relist(replace(self.scene, selected=None if subject is self.scene.selected else subject))

    def _unfold(self, start: int, end: int) -> None:
        self.window = self.window._replace(opened={*self.window.opened, *range(start, end)})

    def _reveal(self, line: int) -> None:
        """Unfolds the first row that comes from this source line, with the rows around it."""
        for at, row in enumerate(self.report.rows):
            if any(side.op and side.numbered and line_of(side.op) == line for side in row.sides):
                self._unfold(at - _ROWS_AROUND_LINE, at + _ROWS_AROUND_LINE)
                return
        if self.report.unlisted:
            self._list(None)
            self._reveal(line)

    def _set(self, key: str, number: int) -> None:
        scene = self.scene
        passes = {pass_switch(at): at for at in range(len(scene.job.passes))}
        if key == NOALIAS:
            self._rerun(replace(scene, job=replace(scene.job, assume_noalias=bool(number))))
        elif key in passes:
            off = scene.off - {passes[key]} if number else scene.off | {passes[key]}
            self._rerun(replace(scene, off=off))
        else:
            self.scene = replace(scene, settings={**scene.settings, key: number})

    def _rerun(self, scene: Scene) -> None:
        passes = tuple(spec for at, spec in enumerate(scene.job.passes) if at not in scene.off)
        result, failure = self._run(replace(scene.job, passes=passes))
        self._turn_to(scene.with_result(result, failure))

    def _run(self, job: Job) -> tuple[Result, str]:
        """The result, as far as the passes got, and the error that stopped them."""
        if job not in self._results:
            try:
                self._results[job] = Result(job, run_explained(job))
            except PassError as error:
                return Result(job, error.stages), str(error)
        return self._results[job], ""

    def _text_to_copy(self, what: object) -> str:
        if what == "magic":
            return self._magic_line()
        offer = self.report.offer
        if what == "offer" and offer:
            _, edited_ir = offer
            return edited_ir()
        return self.stage.ir

    def _magic_line(self) -> str:
        """The line of a cell that would open on what is shown now."""
        scene, job = self.scene, self.scene.result.job
        words = [word for spec in job.passes for word in ("--pass", str(spec))]
        if job.assume_noalias:
            words.append("--assume-noalias")
        stage = None if scene.stage is opening_stage(scene.view, scene.result.stages) else scene.address
        if stage is not None:
            words += ["--stage", stage]
        default_view = "run" if self._has_run_option else scene.result.views(None, stage)[0]
        if scene.view != default_view and scene.displaced_view != "run":
            words += ["--show", scene.view]
        function = scene.request.function
        if function and not self._has_run_option:
            words += ["--function", function]
        if scene.request.line:
            words += ["--line", str(scene.line)]
        if scene.settings.get(METADATA):
            words.append("--metadata")
        magic, _, rest = self._other_options.partition(" ")
        return " ".join(filter(None, (magic, shlex.join(words), rest)))


def _whole_number(given: object) -> int | None:
    text = str(given)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None
