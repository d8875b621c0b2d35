"""Asks the engine what One-Shot Bufferize would do with a stage, and tries edits that might save a copy."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.copies import Copy
from mlirnb.analysis.bufferization.decisions import read_decisions
from mlirnb.analysis.bufferization.state import AnalysisState
from mlirnb.collector import collector_paused
from mlirnb.errors import Error, UnknownPass
from mlirnb.ir.build import insert_before, operands_of
from mlirnb.ir.copy import copy_op
from mlirnb.ir.traverse import ancestors, definer, walk
from mlirnb.message import Message, joined
from mlirnb.spec import PassSpec
from mlirnb.stage import Stage

PASS = "one-shot-bufferize"
_DEFAULT_OPTIONS = "bufferize-function-boundaries allow-return-allocs-from-loops allow-unknown-ops"
# Each trial analyses the whole module again.
_MAX_TRIALS, _OPS_IN_TRIALS = 8, 2_000


def analysis_state(stages: Sequence[Stage], at: int) -> AnalysisState:
    stage = stages[at]
    return stage.remember("bufferization", lambda: _analyse(stage, stage.module, _spec(stages, at)))


def _spec(stages: Sequence[Stage], at: int) -> PassSpec:
    own = (stage.spec for stage in (*stages[at + 1 :], *stages) if stage.name == PASS)
    return next(own, None) or PassSpec(PASS, _DEFAULT_OPTIONS)


@collector_paused()
def _analyse(stage: Stage, module: Operation, spec: PassSpec) -> AnalysisState:
    language = stage.language
    flags = [flag for flag in ("test-analysis-only", "print-conflicts") if flag not in spec.options]
    try:
        output = language.engine.run(language.write(module), PassSpec(PASS, " ".join([spec.arguments, *flags]).strip()))
    except UnknownPass:
        raise Error(f"{language.engine.name} has no {PASS} to ask") from None
    except Error as error:
        raise Error(f"{PASS} refuses this IR: {error.cause}", error.line, error.column) from None
    return AnalysisState(module, spec.options, read_decisions(module, language.read(output.text)))


@dataclass
class Savings:
    """Moves that a re-run has confirmed, and the module with all of them made."""

    advice: dict[Copy, Message] = field(default_factory=dict)
    module: Operation | None = None


def savings(stages: Sequence[Stage], at: int) -> Savings:
    return stages[at].remember("savings", lambda: _try_moves(stages[at], analysis_state(stages, at), _spec(stages, at)))


def _try_moves(stage: Stage, state: AnalysisState, spec: PassSpec) -> Savings:
    found, total = Savings(), len(state.copies)
    made: list[tuple[list[Operation], Operation]] = []
    trials, left = min(_MAX_TRIALS, max(1, _OPS_IN_TRIALS // len(walk(stage.module)))), total

    def count_after(moves: list[tuple[list[Operation], Operation]], copy: Copy) -> tuple[int, Operation]:
        twins = copy_op(stage.module)
        for ops, anchor in moves:
            for op in ops:
                insert_before(twins[op], twins[anchor])
        try:
            decided = _analyse(stage, twins[stage.module], spec).decisions.out_of_place
        except Error:  # two moves can get in each other's way
            return total, stage.module
        return total if (twins[copy.op], copy.index) in decided else len(decided), twins[stage.module]

    for copy in state.copies:
        move = trials and copy.conflict and _legal_move(copy.conflict.read[0], copy.conflict.write[0], stage)
        if not move:
            continue
        trials -= 1
        alone, module = count_after([move], copy)
        if alone < total:
            lines = joined(list({str(Message("{}", op)): op for op in move[0]}.values())[:5])
            text = "Move {} above {} and the copy goes (checked: {} → {} copies)."
            found.advice[copy] = Message(text, lines, move[1], total, alone)
            together, module = count_after([*made, move], copy) if made else (alone, module)
            if together < left:
                made.append(move)
                left, found.module = together, module
    return found


def _legal_move(read: Operation, write: Operation, stage: Stage) -> tuple[list[Operation], Operation] | None:
    """The read, with the ops that it depends on, and the op to put them before."""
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
    has_effects = any(effects.within(walk(op)) or effects.pin(op) or effects.stall(op) for op in moved)
    may_be_skipped = any(map(effects.hazard, moved)) and any(map(effects.stall, (anchor, *between)))
    return None if anchor in needed or has_effects or may_be_skipped else (moved[::-1], anchor)
