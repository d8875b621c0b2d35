"""LLVM IR. Its ops are named by their opcodes, with no dialect. What they mean is in semantics/llvm."""

from mlirnb.semantics.dialects.func import Return
from mlirnb.semantics.dialects.llvm_ir import accesses, control
from mlirnb.semantics.llvm import opcodes, values
from mlirnb.semantics.model import FIXED, FORWARDING, MARKER, Model

_MODELS: dict[str, Model] = {
    **opcodes.MODELS,
    **dict.fromkeys(("text", "constants", "global", "declare"), FIXED),
    "label": MARKER,
    "dbg": FORWARDING,
    "constant": values.Constant(),
    "load": accesses.Transfer(is_store=False),
    "store": accesses.Transfer(is_store=True),
    "invoke": control.Invoke(),
    "define": control.Define(),
    "phi": control.Phi(),
    "br": control.Branch(),
    "switch": control.Branch(),
    "ret": Return(),
}

# An instruction's flags and attributes are in its form, which its reader accounts for.
MODELS = {opcode: model.considering("form", "metadata", "sym_name") for opcode, model in _MODELS.items()}
