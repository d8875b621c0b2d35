"""Compiles programs, and runs each call in a fork of this process. No program's code runs in this process itself."""

import ctypes
import os
import pickle
import resource
import signal
import tempfile
from functools import lru_cache
from typing import Any

from llvmlite import binding

from mlirnb.engines.native.invocation import RUNTIME, ForkedCall, callback_for
from mlirnb.engines.native.runtime import host_machine, parse_for
from mlirnb.engines.processes import exit_reason, wait_for_fork
from mlirnb.engines.runner import MEMORY_LIMIT, OUTPUT_LIMIT, Cause, Fault, RunReply, RunRequest
from mlirnb.errors import Error

_COMPILE_SECONDS = 120
_STACK_LIMIT = 64 << 20
_LIMIT_SIGNALS: dict[int, Cause] = {signal.SIGALRM: Cause.TIME, signal.SIGXFSZ: Cause.OUTPUT}


def between_calls() -> None:
    """The worker's loop calls this. The cache of programs bounds itself, so there is nothing to tidy."""


def execute(call: RunRequest) -> RunReply:
    engine = _compile(call.program, call.variant)
    reading, writing = os.pipe()
    with tempfile.TemporaryFile() as output:
        child = os.fork()
        if not child:
            try:
                _confine(output.fileno(), writing, call.timeout)
                ForkedCall(call, engine, writing).run()
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            reply = pipe.read()
        code = wait_for_fork(child)
        trace: RunReply = pickle.loads(reply) if reply and code == 0 else RunReply(_fault_of(code))
        output.seek(0)
        trace.output = output.read().decode(errors="replace")
    return trace


def _fault_of(code: int) -> Fault:
    return Fault(_LIMIT_SIGNALS.get(-code, Cause.CRASH), detail=exit_reason(code))


@lru_cache(maxsize=32)
def _compile(program: str, variant: int) -> Any:
    """Each variant is compiled apart, so that its functions and variables get other addresses."""
    machine = host_machine(optimization=0)  # the optimizer would change what is to be observed
    try:
        module = parse_for(machine, program)
    except RuntimeError as error:
        raise Error(f"the embedded LLVM cannot compile it for this machine: {str(error).strip()[:500]}") from None
    engine = binding.create_mcjit_compiler(module, machine)
    for function in module.functions:
        name = function.name
        if function.is_declaration and not name.startswith("llvm."):
            address = RUNTIME.address_of(name) or ctypes.cast(callback_for(name), ctypes.c_void_p).value
            engine.add_global_mapping(function, address)
    signal.alarm(_COMPILE_SECONDS)
    engine.finalize_object()
    signal.alarm(0)
    return engine


def _confine(output: int, reply: int, timeout: float) -> None:
    """Limits this process, and cuts it off from the pipes to the kernel."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.closerange(3, reply)  # the runner opened its own before this one
    _lower_limit(resource.RLIMIT_FSIZE, OUTPUT_LIMIT)
    for number in _LIMIT_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, timeout)


def _lower_limit(kind: int, limit: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard), hard))


_lower_limit(resource.RLIMIT_CORE, 0)
_lower_limit(resource.RLIMIT_STACK, _STACK_LIMIT)
_lower_limit(resource.RLIMIT_DATA, MEMORY_LIMIT)
