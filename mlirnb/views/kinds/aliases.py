"""The Aliases view: where each buffer comes from, and which overlap or may."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.memory.aliases import Alias
from mlirnb.analysis.memory.conflicts import AccessIndex
from mlirnb.analysis.memory.coverage import Coverage
from mlirnb.analysis.memory.effects import Access
from mlirnb.analysis.memory.wording import describe_bound, describe_root
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message, counted, joined, sentences
from mlirnb.ir.traverse import definer, values_of, walk
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Kind, Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address, is_memref
from mlirnb.views.alias_matrix import MAY, MUST, NO, OVERLAP, Matrix, look_of, sentence
from mlirnb.views.render.coverage import coverage_svg, describe_omissions
from mlirnb.views.report import Figure, Note, Report, Request, Text
from mlirnb.views.sheet import Sheet

_ORIGINS = {Storage.HEAP: "allocation", Storage.STACK: "stack allocation", Storage.UNKNOWN: "may point anywhere"}
_SUREST_FIRST = [MUST, OVERLAP, MAY]
_MAX_REASONS = 5


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet, analyses, selected = Sheet(stage, request.function), stage.analyses, request.value
    functions = sheet.functions() or [sheet.root]
    buffers = {function: found for function in functions if (found := _buffers(function, sheet))}
    if not buffers:
        return sheet.report("There are no buffers or pointers.")
    for value in dict.fromkeys(value for values in buffers.values() for value in values):
        if value.owner is definer(value):
            sheet.row(definer(value)).margin = _origin(value, analyses)

    with_selected = [function for function, values in buffers.items() if selected in values]
    function = max(with_selected or buffers, key=lambda function: len(buffers[function]))
    values = buffers[function]
    if selected and selected in values:
        answers = {value: analyses.aliases.of_values(selected, value) for value in values if value is not selected}
        _mark_aliases(sheet, selected, answers)
        report = sheet.report(_headline(selected, answers))
    else:
        total = sum(map(len, buffers.values()))
        report = sheet.report(f"{counted(total, 'buffer')}.", _detail(buffers, selected, analyses))
    report.focus = function

    if len(values) > 1:
        matrix = Matrix(function, values, stage, request)
        report.below = [matrix.table(), *_pictures(matrix.shown, sheet, analyses)]
        report.settings = matrix.settings
        if matrix.picked:
            report.below.append(matrix.why())
        elif selected not in values and (overlaps := matrix.overlaps()).items:
            report.below.append(overlaps)
    return report


def _buffers(function: Operation, sheet: Sheet) -> list[SSAValue]:
    """Those that the function defines, and the globals that it names."""
    values: dict[SSAValue, None] = {}
    for op in walk(function):
        values.update(dict.fromkeys((*values_of(op), *_operands_but_callee(op))))
    names = sheet.listing.names
    return [value for value in values if is_address(value) and names.get(value, "").startswith(("%", "@"))]


def _operands_but_callee(op: Operation) -> Sequence[SSAValue]:
    """A call may take its callee as a pointer before its arguments, as in LLVM IR. That is no buffer."""
    operands, call = operands_of(op), model_of(op).call(op)
    if call and operands and operands[0] not in call.arguments:
        return operands[1:]
    return operands


def _headline(selected: SSAValue, answers: dict[SSAValue, Alias]) -> Message:
    counts = Counter(map(look_of, answers.values()))
    claims = [f"{look.singular} {counted(counts[look], 'buffer')}" for look in _SUREST_FIRST if counts[look]]
    return Message("{} {}.", selected, joined(claims) if claims else "aliases no other buffer of its function")


def _detail(buffers: dict[Operation, list[SSAValue]], selected: SSAValue | None, analyses: Analyses) -> Message:
    apart = sum(_count_apart(values, analyses) for values in buffers.values())
    if apart:
        parts = [Message("{} apart from all others.", counted(apart, "is", "are"))]
    else:
        parts = [Message("Each overlaps another, or may.")]
    if len(buffers) > 1:
        parts.append(Message("Click one for the matrix of its function."))
    if selected and not is_address(selected):
        parts.append(Message("{} is no buffer or pointer.", selected))
    return sentences(*parts)


def _count_apart(values: list[SSAValue], analyses: Analyses) -> int:
    """How many of the buffers overlap none of the others."""
    extents = analyses.aliases.extents
    # Without its value a place gets no chain of views in its reasons, which nobody reads here.
    places = {value: extents.place(value)._replace(value=None) for value in values if not extents.is_empty(value)}
    accesses = [Access(Kind.READ, place, definer(value), definer(value)) for value, place in places.items()]
    index = AccessIndex(accesses, analyses.aliases)

    def overlaps_another(access: Access) -> bool:
        return bool(index.conflict(access, lambda other: other is not access))

    return len(values) - sum(map(overlaps_another, accesses))


def _origin(value: SSAValue, analyses: Analyses) -> Text:
    """For the margin: what kind of root the buffer is, or where in its root it lies."""
    place = analyses.aliases.extents.place(value) if is_memref(value) else analyses.places.place(value, (Linear(),))
    root = place.roots[0]
    if root.subject is value:
        return _ORIGINS.get(root.storage, "")
    return Message("in {}", describe_bound(place))


def _mark_aliases(sheet: Sheet, selected: SSAValue, answers: dict[SSAValue, Alias]) -> None:
    """Marks the row of each alias. Where many share a row, as arguments do, only the surest few get a reason."""
    by_op: defaultdict[Operation, list[SSAValue]] = defaultdict(list)
    for value, answer in answers.items():
        if look_of(answer) is not NO:
            by_op[definer(value)].append(value)
    for op, values in by_op.items():
        values.sort(key=lambda value: _SUREST_FIRST.index(look_of(answers[value])))
        surest = look_of(answers[values[0]])
        row = sheet.paint(op, surest.tone, surest.mark)
        for value in values[:_MAX_REASONS]:
            row.notes += (Note(look_of(answers[value]).tone, [sentence(selected, value, answers[value])]),)
        if len(values) > _MAX_REASONS:
            sheet.note(op, "", f"And {len(values) - _MAX_REASONS:,} more on this line: see the matrix.")
    sheet.paint(definer(selected), "info", "●")


def _pictures(values: list[SSAValue], sheet: Sheet, analyses: Analyses) -> Iterator[Figure]:
    """One picture for each root that some of the buffers are views of."""
    extents, names = analyses.aliases.extents, sheet.listing.names
    views: defaultdict[Root, list[SSAValue]] = defaultdict(list)
    for value in filter(is_memref, values):
        root = extents.place(value).base
        if isinstance(root, Root) and extents.places.source(value) != root and not extents.is_empty(value):
            views[root].append(value)
    for root, own in views.items():
        coverage = Coverage(root, own, extents)
        if coverage.boxes:
            title = f"Parts of {describe_root(root).text(names)}{describe_omissions(coverage, names)}"
            yield Figure(title, partial(coverage_svg, coverage, names))
