"""Child processes that never outlive their use, however this process ends."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from typing import IO

# The guard waits for its input to close, which happens however this process ends. It then kills its process group.
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class Child:
    """A program with pipes to its input and output. It shares a process group with a guard and with all it starts."""

    def __init__(
        self, command: Sequence[str], stderr: int | IO[bytes], environment: Mapping[str, str] | None = None
    ) -> None:
        pipe, null = subprocess.PIPE, subprocess.DEVNULL
        self._guard = None
        if os.name == "posix":
            self._guard = subprocess.Popen(_GUARD, stdin=pipe, stdout=null, stderr=null, process_group=0)
        group = self._guard.pid if self._guard else None
        try:
            self.process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=stderr, env=environment, process_group=group
            )
        except BaseException:
            self._end_group()
            raise

    def end(self) -> None:
        """Kill the program and its children, and wait for it."""
        self._end_group()
        self.process.kill()
        with contextlib.suppress(OSError), self.process:  # closing flushes into a broken pipe
            pass
        self.process.wait()

    def _end_group(self) -> None:
        if self._guard:
            with contextlib.suppress(OSError):  # they may all be gone
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()


def run_to_end(command: Sequence[str], text: str, environment: Mapping[str, str] | None = None) -> tuple[int, str, str]:
    """Runs a program with `text` as its input. Gives its exit status, its output and its standard error."""
    child = Child(command, stderr=subprocess.PIPE, environment=environment)
    try:
        output, log = child.process.communicate(text.encode(errors="replace"))
    finally:
        child.end()
    return child.process.returncode, output.decode(errors="replace"), log.decode(errors="replace")


def exit_reason(code: int) -> str:
    return str(signal.strsignal(-code)) if code < 0 else f"exit status {code}"
