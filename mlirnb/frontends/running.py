"""What `--run` does, in the magics and in the command."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from mlirnb.errors import Error
from mlirnb.result import Result

Arguments = Sequence[object] | Mapping[str, object]
"""In the order of the parameters, or by their names."""


def run_stages(result: Result, arguments: Arguments, function: str | None, timeout: float = 10) -> None:
    """Does now all the running that any view needs, since none may happen on a click."""
    if isinstance(arguments, Mapping):
        arguments = _in_order(arguments, result, function)
    result.compare(*arguments, function=function, timeout=timeout)
    result.measure(timeout)


def check_verdicts(results: Sequence[Result]) -> None:
    """For `--check`: all stages must have run and agreed. A difference is reported before an unknown outcome."""
    verdicts = [result.verdict for result in results if result.verdict]
    for verdict in verdicts:
        if verdict.outcome == "differs":
            raise Error(f"--check failed: {verdict.reason}")
    for verdict in verdicts:
        if verdict.outcome == "unknown":
            raise Error(f"--check failed: it is unknown whether the stages agree. {verdict.reason}")


def read_arguments(path: str) -> Arguments:
    """The arrays of an `.npz` file, by name."""
    import numpy as np

    try:
        with Path(path).expanduser().open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except OSError as error:
        raise Error(f"--args: cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise Error(f"--args: {path} is not an .npz file of numbers, as numpy.savez writes: {error}") from None


def _in_order(named: Mapping[str, object], result: Result, function: str | None) -> list[object]:
    """If no name is a parameter's, as with NumPy's `arr_0`, the values keep their order."""
    from mlirnb.questions.execution.entry import entry_name
    from mlirnb.questions.execution.program import Checks, Executable

    first = result.stages[0]
    try:
        signature = Executable.of(first, entry_name(first, function), Checks.NONE).signature
    except Error:  # the comparison says why it cannot run
        return list(named.values())
    wanted = [parameter.name.removeprefix("%") for parameter in signature.parameters]
    if named.keys().isdisjoint(wanted):
        return list(named.values())
    if named.keys() != set(wanted):
        raise Error(f"--args has {', '.join(map(str, named))}, but @{signature.name} takes {', '.join(wanted)}")
    return [named[name] for name in wanted]
