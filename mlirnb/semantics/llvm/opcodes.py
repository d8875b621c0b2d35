"""The model of each opcode that both notations have in the same shape."""

from xdsl.ir import Operation

from mlirnb.ir.llvm.syntax import AGGREGATE, BINARY, CASTS
from mlirnb.ir.message import Message
from mlirnb.semantics import arithmetic
from mlirnb.semantics.buffers import Barrier
from mlirnb.semantics.llvm import calls, memory, values
from mlirnb.semantics.memory import Facts, Kind
from mlirnb.semantics.model import FIXED, Fixed, Model


class Undefined(Fixed):
    """A terminator that may be undefined behaviour."""

    def __init__(self, how: str) -> None:
        self.how = how

    def may_trap(self, op: Operation, facts: Facts) -> Message:
        return Message(self.how)


class Resume(Fixed):
    """It leaves the function with an exception."""

    def may_unwind(self, op: Operation) -> Message:
        return Message("passes an exception on")


MODELS: dict[str, Model] = {
    # Some of these have a better model below.
    **dict.fromkeys((*BINARY, *CASTS, *AGGREGATE, "fneg"), values.SafeInstruction()),
    "add": values.Computed(arithmetic.ADD.rule),
    "sub": values.Computed(arithmetic.SUBTRACT.rule),
    "mul": values.Computed(arithmetic.MULTIPLY.rule),
    "and": values.And(),
    "or": values.Or(),
    "xor": values.Flagged(),
    "fcmp": values.FloatCompare(),
    "shl": values.Shift(arithmetic.shift_left),
    "lshr": values.Shift(arithmetic.shift_right),
    "ashr": values.Shift(arithmetic.shift_right),
    "trunc": values.Cast(signed=True),
    "sext": values.Cast(signed=True),
    "zext": values.Cast(signed=False),
    "select": values.Select(),
    "sdiv": values.Division(arithmetic.quotient, signed=True),
    "udiv": values.Division(arithmetic.quotient, signed=False),
    "srem": values.Division(arithmetic.signed_remainder, signed=True),
    "urem": values.Division(arithmetic.unsigned_remainder, signed=False),
    "icmp": values.Compare(),
    "freeze": values.Freeze(),
    "getelementptr": memory.ElementPointer(),
    "bitcast": memory.PointerCast(),
    "addrspacecast": memory.PointerCast(),
    "inttoptr": memory.IntegerToPointer(),
    "alloca": memory.Alloca(),
    "atomicrmw": memory.MemoryInstruction(0, Kind.READ, Kind.WRITE),
    "cmpxchg": memory.MemoryInstruction(0, Kind.READ, Kind.WRITE),
    "fence": Barrier(),
    "call": calls.CallInstruction(),
    "landingpad": FIXED,
    "resume": Resume(),
    "indirectbr": Undefined("jumps to an address that may be no block"),
    "unreachable": Undefined("must never be reached"),
}
