"""What a run gives the user."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.memory.aliases import Alias
from mlirnb.analysis.memory.effects import Access
from mlirnb.ir.message import counted
from mlirnb.ir.pickling import Fields, HoldsIr
from mlirnb.ir.traverse import definer, walk
from mlirnb.passes.base import Remark
from mlirnb.pipeline.address import Address, address_of, find_stage, stages_to
from mlirnb.pipeline.job import Job
from mlirnb.pipeline.log_notes import notes_on, notes_on_log
from mlirnb.pipeline.lookup import current_name, find_function, find_value
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import record_of
from mlirnb.views.overview import opening_stage, stage_for
from mlirnb.views.render import json, text
from mlirnb.views.render.folding import FIRST_ROWS, Window
from mlirnb.views.render.frame import static_html, with_style
from mlirnb.views.report import Report, Request
from mlirnb.views.table import METADATA, build_report, check_view
from mlirnb.views.timeline.panel import entries_as_json

if TYPE_CHECKING:
    from mlirnb.analysis.bufferization.state import AnalysisState
    from mlirnb.pipeline.run import Run
    from mlirnb.questions.advice.trials import Fix
    from mlirnb.questions.execution.verdict import Verdict
    from mlirnb.questions.memory import Memory
    from mlirnb.questions.perf import PerfReport

Show = str | Iterable[str] | None

_VIEWS_OF_ALL_PASSES = frozenset({"pipeline", "run", "source"})
"""These hide no pass, so their text needs no summary."""


class Result(HoldsIr):
    """The stages of one pipeline, and the questions that can be asked of the last. Treat its IR as read-only."""

    def __init__(self, job: Job, stages: Sequence[Stage]) -> None:
        self.job = job
        self.stages = list(stages)
        """The input, then one for each pass."""
        self._reports: dict[Hashable, Report] = {}

    @property
    def ir(self) -> str:
        """The final IR in custom form, with the user's names."""
        return self.stages[-1].ir

    @property
    def module(self) -> Operation:
        return self.stages[-1].module

    @property
    def remarks(self) -> list[Remark]:
        return [remark for stage in self.stages for remark in stage.remarks]

    @property
    def notes(self) -> list[str]:
        """If the input is a log: which dumps were skipped, and what is assumed where the final IR is incomplete."""
        return [*notes_on_log(self.stages), *notes_on(self.stages[-1])]

    def alias(self, first: str | SSAValue, second: str | SSAValue, function: str | None = None) -> Alias:
        """Whether two buffers or pointers overlap: `.verdict` is "no", "may" or "must", and `.reason` says why."""
        stage = self.stages[-1]
        return stage.analyses.aliases.of_values(find_value(stage, first, function), find_value(stage, second, function))

    def effects(self, subject: str | SSAValue | Operation, function: str | None = None) -> list[Access]:
        """What an op does to memory, with all that it holds or calls. Name it by a result, or a function by `@name`."""
        stage = self.stages[-1]
        if isinstance(subject, str) and subject.startswith("@"):
            subject = find_function(stage.module, subject)
        op = subject if isinstance(subject, Operation) else definer(find_value(stage, subject, function))
        return stage.analyses.effects.within(walk(op))

    def bufferization(self) -> "AnalysisState":
        """What One-Shot Bufferize decides, for the IR that reaches that pass or else for the final IR."""
        from mlirnb.questions.buffers import analysis_state

        check_view("buffers", self.job.language.name)
        return analysis_state(self.stages, stage_for("buffers", self.stages))

    def memory(self, function: str | None = None) -> "Memory":
        """The allocations, copies and peak of the IR that the pipeline emits, bufferized if it is still on tensors."""
        from mlirnb.questions.memory import memory_at, stage_that_is_emitted

        check_view("buffers", self.job.language.name)
        at = stage_that_is_emitted(self.stages)
        return memory_at(self.stages, at, current_name(self.stages, at, function) if function else None)

    def fixes(self, function: str | None = None, every: bool = False) -> "list[Fix]":
        """Changes that lower the figures of `memory`, best first. Each was tried; `every` lifts the limit on trials."""
        from mlirnb.questions.advice.fixes import Advice

        check_view("buffers", self.job.language.name)
        return Advice.of(self.stages, stage_for("buffers", self.stages), function, every).fixes

    def perf(self, function: str | None = None) -> "PerfReport":
        """What the AMDGPU back end gives a function, and its hints beside those for the IR as written."""
        from mlirnb.questions.perf import perf_of

        check_view("perf", self.job.language.name)
        return perf_of(self.stages, stage_for("perf", self.stages), function)

    def run(self, *arguments: object, function: str | None = None, timeout: float = 10) -> "Run":
        """Call a function of the final IR: the one that is named, or `main`, or the only public one."""
        return self.stages[-1].run(*arguments, function=function, timeout=timeout)

    def compare(self, *arguments: object, function: str | None = None, timeout: float = 10) -> "Verdict":
        """Call that function at every stage, and find the first that differs. Without arguments, they are generated."""
        from mlirnb.questions.execution.recording import record_comparison

        self._reports.clear()
        return record_comparison(self.stages, arguments, function, timeout)

    def measure(self, timeout: float = 10) -> None:
        """Count how often ops run on the latest comparison's first usable input, for the Hoisting view."""
        from mlirnb.questions.execution.recording import record_counts

        self._reports.clear()
        record_counts(self.stages, timeout)

    @property
    def verdict(self) -> "Verdict | None":
        """That of the latest comparison, which the Run view shows."""
        return record_of(self.stages).verdict

    def stage(self, address: Address) -> Stage:
        """A stage or a step, by its pass, as in `"cse"` or `"sroa#2"`, or by its number, as in `3` or `"3.12"`."""
        return find_stage(self.stages, address)

    def locate(self, address: Address) -> tuple[Sequence[Stage], int]:
        """The stages as views take them in order to show this one, and its index among them."""
        stage = self.stage(address)
        stages = stages_to(self.stages, stage)
        return stages, stages.index(stage)

    def views(self, show: Show = None, stage: Address | None = None) -> list[str]:
        """The names in `show`, checked; by default the view that belongs to the stage's pass, or to the last."""
        names = [name.strip() for name in show.split(",")] if isinstance(show, str) else list(show or ())
        for name in names:
            check_view(name, self.job.language.name)
        if names:
            return names
        if stage is not None:
            return [self.stage(stage).view]
        if self.job.source.compiled_from and self.stages[-1].view != "perf":
            return ["source"]
        if self.stages[-1].is_dump and len(self.stages) > 1:
            return ["pipeline"]
        return [self.stages[-1].view]

    def report(
        self,
        view: str,
        function: str | None = None,
        stage: Address | None = None,
        metadata: bool = False,
        line: int | None = None,
        rows: int | None = None,
    ) -> Report:
        """`metadata` keeps that in listings. `line` leaves the Pipeline view with the passes that touched it.

        With `rows`, the report may lack what would be folded away at that length.
        """
        stages, at = self._shown(view, stage)
        key = (view, function, stages[at], metadata, line, rows)
        if key not in self._reports:
            request = Request(function, settings={METADATA: 1} if metadata else {}, line=line, rows=rows)
            self._reports[key] = build_report(view, stages, at, request)
        return self._reports[key]

    def _shown(self, view: str, stage: Address | None) -> tuple[Sequence[Stage], int]:
        shown = opening_stage(view, self.stages) if stage is None else self.stage(stage)
        stages = stages_to(self.stages, shown)
        return stages, stages.index(shown)

    def to_text(
        self,
        show: Show = None,
        function: str | None = None,
        rows: int | None = None,
        stage: Address | None = None,
        metadata: bool = False,
        line: int | None = None,
    ) -> str:
        """`rows` folds a longer listing down to about that many. Several passes get a summary first."""
        views = self.views(show, stage)
        reports = [self.report(view, function, stage, metadata, line, rows) for view in views]
        if len(self.stages) > 2 and stage is None and _VIEWS_OF_ALL_PASSES.isdisjoint(views):
            from mlirnb.views.kinds.pipeline import summary

            reports.insert(0, summary(self.stages))
        return "\n".join(text.to_text(report, Window(rows)) for report in reports)

    def to_html(
        self,
        show: Show = None,
        function: str | None = None,
        rows: int | None = None,
        stage: Address | None = None,
        metadata: bool = False,
        line: int | None = None,
    ) -> str:
        pieces = []
        for view in self.views(show, stage):
            report = self.report(view, function, stage, metadata, line, rows)
            pieces.append(static_html(report, view, *self._shown(view, stage), Window(rows)))
        return with_style("".join(pieces))

    def to_dict(
        self,
        show: Show = None,
        function: str | None = None,
        stage: Address | None = None,
        metadata: bool = False,
        line: int | None = None,
    ) -> dict[str, Any]:
        """With `stage`, the key `ir` and the views are those of that stage."""
        reports = {view: self.report(view, function, stage, metadata, line) for view in self.views(show, stage)}
        whole = json.to_dict(self.stages, reports)
        if stage is not None:
            shown = self.stage(stage)
            whole |= {"ir": shown.ir, "stage": address_of(self.stages, shown)}
        if "pipeline" in reports:
            whole["pipeline"] = entries_as_json(reports["pipeline"])
        if "buffers" in reports and (memory := _memory_as_json(*self._shown("buffers", stage), function)):
            whole["memory"] = memory
        if "perf" in reports:
            from mlirnb.questions.perf import resources_as_json

            whole["resources"] = resources_as_json(*self._shown("perf", stage), function)
        if self.notes:
            whole["notes"] = self.notes
        return whole

    def lasting_fields(self) -> Fields:
        return vars(self) | {"_reports": {}}

    def _repr_mimebundle_(self, **ignored: object) -> dict[str, str]:
        return {"text/plain": self.to_text(rows=FIRST_ROWS), "text/html": self.to_html(rows=FIRST_ROWS)}

    def __repr__(self) -> str:
        dumps = sum(stage.is_dump for stage in self.stages)
        parts = [f"a log of {counted(dumps, 'stage')}"] if dumps else []
        parts += map(str, self.job.passes)
        return f"<mlirnb.Result of {', '.join(parts) or 'no pass'}>"


def _memory_as_json(stages: Sequence[Stage], at: int, function: str | None) -> dict[str, object] | None:
    from mlirnb.views.buffers.json import account_as_json

    return account_as_json(stages, at, function)


def _run_stage(stage: Stage, arguments: Sequence[object], function: str | None, timeout: float) -> "Run":
    from mlirnb.questions.execution.running import run

    return run(stage, arguments, function, timeout)


Stage.runner = _run_stage
