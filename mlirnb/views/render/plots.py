"""Charts, as SVG that is the same on every run."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from threading import Lock
from typing import Any, NamedTuple

BLUE, ORANGE, GREY, RED = "#0969da", "#bc4c00", "#8c959f", "#cf222e"
_STYLE: Any = {
    "svg.hashsalt": "mlirnb",
    "svg.fonttype": "none",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "text.parse_math": False,
}
_settings_lock = Lock()


class Bar(NamedTuple):
    """A measured percentage and the threshold that it is held against."""

    label: str
    percent: int
    threshold: int


@contextmanager
def _figure(width: float, height: float) -> Iterator[Any]:
    """A figure in our style, whatever the user has set. Matplotlib's settings are global, hence the lock."""
    from matplotlib import style  # late, since it takes a second
    from matplotlib.figure import Figure

    with _settings_lock, style.context(["default", _STYLE]):
        yield Figure(figsize=(width, height))


def _svg(figure: Any) -> str:
    """The figure as small SVG, with no date and no ids of groups."""
    text = io.StringIO()
    figure.savefig(text, format="svg", transparent=True, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :]
    svg = re.sub(r"(\d\.\d)\d+", r"\1", svg)  # one decimal is enough
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)
    return re.sub(r"\s+", " ", svg)


@lru_cache(maxsize=32)
def threshold_chart(bars: tuple[Bar, ...]) -> str:
    """A bar that passes its threshold is orange. One that is too long for the axis is cut off."""
    end = max(100, *(bar.threshold for bar in bars)) * 1.05
    gap = end / 50
    with _figure(5.0, 0.4 + 0.28 * len(bars)) as figure:
        axes = figure.add_axes((0.36, 0.3 / figure.get_figheight(), 0.44, 1 - 0.35 / figure.get_figheight()))
        for row, (label, percent, threshold) in enumerate(bars):
            length = min(percent, end)
            axes.barh(row, length, 0.6, color=ORANGE if percent > threshold else BLUE)
            axes.plot([threshold, threshold], [row - 0.45, row + 0.45], color="black", linewidth=1.5, clip_on=False)
            axes.text(-gap, row, label, ha="right", va="center")
            axes.text(max(length, threshold) + gap, row, f"{percent:,}%", va="center")
        axes.set(xlim=(0, end), ylim=(len(bars) - 0.5, -0.5), yticks=[], xticks=[])
        axes.text(bars[-1].threshold, len(bars) - 0.4, "threshold", ha="center", va="top")
        return _svg(figure)


@lru_cache(maxsize=32)
def offset_plot(series: tuple[tuple[str, tuple[tuple[int, bool], ...]], ...]) -> str:
    """For each base pointer, the offsets of its accesses in order, and whether each is a large stride."""
    with _figure(4.2, 0.15 + 0.4 * len(series)) as figure:
        axes = figure.add_axes((0.3, 0, 0.64, 1))
        for row, (name, points) in enumerate(series):
            offsets = [offset for offset, _ in points]
            low, high = min(offsets), max(offsets)
            extent = max(high - low, 1)
            axes.plot([0, 1], [row, row], color=GREY, linewidth=1)
            for large, marker, colour in ((False, "o", BLUE), (True, "X", RED)):
                places = [(offset - low) / extent for offset, is_large in points if is_large == large]
                chosen = sorted({round(x, 2) for x in places})
                axes.plot(chosen, [row] * len(chosen), marker, color=colour, markersize=7, clip_on=False)
            axes.text(-0.06, row, name if len(name) < 13 else f"{name[:11]}…", ha="right", va="center")
            ends = [(0, low), (1, high)] if high > low else [(0, low)]
            for x, offset in ends:
                axes.text(x, row + 0.2, f"{offset:,}", ha="center", va="top", color="#57606a")
        axes.set(xlim=(0, 1), ylim=(len(series) - 0.3, -0.5))
        axes.axis("off")
        return _svg(figure)


def size_chart(points: tuple[tuple[str, int], ...]) -> str:
    """The size after each named pass, with the largest rise and fall labelled.

    It is written by hand, since a log must open in less than the second that Matplotlib takes to load.
    """
    width, height, left, top, bottom = 720, 96, 48, 14, 82
    sizes = [size for _, size in points]
    largest, stride = max(*sizes, 1), (width - left) / len(sizes)
    heights = [round(bottom - (bottom - top) * size / largest) for size in sizes]
    steps = [(at, y) for at, y in enumerate(heights) if at == 0 or y != heights[at - 1]]
    outline = f"M{left} {heights[0]}" + "".join(f"H{left + at * stride:.0f}V{y}" for at, y in steps) + f"H{width}"
    shapes = [
        f'<path d="{outline}V{bottom}H{left}Z" fill="{BLUE}" fill-opacity=".14"/>',
        f'<path d="{outline}" fill="none" stroke="{BLUE}" stroke-width="1.5"/>',
        f'<text x="{left - 6}" y="{top + 4}" text-anchor="end">{largest:,}</text>',
        f'<text x="{left - 6}" y="{bottom}" text-anchor="end">0</text>',
    ]
    growth = {at: sizes[at] - sizes[at - 1] for at in range(1, len(sizes))}
    rise, fall = max(growth, key=growth.__getitem__), min(growth, key=growth.__getitem__)
    for at, y, is_real in ((rise, top - 4, growth[rise] > 0), (fall, height - 3, growth[fall] < 0)):
        if is_real:
            x = round(left + at * stride)
            label = escape(f"{points[at][0]} ({growth[at]:+,})")
            anchor = "end" if x > width / 2 else "start"
            shapes.append(f'<path d="M{x} {top - 2}V{bottom + 2}" stroke="{GREY}" stroke-dasharray="2"/>')
            shapes.append(f'<text x="{x}" y="{y}" text-anchor="{anchor}">{label}</text>')
    style = 'font-family="sans-serif" font-size="11" fill="#57606a"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {style}>{"".join(shapes)}</svg>'
