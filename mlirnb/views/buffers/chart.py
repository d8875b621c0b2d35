"""The chart of one function's lifetimes. Text and JSON draw it as any table; HTML draws more from its bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import SSAValue

from mlirnb.views.report import Table, Text

_COLUMNS = 40
_LEVELS = " ▁▂▃▄▅▆▇█"


class Bar(NamedTuple):
    """One buffer, from its first moment to its last."""

    label: Text
    value: SSAValue | None
    """What a click selects."""
    place: Text
    size: str
    start: int
    end: int
    story: Text
    is_at_peak: bool
    is_selected: bool
    is_labelled: bool
    """Of many buffers, only those that matter most have their name and size beside them."""


@dataclass
class LifetimeChart(Table):
    """`curve` has the live bytes at each moment."""

    bars: Sequence[Bar] = ()
    curve: Sequence[int] = ()
    peak: str = ""
    peak_moment: int = 0

    @staticmethod
    def of(title: Text, bars: Sequence[Bar], curve: Sequence[int], peak: str, peak_moment: int) -> "LifetimeChart":
        heights = resampled(curve, _COLUMNS)
        levels = "".join(_LEVELS[-(-8 * height // max(*heights, 1))] for height in heights)
        rows: list[list[Text]] = [["live", "", peak, levels, ""]]
        for bar in bars:
            if bar.is_labelled:
                remark = "at the peak" if bar.is_at_peak else ""
                rows.append([bar.label, bar.place, bar.size, _drawn(bar, len(curve)), remark])
        if unlabelled := sum(not bar.is_labelled for bar in bars):
            rows.append([f"{unlabelled:,} more", "", "", "", ""])
        header = ["buffer", "where", "size", "allocation to last use", ""]
        return LifetimeChart(title, header, rows, bars=bars, curve=curve, peak=peak, peak_moment=peak_moment)


def resampled(curve: Sequence[int], columns: int) -> list[int]:
    """The greatest value in each of so many equal parts, so that no peak is lost."""
    return [max(curve[part] for part in _overlap(column, column, columns, len(curve))) for column in range(columns)]


def _overlap(first: int, last: int, parts: int, other_parts: int) -> range:
    """With a line cut evenly in two ways: the parts of the second cut that some parts of the first overlap."""
    return range(first * other_parts // parts, -(-(last + 1) * other_parts // parts))


def _drawn(bar: Bar, moments: int) -> str:
    filled = _overlap(bar.start, bar.end, moments, _COLUMNS)
    return "".join("━" if column in filled else "·" for column in range(_COLUMNS))
