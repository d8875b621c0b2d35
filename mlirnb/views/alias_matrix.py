"""The matrix of the Aliases view, and the reason for the pair that was picked in it."""

import math
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.memory.aliases import Alias, AliasVerdict
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.listing import Listing
from mlirnb.ir.message import Message
from mlirnb.pipeline.stage import Stage
from mlirnb.views.grids import Page, describe_pages, headings
from mlirnb.views.report import Cell, Outline, Request, Table, Text, Tone

_SIZE = 10
_MAX_REASONS = 5
_PAIRS_A_KEY = 10**6
"""A setting's value stays below this, so the pairs are spread over several keys."""

Pair = tuple[SSAValue, SSAValue]


class Look(NamedTuple):
    """How an answer is shown: in a cell, beside a row, and as a verb with one subject or two."""

    word: str
    tone: Tone
    mark: str
    singular: str
    plural: str


MUST = Look("must", "bad", "=", "must alias", "must alias")
OVERLAP = Look("overlap", "bad", "∩", "surely overlaps", "surely overlap")
MAY = Look("may", "warn", "≈", "may alias", "may alias")
NO = Look("no", "", "", "does not alias", "do not alias")


def look_of(answer: Alias) -> Look:
    if answer.verdict is AliasVerdict.MAY:
        return OVERLAP if answer.surely_overlap else MAY
    return MUST if answer.verdict is AliasVerdict.MUST else NO


def sentence(first: SSAValue, second: SSAValue, answer: Alias) -> Message:
    return Message("{} and {} {}. {}", first, second, look_of(answer).plural, answer.reason)


class _Picks:
    """Turns a pair of buffers into the setting that a click on its cell makes, and back.

    Pairs are numbered along the rows of the lower triangle. The key names the listing and the function, so a pick
    means nothing in another function or at another stage.
    """

    def __init__(self, function: Operation, values: list[SSAValue], listing: Listing) -> None:
        self.values = values
        self.positions = {value: position for position, value in enumerate(values)}
        self.prefix = f"pair-{zlib.crc32(listing.text.encode()):x}-{listing.starts.get(function, 0)}-"

    def ordered(self, first: SSAValue, second: SSAValue) -> Pair:
        return (first, second) if self.positions[first] < self.positions[second] else (second, first)

    def choice(self, pair: Pair) -> tuple[str, int]:
        earlier, later = (self.positions[value] for value in pair)
        block, number = divmod(math.comb(later, 2) + earlier, _PAIRS_A_KEY)
        return f"{self.prefix}{block}", number

    def picked(self, settings: Mapping[str, int]) -> list[Pair]:
        pairs, total = [], math.comb(len(self.values), 2)
        for block, first in enumerate(range(0, total, _PAIRS_A_KEY)):
            number = settings.get(f"{self.prefix}{block}")
            if number is not None and first + number < total:
                # The row of the triangle: the greatest `later` with comb(later, 2) <= first + number.
                later = (1 + math.isqrt(1 + 8 * (first + number))) // 2
                pairs.append((self.values[first + number - math.comb(later, 2)], self.values[later]))
        return pairs


class Matrix:
    """One page of the pairs of a function's buffers. The selected buffer is the first column of every page."""

    def __init__(self, function: Operation, values: list[SSAValue], stage: Stage, request: Request) -> None:
        self.function, self.aliases = function, stage.analyses.aliases
        self.headings = headings(values, stage.listing.names)
        self.picks = _Picks(function, values, stage.listing)
        self.picked = self.picks.picked(request.settings)
        selected = [value for value in values if value is request.value]
        others = [value for value in values if value is not request.value]
        # No buffer is paired with itself, so the first column needs no row and the last row no column.
        self.rows = Page(others if selected else others[1:], _SIZE, "matrix", "rows", request)
        self.columns = Page(others[:-1], _SIZE, "matrix", "columns", request)
        self.across = selected + self.columns.items
        self.settings = self.rows.settings + self.columns.settings
        self.answers: dict[Pair, Alias] = {}
        self.cells = self._cells()

    @property
    def shown(self) -> list[SSAValue]:
        return sorted({*self.across, *self.rows.items}, key=self.picks.positions.__getitem__)

    def table(self) -> Table:
        title = f"Aliases in @{symbol_name(self.function) or 'module'}{describe_pages(self.rows, self.columns)}"
        return Table(title, ["", *(self.headings[value] for value in self.across)], self.cells, is_grid=True)

    def why(self) -> Outline:
        """The reason for the pair whose cell was clicked."""
        return Outline("Why", [(0, sentence(*pair, self.aliases.of_values(*pair))) for pair in self.picked])

    def overlaps(self) -> Outline:
        """The reasons of this page, for a reader who cannot click. One pair stands for all with the same two roots."""
        by_roots: dict[object, Pair] = {}
        for pair, answer in self.answers.items():
            if answer.verdict is not AliasVerdict.NO:
                by_roots.setdefault(answer.roots or pair, pair)
        pairs = list(by_roots.values())[:_MAX_REASONS]
        items: list[tuple[int, Text]] = [(0, sentence(*pair, self.answers[pair])) for pair in pairs]
        overlapping = sum(answer.verdict is not AliasVerdict.NO for answer in self.answers.values())
        if overlapping > len(pairs):
            items.append((0, f"And {overlapping - len(pairs):,} more: click a cell for its reason."))
        return Outline("Pairs that overlap or may", items)

    def _cells(self) -> list[list[Cell | Text]]:
        """Each pair has one cell: the lower of its two, if both are on the page."""
        lines: list[list[Cell | Text]] = [[self.headings[value]] for value in self.rows.items]
        for column in self.across:
            for line, row in zip(lines, self.rows.items, strict=True):
                pair = self.picks.ordered(column, row)
                line.append(Cell("") if row is column or pair in self.answers else self._cell(pair))
        return lines

    def _cell(self, pair: Pair) -> Cell:
        self.answers[pair] = answer = self.aliases.of_values(*pair)
        look = look_of(answer)
        return Cell(look.word, "info" if pair in self.picked else look.tone, answer.reason, self.picks.choice(pair))
