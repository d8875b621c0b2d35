"""Collects what native code prints, in the worker or in a fork of it.

LLVM's options can be set but never unset. Set in a fork, they end with it, however it ends.
"""

import os
import tempfile
from collections.abc import Callable
from typing import TypeVar

from mlirnb.engines.processes import exit_reason, wait_for_fork
from mlirnb.errors import Error

Result = TypeVar("Result")
STDOUT, STDERR = 1, 2
_EXCERPT_LIMIT = 2_000


def captured(descriptor: int, work: Callable[[], Result]) -> tuple[Result, str]:
    """What `work` gives, and all that it writes to `STDOUT` or `STDERR`."""
    with tempfile.TemporaryFile() as file:
        usual = os.dup(descriptor)
        try:
            os.dup2(file.fileno(), descriptor)
            result = work()
        finally:
            os.dup2(usual, descriptor)
            os.close(usual)
        file.seek(0)
        return result, file.read().decode(errors="replace")


def printed_by(work: Callable[[], object], failure: str = "the passes failed when run again") -> str:
    """All that `work` writes to stderr in a fork. `failure` words the error if it dies."""
    with tempfile.TemporaryFile() as file:
        child = os.fork()
        if not child:
            _work_and_exit(work, file.fileno())
        status = wait_for_fork(child)
        file.seek(0)
        printed = file.read().decode(errors="replace")
    if status:
        raise Error(f"{failure} ({exit_reason(status)})\n{printed[-_EXCERPT_LIMIT:]}")
    return printed


def _work_and_exit(work: Callable[[], object], log: int) -> None:
    status = 1
    try:
        os.dup2(log, STDERR)
        work()
        status = 0
    except Error as error:
        os.write(log, str(error).encode(errors="replace"))
    finally:
        os._exit(status)  # the fork must never return to the worker's loop
