"""Carries the selected op or value from one stage to another."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.ir.traverse import definer, values_of
from mlirnb.pipeline.stage import Stage
from mlirnb.views.identity import Subject


def followed(subject: Subject, stages: Sequence[Stage], shown: int, target: int) -> Subject | None:
    """What stands in stage `target` for an op or value that was clicked in a view of stage `shown`."""
    home = _home(subject, stages, shown)
    if home is None:
        return None
    if isinstance(subject, Operation):
        return _twin(subject, stages, home, target)
    owner = definer(subject)
    twin = _twin(owner, stages, home, target)
    # Where a pass adds or drops values, as a conversion does, a position no longer tells which is which.
    if not twin or len(values_of(twin)) != len(values_of(owner)):
        return None
    return values_of(twin)[values_of(owner).index(subject)]


def _home(subject: Subject, stages: Sequence[Stage], shown: int) -> int | None:
    """A view also draws the stage before, and IR that is in no stage, such as the back end's."""
    for at in (shown, max(shown - 1, 0)):
        listing = stages[at].listing
        if subject in listing.starts or subject in listing.names:
            return at
    return None


def _twin(op: Operation, stages: Sequence[Stage], home: int, target: int) -> Operation | None:
    steps = [stages[at].lineage.later for at in range(home + 1, target + 1)]
    steps += [stages[at].lineage.earlier for at in range(home, target, -1)]
    for twins in steps:
        if op not in twins:
            return None
        op = twins[op]
    return op
