"""The Aliases view: where each buffer comes from, and which may or must overlap."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.aliases import Alias, Verdict
from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.conflicts import AccessIndex
from mlirnb.analysis.effects import Access
from mlirnb.analysis.places import Place
from mlirnb.analysis.wording import describe_place, describe_root
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer, values_of, walk
from mlirnb.message import Message, counted
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Kind, Root, Storage
from mlirnb.semantics.shapes import is_address, is_memref, whole, within
from mlirnb.stage import Stage
from mlirnb.views.coverage import coverage_svg
from mlirnb.views.report import Cell, Figure, Note, Outline, Panel, Report, Request, Setting, Table, Text, Tone
from mlirnb.views.sheet import Sheet

_LOOKS: dict[Verdict, tuple[Tone, str]] = {Verdict.NO: ("", ""), Verdict.MAY: ("warn", "≈"), Verdict.MUST: ("bad", "=")}
_ORIGINS = {Storage.HEAP: "allocation", Storage.STACK: "stack allocation", Storage.UNKNOWN: "may point anywhere"}
_MATRIX = 10
_MAX_REASONS = 5
_MAX_PICTURES = 3


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    sheet, analyses = Sheet(stages[at], request.function), stages[at].analyses
    buffers = {
        function: found for function in sheet.functions() or [sheet.root] if (found := _buffers(function, sheet))
    }
    if not buffers:
        return sheet.report("There are no buffers or pointers.")
    for value in {value: None for values in buffers.values() for value in values}:
        if value.owner is definer(value):
            sheet.row(definer(value)).margin = _origin(value, analyses)
    selected = request.value
    function = max(buffers, key=lambda f: (selected in buffers[f], len(buffers[f])))
    listed = buffers[function]
    if selected in listed:
        assert selected
        answers = {value: analyses.aliases.of_values(selected, value) for value in listed if value is not selected}
        _light_up(sheet, selected, answers)
        listed = [selected, *sorted(answers, key=lambda value: answers[value].verdict is Verdict.NO)]
        may, must = (
            sum(answer.verdict is verdict for answer in answers.values()) for verdict in (Verdict.MAY, Verdict.MUST)
        )
        report = sheet.report(Message("{} may alias {} and must alias {}.", selected, counted(may, "buffer"), must))
    else:
        shared = sum(_count_overlapping(values, analyses) for values in buffers.values())
        report = sheet.report(
            f"{counted(sum(map(len, buffers.values())), 'buffer')}.", f"{shared:,} may overlap another."
        )
    first = min(request.settings.get("first", 0), max(0, len(listed) - _MATRIX))
    shown = listed[first : first + _MATRIX]
    matrix = _matrix(function, shown, len(listed), request, analyses)
    report.below, report.focus = [*matrix[:1], *_pictures(shown, sheet, analyses), *matrix[1:]], function
    if len(listed) > _MATRIX:
        report.settings = [Setting("first", "First buffer of the matrix", first, max(2, len(listed) - _MATRIX))]
    return report


def _buffers(function: Operation, sheet: Sheet) -> list[SSAValue]:
    values = (value for op in walk(function) for value in (*values_of(op), *operands_of(op)[op.name == "call" :]))
    return list(
        {value: None for value in values if is_address(value) and sheet.listing.names.get(value, " ")[0] in "%@"}
    )


def _place(value: SSAValue, analyses: Analyses) -> Place:
    return analyses.places.place(value, whole(value))


def _count_overlapping(values: list[SSAValue], analyses: Analyses) -> int:
    accesses = [Access(Kind.READ, _place(value, analyses), definer(value), definer(value)) for value in values]
    index = AccessIndex(accesses, analyses.aliases)
    return sum(bool(index.conflict(access, partial(operator.is_not, access))) for access in accesses)


def _origin(value: SSAValue, analyses: Analyses) -> Text:
    place = _place(value, analyses) if is_memref(value) else analyses.places.place(value, (Linear(),))
    root = place.roots[0]
    if root.subject is value:
        return _ORIGINS.get(root.storage, "")
    return Message("in {}", describe_place(place))


def _light_up(sheet: Sheet, selected: SSAValue, answers: dict[SSAValue, Alias]) -> None:
    sheet.paint(definer(selected), "info", "●")
    for value, answer in answers.items():
        if answer.verdict is not Verdict.NO:
            row = sheet.row(definer(value))
            row.tone, row.mark = (row.tone, row.mark) if row.mark else _LOOKS[answer.verdict]
            if len(row.notes) < _MAX_REASONS:
                row.notes += (Note(_LOOKS[answer.verdict][0], [_sentence(selected, value, answer)]),)


def _sentence(first: SSAValue, second: SSAValue, answer: Alias) -> Message:
    verb = "do not alias" if answer.verdict is Verdict.NO else f"{answer.verdict} alias"
    return Message("{} and {} {}. {}", first, second, verb, answer.reason)


def _matrix(
    function: Operation, values: list[SSAValue], total: int, request: Request, analyses: Analyses
) -> list[Panel]:
    if len(values) < 2:
        return []
    pairs = [(earlier, later) for at, later in enumerate(values) for earlier in values[:at]]
    answers = {pair: analyses.aliases.of_values(*pair) for pair in pairs}

    def cell(pair: tuple[SSAValue, SSAValue]) -> Cell:
        answer = answers.get(pair)
        return (
            Cell(answer.verdict, _LOOKS[answer.verdict][0], answer.reason, ("pair", pairs.index(pair)))
            if answer
            else Cell("")
        )

    rows: list[list[Cell | Text]] = [[Message("{}", b), *(cell((a, b)) for a in values[:-1])] for b in values[1:]]
    title = f"Aliases in @{symbol_name(function) or 'module'}" + f" ({len(values)} of {total:,} buffers)" * (
        total > len(values)
    )
    table = Table(title, ["", *(Message("{}", value) for value in values[:-1])], rows, is_grid=True)
    picked = request.settings.get("pair", len(pairs))
    overlapping = [pair for pair in pairs if answers[pair].verdict is not Verdict.NO]
    # One pair stands for all that overlap through the same two roots.
    telling = {answers[pair].roots or pair: pair for pair in reversed(overlapping)}
    explained = pairs[picked : picked + 1] or sorted(telling.values(), key=pairs.index)
    items: list[tuple[int, Text]] = [(0, _sentence(*pair, answers[pair])) for pair in explained[:_MAX_REASONS]]
    items += [(0, f"And {len(explained) - _MAX_REASONS} more: click a cell for its reason.")] * (
        len(explained) > _MAX_REASONS
    )
    return [table, *[Outline("Why", items)] * bool(items)]


def _pictures(values: list[SSAValue], sheet: Sheet, analyses: Analyses) -> list[Panel]:
    views = defaultdict(list)
    for value in filter(is_memref, values):
        place = _place(value, analyses)
        root, box = place.base, place.box if place.exact else None
        is_constant = box and not any(at.split()[0].terms for at in box)
        if box and is_constant and isinstance(root, Root) and root.subject is not value and within(box, root.shape):
            views[root].append((sheet.listing.names[value], box))
    return [
        Figure(
            f"Parts of {describe_root(root).text(sheet.listing.names)}",
            partial(coverage_svg, [n or 1 for n in root.shape or ()], boxes),
        )
        for root, boxes in list(views.items())[:_MAX_PICTURES]
    ]
