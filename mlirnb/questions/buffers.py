"""Runs One-Shot Bufferize on a stage for its decisions and its copies, and tries edits that might save a copy."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.attribution import (
    EmittedAllocation,
    EmittedCopy,
    attribute_allocations,
    attribute_copies,
)
from mlirnb.analysis.bufferization.decisions import Decisions, read_decisions
from mlirnb.analysis.bufferization.emitted import Emitted, numbered
from mlirnb.analysis.bufferization.options import is_on, list_option
from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.errors import Error, UnknownPass
from mlirnb.input.spec import PassSpec
from mlirnb.ir.build import insert_before, operands_of
from mlirnb.ir.collector import collector_paused
from mlirnb.ir.copy import copy_op
from mlirnb.ir.origin import line_of, place_of
from mlirnb.ir.traverse import ancestors, definer, walk
from mlirnb.passes.lowering import bufferize_options
from mlirnb.pipeline.stage import Stage

PASS = "one-shot-bufferize"
TO_LOOPS = "to-loops"
CLEANUP = ("canonicalize", "cse", "canonicalize")
_DEFAULT_OPTIONS = "bufferize-function-boundaries allow-return-allocs-from-loops allow-unknown-ops"
_TEST_OPTIONS = ("test-analysis-only", "print-conflicts", "dump-alias-sets")
# Each trial bufferizes the whole module again.
_MAX_TRIALS, _OPS_IN_TRIALS = 8, 2_000


class Refusal(Error):
    """The pass fails on this IR."""

    op: Operation | None = None


class Move(NamedTuple):
    """Ops to put before another."""

    ops: list[Operation]
    anchor: Operation


@dataclass
class Savings:
    """Moves that a re-run has confirmed, and the module with all of them made."""

    moves: dict[EmittedCopy, tuple[Move, int]] = field(default_factory=dict)
    """For a copy, the move that removes it, and how many copies the module then has."""
    module: Operation | None = None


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
        return stages[at].remember(Bufferization, lambda: Bufferization(stages, at))

    @cached_property
    @collector_paused()
    def state(self) -> AnalysisState:
        module, options = self.stage.module, self.spec.options
        if is_on(options, "copy-before-write"):
            return AnalysisState(module, options, Decisions())
        analysis = self._spec_with(options | {"test-analysis-only": "true", "print-conflicts": "true"})
        return AnalysisState(module, options, read_decisions(module, self._run(module, analysis).module))

    @cached_property
    def emitted(self) -> Emitted:
        return self._bufferize(self.stage.module)

    @cached_property
    def copies(self) -> list[EmittedCopy]:
        return attribute_copies(self.state, self.emitted)

    @cached_property
    def allocations(self) -> list[EmittedAllocation]:
        return attribute_allocations(self.state, self.emitted, self.copies)

    @cached_property
    def left_on_tensors(self) -> list[Operation]:
        """The ops that stay as they are, but for function boundaries that the options leave out."""
        return [op for op in self.emitted.left_on_tensors if not self.state.is_outside_scope(op)]

    def is_filtered_out(self, op: Operation) -> bool:
        """Whether the pass has a `dialect-filter` that does not list the op's dialect."""
        listed = list_option(self.spec.options, "dialect-filter")
        return bool(listed) and op.name.partition(".")[0] not in listed

    @cached_property
    def cleaned_up(self) -> set[EmittedCopy]:
        """The copies that the passes in `CLEANUP` remove, such as that of a slice onto itself."""
        if all(copy.decision for copy in self.copies):
            return set()
        try:
            cleaned = self._run(self.emitted.module, *map(PassSpec, CLEANUP))
        except Error:  # an outside tool need not have these passes
            return set()
        kept = {cleaned.source_of(op) for op in cleaned.copies}
        return {copy for copy in self.copies if copy.emitted not in kept}

    @cached_property
    def savings(self) -> Savings:
        """Tries, for each copy that a conflict causes, to move the read above the write."""
        found, fewest = Savings(), len(self.copies)
        made: list[Move] = []
        trials = min(_MAX_TRIALS, max(1, _OPS_IN_TRIALS // len(self.emitted.sources)))
        for copy in self.copies:
            conflict = copy.decision.conflict if copy.decision else None
            move = _legal_move(conflict.read[0], conflict.write[0], self.stage) if conflict and trials else None
            if not move:
                continue
            trials -= 1
            alone, module = self._try([move], copy)
            if alone >= len(self.copies):
                continue
            found.moves[copy] = move, alone
            together, module = self._try([*made, move], copy) if made else (alone, module)
            if together < fewest:
                made.append(move)
                fewest, found.module = together, module
        return found

    def _try(self, moves: list[Move], copy: EmittedCopy) -> tuple[int, Operation]:
        """The edited module and its number of copies. An edit that leaves `copy` there counts as saving nothing."""
        twins = copy_op(self.stage.module)
        for move in moves:
            for op in move.ops:
                insert_before(twins[op], twins[move.anchor])
        module = twins[self.stage.module]
        try:
            emitted = self._bufferize(module)
        except Refusal:  # two moves can get in each other's way
            return len(self.copies), module
        before = Counter(map(self.emitted.source_of, self.emitted.copies))
        after = Counter(map(emitted.source_of, emitted.copies))
        is_gone = after[twins[copy.op]] < before[copy.op]
        return len(emitted.copies if is_gone else self.copies), module

    def _bufferize(self, module: Operation) -> Emitted:
        options = {key: value for key, value in self.spec.options.items() if key not in _TEST_OPTIONS}
        return self._run(module, self._spec_with(options))

    def _spec_with(self, options: Mapping[str, str]) -> PassSpec:
        return replace(self.spec, arguments=" ".join(f"{key}={value}" for key, value in options.items()))

    @collector_paused()
    def _run(self, module: Operation, *specs: PassSpec) -> Emitted:
        """Run passes on a numbered copy of the module, so that each op of the result can be traced back."""
        language, sources = self.stage.language, walk(module)
        text = language.write(numbered(module))
        try:
            for spec in specs:
                text = language.engine.run(text, spec).text
        except UnknownPass:
            raise Error(f"{language.engine.name} has no {spec.name} to ask") from None
        except Error as error:
            raise _refusal(error, sources) from None
        return Emitted(language.read(text), sources)


def analysis_state(stages: Sequence[Stage], at: int) -> AnalysisState:
    return Bufferization.of(stages, at).state


def _refusal(error: Error, sources: list[Operation]) -> Refusal:
    """The engine's error on a `numbered` module, at the user's line. Its notes would give positions, and so are cut."""
    cause = f"{PASS} refuses this IR: {error.cause.splitlines()[0]}"
    if not error.line or error.line > len(sources):
        return Refusal(cause)
    op = sources[error.line - 1]
    refusal = Refusal(cause, *place_of(op)) if line_of(op) else Refusal(cause)
    refusal.op = op
    return refusal


def _legal_move(read: Operation, write: Operation, stage: Stage) -> Move | None:
    """The move that puts the read and the ops that it depends on before the write, if that is safe."""
    reads = {op.parent: op for op in (read, *ancestors(read))}
    anchor = next(op for op in (write, *ancestors(write)) if op.parent in reads)
    read, between, op = reads[anchor.parent], [], anchor.next_op
    while op and op is not read:
        between.append(op)
        op = op.next_op
    if not op or not read.next_op:
        return None
    effects, moved, needed = stage.analyses.effects, [], {read}
    for op in reversed([*between, read]):
        if op in needed:
            moved.append(op)
            needed.update(definer(value) for inner in walk(op) for value in operands_of(inner))
    has_effects = any(
        effects.within(walk(op)) or effects.must_not_move(op) or effects.may_not_return(op) for op in moved
    )
    may_be_skipped = any(map(effects.may_trap, moved)) and any(map(effects.may_not_return, (anchor, *between)))
    return None if anchor in needed or has_effects or may_be_skipped else Move(moved[::-1], anchor)
