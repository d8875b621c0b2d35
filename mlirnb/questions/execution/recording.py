"""Runs a pipeline's stages, and fills in the record that the views draw."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np

from mlirnb.errors import Error
from mlirnb.passes.licm import LicmOutcome
from mlirnb.pipeline.run import Array, Value
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.comparison import compare
from mlirnb.questions.execution.counting import count_runs
from mlirnb.questions.execution.record import Counts, record_of
from mlirnb.questions.execution.types import Prototype
from mlirnb.questions.execution.verdict import StageVerdict, Verdict

_ELEMENTS_SHOWN = 36
_FEW = 6


def record_comparison(
    stages: Sequence[Stage], arguments: Sequence[object], function: str | None, timeout: float
) -> Verdict:
    verdict = compare(stages, arguments, function, timeout)
    record = record_of(stages)
    record.verdict, record.has_given_input = verdict, bool(arguments)
    record.failing_input = _describe_input(verdict.signature, verdict.arguments)
    record.counts = {}
    return verdict


def record_counts(stages: Sequence[Stage], timeout: float) -> None:
    """Counts the runs of ops before and after each pass that hoists, on the comparison's first usable input."""
    record = record_of(stages)
    verdict = record.verdict
    if not verdict:
        raise Error("there is no input to measure on: call compare() first")
    record.measured_input = _describe_input(verdict.signature, verdict.example)
    for before, after in pairwise(verdict.stages):
        stage = after.stage
        may_hoist = isinstance(stage.outcome, LicmOutcome) or stage.is_reviewed
        if may_hoist and stage.hoisting and stage.hoisting.remarks:
            record.counts[stage] = _counts(verdict, before, after, timeout)


def _counts(verdict: Verdict, before: StageVerdict, after: StageVerdict, timeout: float) -> Counts | str:
    for one in (before, after):
        if one.outcome == "skipped":
            return one.reason
        if one.outcome == "differs":  # counting adds no checks, and such a stage may do anything
            return "this stage differs from the input"
    assert verdict.signature and verdict.example is not None
    try:
        counts = [count_runs(one.stage, verdict.example, verdict.signature.name, timeout) for one in (before, after)]
    except Error as error:
        return error.cause.partition("\n")[0].rstrip(".")
    return Counts(*counts)


def _describe_input(signature: Prototype | None, values: Sequence[Value] | None) -> list[str]:
    """A line for each argument, then one for each pair that overlaps."""
    if not signature or values is None:
        return []
    lines, buffers = [], []
    for parameter, value in zip(signature.parameters, values, strict=True):
        lines.append(f"{parameter.name} = {_describe_value(value)}")
        if isinstance(value, np.ndarray) and not parameter.type.text.startswith(("tensor", "vector")):
            buffers.append((parameter.name, value))
    return [*lines, *_overlaps(buffers)]


def _describe_value(value: Value) -> str:
    if value is None:
        return "null"
    if not isinstance(value, np.ndarray):
        return str(value)
    text = _describe_elements(value)
    if value.size > _ELEMENTS_SHOWN or not value.size:
        text += f" ({' × '.join(map(str, value.shape))} of {value.dtype})"
    if not value.flags.c_contiguous:
        text += f" with strides of {list(value.strides)} bytes"
    return text


def _describe_elements(array: Array) -> str:
    if array.size <= _ELEMENTS_SHOWN:
        return " ".join(np.array2string(array, separator=", ", threshold=array.size, formatter={"all": str}).split())
    if np.count_nonzero(array) > _FEW:
        return f"{', '.join(map(str, array.flat[:_FEW]))}, ..."
    # Shrinking leaves mostly zeros, and the first elements would not show the few that matter.
    others = ", ".join(f"{index} = {array[tuple(index)]!s}" for index in np.argwhere(array).tolist())
    return f"zeros, except {others}" if others else "zeros"


def _overlaps(buffers: list[tuple[str, Array]]) -> Iterator[str]:
    by_address = sorted(buffers, key=lambda buffer: buffer[1].ctypes.data)
    for (first, lower), (second, upper) in combinations(by_address, 2):
        if np.shares_memory(lower, upper):
            distance = upper.ctypes.data - lower.ctypes.data
            where = f"{distance:,} bytes later" if distance else "at the same address"
            yield f"{second} overlaps {first} and starts {where}"
