"""Pictures of which part of a root buffer each view covers."""

from collections.abc import Sequence
from html import escape
from itertools import product

from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box

_WIDTH, _HEIGHT, _GAP, _LABEL = 480, 112, 16, 18
_MAX_CELLS = 32


def coverage_svg(shape: Sequence[int], views: Sequence[tuple[str, Box]]) -> str:
    """One strip or grid for each view. A buffer of higher rank shows its last two dimensions."""
    rows, columns = (1, 1, *shape)[-2:]
    cell_width, cell_height = min((_WIDTH if rows == 1 else _HEIGHT) / columns, 16), min(_HEIGHT / rows, 16)
    width, height = cell_width * columns, cell_height * rows
    pitch = max(width, 96) + _GAP, height + _LABEL + 6
    per_line = min(len(views), max(1, int(_WIDTH // pitch[0])))
    lines = "".join(f"M{x * cell_width:.1f} 0v{height:.1f}" for x in range(columns) if columns <= _MAX_CELLS)
    lines += "".join(f"M0 {y * cell_height:.1f}h{width:.1f}" for y in range(rows) if rows <= _MAX_CELLS)
    pieces = []
    for number, (name, box) in enumerate(views):
        down, across = map(_runs, (Linear(), Linear(), *box)[-2:])
        cells = "".join(
            f"M{x * cell_width:.1f} {y * cell_height:.1f}h{w * cell_width:.1f}v{h * cell_height:.1f}"
            f"h-{w * cell_width:.1f}z"
            for (y, h), (x, w) in product(down, across)
        )
        left, top = number % per_line * pitch[0] + 1, number // per_line * pitch[1] + _LABEL
        pieces.append(
            f'<g transform="translate({left:.1f} {top:.1f})"><text y="-5">{escape(name[:14])}</text>'
            f'<path d="{cells}" fill="#54aeff"/>'
            f'<path d="{lines}M0 0h{width:.1f}v{height:.1f}H0z" fill="none" stroke="#8c959f" stroke-width=".6"/></g>'
        )
    size = f'width="{per_line * pitch[0]:.0f}" height="{-(-len(views) // per_line) * pitch[1]:.0f}"'
    font = 'font-family="monospace" font-size="12"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>{"".join(pieces)}</svg>'


def _runs(indices: Linear) -> list[tuple[int, int]]:
    """Starts and lengths. Strides show where there are few enough elements to draw."""
    reach = indices.high - indices.low + 1
    if reach > _MAX_CELLS or all(abs(factor) == 1 for factor in indices.terms.values()):
        return [(indices.low, reach)]
    return [(at, 1) for at in range(indices.low, indices.high + 1) if (indices - at).may_be_zero()]
