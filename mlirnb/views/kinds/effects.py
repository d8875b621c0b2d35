"""The Effects view: what each op, loop and function reads, writes, allocates and frees."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.memory.effects import Access
from mlirnb.analysis.memory.footprint import is_only_assumed, memory_attribute, roots_by_kind
from mlirnb.analysis.memory.touches import Target, Touches
from mlirnb.analysis.memory.wording import describe_roots
from mlirnb.ir.build import ops_in
from mlirnb.ir.message import Code, Message, counted, joined, sentences
from mlirnb.ir.traverse import definer, walk
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.memory import Kind, Root
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address
from mlirnb.views.abridgement import Abridgement
from mlirnb.views.effect_grid import add_grid, most_severe
from mlirnb.views.report import Report, Request
from mlirnb.views.sheet import Sheet

_NOUNS = {Kind.READ: "read", Kind.WRITE: "write", Kind.ALLOCATE: "allocation", Kind.FREE: "free"}
_MAX_LISTED = 3


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    root = find_function(stage.module, request.function) if request.function else stage.module
    selected = _selected(root, stage, request)
    touching = _touching(root, stage, selected)
    by_function: defaultdict[Operation, list[Operation]] = defaultdict(list)
    for op in touching:
        by_function[function_of(op)].append(op)
    busiest = max(by_function, key=lambda function: len(by_function[function]), default=None)

    sheet = Sheet(stage, request.function, Abridgement(stage.module, request, _by_urgency(touching), focus=busiest))
    for op in filter(sheet.lists, touching):
        _paint(sheet, op, touching[op])
    unknown = _note_undescribed(sheet, touching)
    for op in sheet.ops():
        if op.regions and sheet.lists(op):
            _summarize(sheet, stage, op)

    detail = [_tally(touching.values(), unknown)]
    if request.value and not is_address(request.value):
        detail.append(Message("{} is no buffer or pointer.", request.value))
    if len(by_function) > 1 and not selected:
        detail.append(Message("Click a buffer for the grid of its function."))
    what = Message("may touch {}", request.value) if selected and request.value else "with memory effects"
    report = sheet.report(Message("{} {}.", counted(len(touching), "op"), what), sentences(*detail))

    if busiest:
        report.focus = busiest
    elif selected and request.value:
        report.focus = function_of(definer(request.value))
    if report.focus:
        add_grid(report, by_function[report.focus], selected, stage, request)
    return report


def _selected(root: Operation, stage: Stage, request: Request) -> Target | None:
    """The buffer that was clicked, if it is a global or one of the functions shown."""
    value = request.value
    if value is None or not is_address(value):
        return None
    is_global = not model_of(function_of(definer(value))).is_function
    if is_global or root is stage.module or root.is_ancestor(definer(value)):
        return Target(value, stage.analyses.aliases)
    return None


def _touching(root: Operation, stage: Stage, selected: Target | None) -> dict[Operation, Touches]:
    """The ops that touch the selected buffer, or any memory if none is selected.

    For a function's own buffer only that function is searched: its calls stand for what their callees do.
    """
    effects, ops = stage.analyses.effects, walk(root)
    if selected and selected.place.value:
        home = function_of(definer(selected.place.value))
        if model_of(home).is_function:
            ops = walk(home)
    touching = {}
    for op in ops:
        touches = selected.touches(effects.own(op)) if selected else Touches(list(effects.own(op)), [])
        if touches.accesses:
            touching[op] = touches
    return touching


def _by_urgency(ops: Iterable[Operation]) -> list[Operation]:
    """Those that nothing describes come first."""
    return sorted(ops, key=lambda op: model_of(op) is not UNDESCRIBED)


def _paint(sheet: Sheet, op: Operation, touches: Touches) -> None:
    if model_of(op) is UNDESCRIBED:
        sheet.paint(op, "bad", "?", "not described: may do anything")
        return
    if touches.direct:
        tone, mark = most_severe(touches.direct)
    else:
        _, letter = most_severe(touches.possible)
        tone, mark = "", letter.lower()
    sheet.paint(op, tone, mark, Message("{}", partial(_margin, touches)))  # a folded row needs no words


def _margin(touches: Touches) -> Message:
    words = [_own_words(touches.direct)] if touches.direct else []
    if touches.possible:
        words.append(Message("{}, which may overlap it", _own_words(touches.possible)))
    return joined(words, "; ", None)


def _note_undescribed(sheet: Sheet, ops: Iterable[Operation]) -> int:
    """Notes the first op of each name, and gives the number of names."""
    firsts: dict[str, Operation] = {}
    for op in ops:
        if model_of(op) is UNDESCRIBED:
            firsts.setdefault(op.name, op)
    for name, op in firsts.items():
        example = Code(f'mlirnb.describe("{name}", reads=[0], writes=[1])')
        advice = Message("Nothing describes {}. Say which operands it touches, as in {}.", Code(name), example)
        sheet.note(op, "bad", advice)
    return len(firsts)


def _tally(touching: Iterable[Touches], undescribed: int) -> Message | None:
    """How many ops do each kind of thing."""
    direct: Counter[Kind] = Counter()
    possible: Counter[Kind] = Counter()
    for touches in touching:
        kinds = {access.kind for access in touches.direct if not is_only_assumed(access)}
        direct.update(kinds)
        possible.update({access.kind for access in touches.accesses} - kinds)
    groups = [_counted_kinds(counts, prefix) for counts, prefix in ((direct, ""), (possible, "possible ")) if counts]
    if undescribed:
        groups.append(f"{undescribed} not described")
    return Message("{}.", "; ".join(groups)) if groups else None


def _counted_kinds(counts: Counter[Kind], prefix: str) -> str:
    return ", ".join(counted(counts[kind], prefix + _NOUNS[kind]) for kind in Kind if counts[kind])


def _own_words(accesses: Sequence[Access]) -> Message:
    """Each of an op's accesses, or a summary if they are many or only assumed."""
    if len(accesses) > _MAX_LISTED or any(map(is_only_assumed, accesses)):
        return _summary_words(accesses)
    return joined([access.described() for access in accesses], ", ", None)


def _summary_words(accesses: Sequence[Access]) -> Message:
    """As in "reads and writes %a; may free %b"."""
    known = _kinds_by_roots([access for access in accesses if not is_only_assumed(access)])
    assumed = _kinds_by_roots([access for access in accesses if is_only_assumed(access)])
    clauses = [
        Message("{} {}", joined([f"{kind}s" for kind in kinds]), describe_roots(roots))
        for roots, kinds in known.items()
    ]
    clauses += [Message("may {} {}", joined(kinds), describe_roots(roots)) for roots, kinds in assumed.items()]
    return joined(clauses, "; ", None)


def _kinds_by_roots(accesses: Sequence[Access]) -> dict[tuple[Root, ...], list[Kind]]:
    kinds: defaultdict[tuple[Root, ...], list[Kind]] = defaultdict(list)
    for kind, roots in roots_by_kind(accesses).items():
        kinds[tuple(roots)].append(kind)
    return kinds


def _summarize(sheet: Sheet, stage: Stage, op: Operation) -> None:
    """Notes all that a function or loop op does, and the same for each loop among its blocks."""
    if not op.regions[0].first_block:
        return
    model, analyses = model_of(op), stage.analyses
    parts = []
    if model.is_loop or model.is_function:
        parts.append((op, "loop" if model.is_loop else "function", walk(op)))
    for region in op.regions:
        if region.first_block is not region.last_block:
            for loop in analyses.program.flow(region).loops:
                inside = [inner for block in loop.blocks for child in ops_in(block) for inner in walk(child)]
                parts.append((ops_in(loop.header)[0], "loop", inside))
    for head, noun, inside in parts:
        accesses = analyses.effects.within(inside)
        words = _summary_words(accesses) if accesses else "touches no memory"
        sheet.note(head, "", Message("This {} {}. {}", noun, words, Code(memory_attribute(accesses))))
