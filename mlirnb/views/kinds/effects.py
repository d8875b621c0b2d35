"""The Effects view: what each op, loop and function reads, writes, allocates and frees."""

from collections import defaultdict
from collections.abc import Sequence

from xdsl.ir import Operation

from mlirnb.analysis.aliases import Verdict
from mlirnb.analysis.calls import function_of
from mlirnb.analysis.effects import Access
from mlirnb.analysis.footprint import memory_attribute, roots_by_kind
from mlirnb.analysis.wording import describe_root, describe_roots
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import ops_in
from mlirnb.ir.traverse import definer, walk
from mlirnb.message import Code, Message, counted, joined
from mlirnb.semantics.memory import Kind, Root
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.stage import Stage
from mlirnb.views.report import Cell, Note, Report, Request, Table, Text, Tone
from mlirnb.views.sheet import Sheet

_LOOKS: dict[Kind, tuple[Tone, str]] = {
    Kind.FREE: ("bad", "F"),
    Kind.WRITE: ("warn", "W"),
    Kind.ALLOCATE: ("good", "A"),
    Kind.READ: ("info", "R"),
}
_MAX_OPS, _MAX_BUFFERS = 24, 12


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    sheet, effects = Sheet(stage, request.function), stage.analyses.effects
    ops = sheet.ops()
    touching = {op: accesses for op in ops if (accesses := effects.own(op))}
    if request.value:
        place = effects.places.place(request.value, None)
        home, overlap = function_of(definer(request.value)), effects.aliases.of
        near = (op for op in touching if function_of(op) is home or not model_of(home).is_function)
        touching = {
            op: touching[op] for op in near if any(overlap(place, a.place).verdict != Verdict.NO for a in touching[op])
        }
    unknown: dict[str, Operation] = {}
    for op, accesses in touching.items():
        if model_of(op) is UNDESCRIBED:
            sheet.paint(op, "bad", "?", "not described: may do anything")
            unknown.setdefault(op.name, op)
        else:
            kinds = {access.kind for access in accesses}
            sheet.paint(op, *next(look for kind, look in _LOOKS.items() if kind in kinds), _own_words(accesses))
    for name, op in unknown.items():
        example = Code(f'mlirnb.describe("{name}", reads=[0], writes=[1])')
        sheet.note(
            op, "bad", Message("Nothing describes {}. Say which operands it touches, as in {}.", Code(name), example)
        )
    for op in ops:
        if op.regions:
            _summarize(sheet, stage, op)
    counts = [sum(any(a.kind is kind for a in accesses) for accesses in touching.values()) for kind in Kind]
    detail = ", ".join(
        counted(count, kind.replace("allocate", "allocation"))
        for kind, count in zip(Kind, counts, strict=True)
        if count
    )
    what = Message("may touch {}", request.value) if request.value else "with memory effects"
    headline = Message("{} {}.", counted(len(touching), "op"), what)
    by_function: defaultdict[Operation, list[Operation]] = defaultdict(list)
    for op in touching:
        by_function[function_of(op)].append(op)
    report = sheet.report(headline, detail + f"; {len(unknown)} not described" * bool(unknown))
    if by_function:
        report.focus = max(by_function, key=lambda function: len(by_function[function]))
        report.below = [_grid(report.focus, by_function[report.focus], touching)]
    return report


def _own_words(accesses: Sequence[Access]) -> Message:
    if len(accesses) > 3:
        return _summary_words(accesses)
    return joined([access.described() for access in accesses], ", ", None)


def _summary_words(accesses: Sequence[Access]) -> Message:
    verbs: defaultdict[tuple[Root, ...], list[str]] = defaultdict(list)
    for kind, roots in roots_by_kind(accesses).items():
        verbs[tuple(roots)].append(f"{kind}s")
    return joined(
        [Message("{} {}", joined(words), describe_roots(roots)) for roots, words in verbs.items()], "; ", None
    )


def _summarize(sheet: Sheet, stage: Stage, op: Operation) -> None:
    model, analyses = model_of(op), stage.analyses
    parts = [(op, "loop" if model.is_loop else "function", walk(op))] if model.is_loop or model.is_function else []
    for region in op.regions:
        for loop in analyses.program.flow(region).loops if region.first_block is not region.last_block else ():
            inside = [inner for block in loop.blocks for child in ops_in(block) for inner in walk(child)]
            parts.append((ops_in(loop.header)[0], "loop", inside))
    for head, noun, inside in parts if op.regions[0].first_block else ():
        accesses = analyses.effects.within(inside)
        words = _summary_words(accesses) if accesses else "touches no memory"
        sheet.row(head).notes += (Note("", [Message("This {} {}. {}", noun, words, Code(memory_attribute(accesses)))]),)


def _grid(function: Operation, ops: list[Operation], touching: dict[Operation, Sequence[Access]]) -> Table:
    roots = list({root: None for op in ops[:_MAX_OPS] for access in touching[op] for root in access.place.roots})

    def cell(op: Operation, root: Root) -> Cell:
        looks = [_LOOKS[kind] for kind in Kind if any(a.kind is kind and root in a.place.roots for a in touching[op])]
        return Cell("".join(letter for _, letter in looks), looks[-1][0] if looks else "")

    rows: list[list[Cell | Text]] = [
        [Message("{} {}", op, Code(op.name)), *(cell(op, root) for root in roots[:_MAX_BUFFERS])]
        for op in ops[:_MAX_OPS]
    ]
    cut = len(ops) > _MAX_OPS or len(roots) > _MAX_BUFFERS
    title = (
        f"Buffers against ops in @{symbol_name(function) or 'module'}"
        + " (the first; click a buffer for its ops)" * cut
    )
    return Table(title, ["", *map(describe_root, roots[:_MAX_BUFFERS])], rows, is_grid=True)
