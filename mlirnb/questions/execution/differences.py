"""Compares what two calls did."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlirnb.errors import Error
from mlirnb.pipeline.run import Array
from mlirnb.questions.execution.faults import describe
from mlirnb.questions.execution.program import Attempt
from mlirnb.questions.execution.types import Prototype, Scalar
from mlirnb.questions.execution.verdict import Difference

_SPREADS_ALLOWED = 4
_LINE_SHOWN = 80


class _Output(NamedTuple):
    """One thing that a run leaves behind, as an array."""

    kind: Literal["result", "argument", "variable"]
    subject: str
    array: Array


def first_difference(
    signature: Prototype, expected: Attempt, actual: Attempt, is_exact: bool, noisy: Sequence[Attempt] = ()
) -> Difference | None:
    """`noisy` are runs of the first stage with noise in its rounding: what moves in them may move in `actual`.

    Any NaN equals any other. Zeros of different signs are equal unless `is_exact`.
    """
    assert expected.run
    if not actual.run or actual.run.status != expected.run.status:
        before, after = _ending(expected), _ending(actual)
        text = f"it {after}" if actual.fault else f"it {after}, where the first stage {before}"
        return Difference("fault" if actual.fault else "status", "the ending", before, after, None, text)
    theirs, samples = _outputs(signature, actual), [_outputs(signature, attempt) for attempt in noisy]
    for key, output in _outputs(signature, expected).items():
        if key in theirs:
            others = [sample[key].array for sample in samples if key in sample]
            if difference := _array_difference(output, theirs[key].array, others, is_exact):
                return difference
    printed = _printed(expected)
    if _printed(actual) != printed and all(_printed(attempt) == printed for attempt in noisy):
        return _output_difference(printed, _printed(actual))
    return None


def _printed(attempt: Attempt) -> str:
    return attempt.output.replace("-nan", "nan")


def _ending(attempt: Attempt) -> str:
    if attempt.fault:
        return describe(attempt.fault)
    assert attempt.run
    return "returns" if attempt.run.status is None else f"exits with status {attempt.run.status}"


def _outputs(signature: Prototype, attempt: Attempt) -> dict[tuple[str, object], _Output]:
    return {(output.kind, output.subject): output for output in _each_output(signature, attempt)}


def _each_output(signature: Prototype, attempt: Attempt) -> Iterator[_Output]:
    assert attempt.run
    values = attempt.run.values
    for number, value in enumerate(values):
        kind = signature.results[number]
        array = np.asarray(value).astype(kind.dtype) if isinstance(kind, Scalar) else np.asarray(value)
        yield _Output("result", f"result {number}" if len(values) > 1 else "the result", array)
    for parameter, value in zip(signature.parameters, attempt.run.arguments, strict=True):
        if isinstance(value, np.ndarray) and not parameter.type.text.startswith(("tensor", "vector")):
            yield _Output("argument", parameter.name, value)
    for name, array in attempt.variables.items():
        yield _Output("variable", f"@{name}", array)


def _array_difference(output: _Output, actual: Array, noisy: list[Array], is_exact: bool) -> Difference | None:
    kind, subject, expected = output
    if {expected.dtype.kind, actual.dtype.kind} == {"i", "u"} and expected.itemsize == actual.itemsize:
        actual = actual.view(expected.dtype)
    if kind == "variable" and (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return None  # a pass has given it another type
    if expected.dtype != actual.dtype:
        raise Error(f"{subject} has another type")
    if any(sample.shape != expected.shape for sample in noisy):
        return None
    if expected.shape != actual.shape:
        text = f"{subject} has the shape {actual.shape}, not {expected.shape}"
        return Difference(kind, subject, expected, actual, None, text)
    differs = _unequal(expected, actual, is_exact)
    if noisy and differs.any():
        differs &= ~_is_within_noise(expected, actual, noisy)
    if not differs.any():
        return None
    index = tuple(map(int, np.unravel_index(np.argmax(differs), expected.shape)))
    element = subject
    if index:
        element = f"{subject}{list(index)}" if kind != "result" else f"element {list(index)} of {subject}"
    text = f"{element} is {actual[index]!s}, not {expected[index]!s}"
    return Difference(kind, subject, expected, actual, index, text, differs)


def _unequal(first: Array, second: Array, is_exact: bool) -> NDArray[np.bool_]:
    if first.dtype.kind == "c":
        return _unequal(first.real, second.real, is_exact) | _unequal(first.imag, second.imag, is_exact)
    differs = np.asarray(first != second)
    if first.dtype.kind != "f":
        return differs
    if is_exact:
        differs = differs | (np.signbit(first) != np.signbit(second))
    return np.asarray(differs & ~(np.isnan(first) & np.isnan(second)))


def _is_within_noise(expected: Array, actual: Array, noisy: list[Array]) -> NDArray[np.bool_]:
    if expected.dtype.kind not in "fc":
        return np.asarray(np.any([sample != expected for sample in noisy], axis=0))
    with np.errstate(all="ignore"):
        wide = expected.astype("complex128" if expected.dtype.kind == "c" else "float64")
        spread = np.max([np.abs(sample - wide) for sample in noisy], axis=0)
        # Next to an overflow anything may come out.
        unbounded = ~np.isfinite(spread)
        return np.asarray(unbounded | (np.abs(actual - wide) <= _SPREADS_ALLOWED * spread))


def _output_difference(expected: str, actual: str) -> Difference:
    pairs = zip_longest(expected.splitlines(keepends=True), actual.splitlines(keepends=True), fillvalue="")
    number, (before, after) = next((number, pair) for number, pair in enumerate(pairs) if pair[0] != pair[1])
    text = f"line {number + 1} of the output is {after[:_LINE_SHOWN]!r}, not {before[:_LINE_SHOWN]!r}"
    return Difference("output", "the output", expected, actual, (number,), text)
