"""Compares what two calls did."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

import numpy as np

from mlirnb.errors import Error
from mlirnb.pipeline.run import Array, Value
from mlirnb.questions.execution.faults import describe
from mlirnb.questions.execution.pointers import Matching, Stray
from mlirnb.questions.execution.program import Attempt
from mlirnb.questions.execution.tolerance import is_near, is_within_noise, unequal
from mlirnb.questions.execution.types import Prototype, Scalar
from mlirnb.questions.execution.verdict import Difference

_LINE_SHOWN = 80
_NUMBER = re.compile(r"-?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|\b(?:inf|nan)\b)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_NUMBER.pattern}| +|.", re.IGNORECASE | re.DOTALL)


class Inconclusive(Exception):
    """An output differs, and rounding moves it too far to tell whether it may. The argument says which."""


class _Output(NamedTuple):
    """One thing that a run leaves behind, as an array."""

    kind: Literal["result", "argument", "variable", "memory"]
    subject: str
    array: Array


_Key = tuple[str, int | str]
"""An output's kind, and its position or name."""


class _Outputs(NamedTuple):
    """All that a run leaves in memory."""

    arrays: dict[_Key, _Output]
    strays: list[Stray]


def first_difference(
    signature: Prototype, expected: Attempt, actual: Attempt, is_exact: bool, noisy: Sequence[Attempt] = ()
) -> Difference | None:
    """`noisy` are runs of the first stage with noise in its rounding: what moves in them may move in `actual`.

    Any NaN equals any other. Zeros of different signs are equal unless `is_exact`. Raises `Inconclusive` only
    if no output is sure to differ.
    """
    assert expected.run
    if not actual.run or actual.run.status != expected.run.status:
        before, after = _ending(expected), _ending(actual)
        text = f"it {after}" if actual.fault else f"it {after}, where the first stage {before}"
        return Difference("fault" if actual.fault else "status", "the ending", before, after, None, text)
    own, theirs, *samples = (_outputs(signature, attempt, expected) for attempt in (expected, actual, *noisy))
    unsettled = []
    if theirs.strays:
        subject, before, after = theirs.strays[0]
        if not any(sample.strays for sample in samples):
            return Difference("pointer", subject, before, after, None, f"{subject} is {after}, not {before}")
        unsettled.append(Inconclusive(subject))
    for key, output in own.arrays.items():
        if key in theirs.arrays:
            others = [sample.arrays[key].array for sample in samples if key in sample.arrays]
            array = theirs.arrays[key].array
            try:
                if difference := _array_difference(output, array, others, is_exact, expected.run.arguments):
                    return difference
            except Inconclusive as inconclusive:
                unsettled.append(inconclusive)
    prints = list(map(_printed, noisy))
    if difference := _output_difference(_printed(expected), _printed(actual), prints, expected.run.arguments):
        return difference
    if unsettled:
        raise unsettled[0]
    return None


def _printed(attempt: Attempt) -> str:
    return attempt.output.replace("-nan", "nan")


def _ending(attempt: Attempt) -> str:
    if attempt.fault:
        return describe(attempt.fault)
    assert attempt.run
    return "returns" if attempt.run.status is None else f"exits with status {attempt.run.status}"


def _outputs(signature: Prototype, attempt: Attempt, first: Attempt) -> _Outputs:
    """Addresses in them are those of `first`, so that they make no difference."""
    arrays = dict(_each_output(signature, attempt))
    names = {root: arrays[root].subject for root in first.pointers.roots if root in arrays}
    matching = Matching(first.pointers, attempt.pointers, names)
    for root, data in matching.roots.items():
        array = arrays[root].array
        arrays[root] = arrays[root]._replace(array=np.frombuffer(data, array.dtype).reshape(array.shape))
    for number, (subject, array) in matching.objects.items():
        arrays["memory", number] = _Output("memory", subject, array)
    return _Outputs(arrays, matching.strays)


def _each_output(signature: Prototype, attempt: Attempt) -> Iterator[tuple[_Key, _Output]]:
    assert attempt.run
    values = attempt.run.values
    for number, value in enumerate(values):
        kind = signature.results[number]
        array = np.asarray(value).astype(kind.dtype) if isinstance(kind, Scalar) else np.asarray(value)
        yield ("result", number), _Output("result", f"result {number}" if len(values) > 1 else "the result", array)
    for number, (parameter, value) in enumerate(zip(signature.parameters, attempt.run.arguments, strict=True)):
        if isinstance(value, np.ndarray) and not parameter.type.text.startswith(("tensor", "vector")):
            yield ("argument", number), _Output("argument", parameter.name, value)
    for name, array in attempt.variables.items():
        yield ("variable", name), _Output("variable", f"@{name}", array)


def _array_difference(
    output: _Output, actual: Array, noisy: list[Array], is_exact: bool, arguments: Sequence[Value]
) -> Difference | None:
    kind, subject, expected = output
    if {expected.dtype.kind, actual.dtype.kind} == {"i", "u"} and expected.itemsize == actual.itemsize:
        actual = actual.view(expected.dtype)
    if kind == "variable" and (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return None  # a pass has given it another type
    if expected.dtype != actual.dtype:
        raise Error(f"{subject} has another type")
    if any(sample.shape != expected.shape for sample in noisy):
        if np.array_equal(expected, actual):
            return None
        raise Inconclusive(f"the shape of {subject}")
    if expected.shape != actual.shape:
        text = f"{subject} has the shape {actual.shape}, not {expected.shape}"
        return Difference(kind, subject, expected, actual, None, text)
    differs = unequal(expected, actual, is_exact)
    if noisy and differs.any():
        differs &= ~is_within_noise(expected, actual, noisy)
        if not differs.any() and not is_near(expected, actual, noisy, arguments):
            raise Inconclusive(subject)
    if not differs.any():
        return None
    index = tuple(map(int, np.unravel_index(np.argmax(differs), expected.shape)))
    element = subject
    if index:
        element = f"{subject}{list(index)}" if subject[0] in "%@" else f"element {list(index)} of {subject}"
    text = f"{element} is {actual[index]!s}, not {expected[index]!s}"
    return Difference(kind, subject, expected, actual, index, text, differs)


def _output_difference(expected: str, actual: str, noisy: list[str], arguments: Sequence[Value]) -> Difference | None:
    if actual == expected or actual in noisy:
        return None
    number = _first_differing_line(expected, actual, noisy, arguments)
    if number is None:
        return None
    before, after = (_line(text, number)[:_LINE_SHOWN] for text in (expected, actual))
    text = f"line {number + 1} of the output is {after!r}, not {before!r}"
    return Difference("output", "the output", expected, actual, (number,), text)


def _line(text: str, number: int) -> str:
    """Empty past the end."""
    return "".join(re.findall(r".*\n|.+", text)[number : number + 1])


def _first_differing_line(expected: str, actual: str, noisy: list[str], arguments: Sequence[Value]) -> int | None:
    """Goes token by token, so that a number which rounding moves excuses no other."""
    line, inconclusive = 0, None
    for before, after, *samples in zip_longest(*map(_TOKEN.findall, (expected, actual, *noisy)), fillvalue=""):
        moves = any(sample != before for sample in samples)
        if moves and not all(map(_NUMBER.fullmatch, (before, *samples))):
            if before.startswith(" ") and all(one.startswith(" ") for one in (after, *samples)):
                continue  # the padding of a number that moves
            raise Inconclusive(f"the output from line {line + 1} on")
        if before != after:
            if not (samples and _NUMBER.fullmatch(before) and _NUMBER.fullmatch(after)):
                return line
            old, new, *others = (np.asarray(float(token)) for token in (before, after, *samples))
            is_other_zero = old == 0 and before.lstrip("-") == after.lstrip("-")
            is_allowed = is_within_noise(old, new, others) if moves else is_other_zero
            if not is_allowed:
                return line
            if not inconclusive and not is_near(old, new, others, arguments):
                inconclusive = Inconclusive(f"line {line + 1} of the output")
        line += before.count("\n")
    if inconclusive:
        raise inconclusive
    return None
