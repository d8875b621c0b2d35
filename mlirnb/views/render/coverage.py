"""Pictures of which elements of a root buffer each view holds: a strip, a grid, or a row of grids."""

from collections.abc import Mapping
from html import escape
from itertools import groupby, product
from math import prod

from xdsl.ir import SSAValue

from mlirnb.analysis.memory.coverage import Coverage, holds
from mlirnb.analysis.memory.indices import is_evenly_spaced
from mlirnb.analysis.memory.wording import describe_strided
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box

_WIDTH, _GAP, _LINE = 640, 16, 16
_CELL = 10
_LETTER, _DIGIT = 7.3, 5.5
"""The widths of a character in a name and in a number."""
_MAX_STRIP, _MAX_SIDE, _MAX_PLANES = 48, 16, 6
_SMALL = 'font-size="9" fill="#57606a"'


class _Axis:
    """One cell for each stretch of indices. Where some stretches are gaps, the cells after them are numbered."""

    def __init__(self, stretches: list[range]) -> None:
        self.stretches, self.length = stretches, len(stretches) * _CELL
        self.gaps = [cell for cell, stretch in enumerate(stretches) if len(stretch) > 1]
        numbered = [0, *(gap + 1 for gap in self.gaps)] if self.gaps else []
        self.numbers = {cell * _CELL: str(stretches[cell].start) for cell in numbered}

    def runs(self, at: Linear) -> list[tuple[int, int]]:
        """The start and length, in pixels, of each run of cells whose indices `at` takes."""
        runs, start = [], 0
        for is_held, cells in groupby(holds(at, stretch) for stretch in self.stretches):
            length = len(list(cells)) * _CELL
            if is_held:
                runs.append((start, length))
            start += length
        return runs


class _Picture:
    """The layout that all views of one root are drawn in: its axes, its planes and its size in pixels."""

    def __init__(self, coverage: Coverage) -> None:
        is_strip = len(coverage.shape) == 1
        self.across = _Axis(coverage.stretches(-1, _MAX_STRIP if is_strip else _MAX_SIDE))
        self.down = _Axis([range(1)] if is_strip else coverage.stretches(-2, _MAX_SIDE))
        self.planes = coverage.planes(_MAX_PLANES)
        self.captions = [f"[{', '.join(map(str, plane))}]" for plane in self.planes if plane]
        self.left = round(_DIGIT * max(map(len, self.down.numbers.values()), default=0)) + 4
        self.top = _LINE + (16 if self.captions else 4)
        self.pitch = max(self.across.length, round(_DIGIT * max(map(len, self.captions), default=0))) + _CELL
        self.width = self.left + self.pitch * len(self.planes)
        self.height = self.top + self.down.length + (_LINE if self.across.numbers else 6)

    def frame(self) -> str:
        """The lines and numbers, which are the same for every view."""
        pieces = [
            f'<text x="{self.left - 3}" y="{self.top + y + 8}" text-anchor="end">{number}</text>'
            for y, number in self.down.numbers.items()
        ]
        for position in range(len(self.planes)):
            caption = f'<text y="-4">{self.captions[position]}</text>' if self.captions else ""
            place = f"translate({self.left + position * self.pitch} {self.top})"
            pieces.append(f'<g transform="{place}">{caption}{self._grid()}</g>')
        return "".join(pieces)

    def cells(self, box: Box) -> str:
        """The outline of the cells that a view holds."""
        rows = box[-2] if len(box) > 1 else Linear()
        runs = list(product(self.down.runs(rows), self.across.runs(box[-1])))
        pieces = []
        for position, plane in enumerate(self.planes):
            if all(holds(at, range(index, index + 1)) for at, index in zip(box, plane, strict=False)):
                left = self.left + position * self.pitch
                pieces += [f"M{left + x} {self.top + y}h{w}v{h}h-{w}z" for (y, h), (x, w) in runs]
        return "".join(pieces)

    def _grid(self) -> str:
        width, height = self.across.length, self.down.length
        lines = [f"M{x} 0v{height}" for x in range(0, width + 1, _CELL)]
        lines += [f"M0 {y}h{width}" for y in range(0, height + 1, _CELL)]
        dots = [f"M{gap * _CELL + _CELL // 2} 0v{height}" for gap in self.across.gaps]
        dots += [f"M0 {gap * _CELL + _CELL // 2}h{width}" for gap in self.down.gaps]
        numbers, taken = [], 0.0
        for x, number in self.across.numbers.items():
            if x >= taken:
                numbers.append(f'<text x="{x}" y="{height + 10}">{number}</text>')
                taken = x + _DIGIT * (len(number) + 1)
        return (
            f'<path d="{"".join(lines)}" stroke="#8c959f" stroke-width=".6"/>'
            f'<path d="{"".join(dots)}" stroke="#57606a" stroke-width="1.5" stroke-dasharray="1.5 1.8"/>'
            f"{''.join(numbers)}"
        )


def describe_omissions(coverage: Coverage, names: Mapping[SSAValue, str]) -> str:
    """To follow the picture's title; empty if it leaves nothing out."""
    picture, planes = _Picture(coverage), prod(coverage.shape[:-2])
    parts = []
    if len(picture.planes) < planes:
        parts.append(f"{len(picture.planes)} of {planes:,} planes")
    if picture.across.gaps or picture.down.gaps:
        parts.append("dots stand for many indices")
    if coverage.unknown:
        parts.append(f"not known well enough to draw: {', '.join(names[view] for view in coverage.unknown)}")
    return f" ({'; '.join(parts)})" if parts else ""


def coverage_svg(coverage: Coverage, names: Mapping[SSAValue, str]) -> str:
    picture = _Picture(coverage)
    labels = [_label(names[view], box) for view, box in coverage.boxes.items()]
    pitch = max(picture.width, round(_LETTER * max(map(len, labels)))) + _GAP
    per_line = max(1, min(len(labels), _WIDTH // pitch))
    pieces = [f'<defs><g id="frame" {_SMALL}>{picture.frame()}</g></defs>']
    for number, (label, box) in enumerate(zip(labels, coverage.boxes.values(), strict=True)):
        line, column = divmod(number, per_line)
        pieces.append(
            f'<g transform="translate({column * pitch} {line * picture.height})">'
            f'<text x="{picture.left}" y="{_LINE - 2}">{escape(label)}</text>'
            f'<path d="{picture.cells(box)}" fill="#54aeff"/><use href="#frame"/></g>'
        )
    lines = (len(labels) + per_line - 1) // per_line
    size = f'width="{per_line * pitch}" height="{lines * picture.height}"'
    font = 'font-family="monospace" font-size="12"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>{"".join(pieces)}</svg>'


def _label(name: str, box: Box) -> str:
    if all(map(is_evenly_spaced, box)):
        return f"{name} {describe_strided(box)}"
    return f"{name} in {describe_strided(box)}"
