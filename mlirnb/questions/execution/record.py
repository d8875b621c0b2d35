"""What is kept of a pipeline's latest comparison. Views only read it, so that drawing one never runs the IR."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from xdsl.ir import Operation

    from mlirnb.pipeline.stage import Stage
    from mlirnb.questions.execution.verdict import Verdict


class Counts(NamedTuple):
    """How often each op ran in one call, before a pass and after it."""

    before: dict[Operation, int]
    after: dict[Operation, int]


@dataclass
class Record:
    """Inputs are kept as words, since the caller may change its arrays later."""

    verdict: Verdict | None = None
    has_given_input: bool = False
    failing_input: Sequence[str] = ()
    measured_input: Sequence[str] = ()
    counts: dict[Stage, Counts | str] = field(default_factory=dict)
    """For each stage that hoists: its counts, or why there are none."""


def record_of(stages: Sequence[Stage]) -> Record:
    """It lives with the last stage, so another pipeline on the same input starts with an empty one."""
    last = stages[-1].parent or stages[-1]
    return last.remember(Record, Record)


def culprit_of(stages: Sequence[Stage]) -> Stage | None:
    """The first of the stages that differs. The verdict's own culprit may be a step of it."""
    verdict = record_of(stages).verdict
    if not verdict or not verdict.culprit:
        return None
    return verdict.culprit.parent or verdict.culprit


def deciding_stage(stages: Sequence[Stage]) -> int:
    """The first stage that differs, or else the last that ran. Where steps stand for their stage, it is one of them."""
    verdict = record_of(stages).verdict
    if not verdict:
        return len(stages) - 1
    if verdict.culprit and verdict.culprit in stages:
        return stages.index(verdict.culprit)
    ran = [one.stage for one in verdict.stages if one.outcome == "agrees"]
    deciding = culprit_of(stages) or (ran[-1] if ran else stages[0])
    return max(at for at, stage in enumerate(stages) if deciding in (stage, stage.parent))
