"""Lets opt's `require<...>` reach the passes after it, though each pass gets a process of its own.

An analysis lives only as long as its process. So each later pass runs behind all those since the `require`, from the IR
that the `require` was given. To compute the analysis afresh for each pass could tell that pass more than opt does.
"""

from mlirnb.engines.activity import engine_at_work
from mlirnb.engines.embedded import AMDGPU_PREPARE
from mlirnb.engines.tool import LlvmTool
from mlirnb.input.spec import PassSpec
from mlirnb.passes.base import Outcome
from mlirnb.passes.catalog import Step
from mlirnb.passes.review import is_hoister
from mlirnb.pipeline.interior import interior_of
from mlirnb.pipeline.stage import Stage


class RequiredAnalyses:
    """Follows one pipeline, and remembers what opt must run again before its next pass."""

    def __init__(self) -> None:
        self._specs: list[PassSpec] = []
        self._start: Stage | None = None
        self._log = ""

    def run(self, stage: Stage, step: Step) -> Stage | None:
        """The next stage, or `None` if no `require` bears on the step, which is then still to be run."""
        engine, spec = stage.language.engine, step.engine_spec
        if not isinstance(engine, LlvmTool):
            return None
        if step.core_pass or spec.name == AMDGPU_PREPARE.name:
            self._start_over()
            return None
        if not self._specs and not spec.name.startswith("require<"):
            return None
        if self._start is None:
            self._start = stage
        self._specs.append(spec)
        text = self._start.exchange_text
        with engine_at_work(engine.name, ", ".join(one.name for one in self._specs)):
            output = engine.run_together(text, self._specs)
        own_log = output.log.removeprefix(self._log).strip()
        self._log = output.log
        result = stage.followed_by(step.spec, output.text, Outcome(log=own_log))
        result.interior = interior_of(self._start, self._specs, output)
        result.is_reviewed = is_hoister(result.name)
        return result

    def _start_over(self) -> None:
        """opt cannot repeat a pass that is not its own, so the analyses are computed anew from that pass's result."""
        self._specs = [spec for spec in self._specs if spec.name.startswith(("require<", "invalidate<"))]
        self._start = None
        self._log = ""
