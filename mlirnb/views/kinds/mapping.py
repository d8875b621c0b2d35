"""The Mapping view: what became of each value in a conversion, and why each cast is still there."""

from collections.abc import Iterator, Sequence

from xdsl.ir import SSAValue

from mlirnb.analysis.casts import CAST, types_text, why_it_survives
from mlirnb.ir.origin import name_of
from mlirnb.message import Code, Message, counted, joined
from mlirnb.passes.conversion.trace import Materialization, Trace
from mlirnb.stage import Stage
from mlirnb.views.alignment import align, two_sided
from mlirnb.views.report import Outline, Report, Request, Text
from mlirnb.views.sheet import Sheet

_MAX_TREES = 6
_MAX_USERS = 3


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet = Sheet(stage, request.function)
    own = {remark.subject: remark.reason for remark in stage.remarks if remark.verdict == "cast"}
    casts = [op for op in sheet.ops() if op.name == CAST]
    for cast in casts:
        sheet.paint(cast, "warn", "■")
        sheet.note(cast, "warn", own.get(cast) or why_it_survives(cast))
    left = f"{counted(len(casts), 'cast')} left." if casts else "No cast left."
    trace = stage.outcome.findings
    if not isinstance(trace, Trace) or not stage.previous:
        return sheet.report(left)
    roots = _roots(trace, request.function)
    report = sheet.report(f"{counted(len(roots), 'value')} converted.", left)
    report.rows = two_sided(list(align(Sheet(stage.previous, request.function), sheet, stage.lineage)), quiet=True)
    chosen = [root for root in roots if request.clicked and _is_clicked(root, trace, request.clicked, stage)]
    shown = chosen[:_MAX_TREES] or roots[:_MAX_TREES]
    for number, root in enumerate(chosen[:1], 1):
        badges = {_name(value, stage): number for value in _family(root, trace)}
        for row in (side for pair in report.rows for side in (pair, pair.beside) if side):
            row.badges = badges
    title = (
        "What became of it"
        if chosen
        else "What became of each value" + " (the first; click any other)" * (len(roots) > len(shown))
    )
    items = [item for root in shown for item in _tree(root, 0, trace)]
    (report.above if chosen else report.below).extend([Outline(title, items)] * bool(items))
    return report


def _roots(trace: Trace, function: str | None) -> list[SSAValue]:
    """The values of the input whose type changed."""
    wanted = function and function.removeprefix("@")
    roots = []
    for value in {**trace.replacements, **trace.materializations}:
        step, leaves = trace.replacements.get(value), [leaf.type for leaf in _leaves(value, trace)]
        is_changed = not step or types_text([value.type]) != types_text(leaves)
        if value in trace.originals and is_changed and (not step or wanted in (None, step.function)):
            roots.append(value)
    return roots


def _leaves(value: SSAValue, trace: Trace) -> list[SSAValue]:
    return [member for member in _family(value, trace, with_casts=False) if member not in trace.replacements]


def _family(value: SSAValue, trace: Trace, with_casts: bool = True) -> list[SSAValue]:
    step = trace.replacements.get(value)
    outputs = [output for made in trace.materializations.get(value, ()) for output in made.outputs if with_casts]
    return [
        value,
        *(member for new in (step.values if step else ()) for member in _family(new, trace, with_casts)),
        *outputs,
    ]


def _name(value: SSAValue, stage: Stage) -> str:
    return stage.listing.names.get(value) or f"%{name_of(value)}"


def _is_clicked(root: SSAValue, trace: Trace, clicked: tuple[str, str | None], stage: Stage) -> bool:
    step = trace.replacements.get(root)
    return (not step or clicked[1] in (None, step.function)) and any(
        _name(v, stage) == clicked[0] for v in _family(root, trace)
    )


def _tree(value: SSAValue, depth: int, trace: Trace) -> Iterator[tuple[int, Text]]:
    made = list(trace.materializations.get(value, ()))
    step = trace.replacements.get(value)
    while step and types_text([v.type for v in step.values]) == types_text([value.type]):
        made += trace.materializations.get(step.values[0], ())  # the same value under a rebuilt op
        value = step.values[0] if name_of(step.values[0]) == name_of(value) else value
        step = trace.replacements.get(step.values[0])
    how = Message(" becomes {}, by {}", counted(len(step.values), "value"), Code(step.pattern)) if step else ""
    yield depth, Message("{}{} : {}{}", "└ " * bool(depth), value, types_text([value.type]), how)
    for new in step.values if step else ():
        yield from _tree(new, depth + 1, trace)
    for each in made:
        yield depth + 1, _materialization(each)


def _materialization(made: Materialization) -> Message:
    first, *others = made.users
    reuse = (
        Message(", reused for {}", joined(others[:_MAX_USERS] + ["more"] * (len(others) > _MAX_USERS)))
        if others
        else ""
    )
    fate = "" if made.survives else "; it cancelled out"
    types = (types_text([value.type for value in side]) for side in (made.inputs, made.outputs))
    return Message("⇄ {} materialization from {} to {}, made for {}{}{}", made.kind, *types, first, reuse, fate)
