"""What the frame around a view needs to know of a pipeline. It holds no IR."""

from collections.abc import Sequence
from typing import NamedTuple

from mlirnb.stage import Stage
from mlirnb.views.table import VIEWS


class Chip(NamedTuple):
    """One stage in the strip."""

    name: str
    summary: str
    is_idle: bool
    view: str
    has_casts: bool

    @staticmethod
    def of(stage: Stage) -> "Chip":
        is_idle = bool(stage.previous) and not (stage.changed or stage.remarks)
        return Chip(stage.name, stage.summary, is_idle, stage.view, stage.mentions("unrealized_conversion_cast"))


def stage_for(view: str, stages: Sequence[Stage | Chip]) -> int:
    """The last stage whose pass the view belongs to, or else the last of all."""
    owners = [at for at, stage in enumerate(stages) if stage.view == view and view not in ("ir", "changes")]
    if view == "buffers":
        owners = [at - 1 for at, stage in enumerate(stages) if stage.name == "one-shot-bufferize"][:1]
    return owners[-1] if owners else len(stages) - 1


def views_of(chips: Sequence[Chip], at: int, language: str, source: str) -> list[str]:
    """The views that have something to say about a stage."""
    owned = {chip.view for chip in chips}
    worthwhile = {
        "changes": len(chips) > 1,
        "hoisting": "hoisting" in owned,
        "buffers": "tensor<" in source,
        "mapping": "mapping" in owned or chips[at].has_casts,
        "perf": "perf" in owned or "amdg" in source,
    }
    return [name for name, view in VIEWS.items() if language in view.languages and worthwhile.get(name, True)]
