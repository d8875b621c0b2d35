"""LLVM IR. Its ops are named by their opcodes, with no dialect."""

from mlirnb.ir.llvm.syntax import BINARY, CASTS
from mlirnb.semantics import arithmetic
from mlirnb.semantics.buffers import Barrier
from mlirnb.semantics.dialects.func import Return
from mlirnb.semantics.dialects.llvm_ir import calls, control, memory, values
from mlirnb.semantics.memory import Kind
from mlirnb.semantics.model import FIXED, FORWARDING, MARKER, Model, Safe

_AGGREGATE = ("extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue")
_FIXED = ("text", "constants", "global", "declare", "landingpad")

_MODELS: dict[str, Model] = {
    **dict.fromkeys((*BINARY, *CASTS, *_AGGREGATE, "fneg"), Safe()),
    **dict.fromkeys(_FIXED, FIXED),
    "label": MARKER,
    "dbg": FORWARDING,
    "constant": values.Constant(),
    "add": values.Computed(arithmetic.ADD.rule),
    "sub": values.Computed(arithmetic.SUBTRACT.rule),
    "mul": values.Computed(arithmetic.MULTIPLY.rule),
    "and": values.Computed(arithmetic.bit_and),
    "or": values.Or(),
    "xor": values.Instruction(),
    "fcmp": values.Instruction(),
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
    "getelementptr": memory.ElementPointer(),
    "bitcast": memory.PointerCast(),
    "addrspacecast": memory.PointerCast(),
    "alloca": memory.Alloca(),
    "load": memory.Access(0, Kind.READ),
    "store": memory.Access(1, Kind.WRITE),
    "atomicrmw": memory.Access(0, Kind.READ, Kind.WRITE),
    "cmpxchg": memory.Access(0, Kind.READ, Kind.WRITE),
    "fence": Barrier(),
    "freeze": values.Freeze(),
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

# An instruction's flags and attributes are in its form, which each model reads for itself.
MODELS = {opcode: model.considering("form", "metadata", "sym_name") for opcode, model in _MODELS.items()}
