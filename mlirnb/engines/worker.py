"""The process that hosts native code, so that a crash or an interrupt costs one call and not the kernel."""

import atexit
import os
import pickle
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, NamedTuple

from mlirnb.engines.base import Output
from mlirnb.engines.processes import Child, exit_reason, was_killed
from mlirnb.errors import Error

_LOG_LIMIT = 20_000


class _Ended(NamedTuple):
    """In place of a reply: how the worker ended."""

    code: int


class Worker:
    """Makes calls into the worker process, one at a time, and starts a new process if the last has died."""

    def __init__(self, main_module: str = "mlir") -> None:
        """`main_module` is the one of `engines.native` that is imported at the start."""
        self._main_module = main_module
        self._log: IO[bytes]
        self._forget_child()
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget_child)  # a fork must not share the pipes

    def _forget_child(self) -> None:
        self._lock = threading.Lock()
        self._child: Child | None = None

    def start(self) -> None:
        """Start early, so that the worker's imports overlap the caller's."""
        with self._lock:
            self._running()

    def renew(self) -> None:
        """Let a new process take the next call, which frees what native code has leaked."""
        with self._lock:
            self.stop()

    def call(self, function: str, *arguments: object, doing: str) -> Output:
        """Call `module.function` of `engines.native`. `doing` names the work in a crash report.

        Callers remember an error as the engine's answer. So if the worker is killed, a new one gets the call.
        """
        with self._lock:
            reply, log = self._exchange(function, arguments)
            if isinstance(reply, _Ended) and was_killed(reply.code):
                reply, log = self._exchange(function, arguments)
        if isinstance(reply, _Ended):
            raise Error(f"native code crashed ({exit_reason(reply.code)}) while {doing}\n{log}".strip())
        if isinstance(reply, Error):
            reply.cause = f"{reply.cause}\n{log}".strip()
            raise reply
        return Output(reply, log)

    def _exchange(self, function: str, arguments: tuple[object, ...]) -> tuple[str | Error | _Ended, str]:
        """The worker's reply, and what it printed."""
        process = self._running().process
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout), self._take_log()
        except (EOFError, OSError, pickle.UnpicklingError):
            ended, log = _Ended(process.wait()), self._take_log()
            self.stop()
            return ended, log
        except BaseException:
            self.stop()  # an interrupt leaves the exchange half done
            raise

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.end()
            self._log.close()

    def _running(self) -> Child:
        if self._child and self._child.process.poll() is not None:
            self.stop()
        if not self._child:
            self._log = tempfile.TemporaryFile("w+b", buffering=0)  # noqa: SIM115
            command = [sys.executable, "-P", "-m", "mlirnb.engines.native", self._main_module]
            self._child = Child(command, self._log, os.environ | {"PYTHONPATH": _import_path()})
        return self._child

    def _take_log(self) -> str:
        """What the worker has printed since the last call."""
        self._log.seek(0)
        log = self._log.read(_LOG_LIMIT)
        if log:
            self._log.seek(0)  # the worker shares this position
            self._log.truncate()
        return log.decode(errors="replace").strip()


def _import_path() -> str:
    """The worker's PYTHONPATH: that of this process, so that both run the same mlirnb."""
    # Python itself ignores entries that are not strings.
    entries = [entry for entry in sys.path if entry and isinstance(entry, str)]
    return os.pathsep.join([*entries, str(Path(__file__).parents[2])])


WORKER = Worker()
