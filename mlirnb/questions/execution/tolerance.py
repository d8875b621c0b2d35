"""How far an output may move, judged by runs of the first stage with noise in its rounding."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mlirnb.pipeline.run import Array, Value

_SPREADS_ALLOWED = 4
_SHARE_OF_OUTPUT = 1 / 8
_SHARE_OF_ARGUMENTS = 2.0**-12


def unequal(first: Array, second: Array, is_exact: bool) -> NDArray[np.bool_]:
    """Any NaN equals any other. Zeros of different signs are equal unless `is_exact`."""
    if first.dtype.kind == "c":
        return unequal(first.real, second.real, is_exact) | unequal(first.imag, second.imag, is_exact)
    differs = np.asarray(first != second)
    if first.dtype.kind != "f":
        return differs
    if is_exact:
        differs = differs | (np.signbit(first) != np.signbit(second))
    return np.asarray(differs & ~(np.isnan(first) & np.isnan(second)))


def is_within_noise(expected: Array, actual: Array, noisy: list[Array]) -> NDArray[np.bool_]:
    """Which elements rounding may have moved as far as `actual`."""
    may_move = ~_changes_steady_half(expected, actual, noisy)
    if expected.dtype.kind not in "fc":
        return np.asarray(may_move & np.any([sample != expected for sample in noisy], axis=0))
    spread = np.max([_distance(expected, sample) for sample in noisy], axis=0)
    # Next to an overflow the spread is infinite, and anything may come out.
    return np.asarray(may_move & (_distance(expected, actual) / _SPREADS_ALLOWED <= spread))


def _changes_steady_half(expected: Array, actual: Array, noisy: list[Array]) -> NDArray[np.bool_]:
    """Eight bytes may be two fields of a struct. Noise that moves only the upper one is no excuse for the lower.

    In a single number the lower half moves first, unless the number is so round that this half is zero.
    """
    if expected.dtype.kind == "c" or expected.itemsize != 8:
        return np.zeros(expected.shape, "bool")
    own, theirs, *samples = (one.view("uint64").astype("uint32") for one in (expected, actual, *noisy))
    is_steady = np.all([sample == own for sample in samples], axis=0)
    return np.asarray(is_steady & (own != 0) & (theirs != own))


def is_near(expected: Array, actual: Array, noisy: list[Array], arguments: Iterable[Value]) -> bool:
    """Whether an output that is within the noise also agrees. In a long sum, noise can outgrow the value itself.

    Each element must be what some noisy run gave, or be off by little beside the output. Where terms have cancelled,
    the output is no measure, but the arguments are.
    """
    floats = [array for array in map(np.asarray, arguments) if array.dtype.kind in "fc"]
    slack = max([_SHARE_OF_OUTPUT * _largest(expected), *(_SHARE_OF_ARGUMENTS * _largest(one) for one in floats)])
    was_seen = np.any([~unequal(sample, actual, is_exact=False) for sample in noisy], axis=0)
    return bool(np.all(was_seen | (_distance(expected, actual) <= slack)))


def _distance(first: Array, second: Array) -> NDArray[np.float64]:
    """It is infinite between a NaN or an infinity and any other value."""
    with np.errstate(all="ignore"):
        gap = np.abs(_widened(first) - _widened(second))
    return np.where(unequal(first, second, is_exact=False), np.where(np.isnan(gap), np.inf, gap), 0.0)


def _largest(array: Array) -> float:
    sizes = np.abs(_widened(array))
    return float(np.max(sizes, where=np.isfinite(sizes), initial=0.0))


def _widened(array: Array) -> NDArray[np.float64 | np.complex128]:
    return array.astype("complex128" if array.dtype.kind == "c" else "float64")
