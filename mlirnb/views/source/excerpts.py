"""The rows of the Source view: the lines near each function's findings, with the IR of each line in a drawer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from mlirnb.analysis.loop_nest import loops_around
from mlirnb.ir.message import counted
from mlirnb.ir.places import place_near
from mlirnb.ir.source_place import SourcePlace
from mlirnb.pipeline.stage import Stage
from mlirnb.views.metadata import without_metadata
from mlirnb.views.report import Drawer, Note, Request, Row, Tone
from mlirnb.views.sheet import Sheet
from mlirnb.views.source.finding import Finding, in_sections
from mlirnb.views.source.lines import SourceLines, whole_line
from mlirnb.views.source.notes import Notes

_MARKS: dict[Tone, str] = {"bad": "✕", "warn": "■", "info": "●", "good": "+"}
"""The most urgent first."""

_NEAR = 12
"""A line that a finding names, or its function's first line, is shown if it is no further away than this."""
_LONGEST_FILLED_GAP = 2
_MAX_IR_ROWS = 60


class Excerpts:
    """Draws findings under their lines. The drawers hold the IR of `stage`."""

    def __init__(self, findings: Sequence[Finding], stage: Stage, request: Request) -> None:
        self._findings, self._stage, self._request = findings, stage, request
        self.lines = SourceLines((finding.place for finding in findings), stage.source)
        self._by_line: defaultdict[SourcePlace, list[Finding]] = defaultdict(list)
        for finding in findings:
            self._by_line[finding.line].append(finding)

    def rows(self) -> list[Row]:
        sections = (list(dict.fromkeys(finding.line for finding in section)) for section in in_sections(self._findings))
        return [row for lines in sections for row in self._section(lines)]

    def _depth(self, lines: list[SourcePlace]) -> int:
        return max(finding.depth for line in lines for finding in self._by_line[line])

    def _section(self, lines: list[SourcePlace]) -> Iterator[Row]:
        first, depth = min(lines), self._depth(lines)
        heading = f"{self._by_line[first][0].function} · {first}"
        yield Row(f"{heading} · {depth} loops deep" if depth > 1 else heading, is_caption=True)
        notes = Notes([finding for line in sorted(lines) for finding in self._by_line[line]])
        if self.lines.absence(first):
            for line in sorted(lines):
                yield self._marked(Row("", numbered=False, source=line, drawer=self._drawer(line)), line, notes)
            return
        own = set(lines)
        for number in _with_gaps_filled({number for line in lines for number in self._numbers_near(line)}):
            line = replace(first, line=number)
            row = Row(self.lines.text(line), source=line, drawer=self._drawer(line))
            yield self._marked(row, line, notes) if line in own else row

    def _numbers_near(self, line: SourcePlace) -> Iterator[int]:
        """The line itself, and what is near of its findings' context."""
        yield line.line
        for finding in self._by_line[line]:
            for place in finding.context:
                if place.path == line.path and abs(place.line - line.line) <= _NEAR:
                    yield place.line

    def _marked(self, row: Row, line: SourcePlace, notes: Notes) -> Row:
        by_urgency = sorted(self._by_line[line], key=_urgency)
        row.tone = by_urgency[0].tone
        row.mark = _MARKS[row.tone]
        for _, run in groupby(by_urgency, _urgency):
            findings = list(run)
            row.notes += (Note(findings[0].tone, partial(notes.sentences, findings)),)
        return row

    def _drawer(self, line: SourcePlace) -> Drawer:
        key = f"ir:{line}"
        return Drawer(key, bool(self._request.settings.get(key)), partial(self._ir_of, line))

    def _ir_of(self, line: SourcePlace) -> list[Row]:
        rows = self._ir_rows.get(line, [])
        shown = without_metadata([self._indented(row) for row in rows[:_MAX_IR_ROWS]])
        when = f"after {self._stage.name}" if self._stage.previous else "in the input"
        caption = f"{counted(len(rows), 'op')} {when}"
        if len(rows) > _MAX_IR_ROWS:
            caption += f", of which the first {_MAX_IR_ROWS}"
        if any(row.text.startswith(" ") for row in shown):
            caption += ", indented by the loops around them"
        return [Row(caption, is_caption=True), *shown]

    def _indented(self, row: Row) -> Row:
        depth = len(loops_around(row.op, self._stage.analyses.program)) if row.op else 0
        return Row("  " * depth + row.text.strip())

    @property
    def _ir_rows(self) -> dict[SourcePlace, list[Row]]:
        known, function = self._stage.remember(_IrRows, _IrRows), self._request.function
        if function not in known:
            known[function] = _rows_by_line(Sheet(self._stage, function))
        return known[function]


class _IrRows(dict[str | None, dict[SourcePlace, list[Row]]]):
    """Those of a stage, for each function that was picked, and for `None`."""


def _rows_by_line(sheet: Sheet) -> dict[SourcePlace, list[Row]]:
    rows = defaultdict(list)
    for row in sheet.rows.values():
        if row.op and not row.is_metadata and (place := _place_of_row(row)):
            rows[whole_line(place)].append(row)
    return rows


def _urgency(finding: Finding) -> tuple[int, bool]:
    return list(_MARKS).index(finding.tone), finding.is_only_in_fallback


def _place_of_row(row: Row) -> SourcePlace | None:
    is_label = row.text.endswith(":")
    return place_near(row.op) if row.op and not is_label else None


def _with_gaps_filled(numbers: set[int]) -> Iterator[int]:
    last = None
    for number in sorted(numbers):
        if last and number - last - 1 <= _LONGEST_FILLED_GAP:
            yield from range(last + 1, number)
        yield number
        last = number
