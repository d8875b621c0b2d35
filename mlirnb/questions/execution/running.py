"""Runs a stage once."""

import numbers
from collections.abc import Sequence

import numpy as np

from mlirnb.errors import Error
from mlirnb.pipeline.run import Run, Value
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.arguments import accept
from mlirnb.questions.execution.entry import entry_name
from mlirnb.questions.execution.faults import describe
from mlirnb.questions.execution.program import Attempt, Checks, Executable
from mlirnb.questions.execution.types import Pointer, Prototype

_LONGEST_TIMEOUT = 10**6
_OUTPUT_SHOWN = 2000


def run(stage: Stage, arguments: Sequence[object], function: str | None, timeout: float) -> Run:
    check_timeout(timeout)
    program = Executable.of(stage, entry_name(stage, function), Checks.NONE)
    return completed(program, program.call(values_for(program.signature, arguments), timeout))


def check_timeout(timeout: object) -> None:
    if not isinstance(timeout, numbers.Real) or not 0 < float(timeout) <= _LONGEST_TIMEOUT:
        raise Error(f"timeout must be a number of seconds above 0 and up to {_LONGEST_TIMEOUT}, not {timeout!r}")


def values_for(signature: Prototype, arguments: Sequence[object]) -> tuple[Value, ...]:
    """C's `main` gets an empty command line unless it is given one."""
    if not arguments and is_c_main(signature):
        return 0, np.zeros(1, "int64")
    return accept(signature, arguments)


def is_c_main(signature: Prototype) -> bool:
    types = [parameter.type for parameter in signature.parameters]
    return signature.name == "main" and len(types) == 2 and types[0].text == "i32" and isinstance(types[1], Pointer)


def completed(program: Executable, attempt: Attempt) -> Run:
    """Raises an error, with the last of the output, if the call was cut short."""
    if attempt.fault:
        printed = f"\nIt printed:\n{attempt.output[-_OUTPUT_SHOWN:]}" if attempt.output else ""
        raise Error(f"@{program.entry} {describe(attempt.fault)}{printed}")
    assert attempt.run
    return attempt.run
