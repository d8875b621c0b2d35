"""The process that compiles and runs programs, and what is sent to it and back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple, cast

from mlirnb.engines.worker import Worker
from mlirnb.errors import Error

ENTRY = "mlirnb.entry"
"""The function that each program has: `void (ptr slots)`. The slots point to the parameters, then to the results."""

MEMORY_LIMIT = 4 << 30
ARGUMENTS_LIMIT = 1 << 30
OUTPUT_LIMIT = 1 << 20
POINTER_SIZE = 8


class Cause(IntEnum):
    """Why a run was cut short. `native/runtime.ll` uses the first five by number."""

    OUT_OF_BOUNDS = 1
    MISALIGNED = 2
    OVERLAPPING_COPY = 3
    STEPS = 4
    MEMORY = 5
    UNDEFINED_VALUE = 6
    DIVISION = 7
    UNREACHABLE = 8
    ASSUMPTION = 9
    SHAPE = 10
    LOOP_STEP = 11
    DANGLING_RESULT = 12
    CRASH = 13
    TIME = 14
    OUTPUT = 15
    MISSING_FUNCTION = 16
    UNDEFINED_OUTPUT = 17
    AFFINE_DIVISOR = 18
    ROUNDING = 19


class Fault(NamedTuple):
    """Why a run did not finish, and where."""

    cause: Cause
    line: int = 0
    detail: str = ""
    """The signal of a crash, or the name of a missing function."""


class Address(NamedTuple):
    """A pointer parameter, as an offset into the memory that holds the arguments."""

    offset: int


Field = bytes | Address


class Descriptor(NamedTuple):
    """A pointer parameter to the fields of an unranked memref."""

    fields: Sequence[Field]


class ResultSlot(NamedTuple):
    """The room that one result of the function needs."""

    size: int
    """In bytes: of the value, or of one element of a memref."""
    rank: int | Literal["unranked"] | None = None
    """Of a memref."""


@dataclass(frozen=True)
class RunRequest:
    """A request to run a program once."""

    program: str
    """LLVM IR that defines `ENTRY`."""
    buffers: Mapping[int, bytes]
    """The arguments' memory, by offset."""
    parameters: Sequence[Field | Descriptor]
    results: Sequence[ResultSlot]
    variables: Mapping[str, int]
    """The size of each global variable to read back."""
    timeout: float
    is_checked: bool = False
    """Whether the program tells the runtime of its objects and accesses."""
    step_limit: int | None = None
    counters: int = 0
    variant: int = 0
    """Picks what a correct program cannot depend on: addresses, the fill of new memory, the noise in rounding."""
    follows_pointers: bool = False
    """Whether to find the links in results and buffers, and send back what they lead to."""
    addressed_variables: Sequence[str] = ()
    """The global variables whose addresses are to be followed too."""


class Link(NamedTuple):
    """Where a word of memory points. The target is the number of one of the reply's `pointees`, or else a word."""

    target: int | Literal["arguments", "elsewhere"]
    offset: int = 0


class Memory(NamedTuple):
    """Bytes after a run. For a memref they reach from its first element to its last."""

    data: bytes
    undefined: bytes
    """Nonzero for each byte that is poison or was never written. Empty after a run without checks."""
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()
    start: int = 0
    """Where the element with all indices zero is. It and the strides count bytes."""
    links: Mapping[int, Link] = {}
    """The words that are addresses, by their offsets."""


@dataclass
class RunReply:
    """What a run did. After a fault it has only the output and the steps."""

    fault: Fault | None = None
    status: int | None = None
    output: str = ""
    steps: int = 0
    """Calls and trips of loops: a measure of work that is the same on every machine."""
    results: list[Memory] = field(default_factory=list)
    buffers: dict[int, Memory] = field(default_factory=dict)
    variables: dict[str, Memory] = field(default_factory=dict)
    addresses: dict[str, Memory] = field(default_factory=dict)
    pointees: list[Memory] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)


RUNNER = Worker("jit")


def execute(call: RunRequest) -> RunReply:
    """Raises an `Error` if the program cannot be compiled."""
    try:
        return cast("RunReply", RUNNER.call("jit.execute", call, doing="compiling the program for this machine").text)
    except Error as error:
        if fatal := re.search("LLVM ERROR: (.*)", error.cause):  # such as another processor's intrinsic
            raise Error(f"the embedded LLVM cannot compile it for this machine: {fatal[1]}") from None
        raise
