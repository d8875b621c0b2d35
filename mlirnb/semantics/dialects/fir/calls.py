"""`fir.call`, with the attributes of Fortran's I/O runtime."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.semantics.buffers import OpaqueCall
from mlirnb.semantics.memory import HIDDEN, VISIBLE, Effect, Kind, Root
from mlirnb.semantics.model import Call
from mlirnb.semantics.shapes import is_address

IO_PREFIX = "_FortranAio"
MEMORY = "fir.llvm_memory"


def io_function(op: Operation) -> str | None:
    """Without its prefix."""
    name = symbol_name(op, "callee") if op.name == "fir.call" else None
    return name.removeprefix(IO_PREFIX) if name and name.startswith(IO_PREFIX) else None


class FirCall(OpaqueCall):
    considered = OpaqueCall.considered | {"callee", "fastmath", "procedure_attrs", "inline_attr"}

    def call(self, op: Operation) -> Call:
        return Call(symbol_name(op, "callee"), operands_of(op))

    def effects(self, op: Operation) -> Sequence[Effect]:
        allowed = dict(re.findall(r"(\w+) = (\w+)", attribute_text(op, MEMORY) or ""))
        name, arguments = io_function(op), list(filter(is_address, operands_of(op)))
        if not allowed:
            return super().effects(op)
        if name and not name.startswith(("Begin", "Check")) and arguments:
            # The first argument stands for the statement, which goes on using all that its Begin call was given.
            begin = arguments[0].owner
            if not isinstance(begin, Operation) or not (io_function(begin) or "").startswith("Begin"):
                return super().effects(op)
            arguments[:1] = filter(is_address, operands_of(begin))
            if name == "OutputAscii":
                allowed["other"] = "none"  # its other memory is those very buffers
        effects = [effect for value in arguments for effect in _on(value, allowed.get("argMem", "readwrite"))]
        return (
            effects
            + _on(VISIBLE, allowed.get("other", "readwrite"))
            + _on(HIDDEN, allowed.get("inaccessibleMem", "readwrite"))
        )


def _on(target: SSAValue | Root, access: str) -> list[Effect]:
    return [
        Effect(kind, target, lambda facts: None, certain=False) for kind in (Kind.READ, Kind.WRITE) if kind in access
    ]
