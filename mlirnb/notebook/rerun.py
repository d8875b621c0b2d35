"""Runs a large `--pass licm` cell again by redoing only what an edit can have changed.

What `licm` does to a function depends only on that function and the symbols that it uses. So the edited
functions and their callers run again, with all that they use, and their rows replace those in the last view.
Anything unusual gets a full run instead. The IR itself is made by a full run when something asks for it.
"""

import re
from bisect import bisect_right
from collections import ChainMap, Counter, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

from xdsl.ir import Operation

from mlirnb.collector import collector_paused
from mlirnb.errors import Error
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import ancestors, children
from mlirnb.languages.choice import choose_language
from mlirnb.lookup import functions_in
from mlirnb.passes.licm import moved_summary
from mlirnb.passes.licm.remarks import Work
from mlirnb.passes.table import USER_PASSES
from mlirnb.pipeline import Job
from mlirnb.result import Preview, Result
from mlirnb.semantics.registry import descriptions
from mlirnb.source import STRING
from mlirnb.spec import PassSpec
from mlirnb.views.kinds.hoisting import headline
from mlirnb.views.overview import Chip
from mlirnb.views.report import Report, Row

_VIEW = "hoisting"
_MIN_LINES = 200
_KEPT_CELLS = 3
_SYMBOL = re.compile(rf"@([\w$.-]+|{STRING})")
_ALIAS = re.compile(r"[#!][\w$.-]+\s*=")


@dataclass(frozen=True)
class _Piece:
    """One top-level op: its lines up to the next one, and its share of the view."""

    name: str
    lines: list[str]
    uses: frozenset[str]
    defines_alias: bool
    has_body: bool
    report: Report
    verdicts: Counter[str]
    work: list[Work]


@dataclass(frozen=True, eq=False)
class _Memo:
    job: Job
    descriptions: object
    preamble: list[str]
    pieces: list[_Piece]
    chips: list[Chip]
    outer_rows: tuple[list[Row], list[Row]]
    """Those of the module itself, before and after the pieces."""


class Reruns:
    def __init__(self) -> None:
        self._memos: deque[_Memo] = deque(maxlen=_KEPT_CELLS)

    @collector_paused()
    def result(self, job: Job, run: Callable[[], Result]) -> Result:
        """`run` makes the full result. The Hoisting view of all functions is going to be shown."""
        is_plain = job.passes == (PassSpec("licm"),) and "licm" not in USER_PASSES and "{-#" not in job.source.text
        if not is_plain or job.language != choose_language("mlir", None) or job.source.text.count("\n") < _MIN_LINES:
            return run()
        for memo in reversed(self._memos):
            if patched := _patch(memo, job):
                self._memos.remove(memo)
                self._memos.append(patched)
                return Result(job, preview=_preview(patched))
        result = run()
        if fresh := _memo(result):
            self._memos.append(fresh)
        return result


def _memo(result: Result) -> _Memo | None:
    stage, report, lines = result.stages[-1], result.report(_VIEW), result.job.source.text.split("\n")
    tops = children(stage.module)
    names, starts = [symbol_name(op) or "" for op in tops], [(line_of(op) or 0) - 1 for op in tops]
    is_orderly = (
        tops and all(names) and len(set(names)) == len(names) and all(a < b for a, b in pairwise([-1, *starts]))
    )
    if not is_orderly or any(op.results or op.name.endswith("module") for op in tops):
        return None
    if not all(lines[start].lstrip().lstrip('"').startswith(op.name) for op, start in zip(tops, starts, strict=True)):
        return None
    positions = {row.op: at for at, row in enumerate(report.rows) if row.op and row.op.parent is tops[0].parent}
    cuts = [*positions.values(), len(report.rows) - bool(positions[tops[0]])]
    verdicts: list[Counter[str]] = [Counter() for _ in tops]
    arrows: list[list[tuple[Row, Row]]] = [[] for _ in tops]
    for remark in stage.remarks:
        verdicts[bisect_right(starts, (remark.line or 0) - 1) - 1][remark.verdict] += 1
    for arrow in report.arrows:
        arrows[bisect_right(starts, ((arrow[0].op and line_of(arrow[0].op)) or 0) - 1) - 1].append(arrow)
    bodies, work, pieces = functions_in(stage.module), stage.outcome.findings, []
    if not work.keys() <= set(tops) or not all(remark.line for remark in stage.remarks):
        return None
    for at, (start, end) in enumerate(pairwise([*starts, len(lines)])):
        own = Report("", rows=report.rows[cuts[at] : cuts[at + 1]], names=report.names, arrows=arrows[at])
        done = [work[tops[at]]] if tops[at] in work else []
        pieces.append(
            _Piece(names[at], lines[start:end], *_scan(lines[start:end]), names[at] in bodies, own, verdicts[at], done)
        )
    outer = report.rows[: cuts[0]], report.rows[cuts[-1] :]
    return _Memo(result.job, descriptions(), lines[: starts[0]], pieces, result.chips, outer)


def _scan(lines: list[str]) -> tuple[frozenset[str], bool]:
    text = "\n".join(lines)
    return frozenset(name.strip('"') for name in _SYMBOL.findall(text)), bool(_ALIAS.search(text))


def _patch(memo: _Memo, job: Job) -> _Memo | None:
    if memo.job.assume_noalias != job.assume_noalias or memo.descriptions != descriptions():
        return None
    lines = job.source.text.split("\n")
    edited = _edited(memo, lines)
    if not edited:
        return replace(memo, job=job) if job.source.text == memo.job.source.text else None
    first, last, region = edited
    pieces, (uses, defines_alias) = memo.pieces, _scan(region)
    if (
        defines_alias
        or any(piece.defines_alias for piece in pieces[first:last])
        or "@" in "".join(filter(_ALIAS.search, memo.preamble))
    ):
        return None
    stale = _closure({piece.name for piece in pieces[first:last]}, _users(pieces))
    # The last piece holds the end of the module, and later lines may use what others define.
    roots = stale | uses | {piece.name for piece in pieces if piece.defines_alias or piece is pieces[-1]}
    needed = _closure(roots, {piece.name: piece.uses for piece in pieces})
    if 2 * (len(region) + sum(len(piece.lines) for piece in pieces if piece.name in needed)) > len(lines):
        return None
    texts = [region if at == first else [] if first < at < last else piece.lines for at, piece in enumerate(pieces)]
    kept = [text if piece.name in needed else [] for text, piece in zip(texts, pieces, strict=True)]
    text = "\n".join([*memo.preamble, *(line for part in kept for line in part)])
    try:
        part = _memo(Result(replace(job, source=replace(job.source, text=text))))
    except Error:
        return None  # the full run reports it, at the right line
    if (
        not part
        or part.preamble != memo.preamble
        or [p.name for p in part.pieces] != [p.name for p in pieces if p.name in needed]
    ):
        return None
    redone = {piece.name: piece for piece in part.pieces}
    patched = replace(memo, job=job, pieces=[redone[p.name] if p.name in stale else p for p in pieces])
    # A comment at the top of the edit would belong to the piece before it.
    is_whole = [*memo.preamble, *(line for piece in patched.pieces for line in piece.lines)] == lines
    return patched if is_whole else None


def _edited(memo: _Memo, lines: list[str]) -> tuple[int, int, list[str]] | None:
    """The range of pieces that differ, and the lines that now stand in their place."""
    pieces, start, end = memo.pieces, len(memo.preamble), len(lines)
    if lines[:start] != memo.preamble:
        return None
    first, last = 0, len(pieces)
    while first < last and lines[start : start + len(pieces[first].lines)] == pieces[first].lines:
        start, first = start + len(pieces[first].lines), first + 1
    while (
        first < last
        and end - len(pieces[last - 1].lines) >= start
        and lines[end - len(pieces[last - 1].lines) : end] == pieces[last - 1].lines
    ):
        end, last = end - len(pieces[last - 1].lines), last - 1
    return (first, last, lines[start:end]) if first < last else None


def _users(pieces: list[_Piece]) -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for piece in pieces:
        for name in piece.uses:
            users.setdefault(name, []).append(piece.name)
    return users


def _closure(names: Iterable[str], neighbours: Mapping[str, Iterable[str]]) -> set[str]:
    found, pending = set(names), list(names)
    while pending:
        fresh = set(neighbours.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found


def _preview(memo: _Memo) -> Preview:
    pieces, starts, line = memo.pieces, {}, len(memo.preamble) + 1
    for piece in pieces:
        starts[piece.name], line = line, line + len(piece.lines)

    @cache
    def current_line(op: Operation) -> int | None:
        top = next((outer for outer in reversed([op, *ancestors(op)]) if not outer.name.endswith("module")), None)
        own = line_of(op)
        return own - (line_of(top) or 0) + starts[symbol_name(top) or ""] if own and top else own

    hoisted, blocked = (sum(piece.verdicts[verdict] for piece in pieces) for verdict in ("hoisted", "blocked"))
    names: dict[int, Any] = {id(piece.report.names): piece.report.names for piece in pieces}
    report = Report(
        *headline(hoisted, blocked, (work for piece in pieces for work in piece.work)),
        rows=[*memo.outer_rows[0], *(row for piece in pieces for row in piece.report.rows), *memo.outer_rows[1]],
        names=ChainMap(*names.values()),
        arrows=[arrow for piece in pieces for arrow in piece.report.arrows],
        line=current_line,
    )
    has_casts = "unrealized_conversion_cast" in memo.job.source.text
    source, licm = (chip._replace(has_casts=has_casts) for chip in memo.chips)
    licm = licm._replace(summary=moved_summary(hoisted), is_idle=not (hoisted or blocked))
    return Preview([source, licm], report, [piece.name for piece in pieces if piece.has_body])
