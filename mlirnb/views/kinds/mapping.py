"""The Mapping view: what became of each value in a conversion, and why each cast is still there."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

from xdsl.ir import SSAValue

from mlirnb.analysis.casts import is_cast, types_text, why_it_survives
from mlirnb.ir.message import Code, Message, counted, first_few
from mlirnb.ir.traverse import definer
from mlirnb.passes.conversion.definition import ConversionOutcome
from mlirnb.passes.conversion.trace import Materialization, Trace, values_in
from mlirnb.pipeline.stage import Stage
from mlirnb.views.alignment import align, sheet_before, two_sided
from mlirnb.views.identity import NameResolver, RowPlace
from mlirnb.views.report import Outline, Report, Request, Row, Text
from mlirnb.views.sheet import Sheet

_MAX_TREES = 6
_MAX_USERS = 3


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet = Sheet(stage, request.function)
    left = _explain_casts(sheet, stage)
    trace = stage.outcome.trace if isinstance(stage.outcome, ConversionOutcome) else None
    old = sheet_before(stage, sheet) if trace else None
    if not trace or not stage.previous or not old:
        return sheet.report(left)

    # The conversion ran on a copy. These are the values that the left column lists, each with its copy.
    twins = zip(values_in(stage.previous.module), trace.originals, strict=True)
    copies = {value: copy for value, copy in twins if old.holds(definer(value))}
    converted = [value for value, copy in copies.items() if _is_converted(copy, trace)]
    chosen = _chosen(request.value, copies, trace)
    shown = (chosen or converted)[:_MAX_TREES]

    report = sheet.report(f"{counted(len(converted), 'value')} converted.", left)
    report.names = ChainMap(sheet.listing.names, old.listing.names)
    report.rows = two_sided(list(align(old, sheet, stage.lineage)))
    _unmark_added_and_removed(report.rows)
    items = [item for value in shown for item in _tree(value, copies[value], 0, trace)]
    if chosen:
        _mark(report, stage, (old, sheet), [[value, *trace.family(copies[value])] for value in shown])
        title = "What became of it" if len(chosen) == 1 else "The values that it stands for"
        report.above.append(Outline(title + _left_out(shown, chosen), items))
        return report
    if request.value and request.value in sheet.listing.names:
        report.detail = Message("{} {} stands for no value of the input.", left, request.value)
    if converted:
        report.below.append(Outline("What became of each value" + _left_out(shown, converted), items))
    return report


def _unmark_added_and_removed(rows: list[Row]) -> None:
    """A conversion replaces nearly every row, so those marks would only hide the casts."""
    for row in rows:
        for side in row.sides:
            if side.mark in ("+", "-"):
                side.tone, side.mark = "", ""


def _explain_casts(sheet: Sheet, stage: Stage) -> str:
    """Notes why each cast is left, and gives a sentence that counts them."""
    reasons = {remark.subject: remark.reason for remark in stage.remarks if remark.verdict == "cast"}
    casts = [op for op in sheet.ops() if is_cast(op)]
    for cast in casts:
        sheet.paint(cast, "warn", "■")
        sheet.note(cast, "warn", reasons.get(cast) or why_it_survives(cast))
    return f"{counted(len(casts), 'cast')} left." if casts else "No cast left."


def _is_converted(value: SSAValue, trace: Trace) -> bool:
    """Whether the value ends up with another type, or is cast to one."""
    if value in trace.replacements:
        return not _has_type_of(trace.leaves(value), value)
    return value in trace.materializations


def _has_type_of(values: Sequence[SSAValue], value: SSAValue) -> bool:
    return types_text([each.type for each in values]) == types_text([value.type])


def _chosen(clicked: SSAValue | None, copies: Mapping[SSAValue, SSAValue], trace: Trace) -> list[SSAValue]:
    """The value that was clicked on the left, or those that a value on the right stands for."""
    if clicked is None:
        return []
    if clicked in copies:
        return [clicked]
    return [value for value, copy in copies.items() if clicked in trace.family(copy)]


def _left_out(shown: Sequence[SSAValue], wanted: Sequence[SSAValue]) -> str:
    """To follow a title; empty if nothing is left out."""
    return f" (the first {len(shown)} of {len(wanted):,}; click any other)" if len(shown) < len(wanted) else ""


def _mark(report: Report, stage: Stage, sheets: tuple[Sheet, Sheet], families: list[list[SSAValue]]) -> None:
    """Marks the rows that define a family's values, and gives each of their names the family's number."""
    numbers: dict[SSAValue, int] = {}
    for number, family in enumerate(families, 1):
        for value in family:
            if value in report.names:
                numbers.setdefault(value, number)
    for sheet in sheets:
        for value in numbers:
            if value in sheet.listing.names and not sheet.row(definer(value)).mark:
                sheet.paint(definer(value), "info", "●")
    spellings = {report.names[value] for value in numbers}
    spellings |= {name.removesuffix("#0") for name in spellings}  # `%r:2` stands for `%r#0`
    resolver = NameResolver(report, stage)
    for position, pair in enumerate(report.rows):
        for row, is_left in ((pair.beside, True), (pair, False)):
            if row and (names := [name for name in spellings if name in row.text]):
                named = zip(names, resolver.values(RowPlace(position, is_left), names), strict=True)
                row.badges = {name: numbers[value] for name, value in named if value in numbers}


def _tree(shown: SSAValue, value: SSAValue, depth: int, trace: Trace) -> Iterator[tuple[int, Text]]:
    """What became of `value`, which the listing has as `shown`."""
    made = list(trace.materializations.get(value, ()))
    last = value
    while last in trace.replacements and _has_type_of(trace.replacements[last].values, last):
        (last,) = trace.replacements[last].values  # as when an op is rebuilt around its other values
        made += trace.materializations.get(last, ())
    step = trace.replacements.get(last)
    if step:
        fate = Message(" becomes {}, by {}", counted(len(step.values), "value"), Code(step.pattern))
    elif depth:
        shown, fate = trace.cancelled.get(last, last), Message("")
    elif last is value:
        fate = Message(" is not replaced")
    else:
        fate = Message(" keeps its type, and is now {}", trace.cancelled.get(last, last))
    yield depth, Message("{}{} : {}{}", "└ " if depth else "", shown, types_text([value.type]), fate)
    if step:
        for new in step.values:
            yield from _tree(new, new, depth + 1, trace)
    for each in made:
        yield depth + 1, _materialization(each)


def _materialization(made: Materialization) -> Message:
    first, *others = made.users
    source, target = (types_text([value.type for value in side]) for side in (made.inputs, made.outputs))
    text = Message("⇄ {} materialization from {} to {}, made for {}", made.kind, source, target, first)
    if others:
        text = Message("{}, reused for {}", text, first_few(others, _MAX_USERS))
    return text if made.survives else Message("{}; it cancelled out", text)
