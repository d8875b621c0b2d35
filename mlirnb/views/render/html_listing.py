"""Draws a report's rows, notes, folds and arrows as HTML, in one column or two."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Literal

from mlirnb.ir.collector import collector_paused
from mlirnb.ir.listing import indent_of
from mlirnb.views.identity import RowPlace
from mlirnb.views.render.folding import Fold, Window, fold, matching_rows
from mlirnb.views.render.highlight import highlighted, with_matches_marked
from mlirnb.views.render.html import TINTS, Drawing, tinted
from mlirnb.views.render.words import clipped, line_number
from mlirnb.views.report import Drawer, Row

UNFOLD_ROWS = 200
_LANES = 4
_COLOURS = 8
_NAME = re.compile(r"<(var|samp)>([^<]*)</\1>")
_HALF_WIDTH = "display:inline-block;width:50%;vertical-align:top"

Column = Literal["", "left", "right"]


class ListingDrawing:
    """The rows of a report that a window shows."""

    @collector_paused()
    def __init__(self, drawing: Drawing, window: Window) -> None:
        self.drawing, self.window = drawing, window
        self._rows = drawing.report.rows
        self.matches = matching_rows(self._rows, window)
        self.items = fold(self._rows, window, self.matches)
        shown = [self._rows[item] for item in self.items if isinstance(item, int)]
        sides = [side for row in shown for side in row.sides]
        code = [side for side in sides if not side.source]
        self._code = dict(zip(code, highlighted(clipped(side.text) for side in code), strict=False))
        self._digits = max([1, *(len(line_number(side)) for side in sides)])
        self._is_two_sided = len(sides) > len(shown)

    def html(self) -> str:
        if not self._rows:
            return ""
        content = "".join(self._two_columns() if self._is_two_sided else self._one_column())
        kind = "listing two" if self._is_two_sided else "listing"
        style = f"font-family:monospace;white-space:pre-wrap;--digits:{self._digits}"
        return f'<div class="scroll"><div class="{kind}" style="{style}">{content}</div></div>'

    def _one_column(self) -> list[str]:
        lines: list[str] = []
        tracks: dict[Row, int] = {}
        for item in self.items:
            if isinstance(item, Fold):
                lines.append(self._fold(item, ""))
                continue
            row = self._rows[item]
            tracks[row] = len(lines) + 1
            lines += [self._row(row, item, ""), *self._drawer(row), *self._notes(row, "")]
        return [*lines, *self._unlisted(), *_arrows(self.drawing.report.arrows, tracks)]

    def _two_columns(self) -> Iterator[str]:
        yield f'<div class="caption left" style="{_HALF_WIDTH}">Before</div>'
        yield f'<div class="caption right" style="{_HALF_WIDTH}">After</div>'
        for item in self.items:
            if isinstance(item, Fold):
                yield from (self._fold(item, "left"), self._fold(item, "right"))
                continue
            row = self._rows[item]
            before = row.beside or Row("")
            yield from (self._row(before, item, "left"), self._row(row, item, "right"))
            yield from (*self._notes(before, "left"), *self._notes(row, "right"))

    def _row(self, row: Row, position: int, column: Column) -> str:
        if column and not (row.text or row.source):
            return f'<div class="filler {column}" style="{_HALF_WIDTH}"></div>'
        if row.is_caption:
            return _caption(row, column)
        is_current = self._is_current_match(row, position)
        is_quoted = row.source is not None and not row.numbered
        kinds = " ".join(
            filter(None, (row.tone, column, "quoted" if is_quoted else "", "current" if is_current else ""))
        )
        attributes = f' class="{kinds}"' if kinds else ""
        attributes += tinted(row.tone, _HALF_WIDTH) if column else tinted(row.tone)
        if self.drawing.links:
            op = row.original.op if row.original else row.op
            attributes += f' data-row="{position}"{self.drawing.id_attribute(op)}'
            attributes += self._opener(row.drawer) if row.drawer else ""
        line = line_number(row)
        title = f' title="{escape(str(row.source))}"' if row.source and line else ""
        gutter = f"<abbr{title}>{line:>{self._digits}}</abbr><em> {row.mark or ' '} </em>"
        # The margin is inline. Floated, it would drop beside the next op where there is no style sheet.
        margin = f"<small><i>  ◂ </i>{self.drawing.markup(row.margin)}</small>" if row.margin else ""
        code = self._row_code(row, RowPlace(position, is_left=column == "left"))
        if is_quoted:
            code = f"<cite>{escape(str(row.source))}</cite> {code}"
        return f"<div{attributes}>{gutter}<span>{code}</span>{margin}</div>"

    def _opener(self, drawer: Drawer) -> str:
        """The attributes of a row that a click opens. A kernel draws the view again; a page has the rows, hidden."""
        state = f' aria-expanded="{str(drawer.is_open).lower()}"'
        if self.drawing.links and self.drawing.links.has_kernel:
            return f' data-action="set" data-key="{escape(drawer.key)}" data-value="{int(not drawer.is_open)}"{state}'
        return f' data-action="drawer"{state}'

    def _drawer(self, row: Row) -> Iterator[str]:
        links = self.drawing.links
        is_on_page = links is not None and not links.has_kernel
        if not row.drawer or not (row.drawer.is_open or is_on_page):
            return
        rows = row.drawer.rows()
        lines = [
            f"<i>{escape(inner.text)}</i>" if inner.is_caption else code
            for inner, code in zip(rows, highlighted(clipped(inner.text) for inner in rows), strict=True)
        ]
        hidden = "" if row.drawer.is_open else " hidden"
        yield f'<div class="drawer"{hidden}>{"<br>".join(lines)}</div>'

    def _is_current_match(self, row: Row, position: int) -> bool:
        if not self.matches or position != self.matches[self.window.match % len(self.matches)]:
            return False
        return self.window.pattern.search(row.text) is not None

    def _row_code(self, row: Row, place: RowPlace) -> str:
        if row.source:
            from mlirnb.views.render.highlight_source import highlighted_source  # Pygments is slow to load

            code = highlighted_source(clipped(row.text), row.source.file)
        elif self.drawing.links or row.badges:
            code = self._with_ids_and_badges(self._code[row], row, place)
        else:
            code = self._code[row]
        if self.matches:
            code = with_matches_marked(code, self.window.pattern)
        # nbconvert would collapse an indentation of ordinary spaces, since it stands between two tags.
        indentation, code = "\N{NO-BREAK SPACE}" * indent_of(code), code.lstrip(" ")
        return f"{indentation}<s>{code}</s>" if row.tone == "ghost" else indentation + code

    def _with_ids_and_badges(self, code: str, row: Row, place: RowPlace) -> str:
        """Gives each name in a highlighted row the id of its value, and its badge if it has one."""
        links = self.drawing.links
        names = [unescape(name) for _, name in _NAME.findall(code)]
        values = iter(links.resolver.values(place, names) if links and names else ())

        def identified(found: re.Match[str]) -> str:
            tag, name = found.groups()
            token = f"<{tag}{self.drawing.id_attribute(next(values, None))}>{name}</{tag}>"
            group = row.badges.get(unescape(name)) if row.badges else None
            return token if group is None else f'<span class="g{group % _COLOURS}">{token}<sub>{group}</sub></span>'

        return _NAME.sub(identified, code)

    def _notes(self, row: Row, column: Column) -> Iterator[str]:
        for note in row.notes:
            indent = f"{(self._digits + 4 + min(20, indent_of(row.text))) * 0.6:.1f}em"
            margins = {"": f"margin-left:{indent}", "left": "margin-right:50%", "right": "margin-left:52%"}
            border = f"border-left:3px solid rgb({TINTS.get(note.tone, '128,128,128')})"
            style = f"--in:{indent};{margins[column]};padding-left:0.7em;font-family:sans-serif;{border}"
            text = "<br>".join(map(self.drawing.markup, note.texts()))
            kinds = f"note {column}" if column else "note"
            yield f'<div class="{kinds}" style="{style}">{text}</div>'

    def _fold(self, hidden: Fold, column: Column) -> str:
        links = self.drawing.links
        buttons = _fold_buttons(hidden) if links and links.has_kernel else ""
        if column:
            return f'<div class="fold {column}" style="{_HALF_WIDTH}">⋯ {hidden}{buttons}</div>'
        return f'<div class="fold">⋯ {hidden}{buttons}</div>'

    def _unlisted(self) -> Iterator[str]:
        if unlisted := self.drawing.report.unlisted:
            links = self.drawing.links
            more = '<button data-action="more">↓ Show more</button>' if links and links.has_kernel else ""
            yield f'<div class="fold">⋯ {unlisted}{more}</div>'


def _caption(row: Row, column: Column) -> str:
    style = f' style="{_HALF_WIDTH}"' if column else ""
    return f'<div class="{f"words {column}".strip()}"{style}>{escape(row.text)}</div>'


def _fold_buttons(hidden: Fold) -> str:
    """The buttons that open a fold. Each names as `near` the row that then takes the fold's place on the screen."""

    def button(label: str, start: int, size: int, near: int) -> str:
        data = f'data-value="{start}" data-size="{size}" data-near="{near}"'
        return f'<button data-action="unfold" {data}>{label}</button>'

    if hidden.size <= UNFOLD_ROWS:
        return button("Show all", hidden.start, hidden.size, hidden.start)
    end = hidden.start + hidden.size
    from_top = button(f"↓ Show the first {UNFOLD_ROWS}", hidden.start, UNFOLD_ROWS, hidden.start)
    return from_top + button(f"↑ Show the last {UNFOLD_ROWS}", end - UNFOLD_ROWS, UNFOLD_ROWS, end - 1)


def _arrows(arrows: list[tuple[Row, Row]], tracks: dict[Row, int]) -> Iterator[str]:
    """Each is a bracket that spans rows of the listing's grid, in the first lane that is free."""
    spans = sorted((tracks[new], tracks[old]) for old, new in arrows if old in tracks and new in tracks)
    ends = [0] * _LANES
    for first, second in spans:
        top, bottom = sorted((first, second))
        free = [lane for lane, end in enumerate(ends) if end < top]
        lane = free[0] if free else ends.index(min(ends))
        ends[lane] = bottom
        kind = "arrow" if first < second else "arrow down"
        yield f'<span class="{kind}" style="grid-row:{top}/{bottom + 1};--lane:{lane}"></span>'
