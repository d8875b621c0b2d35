"""Pictures of which part of a root buffer each view covers."""

from collections.abc import Sequence
from html import escape
from itertools import product

from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Box

_WIDTH, _LABEL = 360, 110
_MAX_CELLS = 32


def coverage_svg(shape: Sequence[int], views: Sequence[tuple[str, Box]]) -> str:
    """One strip or grid for each view. A buffer of higher rank shows its last two dimensions."""
    rows, columns = (1, 1, *shape)[-2:]
    cell_width = min(_WIDTH / columns, 24)
    cell_height = min(64 / rows, 16)
    width, height = cell_width * columns, cell_height * rows
    pieces = []
    for number, (name, box) in enumerate(views):
        down, across = map(_runs, (Linear(), Linear(), *box)[-2:])
        cells = "".join(
            f"M{x * cell_width:.1f} {y * cell_height:.1f}h{w * cell_width:.1f}v{h * cell_height:.1f}"
            f"h-{w * cell_width:.1f}z"
            for (y, h), (x, w) in product(down, across)
        )
        lines = "".join(f"M{x * cell_width:.1f} 0v{height:.1f}" for x in range(columns) if columns <= _MAX_CELLS)
        lines += "".join(f"M0 {y * cell_height:.1f}h{width:.1f}" for y in range(rows) if rows <= _MAX_CELLS // 2)
        pieces.append(
            f'<g transform="translate({_LABEL} {number * (height + 8) + 1:.1f})">'
            f'<text x="-8" y="{height / 2 + 4:.1f}" text-anchor="end">{escape(name[:14])}</text>'
            f'<path d="{cells}" fill="#54aeff"/>'
            f'<path d="{lines}M0 0h{width:.1f}v{height:.1f}H0z" fill="none" stroke="#8c959f" stroke-width=".6"/></g>'
        )
    size = f'width="{_LABEL + width + 2:.0f}" height="{len(views) * (height + 8):.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="12">{"".join(pieces)}</svg>'
    )


def _runs(indices: Linear) -> list[tuple[int, int]]:
    """Starts and lengths. Strides show where there are few enough elements to draw."""
    reach = indices.high - indices.low + 1
    if reach > _MAX_CELLS or all(abs(factor) == 1 for factor in indices.terms.values()):
        return [(indices.low, reach)]
    return [(at, 1) for at in range(indices.low, indices.high + 1) if (indices - at).may_be_zero()]
