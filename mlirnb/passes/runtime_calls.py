"""Tells LLVM what calls of Fortran's I/O runtime can do, as Flang's pass of the same name does.

Only I/O is covered: assignment and the rest of the runtime may run the user's own procedures.
"""

import re
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.program import Program
from mlirnb.ir.attributes import attribute_text, symbol_name, text_of, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message, counted, sentences
from mlirnb.ir.traverse import definer, walk
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.semantics.dialects.fir.calls import MEMORY, io_function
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
_EFFECTS = (
    "#llvm.memory_effects<other = {}, argMem = readwrite, inaccessibleMem = readwrite, "
    "errnoMem = none, targetMem0 = none, targetMem1 = none>"
)


@dataclass(frozen=True)
class SetRuntimeCallAttributes(Pass):
    """Give calls of the Fortran I/O runtime their memory effects, nosync and nocallback."""

    def run(self, module: Operation, given: PassInput) -> Outcome:
        program, remarks = Program(module), []
        for op in walk(module):
            callee = program.symbol(op, symbol_name(op, "callee")) if op.name == "fir.call" else None
            if callee and attribute_text(callee, "fir.runtime"):
                remarks.append(_annotate(op))
        marked = sum(remark.verdict == "marked" for remark in remarks)
        return Outcome(bool(marked), f"{counted(marked, 'call')} marked", remarks)


def _annotate(call: Operation) -> Remark:
    name = io_function(call) or ""
    if not _KNOWN.fullmatch(name):
        return Remark(call, "unmarked", Message("Gets nothing: this part of the runtime may run the user's code."))
    may_call_back = name.endswith(("DerivedType", "Namelist"))
    for attribute in ["llvm.nosync"] + ["llvm.nocallback"] * (not may_call_back):
        call.attributes[attribute] = verbatim("unit")
    flags = Message(
        "Gets `nosync` but not `nocallback`, since it may run defined I/O."
        if may_call_back
        else "Gets `nosync` and `nocallback`."
    )
    if obstacle := next(filter(None, map(_indirection, operands_of(call))), None):
        return Remark(call, "marked", sentences(flags, Message("Its memory effects stay unknown: {}.", obstacle)))
    call.attributes[MEMORY] = verbatim(_EFFECTS.format("readwrite" if name == "OutputAscii" else "none"))
    reach = (
        "its arguments, the runtime's state and the statement's buffer"
        if name == "OutputAscii"
        else "its arguments and the runtime's state"
    )
    return Remark(call, "marked", sentences(flags, Message("It touches only {}.", reach)))


def _indirection(argument: SSAValue) -> Message | None:
    """How the runtime could get to more memory than the argument itself points at."""
    kind = text_of(argument.type)
    if is_box(argument) and definer(argument).name not in ("fir.zero_bits", "fir.absent"):
        return Message("{} is a box, which points on to its data", argument)
    if kind.startswith("!fir.ref<") and not _TRIVIAL.fullmatch(kind):
        return Message("{} refers to a {}, which may hold pointers", argument, Code(kind[9:-1][:60]))
    return Message("{} is an LLVM pointer, which may lead anywhere", argument) if kind.startswith("!llvm.ptr") else None
