"""Tells LLVM what calls of Fortran's I/O runtime can do, as Flang's pass of the same name does.

An I/O call touches the runtime's own state and what its arguments point at, and never synchronizes. It calls back
only for derived types and namelists, which may have defined I/O. That is sound for the entry points listed here.
Memory effects are stated only if no argument can hold a pointer, through which the runtime could reach further.

Only I/O is covered: assignment and the rest of the runtime may run the user's own procedures.
"""

import re
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.program import Program
from mlirnb.ir.attributes import text_of, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, counted, sentences
from mlirnb.ir.traverse import definer, walk
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.semantics.dialects.fir.calls import MEMORY, io_function, runtime_callee
from mlirnb.semantics.dialects.fir.memory import is_box

_KNOWN = re.compile(
    r"Begin(Backspace|Close|Endfile|Flush|Rewind|Wait(All)?|Inquire(File|IoLength|Unit)|Open(New)?Unit"
    r"|((External|Internal(Array)?)(Formatted|List)|Unformatted)(Input|Output))"
    r"|CheckUnitNumberInRange(64|128)|EnableHandlers|EndIoStatement|Get(AsynchronousId|IoLength|IoMsg|NewUnit|Size)"
    r"|(Input|Output)(Ascii|DerivedType|Descriptor|Logical|Namelist|(Complex|Real)(32|64))"
    r"|InputInteger|OutputInteger(8|16|32|64|128)|Inquire(Character|Integer64|Logical|PendingId)"
    r"|Set(Access|Action|Advance|Asynchronous|Blank|Carriagecontrol|Convert|Decimal|Delim|Encoding|File|Form"
    r"|Pad|Pos|Position|Rec|Recl|Round|Sign|Status)"
)
_TRIVIAL = re.compile(
    r"!fir\.ref<(?:[su]?i\d+|index|b?f\d+|complex<\w+>|!fir\.(?:logical|int|vector)<[^<>]*>)(?:, volatile)?>"
)
_MAX_TYPE_LENGTH = 60
_EFFECTS = (
    "#llvm.memory_effects<other = {}, argMem = readwrite, inaccessibleMem = readwrite, "
    "errnoMem = none, targetMem0 = none, targetMem1 = none>"
)


@dataclass(frozen=True)
class SetRuntimeCallAttributes(Pass):
    """Give calls of the Fortran I/O runtime their memory effects, nosync and nocallback."""

    def run(self, module: Operation, given: PassInput) -> Outcome:
        program = Program(module)
        remarks = [_annotate(op) for op in walk(module) if runtime_callee(op, program)]
        marked = sum(remark.verdict == "marked" for remark in remarks)
        return Outcome(marked > 0, f"{counted(marked, 'call')} marked", remarks)


def _annotate(call: Operation) -> Remark:
    """Give a call of the runtime the attributes that hold for it, and say which."""
    name = io_function(call) or ""
    if not _KNOWN.fullmatch(name):
        return Remark(call, "unmarked", Message("Gets nothing: this part of the runtime may run the user's code."))
    return Remark(call, "marked", sentences(_set_flags(call, name), _set_memory_effects(call, name)))


def _set_flags(call: Operation, name: str) -> Message:
    call.attributes["llvm.nosync"] = verbatim("unit")
    if name.endswith(("DerivedType", "Namelist")):
        return Message("Gets `nosync` but not `nocallback`, since it may run defined I/O.")
    call.attributes["llvm.nocallback"] = verbatim("unit")
    return Message("Gets `nosync` and `nocallback`.")


def _set_memory_effects(call: Operation, name: str) -> Message:
    for argument in operands_of(call):
        if obstacle := _indirection(argument):
            return Message("Its memory effects stay unknown: {}.", obstacle)
    if name == "OutputAscii":
        call.attributes[MEMORY] = verbatim(_EFFECTS.format("readwrite"))
        return Message("It touches only its arguments, the runtime's state and the statement's buffer.")
    call.attributes[MEMORY] = verbatim(_EFFECTS.format("none"))
    return Message("It touches only its arguments and the runtime's state.")


def _indirection(argument: SSAValue) -> Message | None:
    """How the runtime could get to more memory than the argument itself points at."""
    kind = text_of(argument.type)
    if is_box(argument) and definer(argument).name not in ("fir.zero_bits", "fir.absent"):
        return Message("{} is a box, which points on to its data", argument)
    if kind.startswith("!fir.ref<") and not _TRIVIAL.fullmatch(kind):
        pointee = kind.removeprefix("!fir.ref<").removesuffix(">")
        return Message("{} refers to a {}, which may hold pointers", argument, Code(pointee[:_MAX_TYPE_LENGTH]))
    if kind.startswith("!llvm.ptr"):
        return Message("{} is an LLVM pointer, which may lead anywhere", argument)
    return None
