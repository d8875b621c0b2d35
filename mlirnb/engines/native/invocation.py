"""One call of a compiled program, in a process that ends with it."""

import ctypes
import mmap
import os
import pickle
import re
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, NoReturn

from mlirnb.engines.native.pointees import Pointees
from mlirnb.engines.native.runtime import LIBC, Runtime
from mlirnb.engines.runner import (
    ARGUMENTS_LIMIT,
    ENTRY,
    Address,
    Cause,
    Descriptor,
    Fault,
    Field,
    Memory,
    ResultSlot,
    RunReply,
    RunRequest,
)

RUNTIME = Runtime()
RUNTIME.admit_c_library()

_FILLS = (0xA5, 0x00, 0xFF, 0x3C)
_VARIANT_SHIFT = 17 * mmap.PAGESIZE
_UNBUFFERED = 2
_PRINT_MEMREF = re.compile(r"(_mlir_ciface_)?printMemref(I8|I16|I32|I64|Ind|F32|F64)")
_PRINTED_FORMATS = {"I8": "b", "I16": "h", "I32": "i", "I64": "q", "Ind": "q", "F32": "f", "F64": "d"}

# Mapped before any fork, so that all stages find their arguments at the same addresses.
_ARENA = mmap.mmap(-1, ARGUMENTS_LIMIT + (16 << 20), flags=mmap.MAP_PRIVATE)
_ARENA_START = ctypes.addressof(ctypes.c_char.from_buffer(_ARENA))

# Looked up once here, since a fork pays for each page that it touches.
_SETTINGS = {name: RUNTIME.variable(name) for name in ("checked", "variant", "fill", "step_limit", "counters")}
_STEPS = RUNTIME.variable("steps")
_new_object, _survey, _start = (
    RUNTIME.function("object", 2),
    RUNTIME.function("survey", 3),
    RUNTIME.function("start", 2),
)
_Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)


class ForkedCall:
    """One call in a forked process: it sets up memory, runs the program, sends the trace and exits."""

    current: ClassVar["ForkedCall"]

    def __init__(self, call: RunRequest, engine: Any, reply: int) -> None:
        ForkedCall.current = self
        self.call, self.engine, self.reply = call, engine, reply
        self.base = _ARENA_START + call.variant * _VARIANT_SHIFT
        self.counters = (ctypes.c_int64 * call.counters)()
        self._descriptors: list[ctypes.Array[ctypes.c_char]] = []

    def run(self) -> NoReturn:
        call = self.call
        for offset, data in call.buffers.items():
            ctypes.memmove(self.base + offset, data, len(data))
            if call.is_checked:
                _new_object(self.base + offset, len(data))
        self._configure()
        parameters = [ctypes.create_string_buffer(self._bytes_of(parameter)) for parameter in call.parameters]
        results = [ctypes.create_string_buffer(_size_of(slot)) for slot in call.results]
        slots = (ctypes.c_void_p * (len(parameters) + len(results)))(*map(ctypes.addressof, parameters + results))
        _start(self.engine.get_function_address(ENTRY), ctypes.addressof(slots))
        self.finish(RunReply(results=list(map(self._result, call.results, results))))

    def _configure(self) -> None:
        call = self.call
        _SETTINGS["checked"].value = call.is_checked
        _SETTINGS["variant"].value = call.variant
        _SETTINGS["fill"].value = _FILLS[call.variant % len(_FILLS)]
        _SETTINGS["counters"].value = ctypes.addressof(self.counters)
        if call.step_limit is not None:
            _SETTINGS["step_limit"].value = call.step_limit

    def _bytes_of(self, parameter: Field | Descriptor) -> bytes:
        if isinstance(parameter, Descriptor):
            fields = ctypes.create_string_buffer(b"".join(map(self._bytes_of, parameter.fields)))
            self._descriptors.append(fields)
            if self.call.is_checked:
                _new_object(ctypes.addressof(fields), len(fields))
            return bytes(ctypes.c_int64(ctypes.addressof(fields)))
        return bytes(ctypes.c_int64(self.base + parameter.offset)) if isinstance(parameter, Address) else parameter

    def _result(self, slot: ResultSlot, value: ctypes.Array[ctypes.c_char]) -> Memory:
        if slot.rank is None:
            return Memory(value.raw, b"")
        if slot.rank == "unranked":
            rank, descriptor = (ctypes.c_int64 * 2).from_buffer(value)
            return self.memref(descriptor, rank, slot.size)
        return self.memref(ctypes.addressof(value), slot.rank, slot.size)

    def memref(self, descriptor: int, rank: int, element_size: int) -> Memory:
        _, aligned, offset, *rest = (ctypes.c_int64 * (3 + 2 * rank)).from_address(descriptor)
        shape, strides = tuple(rest[:rank]), tuple(stride * element_size for stride in rest[rank:])
        if min(shape, default=1) < 0:
            self.fail(Fault(Cause.SHAPE))
        if 0 in shape:
            return Memory(b"", b"", shape, (0,) * rank)
        reaches = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
        before, after = -sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches)
        memory = self._read(aligned + offset * element_size - before, before + after + element_size)
        return memory._replace(shape=shape, strides=strides, start=before)

    def _read(self, address: int, size: int) -> Memory:
        if size > ARGUMENTS_LIMIT:
            self.fail(Fault(Cause.MEMORY))
        if not self.call.is_checked:
            return Memory(ctypes.string_at(address, size), b"")
        marks = ctypes.create_string_buffer(size)
        if not _survey(address, size, ctypes.addressof(marks)):
            self.fail(Fault(Cause.DANGLING_RESULT))
        return Memory(ctypes.string_at(address, size), marks.raw)

    def finish(self, trace: RunReply) -> NoReturn:
        trace.buffers = {at: self._read(self.base + at, len(data)) for at, data in self.call.buffers.items()}
        for name, size in self.call.variables.items():
            trace.variables[name] = self._read(self.engine.get_global_value_address(name), size)
        trace.counts = list(self.counters)
        if self.call.follows_pointers:
            self._follow_pointers(trace)
        self._send(trace)

    def _follow_pointers(self, trace: RunReply) -> None:
        end = max((at + len(data) for at, data in self.call.buffers.items()), default=0)
        pointees = Pointees(RUNTIME, range(self.base, self.base + end + 1), self._read)
        trace.results = list(map(pointees.linked, trace.results))
        trace.buffers = {at: pointees.linked(memory) for at, memory in trace.buffers.items()}
        for name in self.call.addressed_variables:
            address = ctypes.c_int64(self.engine.get_global_value_address(name))
            trace.addresses[name] = pointees.linked(Memory(bytes(address), b""))
        trace.pointees = pointees.objects

    def fail(self, fault: Fault) -> NoReturn:
        self._send(RunReply(fault))

    def _send(self, trace: RunReply) -> NoReturn:
        trace.steps = _STEPS.value
        with os.fdopen(self.reply, "wb") as pipe:
            pickle.dump(trace, pipe)
        os._exit(0)


def _size_of(slot: ResultSlot) -> int:
    if slot.rank == "unranked":
        return 16
    return slot.size if slot.rank is None else 8 * (3 + 2 * slot.rank)


@cache  # also keeps each callback alive
def callback_for(name: str) -> Any:
    """Stands in for a function that a program declares and no library supplies."""
    if name in ("exit", "_exit", "_Exit"):
        return _Callback(lambda status, _: ForkedCall.current.finish(RunReply(status=status % 256)))
    if found := _PRINT_MEMREF.fullmatch(name):
        return _Callback(_memref_printer(_PRINTED_FORMATS[found[2]], takes_struct=bool(found[1])))
    return _Callback(lambda *_: ForkedCall.current.fail(Fault(Cause.MISSING_FUNCTION, detail=name)))


def _memref_printer(element: str, takes_struct: bool) -> Callable[[int, int], None]:
    """Unlike MLIR's own print it leaves out the address, offset and strides, which a pass is free to change."""

    def show(first: int, second: int) -> None:
        rank, descriptor = (ctypes.c_int64 * 2).from_address(first) if takes_struct else (first, second)
        size = memoryview(bytes(8)).cast(element).itemsize  # type: ignore[call-overload]
        memory = ForkedCall.current.memref(descriptor, rank, size)
        values = memoryview(memory.data).cast(element)  # type: ignore[call-overload]

        def text(dimension: int, at: int) -> str:
            if dimension < rank:
                places = (at + n * memory.strides[dimension] for n in range(memory.shape[dimension]))
                return f"[{', '.join(text(dimension + 1, place) for place in places)}]"
            if any(memory.undefined[at : at + size]):
                ForkedCall.current.fail(Fault(Cause.UNDEFINED_VALUE))
            return format(values[at // size], "g" if element in "fd" else "d")

        os.write(1, f"Memref sizes = {list(memory.shape)} data =\n{text(0, memory.start)}\n".encode())

    return show


_ON_FAULT = _Callback(lambda cause, line: ForkedCall.current.fail(Fault(Cause(cause), line)))
RUNTIME.variable("on_fault").value = ctypes.cast(_ON_FAULT, ctypes.c_void_p).value or 0

# What a program prints before it crashes must not be lost in a buffer.
LIBC.setvbuf(ctypes.c_void_p.in_dll(LIBC, "stdout" if hasattr(LIBC, "stdout") else "__stdoutp"), None, _UNBUFFERED, 0)
