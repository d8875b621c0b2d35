"""Draws where an array differs between two stages: its values around the first such element, and a map of all."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mlirnb.pipeline.run import Array
from mlirnb.questions.execution.verdict import Difference
from mlirnb.views.report import Cell, Figure, Panel, Table, Text

_WINDOW = 6
_MAP_CELLS = 48
_MAP_PIXELS = 168


def difference_panels(difference: Difference, culprit: str) -> list[Panel]:
    """None for a number, a printed line or a fault, of which the verdict's sentence says all."""
    expected, actual, differing, index = difference.expected, difference.actual, difference.differing, difference.index
    if isinstance(expected, str) or isinstance(actual, str) or differing is None or not index:
        return []
    subject = difference.subject[0].upper() + difference.subject[1:]
    plane = index[:-2]
    if plane:
        subject += f", plane {list(plane)},"
    marks = np.atleast_2d(differing[plane])
    panels: list[Panel] = [
        _values(f"{subject} without passes", expected[plane], marks, index, is_wrong=False),
        _values(f"After {culprit}", actual[plane], marks, index, is_wrong=True),
    ]
    if len(index) > 1:
        title = f"Differing: {np.count_nonzero(marks):,} of {marks.shape[0]:,} × {marks.shape[1]:,}"
        panels.append(Figure(title, partial(_map, marks)))
    return panels


def _values(title: str, array: Array, marks: NDArray[np.bool_], index: tuple[int, ...], is_wrong: bool) -> Table:
    """A window of a vector or matrix that holds the element at `index`."""
    is_matrix = array.ndim == 2
    matrix = np.atleast_2d(array)
    rows = _window(index[-2] if is_matrix else 0, matrix.shape[0])
    columns = _window(index[-1], matrix.shape[1])

    def cell(row: int, column: int) -> Cell:
        text = str(matrix[row, column])
        if not marks[row, column]:
            return Cell(text)
        return Cell(f"✕ {text}", "bad") if is_wrong else Cell(text, "good")

    lines: list[list[Cell | Text]] = [
        [f"[{row}]" if is_matrix else "", *(cell(row, column) for column in columns)] for row in rows
    ]
    if len(rows) * len(columns) < matrix.size:
        title += " (part)"
    return Table(title, ["", *(f"[{column}]" for column in columns)], lines, is_grid=True)


def _window(at: int, size: int) -> range:
    start = max(0, min(at - 1, size - _WINDOW))
    return range(start, min(size, start + _WINDOW))


def _map(marks: NDArray[np.bool_]) -> str:
    """A square stands for a block of elements, and is red if any of them differs."""
    for axis, size in enumerate(marks.shape):
        marks = np.logical_or.reduceat(marks, range(0, size, math.ceil(size / _MAP_CELLS)), axis)
    height, width = marks.shape
    scale = min(24, _MAP_PIXELS // max(height, width))
    squares = "".join(f"M{column} {row}h.9v.9h-.9z" for row, column in np.argwhere(marks))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale}" height="{height * scale}" '
        f'viewBox="0 0 {width} {height}"><rect width="{width}" height="{height}" fill="#8883"/>'
        f'<path d="{squares}" fill="#cf222e"/></svg>'
    )
