"""What a comparison of the stages found."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mlirnb.pipeline.run import Array, Value
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.types import Prototype


@dataclass(frozen=True, eq=False)
class Difference:
    """The first thing in which a stage differs from the first stage."""

    kind: Literal["fault", "status", "result", "argument", "variable", "pointer", "memory", "output"]
    subject: str
    """Such as `result 1`, `%out` or `@total`."""
    expected: Array | str
    """In the first stage: the whole array, of rank 0 for a number. Otherwise the output, or words."""
    actual: Array | str
    index: tuple[int, ...] | None
    """Of the first element that differs, or of the first line of output. `None` if the shapes differ."""
    text: str
    """One clause, such as `%out[2] is 7, not 5`."""
    differing: NDArray[np.bool_] | None = None
    """Which elements differ, for arrays of one shape."""


@dataclass(frozen=True, eq=False)
class StageVerdict:
    """How one stage compares with the first."""

    stage: Stage
    outcome: Literal["agrees", "differs", "skipped"]
    """The first stage agrees if it ran properly on any input."""
    reason: str = ""
    """How it differs, or why it was skipped."""
    line: int | None = None
    """Of the op that cannot run."""


@dataclass(frozen=True, eq=False)
class Dropped:
    """An input that proves nothing."""

    arguments: tuple[Value, ...]
    reason: str
    """What the first stage does with it, such as `goes out of bounds on line 7`."""


@dataclass(frozen=True, eq=False)
class Verdict:
    """Whether all stages do the same, and if not, which is the first to differ."""

    outcome: Literal["same", "differs", "unknown"]
    reason: str
    stages: tuple[StageVerdict, ...]
    signature: Prototype | None = None
    """Of the function that was run. `None` if the first stage cannot run."""
    tried: int = 0
    """How many inputs, with those that were dropped."""
    dropped: tuple[Dropped, ...] = ()
    culprit: Stage | None = None
    """The first stage that differs or, if that has steps, the step that makes it differ."""
    arguments: tuple[Value, ...] | None = None
    """The smallest input that was found on which the culprit differs."""
    difference: Difference | None = None
    example: tuple[Value, ...] | None = None
    """The first input on which the first stage ran properly."""
    steps: tuple[StageVerdict, ...] = ()
    """Those steps of the first differing stage that were run in the search for the culprit, in their order."""

    def of(self, stage: Stage) -> StageVerdict | None:
        """The verdict on a stage or step. `None` for a step that was not run."""
        return next((one for one in (*self.stages, *self.steps) if one.stage is stage), None)

    def __repr__(self) -> str:
        return f"<{self.outcome}: {self.reason}>"
