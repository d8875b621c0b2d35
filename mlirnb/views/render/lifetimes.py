"""Draws a chart of lifetimes as HTML. A bar is a name of its buffer, so it takes clicks and keys as any name does."""

from collections.abc import Callable
from html import escape

from mlirnb.views.buffers.chart import Bar, LifetimeChart, resampled
from mlirnb.views.identity import Subject
from mlirnb.views.report import Text

_MOST_THIN_BARS = 400
_CURVE_STEPS = 120
_AT_PEAK, _ELSEWHERE = "#d97a1e", "#5b8fd6"


def lifetimes_html(
    chart: LifetimeChart,
    markup: Callable[[Text], str],
    plain: Callable[[Text], str],
    id_attribute: Callable[[Subject | None], str],
) -> str:
    def row(bar: Bar) -> str:
        story = escape(plain(bar.story))
        drawn = f'<var class="life"{id_attribute(bar.value)} title="{story}" {_style(bar, chart)}></var>'
        if not bar.is_labelled:
            return f'<tr class="thin"><td colspan="3"></td><td>{drawn}</td></tr>'
        size = f"<b>{escape(bar.size)}</b>" if bar.is_at_peak else escape(bar.size)
        cells = "".join(f"<td>{cell}</td>" for cell in (markup(bar.label), markup(bar.place), size, drawn))
        return f'<tr class="chosen">{cells}</tr>' if bar.is_selected else f"<tr>{cells}</tr>"

    thin = [bar for bar in chart.bars if not bar.is_labelled]
    left_out = set(thin[_MOST_THIN_BARS:])
    rows = [row(bar) for bar in chart.bars if bar not in left_out]
    if left_out:
        rows.append(f'<tr><td colspan="4">⋯ {len(left_out):,} more, which the curve includes</td></tr>')
    area = f'<th style="width:60%"><div class="curve" {_outline(chart)}></div></th>'
    curve = f'<tr><th colspan="2">live bytes</th><th>{escape(chart.peak)}</th>{area}</tr>'
    peak = _percent(chart.peak_moment + 0.5, chart)
    return f'<div class="lifetimes" style="--peak:{peak}"><table>{curve}{"".join(rows)}</table></div>'


def _percent(moments: float, chart: LifetimeChart) -> str:
    return f"{100 * moments / len(chart.curve):.1f}%"


def _style(bar: Bar, chart: LifetimeChart) -> str:
    place = f"margin-left:{_percent(bar.start, chart)};width:{_percent(bar.end - bar.start + 1, chart)}"
    colour = _AT_PEAK if bar.is_at_peak else _ELSEWHERE
    return f'style="display:block;height:{10 if bar.is_labelled else 3}px;{place};background-color:{colour}"'


def _outline(chart: LifetimeChart) -> str:
    heights = resampled(chart.curve, min(_CURVE_STEPS, len(chart.curve)))
    highest, corners, before = max(*heights, 1), [], 0
    for step, height in enumerate([*heights, 0]):
        if height != before:
            x = f"{100 * step / len(heights):.1f}%"
            corners += [f"{x} {100 - 100 * level / highest:.0f}%" for level in (before, height)]
        before = height
    return f'style="clip-path:polygon({",".join(corners)})"'
