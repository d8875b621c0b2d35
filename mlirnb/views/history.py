"""An op's history: the source line that it came from, and each pass that touched it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from xdsl.ir import Operation

from mlirnb.analysis.loop_nest import loops_around
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, first_few, joined, mention
from mlirnb.ir.origin import line_of, place_of
from mlirnb.ir.traverse import definer, root_of
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.registry import model_of
from mlirnb.views.report import Note, Report, Text
from mlirnb.views.timeline.skipping import may_touch, same_op_in

_MAX_SUCCESSORS = 4
_SIMILAR = 0.7


def history(stages: Sequence[Stage], at: int, op: Operation) -> list[Message]:
    """What happened to an op of stage `at`, from the input to the last stage."""
    events = [*reversed(_past(stages[: at + 1], op)), *_future(stages[at + 1 :], op)]
    return events if len(events) > 1 else [*events, Message("No pass touched it.")]


def add_history(report: Report, stages: Sequence[Stage], at: int, op: Operation) -> None:
    """Puts the history under the op's row. The op is of stage `at`, or of the stage before if the view lists that."""
    is_old = at > 0 and root_of(op) is stages[at - 1].module
    rows = [side for row in report.rows for side in row.sides if side.op is op]
    if not is_old:
        rows = [row for row in rows if row.tone != "ghost"]  # not the struck-out copy at its old place
    if rows:
        home = at - 1 if is_old else at
        lines: list[Text] = list(history(stages, home, op))
        if varies := _why_address_varies(op, stages[home]):
            lines.append(varies)
        rows[0].notes += (Note("info", lines),)


def _why_address_varies(op: Operation, stage: Stage) -> Message | None:
    """For a load in a loop that `licm` passes over in silence, since the loop computes its address."""
    model, effects = model_of(op), stage.analyses.effects
    is_load = not model.call(op) and {access.kind for access in effects.own(op)} == {Kind.READ}
    loops = loops_around(op, stage.analyses.program) if is_load else []
    if not loops:
        return None
    inputs = loops[0].inputs(list(operands_of(op)))
    if carried := next(filter(loops[0].carries, inputs), None):
        return Message("Its address depends on {}, which changes on each trip of the loop.", carried)
    if reader := next(filter(effects.own, map(definer, inputs)), None):
        return Message("Its address comes from {}, so it cannot leave the loop unless that does.", mention(reader))
    return None


def _past(stages: Sequence[Stage], op: Operation) -> list[Message]:
    """What led to an op of the last of these stages, the latest event first."""
    events = []
    for stage in reversed(stages[1:]):
        if not may_touch(stage, op):
            continue
        op, lineage = same_op_in(stage, op), stage.lineage
        if op in lineage.earlier:
            events += _change(stage, op)
            op = lineage.earlier[op]
            continue
        relatives = _from_same_place(op, lineage.old)
        if not relatives:
            return [*events, Message("{} made this {}.", Code(stage.name), Code(op.name))]
        removed = [old for old in relatives if old not in lineage.later]
        parent = _likeliest(op, removed or relatives)
        events.append(Message("{} made {} from {}.", Code(stage.name), Code(op.name), Code(parent.name)))
        op = parent
    op, listing = same_op_in(stages[0], op), stages[0].listing
    text = listing.lines[listing.starts[op]].strip()[:120] if op in listing.starts else op.name
    return [*events, Message("It comes from {}: {}", op, Code(text))]


def _from_same_place(op: Operation, candidates: Sequence[Operation]) -> list[Operation]:
    """Those that come from the op's line and column. An op with no source line has no such relatives."""
    if not line_of(op):
        return []
    return [other for other in candidates if place_of(other) == place_of(op)]


def _likeliest(op: Operation, candidates: list[Operation]) -> Operation:
    """The first candidate whose name, less its dialect, is much like the op's, or else the first of all."""
    short = op.name.rpartition(".")[2]
    for candidate in candidates:
        if SequenceMatcher(None, short, candidate.name.rpartition(".")[2]).ratio() > _SIMILAR:
            return candidate
    return candidates[0]


def _future(stages: Sequence[Stage], op: Operation) -> list[Message]:
    """What these stages do to an op of the stage before them."""
    events: list[Message] = []
    for stage in stages:
        if not stage.previous or not may_touch(stage, op):
            continue
        op, lineage = same_op_in(stage.previous, op), stage.lineage
        if op not in lineage.later:
            successors = [new for new in _from_same_place(op, lineage.new) if new not in lineage.earlier]
            names = [Code(name) for name in dict.fromkeys(new.name for new in successors)]
            fate = Message("replaces it by {}", first_few(names, _MAX_SUCCESSORS)) if names else "removes it"
            return [*events, Message("Later, {} {}.", Code(stage.name), fate)]
        op = lineage.later[op]
        events += [Message("Later, {}", event) for event in _change(stage, op)]
    return events


def _change(stage: Stage, op: Operation) -> list[Message]:
    """Says that the stage's pass moved or rewrote the op, if it did."""
    verbs = []
    if op in stage.lineage.moved:
        verbs.append("moved")
    if stage.lineage.is_rewritten(op):
        verbs.append("rewrote")
    return [Message("{} {} it.", Code(stage.name), joined(verbs))] if verbs else []
