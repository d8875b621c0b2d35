"""What a live view shows. A click makes a new scene, so one that is interrupted leaves the old one whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.frontends.notebook.selection import followed
from mlirnb.pipeline.address import address_of, stages_to
from mlirnb.pipeline.job import Job
from mlirnb.pipeline.lookup import functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.result import Result
from mlirnb.views.function_choice import FunctionChoice
from mlirnb.views.identity import Subject
from mlirnb.views.overview import opening_stage, stage_after_tab, views_of
from mlirnb.views.render.folding import FIRST_ROWS
from mlirnb.views.render.stage_bar import PIPELINE_VIEW
from mlirnb.views.report import Report, Request, unavailable
from mlirnb.views.table import VIEWS, build_report


@dataclass(frozen=True)
class Scene:
    """One view of one stage or step, with all that the reader has picked and set."""

    job: Job
    """With all of the cell's passes, also those that are `off`."""
    result: Result
    view: str
    stage: Stage
    picked_function: FunctionChoice | None
    settings: Mapping[str, int]
    selected: Subject | None = None
    line: int | None = None
    """The line by which the Pipeline view is filtered."""
    off: frozenset[int] = frozenset()
    failure: str = ""
    """Why the pipeline stopped early, once the switches had changed it."""
    displaced_view: str | None = None
    """The view that the reader was on until the switches took its tab away. It comes back with its tab."""
    rows: int | None = FIRST_ROWS
    """How many rows the report must have enough functions for. A search needs them all."""

    @cached_property
    def stages(self) -> Sequence[Stage]:
        """The pipeline as views take it: if a step is shown, the steps stand in place of their parent."""
        return stages_to(self.result.stages, self.stage)

    @property
    def at(self) -> int:
        return self.stages.index(self.stage)

    @property
    def address(self) -> str:
        return address_of(self.result.stages, self.stage)

    @property
    def _outer_at(self) -> int:
        """The index among the result's stages of the one that is shown, or whose step is."""
        return self.result.stages.index(self.stage.parent or self.stage)

    @property
    def views(self) -> list[str]:
        """A step has the tabs of its parent too."""
        language, text = self.job.language.name, self.job.source.text
        own = views_of(self.stages, self.at, language, text)
        if not self.stage.parent:
            return own
        return list(dict.fromkeys(own + views_of(self.result.stages, self._outer_at, language, text)))

    @cached_property
    def request(self) -> Request:
        """Where the picked function is not in this stage, all are shown."""
        return Request(
            function=self._function_name(),
            op=self.selected if isinstance(self.selected, Operation) else None,
            value=self.selected if isinstance(self.selected, SSAValue) else None,
            settings=self.settings,
            line=self.line if self.view == PIPELINE_VIEW else None,
            rows=self.rows,
        )

    @cached_property
    def report(self) -> Report:
        request = self.request
        try:
            is_as_opened = request == Request(request.function, rows=FIRST_ROWS)
            if is_as_opened and self.stage is opening_stage(self.view, self.result.stages):
                return self.result.report(self.view, request.function, rows=FIRST_ROWS)  # the static copy has built it
            return build_report(self.view, self.stages, self.at, request)
        except Error as error:
            return unavailable(str(error))

    @property
    def is_readable(self) -> bool:
        return _functions_of(self.stage) is not None

    @property
    def function_names(self) -> list[str]:
        """Those that the reader may pick. The Pipeline view has the input's too, which a pass may have removed."""
        stages = [self.result.stages[0], self.stage] if self.view == PIPELINE_VIEW else [self.stage]
        return list(dict.fromkeys(name for stage in stages for name in _functions_of(stage) or ()))

    def _function_name(self) -> str | None:
        """What this stage calls the picked function, if it has it."""
        if not self.picked_function:
            return None
        name = self.picked_function.name_at(self.stages, self.at) if self.is_readable else None
        if self.view == PIPELINE_VIEW:  # it is about all stages
            return name or self.picked_function.name
        return name

    def with_function(self, name: str | None) -> "Scene":
        return replace(self, picked_function=FunctionChoice.named(name, self.stages, self.at), selected=None)

    def in_view(self, view: str) -> "Scene":
        """A reader stays on a step unless the view belongs to another stage, or does not suit the step."""
        stage = self.result.stages[stage_after_tab(view, self.result.stages, self._outer_at)]
        if stage is self.stage.parent and VIEWS[view].suits_stage(self.stage):
            stage = self.stage
        elif view == "run":
            stage = opening_stage(view, self.result.stages)
        return replace(self._moved(view, stage), displaced_view=None)

    def at_stage(self, stage: Stage) -> "Scene":
        """A reader who is on a stage's own view, or on that of all stages, gets the next stage's own view."""
        if self.view in (self.stage.view, PIPELINE_VIEW) or VIEWS[self.view].needs_its_pass:
            return self._moved(stage.view, stage)
        return self._moved(self.view, stage)

    def with_steps_toggled(self, stage: Stage) -> "Scene":
        """Opens a built-in pipeline on what its first busy step changed, or closes it."""
        if self.stage.parent is stage:
            return self.at_stage(stage)
        if not stage.steps:
            raise Error(f"{stage.name} ran no pass on this input")
        first = next((step for step in stage.steps if step.changed), stage.steps[0])
        return self._moved(first.view, first)

    def _moved(self, view: str, stage: Stage) -> "Scene":
        try:
            selected = followed(self.selected, self.result.stages, self.stage, stage) if self.selected else None
        except Error:  # a dump on the way does not parse
            selected = None
        return replace(self, view=view, stage=stage, selected=selected)

    def with_result(self, result: Result, failure: str) -> "Scene":
        """After the switches have changed the pipeline. With the same passes as before, the view and stage stay."""
        stages = result.stages
        picked = self.picked_function.in_other_run(stages) if self.picked_function else None
        scene = replace(self, result=result, picked_function=picked, selected=None, failure=failure)
        if [stage.spec for stage in stages] == [stage.spec for stage in self.result.stages]:
            scene = replace(scene, stage=self._counterpart(stages[self._outer_at]))
            if scene.view in scene.views:
                return scene
        wanted = self.displaced_view or self.view
        scene = replace(scene, view=wanted, stage=opening_stage(wanted, stages), displaced_view=None)
        if wanted in scene.views:
            return scene
        view = result.views()[0]
        return replace(scene, view=view, stage=opening_stage(view, stages), displaced_view=wanted)

    def _counterpart(self, outer: Stage) -> Stage:
        """The step of `outer` that stands for the one on show, if that ran the same steps. Otherwise `outer`."""
        parent = self.stage.parent
        if parent and [step.name for step in outer.steps] == [step.name for step in parent.steps]:
            return outer.steps[parent.steps.index(self.stage)]
        return outer


def _functions_of(stage: Stage) -> list[str] | None:
    """`None` for a dump of a log that does not parse. Its neighbours must stay within reach."""
    try:
        return list(functions_in(stage.module))
    except Error:
        return None
