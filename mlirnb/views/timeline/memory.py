"""The Pipeline view's figures for memory: the copies and the peak of each stage that has buffers or tensors."""

from collections.abc import Mapping, Sequence

from mlirnb.errors import Error
from mlirnb.pipeline.stage import Stage
from mlirnb.views.table import SIGNS_OF_BUFFERS
from mlirnb.views.timeline.panel import Entry, MemoryUse

_MOST_STAGES = 32
"""Each one that changes the IR is parsed, and bufferized if it is on tensors."""


def add_memory(entries: Mapping[Stage, Entry], stages: Sequence[Stage], function: str | None) -> list[str]:
    """Gives the notes on what is left out."""
    first = stages[0]
    if first.language.name != "mlir" or not any(sign in first.source.text for sign in SIGNS_OF_BUFFERS):
        return []
    if sum(stage.changed for stage in stages) > _MOST_STAGES:
        return [f"Copies and peaks are counted for at most {_MOST_STAGES} stages. The Buffers view has those of any."]
    use = None
    for at, stage in enumerate(stages):
        if stage.changed or not stage.previous:
            use = _use(stages, at, function)
        entries[stage].memory = use
    return []


def _use(stages: Sequence[Stage], at: int, function: str | None) -> MemoryUse | None:
    from mlirnb.questions.memory import has_buffers, memory_at

    try:
        memory = memory_at(stages, at, function) if has_buffers(stages, at) else None
    except Error:  # bufferization fails, or the stage lacks the function
        return None
    if not memory or memory.undecided:
        return None
    copies, copied, peak = memory.totals.copies, memory.totals.copied, str(memory.totals.peak)
    return MemoryUse(copies, str(copied), copied.bytes, peak, memory.peak_bytes, memory.run is not None)
