"""Runs One-Shot Bufferize on a stage for its decisions and its copies."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.utils.disjoint_set import DisjointSet

from mlirnb.analysis.bufferization.attribution import (
    EmittedAllocation,
    EmittedCopy,
    attribute_allocations,
    attribute_copies,
)
from mlirnb.analysis.bufferization.decisions import Decisions, read_decisions
from mlirnb.analysis.bufferization.emitted import Emitted, numbered
from mlirnb.analysis.bufferization.options import is_on, list_option
from mlirnb.analysis.bufferization.propagation import buffers_of
from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.engines.activity import engine_at_work
from mlirnb.errors import Error, UnknownPass
from mlirnb.input.spec import PassSpec
from mlirnb.ir.collector import collector_paused
from mlirnb.ir.origin import line_of, place_of
from mlirnb.ir.traverse import walk
from mlirnb.passes.lowering import TENSORS, bufferize_options
from mlirnb.passes.lowering import TO_LINALG as LOWERINGS
from mlirnb.pipeline.job import run_pass
from mlirnb.pipeline.stage import Stage

PASS = "one-shot-bufferize"
TO_LOOPS = "to-loops"
TO_LINALG = PassSpec("to-linalg")
_DEFAULT_OPTIONS = "bufferize-function-boundaries allow-return-allocs-from-loops allow-unknown-ops"
_TEST_OPTIONS = ("test-analysis-only", "print-conflicts", "dump-alias-sets")


class Refusal(Error):
    """The pass fails on this IR."""

    op: Operation | None = None


class Bufferization:
    """What the pass does with one stage. Each part is worked out when first asked for, and may raise `Refusal`."""

    def __init__(self, stages: Sequence[Stage], at: int) -> None:
        self.stage = stages[at]
        later = stages[at + 1 :]
        own = next((stage for stage in (*later, *stages) if stage.name == PASS), None)
        self.spec = own.spec if own and own.spec else PassSpec(PASS, _DEFAULT_OPTIONS)
        if not own and any(stage.name == TO_LOOPS for stage in later):
            self.spec = PassSpec(PASS, bufferize_options(self.stage.exchange_text))
        self.is_in_pipeline = own is not None
        self.other_passes = [stage.name for stage in later if stage is not own]
        """The names of the passes that the pipeline runs after this stage, besides the one that is asked."""

    @staticmethod
    def of(stages: Sequence[Stage], at: int) -> "Bufferization":
        """A stage may be part of several pipelines, such as those of trials. Like ones share a run."""
        run = Bufferization(stages, at)
        return run.stage.remember(_Runs, _Runs).setdefault(run._key, run)

    def stand_for(self, stages: Sequence[Stage]) -> None:
        """Be the run of the last of these stages. A pass that fails leaves no stage to tell its options."""
        self.stage.remember(_Runs, _Runs)[Bufferization(stages, len(stages) - 1)._key] = self

    @property
    def _key(self) -> tuple[object, ...]:
        return self.spec, self.is_in_pipeline, *self.other_passes

    @staticmethod
    def under(spec: PassSpec, stage: Stage) -> "Bufferization":
        """What this very pass does with the stage, whatever the stages after it."""
        run = Bufferization([stage], 0)
        run.spec, run.is_in_pipeline = spec, True
        return run

    @cached_property
    @collector_paused()
    def state(self) -> AnalysisState:
        module, options = self.stage.module, self.spec.options
        if is_on(options, "copy-before-write"):
            return AnalysisState(module, options, Decisions())
        analysis = with_options(self.spec, {"test-analysis-only": "true", "print-conflicts": "true"})
        return AnalysisState(module, options, read_decisions(module, self._run(analysis)))

    @cached_property
    @collector_paused()
    def emitted(self) -> Emitted:
        options = {key: value for key, value in self.spec.options.items() if key not in _TEST_OPTIONS}
        return Emitted(self._run(with_options(replace(self.spec, arguments=""), options)), walk(self.stage.module))

    @cached_property
    def copies(self) -> list[EmittedCopy]:
        return attribute_copies(self.state, self.emitted)

    @cached_property
    def allocations(self) -> list[EmittedAllocation]:
        return attribute_allocations(self.state, self.emitted, self.copies)

    @cached_property
    def buffers(self) -> DisjointSet[SSAValue]:
        """The tensors that share one, as a reader counts them."""
        return buffers_of(self.state, {(copy.op, copy.index) for copy in self.copies})

    @cached_property
    def left_on_tensors(self) -> list[Operation]:
        """The ops that stay as they are, but for function boundaries that the options leave out."""
        return [op for op in self.emitted.left_on_tensors if not self.state.is_outside_scope(op)]

    def is_filtered_out(self, op: Operation) -> bool:
        """Whether the pass has a `dialect-filter` that does not list the op's dialect."""
        listed = list_option(self.spec.options, "dialect-filter")
        return bool(listed) and op.name.partition(".")[0] not in listed

    @cached_property
    def _numbered_text(self) -> str:
        return self.stage.language.write(numbered(self.stage.module))

    def _run(self, spec: PassSpec) -> Operation:
        """Run the pass on a numbered copy of the module, so that each op of the result can be traced back."""
        language, given = self.stage.language, self._numbered_text
        try:
            with engine_at_work(language.engine.name, spec.name):
                text = language.engine.run(given, spec).text
        except UnknownPass:
            raise Error(f"{language.engine.name} has no {spec.name} to ask") from None
        except Error as error:
            raise _refusal(error, walk(self.stage.module)) from None
        return language.read(text)


class _Runs(dict[tuple[object, ...], Bufferization]):
    """Those of one stage, by what they know of the pipeline."""


def analysis_state(stages: Sequence[Stage], at: int) -> AnalysisState:
    return Bufferization.of(stages, at).state


def with_options(spec: PassSpec, options: Mapping[str, str]) -> PassSpec:
    """The pass with these options as well as its own."""
    merged = spec.options | dict(options)
    return replace(
        spec, arguments=" ".join(key if value == "true" else f"{key}={value}" for key, value in merged.items())
    )


def is_above_linalg(stage: Stage) -> bool:
    """Whether it has StableHLO, TOSA or Torch ops, which must be lowered before they can be bufferized."""
    return any(re.search(pattern, stage.engine_text()) for pattern, _ in LOWERINGS if pattern != TENSORS)


class _Lowered(NamedTuple):
    """What `to-linalg` makes of a stage."""

    stage: Stage


def on_linalg(stage: Stage) -> Stage:
    if not is_above_linalg(stage):
        return stage
    return stage.remember(_Lowered, lambda: _Lowered(run_pass(stage, TO_LINALG))).stage


def _refusal(error: Error, sources: list[Operation]) -> Refusal:
    """The engine's error on a `numbered` module, at the user's line. Its notes would give positions, and so are cut."""
    cause = f"{PASS} refuses this IR: {error.cause.splitlines()[0]}"
    if not error.line or error.line > len(sources):
        return Refusal(cause)
    op = sources[error.line - 1]
    refusal = Refusal(cause, *place_of(op)) if line_of(op) else Refusal(cause)
    refusal.op = op
    return refusal
