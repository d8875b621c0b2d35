"""Watches the processes that mlirnb starts."""

import contextlib
import pickle
import subprocess
import sys
import time

import psutil

import mlirnb
from mlirnb.engines import worker
from tests.support import SCALE


def works():
    return mlirnb.mlir(SCALE, ["licm"]).to_text().startswith("1 op hoisted")


def are_gone(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return eventually(lambda: not any(map(is_alive, processes)))


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@contextlib.contextmanager
def watching(hook):
    """Calls the hook as each function starts, which is where Python raises an interrupt."""
    sys.setprofile(hook)
    try:
        yield
    finally:
        sys.setprofile(None)


def process_called(frame, event, argument):
    """The worker or tool that is about to be sent a request, if one is."""
    if event == "c_call" and argument is pickle.dump and frame.f_code.co_filename == worker.__file__:
        return frame.f_locals["process"]
    if event == "call" and frame.f_code is subprocess.Popen.communicate.__code__ and frame.f_locals["input"]:
        return frame.f_locals["self"]
    return None
