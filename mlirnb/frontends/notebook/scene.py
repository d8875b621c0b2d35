"""What a live view shows. A click makes a new scene, so one that is interrupted leaves the old one whole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from xdsl.ir import Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.frontends.notebook.selection import followed
from mlirnb.pipeline.job import Job
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.result import Result
from mlirnb.views.identity import Subject
from mlirnb.views.overview import stage_for, views_of
from mlirnb.views.report import Report, Request
from mlirnb.views.table import build_report


@dataclass(frozen=True)
class Scene:
    job: Job
    """With all of the cell's passes, also those that are `off`."""
    result: Result
    view: str
    at: int
    picked_function: str | None
    settings: Mapping[str, int]
    selected: Subject | None = None
    off: frozenset[int] = frozenset()
    failure: str = ""
    """Why the pipeline stopped early, once the switches had changed it."""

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
            function=self.picked_function if self.has_picked_function(self.at) else None,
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
            return Report("This view is not available here.", str(error))

    def has_picked_function(self, at: int) -> bool:
        if not self.picked_function:
            return False
        try:
            find_function(self.result.stages[at].module, self.picked_function)
        except Error:
            return False
        return True

    def in_view(self, view: str) -> "Scene":
        """A view that belongs to one stage turns to that stage."""
        stages = self.result.stages
        is_owned = view not in ("ir", "changes") and any(stage.view == view for stage in stages)
        is_elsewhere = is_owned and self.stage.view != view
        lacks_tensors = view == "buffers" and not self.stage.mentions("tensor<")
        return self._moved(view, stage_for(view, stages) if is_elsewhere or lacks_tensors else self.at)

    def at_stage(self, at: int) -> "Scene":
        """A reader who is on a stage's own view gets the next stage's own view."""
        is_on_own_view = self.view in (self.stage.view, "hoisting")
        return self._moved(self.result.stages[at].view if is_on_own_view else self.view, at)

    def _moved(self, view: str, at: int) -> "Scene":
        selected = followed(self.selected, self.result.stages, self.at, at) if self.selected else None
        return replace(self, view=view, at=at, selected=selected)

    def with_result(self, result: Result, failure: str) -> "Scene":
        """After the switches have changed the pipeline. With the same passes as before, the stage stays."""
        has_same_passes = [stage.spec for stage in result.stages] == [stage.spec for stage in self.result.stages]
        at = self.at if has_same_passes else stage_for(self.view, result.stages)
        scene = replace(self, result=result, at=at, selected=None, failure=failure)
        if scene.view in scene.views:
            return scene
        view = result.stages[-1].view
        return replace(scene, view=view, at=stage_for(view, result.stages))
