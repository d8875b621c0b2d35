"""Finds the pass that made an allocation or a copy, and why it did.

The op is followed back through the stages to the first that has it. If that stage is One-Shot Bufferize's, the same
run on numbered ops has the same allocations and copies in the same order, and that run gives the reasons.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.attribution import EmittedAllocation, EmittedCopy
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec
from mlirnb.ir.message import Code, Message
from mlirnb.ir.origin import line_of, place_of
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome
from mlirnb.passes.lowering import DECOMPOSITIONS, TO_LINALG, lower
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.buffers import PASS, TO_LOOPS, Bufferization
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.bufferizable.emitted import is_copy
from mlirnb.semantics.storage import allocated_by, transfer_of, why_in_input

Attribution = EmittedCopy | EmittedAllocation

_OWNERSHIP = "A function may return only a buffer that it owns, so that its caller can free it."


class _Motive(NamedTuple):
    """Why a pass allocates and why it copies, if it has only one reason for each."""

    cause: Cause
    of_allocation: str
    of_copy: str


_MOTIVES = {
    "buffer-results-to-out-params": _Motive(
        Cause.OUT_PARAMETER,
        "The callee's result became an out-parameter, so the caller allocates it.",
        "The result became an out-parameter, and is copied into it.",
    ),
    "ownership-based-buffer-deallocation": _Motive(Cause.OWNERSHIP, _OWNERSHIP, _OWNERSHIP),
    "buffer-deallocation-pipeline": _Motive(
        Cause.OWNERSHIP, "Deallocation needs this buffer, for a clone or for its records.", _OWNERSHIP
    ),
    "expand-realloc": _Motive(
        Cause.LOWERING, "A `memref.realloc` may need a larger buffer.", "A `memref.realloc` keeps the old contents."
    ),
    "convert-hlfir-to-fir": _Motive(
        Cause.LOWERING, "An assignment or a call needs this array.", "An array assignment became this copy."
    ),
    "bufferize-hlfir": _Motive(Cause.TEMPORARY, "An array expression gets a temporary.", "An array is copied."),
}


class Provenance(NamedTuple):
    """Where an allocation or a copy comes from."""

    made_by: str | None
    """The pass; `None` if the op is in the input."""
    cause: Cause
    reason: Message
    attribution: Attribution | None = None
    """What it is for on tensors, if bufferization made it."""


class Tracer:
    """Answers for the ops of a pipeline's stages."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._attributions: dict[Stage, dict[Operation, Attribution]] = {}
        self._by_place: dict[Stage, dict[tuple[tuple[int, int], str], Operation]] = {}

    def in_stage(self, op: Operation, stage: Stage) -> Provenance:
        while stage.previous and (earlier := self._earlier(op, stage)):
            op, stage = earlier, stage.previous
        if not stage.previous:
            return Provenance(None, *why_in_input(op))
        if stage.name in (PASS, TO_LOOPS) and (attribution := self._attributions_in(stage).get(op)):
            return Provenance(stage.name, attribution.cause, attribution.reason, attribution)
        if motive := _MOTIVES.get(stage.name):
            reason = Message(motive.of_copy if transfer_of(op) else motive.of_allocation)
            return Provenance(stage.name, motive.cause, reason)
        reason = Message("{} made this {}, and gives no reason.", Code(stage.name), Code(op.name))
        return Provenance(stage.name, Cause.UNEXPLAINED, reason)

    def _earlier(self, op: Operation, stage: Stage) -> Operation | None:
        """The op before the stage's pass. Inlining or unrolling makes several of one, which all keep its place."""
        assert stage.previous
        if op in stage.lineage.earlier:
            return stage.lineage.earlier[op]
        if stage.name in (PASS, TO_LOOPS, *_MOTIVES) or not line_of(op):
            return None
        if stage not in self._by_place:
            self._by_place[stage] = {(place_of(old), role): old for old in stage.lineage.old for role in _roles(old)}
        return self._by_place[stage].get((place_of(op), _roles(op)[0]))

    def in_emitted(self, attribution: Attribution, run: Bufferization) -> Provenance:
        """For an op that bufferizing a stage would emit."""
        source = run.emitted.source_of(attribution.emitted)
        if source.name == attribution.emitted.name:
            return self.in_stage(source, run.stage)
        return Provenance(PASS, attribution.cause, attribution.reason, attribution)

    def _attributions_in(self, stage: Stage) -> dict[Operation, Attribution]:
        if stage not in self._attributions:
            try:
                self._attributions[stage] = _matched(stage, self._run_behind(stage))
            except Error:  # the stage may be from a log, of a pass with other options than we know of
                self._attributions[stage] = {}
        return self._attributions[stage]

    def _run_behind(self, stage: Stage) -> Bufferization:
        before = stage.previous
        assert before
        if stage.name == PASS and before in self._stages:
            return Bufferization.of(self._stages, self._stages.index(before))
        if stage.name == TO_LOOPS:
            text = lower(lower(before.exchange_text, TO_LINALG), DECOMPOSITIONS)
            before = before.followed_by(PassSpec("to-linalg"), text, Outcome())
        return Bufferization([before, stage], 0)


def _roles(op: Operation) -> list[str]:
    """A clone has both."""
    roles = ["allocation"] if allocated_by(op) else []
    return [*roles, "copy"] if transfer_of(op) else roles


def _matched(stage: Stage, run: Bufferization) -> dict[Operation, Attribution]:
    ops = walk(stage.module)
    copies = list(filter(is_copy, ops))
    allocations = [op for op in ops if allocated_by(op)]
    if (len(copies), len(allocations)) != (len(run.copies), len(run.allocations)):
        return {}
    attributions: list[Attribution] = [*run.copies, *run.allocations]
    return dict(zip(copies + allocations, attributions, strict=True))
