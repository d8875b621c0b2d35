"""The worker's loop: it answers calls until its parent closes the pipe."""

import contextlib
import os
import pickle
import signal
import sys
from importlib import import_module

from mlirnb.errors import Error


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what native code prints must not mix with the replies
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # to end as by any other kill, also in native code
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=replies.close)  # or a fork would hide the worker's end from its parent
    main_module = import_module(f"mlirnb.engines.native.{sys.argv[1]}")
    while True:
        main_module.between_calls()
        name, arguments = pickle.load(sys.stdin.buffer)
        module, function = name.split(".")
        try:
            reply = getattr(import_module(f"mlirnb.engines.native.{module}"), function)(*arguments)
        except Error as error:
            reply = error
        except UnicodeDecodeError as error:  # the engines print some strings without escapes
            line = error.object[error.object.rfind(b"\n", 0, error.start) + 1 :].partition(b"\n")[0]
            reply = Error(f"a string in the IR is not UTF-8: {line.decode(errors='backslashreplace')[:200]}")
        pickle.dump(reply, replies)
        replies.flush()


with contextlib.suppress(EOFError, BrokenPipeError):
    serve()
