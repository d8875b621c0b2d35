"""Carries the selected op or value from one stage or step to another."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.ir.traverse import definer, root_of, values_of
from mlirnb.pipeline.lookup import follow
from mlirnb.pipeline.stage import Stage
from mlirnb.views.identity import Subject

_MAX_CHANGES = 12
"""Following an op parses each stage on the way, so a longer jump lets go of it."""


def followed(subject: Subject, stages: Sequence[Stage], shown: Stage, target: Stage) -> Subject | None:
    """What stands in `target` for an op or value that was clicked in a view of `shown`. Either may be a step."""
    home = _home(subject, shown)
    if not home:
        return None
    route, start, end = _route(stages, home, target)
    if sum(stage.changed for stage in route[min(start, end) + 1 : max(start, end) + 1]) > _MAX_CHANGES:
        return None
    if isinstance(subject, Operation):
        return follow(subject, route, start, end)
    owner = definer(subject)
    twin = follow(owner, route, start, end)
    # Where a pass adds or drops values, as a conversion does, a position no longer tells which is which.
    if not twin or len(values_of(twin)) != len(values_of(owner)):
        return None
    return values_of(twin)[values_of(owner).index(subject)]


def _home(subject: Subject, shown: Stage) -> Stage | None:
    """The stage that has the subject. A view may also draw the stage before, or IR of no stage, like the back end's."""
    module = root_of(subject if isinstance(subject, Operation) else definer(subject))
    for stage in (shown, shown.previous or shown):
        if module is stage.module:
            return stage
    return None


def _route(stages: Sequence[Stage], start: Stage, end: Stage) -> tuple[list[Stage], int, int]:
    """The pipeline with the steps that are needed to hold both, and the index of each in it."""
    opened = {start.parent, end.parent}
    route = [each for stage in stages for each in (stage.steps if stage in opened else [stage])]

    def index(stage: Stage) -> int:
        return route.index(stage.steps[-1] if stage in opened else stage)

    return route, index(start), index(end)
