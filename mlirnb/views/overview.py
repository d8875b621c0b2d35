"""Which views go with which stages of a pipeline."""

from collections.abc import Sequence

from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import record_of
from mlirnb.views.table import VIEWS, Shown


def stage_for(view: str, stages: Sequence[Stage]) -> int:
    """The stage that a view opens on: the last one whose pass it belongs to, or else the last of all."""
    kind = VIEWS[view]
    if kind.opens_on:
        return kind.opens_on(stages)
    for at, stage in enumerate(stages):
        if stage.name == kind.opens_before:
            return at - 1
    owners = _stages_that_own(view, stages)
    return owners[-1] if owners else len(stages) - 1


def opening_stage(view: str, stages: Sequence[Stage]) -> Stage:
    """As `stage_for`, but the Run view opens on the very step that it blames."""
    verdict = record_of(stages).verdict
    if view == "run" and verdict and verdict.culprit:
        return verdict.culprit
    return stages[stage_for(view, stages)]


def stage_after_tab(view: str, stages: Sequence[Stage], at: int) -> int:
    """The stage to show when a reader at stage `at` turns to a view."""
    owners = _stages_that_own(view, stages)
    belongs_elsewhere = bool(owners) and at not in owners
    if belongs_elsewhere or not VIEWS[view].suits_stage(stages[at]):
        return stage_for(view, stages)
    return at


def views_of(stages: Sequence[Stage], at: int, language: str, source: str) -> list[str]:
    """The views that get a tab at a stage."""
    owned = {stage.view for stage in stages}
    shown = Shown(stages[at], stages, source)
    return [
        name for name, kind in VIEWS.items() if language in kind.languages and (name in owned or kind.has_tab(shown))
    ]


def _stages_that_own(view: str, stages: Sequence[Stage]) -> list[int]:
    if VIEWS[view].suits_any_pass:
        return []
    return [at for at, stage in enumerate(stages) if stage.view == view]
