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
"""The tone and letter of each kind of access, the most severe first."""
_ROWS, _COLUMNS = 24, 12


def most_severe(accesses: Sequence[Access]) -> tuple[Tone, str]:
    """The tone and letter that stand for all these accesses."""
    kinds = {access.kind for access in accesses}
    return next(look for kind, look in LOOKS.items() if kind in kinds)


def add_grid(report: Report, ops: Sequence[Operation], selected: Target | None, stage: Stage, request: Request) -> None:
    """Adds the grid for these ops of `report.focus`. The selected buffer is the first column of every page."""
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
    has_possible_access = False
    for op in rows.items:
        touches = [target.touches(effects.own(op)) for target in targets]
        if any(each.possible for each in touches):
            has_possible_access = True
        own = [_cell(each, target, aliases) for each, target in zip(touches, targets, strict=True)]
        cells.append([Message("{} {}", op, Code(op.name)), *own])

    title = f"Buffers against ops in @{symbol_name(report.focus) or 'module'}{describe_pages(rows, columns)}"
    if has_possible_access:
        title += '; "w?" is a write that may land there'
    report.below.append(Table(title, ["", *_header(targets, others, report.names)], cells, is_grid=True))
    report.settings += rows.settings + columns.settings


def _header(targets: list[Target], roots: list[Root], names: Mapping[SSAValue, str]) -> list[Message]:
    """The headings of the `targets`. Each is told apart from its namesakes among all `roots`, on any page."""
    subjects = [_named_by(subject) for subject in (*(target.subject for target in targets), *roots)]
    known = headings([subject for subject in dict.fromkeys(subjects) if isinstance(subject, SSAValue)], names)
    return [describe_root(each) if isinstance(each, Root) else known[each] for each in subjects[: len(targets)]]


def _named_by(subject: SSAValue | Root) -> SSAValue | Root:
    """The value that gives a root its name, if it has one."""
    if isinstance(subject, Root) and isinstance(subject.subject, SSAValue):
        return subject.subject
    return subject


def _cell(touches: Touches, target: Target, aliases: Aliases) -> Cell:
    """Capitals for what the op does to the buffer, and small letters with `?` for what it only may do."""
    direct = _letters(touches.direct)
    tone: Tone = ""
    if direct:
        tone, _ = most_severe(touches.direct)
    only_possible = [access for access in touches.possible if _letters([access]) not in direct]
    if not only_possible:
        return Cell(direct, tone)
    text = f"{direct} {_letters(only_possible).lower()}?".strip()
    return Cell(text, tone, Message("{}", partial(_why, only_possible[0], target, aliases)))


def _why(access: Access, target: Target, aliases: Aliases) -> Message:
    return Message("It {}. {}", access.described(), aliases.explained(access.place, target.place).reason)


def _letters(accesses: Sequence[Access]) -> str:
    kinds = {access.kind for access in accesses}
    return "".join(LOOKS[kind][1] for kind in Kind if kind in kinds)
