"""LLVM IR. Its ops are named by their opcodes, with no dialect."""

from mlirnb.ir.llvm.syntax import BINARY, CASTS
from mlirnb.semantics import arithmetic
from mlirnb.semantics.buffers import Barrier
from mlirnb.semantics.dialects.func import Return
from mlirnb.semantics.dialects.llvm_ir import calls, control, memory, values
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import FIXED, FORWARDING, PURE, Model

_PURE = (
    *BINARY,
    *CASTS,
    "fneg",
    "fcmp",
    "extractelement",
    "insertelement",
    "shufflevector",
    "extractvalue",
    "insertvalue",
)
_FIXED = ("text", "constants", "global", "declare", "label", "landingpad")

MODELS: dict[str, Model] = {
    **dict.fromkeys(_PURE, PURE),
    **dict.fromkeys(_FIXED, FIXED),
    "dbg": FORWARDING,
    "constant": values.Constant(),
    "add": values.Flagged(arithmetic.ADD.rule),
    "sub": values.Flagged(arithmetic.SUBTRACT.rule),
    "mul": values.Flagged(arithmetic.MULTIPLY.rule),
    "shl": values.Flagged(arithmetic.SHIFT_LEFT.rule),
    "trunc": values.Flagged(arithmetic.SAME_NUMBER.rule),
    "or": values.Or(),
    "lshr": arithmetic.SHIFT_RIGHT,
    "ashr": arithmetic.SHIFT_RIGHT,
    "and": arithmetic.BIT_AND,
    "sext": arithmetic.SAME_NUMBER,
    "zext": arithmetic.ZERO_EXTENSION,
    "select": arithmetic.SELECT,
    "sdiv": values.Division(arithmetic.quotient, signed=True),
    "udiv": values.Division(arithmetic.quotient, signed=False),
    "srem": values.Division(arithmetic.signed_remainder, signed=True),
    "urem": values.Division(arithmetic.unsigned_remainder, signed=False),
    "icmp": values.Compare(),
    "getelementptr": memory.ElementPointer(),
    "bitcast": memory.PointerCast(),
    "addrspacecast": memory.PointerCast(),
    "alloca": memory.Alloca(),
    "load": memory.Access(0, Kind.READ),
    "store": memory.Access(1, Kind.WRITE),
    "atomicrmw": memory.Access(0, Kind.READ, Kind.WRITE),
    "cmpxchg": memory.Access(0, Kind.READ, Kind.WRITE),
    "fence": Barrier(),
    "freeze": PURE,
    "call": calls.LlvmCall(),
    "invoke": calls.Invoke(),
    "define": control.Define(),
    "phi": control.Phi(),
    "br": control.Branch(),
    "switch": control.Branch(),
    "indirectbr": control.Undefined("jumps to an address that may be no block"),
    "unreachable": control.Undefined("must never be reached"),
    "resume": control.Resume(),
    "ret": Return(),
}
