"""Child processes and scratch folders that never outlive their use, however this process ends."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

_SIGNALS_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")


class _Guard:
    """A shell in a process group of its own. It runs a command if this object is lost, or this process ends."""

    def __init__(self, command: str, *arguments: str) -> None:
        reading, writing = os.pipe()
        # Not the pipe of `Popen`, which Python keeps open for as long as the shell runs.
        self._lifeline = os.fdopen(writing, "wb")
        shell, null = ("/bin/sh", "-c", f"read line; {command}", "sh", *arguments), subprocess.DEVNULL
        with os.fdopen(reading, "rb") as pipe:
            self._shell = subprocess.Popen(shell, stdin=pipe, stdout=null, stderr=null, process_group=0)
        self.group = self._shell.pid

    def kill_group(self) -> None:
        with contextlib.suppress(OSError):  # they may all be gone
            os.killpg(self.group, signal.SIGKILL)
        self._shell.wait()
        self._lifeline.close()


class Child:
    """A program with pipes to its input and output. It shares a process group with a guard and with all it starts."""

    def __init__(
        self, command: Sequence[str], stderr: int | IO[bytes], environment: Mapping[str, str] | None = None
    ) -> None:
        self._guard = _Guard("kill -s KILL 0") if os.name == "posix" else None
        pipe, group = subprocess.PIPE, self._guard.group if self._guard else None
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
            self._guard.kill_group()


@contextlib.contextmanager
def scratch_folder() -> Iterator[str]:
    """A temporary folder for a child's files. It is removed even if this process is killed."""
    with contextlib.ExitStack() as after_removal, tempfile.TemporaryDirectory(prefix="mlirnb-") as folder:
        if os.name == "posix":
            # The pause lets the child's own guard stop it first.
            after_removal.callback(_Guard('sleep 1; rm -rf "$1"', folder).kill_group)
        yield folder


def run_to_end(command: Sequence[str], text: str, environment: Mapping[str, str] | None = None) -> tuple[int, str, str]:
    """Runs a program with `text` as its input. Gives its exit status, its output and its standard error."""
    child = Child(command, stderr=subprocess.PIPE, environment=environment)
    try:
        output, log = child.process.communicate(text.encode(errors="replace"))
    finally:
        child.end()
    return child.process.returncode, output.decode(errors="replace"), log.decode(errors="replace")


def was_killed(code: int) -> bool:
    """Whether a process was ended from outside. Unlike a crash, that says nothing about its input."""
    return code < 0 and any(-code == getattr(signal, name, None) for name in _SIGNALS_FROM_OUTSIDE)


def wait_for_fork(pid: int) -> int:
    """In a worker: the exit code of its fork. If that was killed, the worker ends alike, and its call is made again."""
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if was_killed(code):
        signal.raise_signal(-code)
    return code


def exit_reason(code: int) -> str:
    return str(signal.strsignal(-code)) if code < 0 else f"exit status {code}"
