"""Finds the step of a built-in pipeline that makes its stage differ.

Bisection ends at a step that differs while the one before it agrees, so that step does change what the program does.
It is the first such step, unless a later one has undone an earlier difference.
"""

from collections.abc import Callable, Sequence

from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.verdict import StageVerdict


def bisect_steps(steps: Sequence[Stage], judge: Callable[[Stage], StageVerdict]) -> list[StageVerdict]:
    """The verdicts on the steps that it tried, in their order. The first that differs is the culprit."""
    suspects = [step for step in steps if step.changed]
    verdicts: dict[Stage, StageVerdict] = {}
    while suspects:
        middle = len(suspects) // 2
        verdict = verdicts[suspects[middle]] = judge(suspects[middle])
        if verdict.outcome == "differs":
            del suspects[middle:]
        elif verdict.outcome == "agrees":
            del suspects[: middle + 1]
        else:
            del suspects[middle]
    return [verdicts[step] for step in steps if step in verdicts]
