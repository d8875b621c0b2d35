"""An op's history: the source line that it came from, and each pass that touched it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from xdsl.ir import Operation

from mlirnb.ir.message import Code, Message, joined
from mlirnb.ir.origin import place_of
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Note, Report, Text

_MAX_SUCCESSORS = 4


def history(stages: Sequence[Stage], at: int, op: Operation) -> list[Message]:
    """From the input to the last stage, for an op of stage `at`."""
    events = [*_past(stages[: at + 1], op)[::-1], *_future(stages[at + 1 :], op)]
    return events if len(events) > 1 else [*events, Message("No pass touched it.")]


def add_history(report: Report, stages: Sequence[Stage], at: int, op: Operation) -> None:
    """Under the op's row, on either side: a view of stage `at` may also list ops of the stage before."""
    is_old = at > 0 and op in stages[at - 1].listing.starts
    rows = [side for row in report.rows for side in (row.beside, row) if side and side.op is op]
    if not is_old:
        rows = [row for row in rows if row.tone != "ghost"]  # only a picture of where it was
    if rows:
        lines: list[Text] = list(history(stages, at - 1 if is_old else at, op))
        rows[0].notes += (Note("info", lines),)


def _past(stages: Sequence[Stage], op: Operation) -> list[Message]:
    events = []
    for stage in reversed(stages[1:]):
        lineage = stage.lineage
        if op in lineage.earlier:
            events += _touch(stage, op)
            op = lineage.earlier[op]
            continue
        relatives = [old for old in lineage.old if place_of(old) == place_of(op)] if place_of(op)[0] else []
        if not relatives:
            return [*events, Message("{} made this {}.", Code(stage.name), Code(op.name))]
        parent = _likeliest(op, [old for old in relatives if old not in lineage.later] or relatives)
        events.append(Message("{} made {} from {}.", Code(stage.name), Code(op.name), Code(parent.name)))
        op = parent
    listing = stages[0].listing
    text = listing.lines[listing.starts[op]].strip()[:120] if op in listing.starts else op.name
    return [*events, Message("It comes from {}: {}", op, Code(text))]


def _likeliest(op: Operation, candidates: list[Operation]) -> Operation:
    """Of several ops from one place, the one whose name, less its dialect, is most like this op's."""
    short = op.name.rpartition(".")[2]
    return max(candidates, key=lambda old: SequenceMatcher(None, short, old.name.rpartition(".")[2]).ratio() > 0.7)


def _future(stages: Sequence[Stage], op: Operation) -> list[Message]:
    events: list[Message] = []
    for stage in stages:
        lineage = stage.lineage
        if op not in lineage.later:
            heirs = {
                new.name: None for new in lineage.new if new not in lineage.earlier and place_of(new) == place_of(op)
            }
            names = joined([Code(name) for name in list(heirs)[:_MAX_SUCCESSORS]])
            fate = Message("replaces it by {}", names) if heirs and place_of(op)[0] else "removes it"
            return [*events, Message("Later, {} {}.", Code(stage.name), fate)]
        op = lineage.later[op]
        events += [Message("Later, {}", event) for event in _touch(stage, op)]
    return events


def _touch(stage: Stage, op: Operation) -> list[Message]:
    verbs = []
    if op in stage.lineage.moved:
        verbs.append("moved")
    if stage.lineage.is_rewritten(op):
        verbs.append("rewrote")
    return [Message("{} {} it.", Code(stage.name), joined(verbs))] if verbs else []
