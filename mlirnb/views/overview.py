"""Which views go with which stages of a pipeline."""

from collections.abc import Sequence

from mlirnb.pipeline.stage import Stage
from mlirnb.views.table import VIEWS


def stage_for(view: str, stages: Sequence[Stage]) -> int:
    """The last stage whose pass the view belongs to, or else the last of all."""
    owners = [at for at, stage in enumerate(stages) if stage.view == view and view not in ("ir", "changes")]
    if view == "buffers":
        owners = [at - 1 for at, stage in enumerate(stages) if stage.name == "one-shot-bufferize"][:1]
    return owners[-1] if owners else len(stages) - 1


def views_of(stages: Sequence[Stage], at: int, language: str, source: str) -> list[str]:
    """The views that have something to say about a stage."""
    owned = {stage.view for stage in stages}
    worthwhile = {
        "changes": len(stages) > 1,
        "hoisting": "hoisting" in owned,
        "buffers": "tensor<" in source,
        "mapping": "mapping" in owned or stages[at].mentions("unrealized_conversion_cast"),
        "perf": "perf" in owned or "amdg" in source,
    }
    return [name for name, view in VIEWS.items() if language in view.languages and worthwhile.get(name, True)]
