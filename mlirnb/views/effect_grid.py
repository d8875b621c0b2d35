"""The grid of the Effects view: what each op of a function does to each buffer."""

from collections.abc import Mapping, Sequence
from functools import partial

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.memory.aliases import Aliases
from mlirnb.analysis.memory.effects import Access
from mlirnb.analysis.memory.touches import Target, Touches, roots_named
from mlirnb.analysis.memory.wording import describe_root
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.message import Code, Message
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.memory import Kind, Root
from mlirnb.views.grids import Page, describe_pages, headings
from mlirnb.views.report import Cell, Report, Request, Table, Text, Tone

LOOKS: dict[Kind, tuple[Tone, str]] = {
    Kind.FREE: ("bad", "F"),
    Kind.WRITE: ("warn", "W"),
    Kind.ALLOCATE: ("good", "A"),
    Kind.READ: ("info", "R"),
}
"""The gravest first."""
_ROWS, _COLUMNS = 24, 12


def gravest(accesses: Sequence[Access]) -> tuple[Tone, str]:
    kinds = {access.kind for access in accesses}
    return next(look for kind, look in LOOKS.items() if kind in kinds)


def add_grid(report: Report, ops: Sequence[Operation], selected: Target | None, stage: Stage, request: Request) -> None:
    """For ops of the function that the report has in focus. The selected buffer is the first column of every page."""
    assert report.focus
    analyses = stage.analyses
    effects, aliases = analyses.effects, analyses.aliases
    roots = dict.fromkeys(root for op in ops for root in roots_named(op, effects.own(op), analyses.places))
    others = [root for root in roots if not selected or root != selected.root]
    rows, columns = Page(ops, _ROWS, "grid", "rows", request), Page(others, _COLUMNS, "grid", "columns", request)
    targets = [Target(root, aliases) for root in columns.items]
    if selected:
        targets.insert(0, selected)

    cells: list[list[Cell | Text]] = []
    has_doubt = False
    for op in rows.items:
        touches = [target.touches(effects.own(op)) for target in targets]
        has_doubt = has_doubt or any(each.possible for each in touches)
        own = [_cell(each, target, aliases) for each, target in zip(touches, targets, strict=True)]
        cells.append([Message("{} {}", op, Code(op.name)), *own])

    title = f"Buffers against ops in @{symbol_name(report.focus) or 'module'}{describe_pages(rows, columns)}"
    if has_doubt:
        title += '; "w?" is a write that may land there'
    report.below.append(Table(title, ["", *_header(targets, others, report.names)], cells, is_grid=True))
    report.settings += rows.settings + columns.settings


def _header(targets: list[Target], roots: list[Root], names: Mapping[SSAValue, str]) -> list[Message]:
    """Namesakes are looked for among all the `roots`, since they may be on different pages."""
    subjects = [_named_by(subject) for subject in (*(target.subject for target in targets), *roots)]
    known = headings([subject for subject in dict.fromkeys(subjects) if isinstance(subject, SSAValue)], names)
    return [describe_root(each) if isinstance(each, Root) else known[each] for each in subjects[: len(targets)]]


def _named_by(subject: SSAValue | Root) -> SSAValue | Root:
    if isinstance(subject, Root) and isinstance(subject.subject, SSAValue):
        return subject.subject
    return subject


def _cell(touches: Touches, target: Target, aliases: Aliases) -> Cell:
    direct, possible = _letters(touches.direct), _letters(touches.possible)
    tone = gravest(touches.direct)[0] if direct else ""
    doubtful = "".join(letter.lower() for letter in possible if letter not in direct)
    if not doubtful:
        return Cell(direct, tone)
    access = next(access for access in touches.possible if LOOKS[access.kind][1] not in direct)
    return Cell(f"{direct} {doubtful}?".strip(), tone, Message("{}", partial(_why, access, target, aliases)))


def _why(access: Access, target: Target, aliases: Aliases) -> Message:
    return Message("It {}. {}", access.described(), aliases.explained(access.place, target.place).reason)


def _letters(accesses: Sequence[Access]) -> str:
    kinds = {access.kind for access in accesses}
    return "".join(LOOKS[kind][1] for kind in Kind if kind in kinds)
