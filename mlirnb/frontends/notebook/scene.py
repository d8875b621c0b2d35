"""What a live view shows. A click makes a new scene, so one that is interrupted leaves the old one whole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.frontends.notebook.selection import followed
from mlirnb.pipeline.job import Job
from mlirnb.pipeline.stage import Stage
from mlirnb.result import Result
from mlirnb.views.function_choice import FunctionChoice
from mlirnb.views.identity import Subject
from mlirnb.views.overview import stage_after_tab, stage_for, views_of
from mlirnb.views.report import Report, Request, unavailable
from mlirnb.views.table import VIEWS, build_report


@dataclass(frozen=True)
class Scene:
    """One view of one stage, with all that the reader has picked and set."""

    job: Job
    """With all of the cell's passes, also those that are `off`."""
    result: Result
    view: str
    at: int
    picked_function: FunctionChoice | None
    settings: Mapping[str, int]
    selected: Subject | None = None
    off: frozenset[int] = frozenset()
    failure: str = ""
    """Why the pipeline stopped early, once the switches had changed it."""
    displaced_view: str | None = None
    """The view that the reader was on until the switches took its tab away. It comes back with its tab."""

    @property
    def stage(self) -> Stage:
        return self.result.stages[self.at]

    @property
    def views(self) -> list[str]:
        return views_of(self.result.stages, self.at, self.job.language.name, self.job.source.text)

    @cached_property
    def request(self) -> Request:
        """Where the picked function is not in this stage, all are shown."""
        return Request(
            function=self.function_name_at(self.at),
            op=self.selected if isinstance(self.selected, Operation) else None,
            value=self.selected if isinstance(self.selected, SSAValue) else None,
            settings=self.settings,
        )

    @cached_property
    def report(self) -> Report:
        stages, request = self.result.stages, self.request
        try:
            if self.at == stage_for(self.view, stages) and request == Request(request.function):
                return self.result.report(self.view, request.function)  # the static copy has built it
            return build_report(self.view, stages, self.at, request)
        except Error as error:
            return unavailable(str(error))

    def function_name_at(self, at: int) -> str | None:
        """What a stage calls the picked function, if it has it."""
        if not self.picked_function:
            return None
        return self.picked_function.name_at(self.result.stages, at)

    def with_function(self, name: str | None) -> "Scene":
        return replace(self, picked_function=FunctionChoice.named(name, self.result.stages, self.at), selected=None)

    def in_view(self, view: str) -> "Scene":
        scene = self._moved(view, stage_after_tab(view, self.result.stages, self.at))
        return replace(scene, displaced_view=None)

    def at_stage(self, at: int) -> "Scene":
        """A reader who is on a stage's own view gets the next stage's own view."""
        if self.view == self.stage.view or VIEWS[self.view].needs_its_pass:
            return self._moved(self.result.stages[at].view, at)
        return self._moved(self.view, at)

    def _moved(self, view: str, at: int) -> "Scene":
        selected = followed(self.selected, self.result.stages, self.at, at) if self.selected else None
        return replace(self, view=view, at=at, selected=selected)

    def with_result(self, result: Result, failure: str) -> "Scene":
        """After the switches have changed the pipeline. With the same passes as before, the view and stage stay."""
        stages = result.stages
        picked = self.picked_function.in_other_run(stages) if self.picked_function else None
        scene = replace(self, result=result, picked_function=picked, selected=None, failure=failure)
        has_same_passes = [stage.spec for stage in stages] == [stage.spec for stage in self.result.stages]
        if has_same_passes and scene.view in scene.views:
            return scene
        wanted = self.displaced_view or self.view
        scene = replace(scene, view=wanted, at=stage_for(wanted, stages), displaced_view=None)
        if wanted in scene.views:
            return scene
        view = stages[-1].view
        return replace(scene, view=view, at=stage_for(view, stages), displaced_view=wanted)
