"""Carries the selected op or value from one stage to another."""

from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.ir.traverse import definer, values_of
from mlirnb.pipeline.lookup import follow
from mlirnb.pipeline.stage import Stage
from mlirnb.views.identity import Subject


def followed(subject: Subject, stages: Sequence[Stage], shown: int, target: int) -> Subject | None:
    """What stands in stage `target` for an op or value that was clicked in a view of stage `shown`."""
    home = _home(subject, stages, shown)
    if home is None:
        return None
    if isinstance(subject, Operation):
        return follow(subject, stages, home, target)
    owner = definer(subject)
    twin = follow(owner, stages, home, target)
    # Where a pass adds or drops values, as a conversion does, a position no longer tells which is which.
    if not twin or len(values_of(twin)) != len(values_of(owner)):
        return None
    return values_of(twin)[values_of(owner).index(subject)]


def _home(subject: Subject, stages: Sequence[Stage], shown: int) -> int | None:
    """The stage that has the subject. A view may also draw the stage before, or IR of no stage, like the back end's."""
    for at in (shown, max(shown - 1, 0)):
        listing = stages[at].listing
        if subject in listing.starts or subject in listing.names:
            return at
    return None
