"""Looks for a smaller input that still shows a difference."""

from collections.abc import Callable, Iterator

import numpy as np

from mlirnb.pipeline.run import Array, Value
from mlirnb.questions.execution.types import Buffer, Parameter, Prototype, Scalar

Input = tuple[Value, ...]

_MOST_TRIALS = 60


def shrink(signature: Prototype, values: Input, still_differs: Callable[[Input], bool]) -> Input:
    """Takes the first simpler input that differs, again and again: smaller shapes, then numbers, then elements."""
    trials = 0
    for simpler in (_with_smaller_shapes, _with_smaller_numbers, _with_more_zeros):
        has_shrunk = True
        while has_shrunk:
            has_shrunk = False
            for candidate in simpler(signature.parameters, values):
                trials += 1
                if trials > _MOST_TRIALS:
                    return values
                if still_differs(candidate):
                    values, has_shrunk = candidate, True
                    break
    return values


def _with_smaller_shapes(parameters: tuple[Parameter, ...], values: Input) -> Iterator[Input]:
    """Cuts all dynamic dimensions of one size together, since they may have to agree."""
    sizes = {
        np.asarray(value).shape[axis]
        for parameter, value in zip(parameters, values, strict=True)
        for axis in _dynamic_axes(parameter)
    }
    for size in sorted(sizes - {0}, reverse=True):
        parts = [(0, 0), (0, size // 2), (size // 2, size), (0, size - 1), (1, size)]
        for start, stop in dict.fromkeys(part for part in parts if part[1] - part[0] < size):
            yield tuple(
                _cut(one, value, size, slice(start, stop)) for one, value in zip(parameters, values, strict=True)
            )


def _dynamic_axes(parameter: Parameter) -> list[int]:
    kind = parameter.type
    return [axis for axis, size in enumerate(kind.shape) if size is None] if isinstance(kind, Buffer) else []


def _cut(parameter: Parameter, value: Value, size: int, part: slice) -> Value:
    axes = _dynamic_axes(parameter)
    if not axes or not isinstance(value, np.ndarray):
        return value
    return value[tuple(part if axis in axes and own == size else slice(None) for axis, own in enumerate(value.shape))]


def _with_smaller_numbers(parameters: tuple[Parameter, ...], values: Input) -> Iterator[Input]:
    for place, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
        if isinstance(parameter.type, Scalar) and isinstance(value, int | float) and not parameter.range:
            halved = [int(value / 2)] if np.isfinite(value) else []
            for number in dict.fromkeys([0, 1, -1, *halved]):
                if not abs(number) >= abs(value) and not (number < 0 < value):
                    yield *values[:place], type(value)(number), *values[place + 1 :]


def _with_more_zeros(parameters: tuple[Parameter, ...], values: Input) -> Iterator[Input]:
    for place, value in enumerate(values):
        filled = np.flatnonzero(value) if isinstance(value, np.ndarray) else np.array([], int)
        half = len(filled) // 2
        for part in (filled, filled[half:], filled[:half])[: 3 if half else len(filled)]:
            candidate = copied(values)
            array = candidate[place]
            assert isinstance(array, np.ndarray)
            array.flat[part] = 0
            yield candidate


def copied(values: Input) -> Input:
    """A copy of generated values in which the arrays overlap as they did."""
    owners: dict[int, Array] = {}

    def copy_of(array: Array) -> Array:
        owner = array.base
        if not isinstance(owner, np.ndarray) or not array.size:
            return array.copy()
        start = array.__array_interface__["data"][0] - owner.__array_interface__["data"][0]
        return np.ndarray(array.shape, array.dtype, owners.setdefault(id(owner), owner.copy()), start, array.strides)

    return tuple(copy_of(value) if isinstance(value, np.ndarray) else value for value in values)
