"""`fir.call`, with the attributes of Fortran's I/O runtime."""

import re
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, symbol_name
from mlirnb.ir.build import operands_of
from mlirnb.semantics.buffers import OpaqueCall
from mlirnb.semantics.memory import HIDDEN, VISIBLE, Effect, Facts, Kind, Root, anywhere
from mlirnb.semantics.model import Call
from mlirnb.semantics.shapes import is_address

IO_PREFIX = "_FortranAio"
MEMORY = "fir.llvm_memory"


def runtime_callee(op: Operation, facts: Facts) -> Operation | None:
    """For a call of Fortran's runtime library: the declaration of its callee."""
    if op.name != "fir.call":
        return None
    callee = facts.symbol(op, symbol_name(op, "callee"))
    if callee is None or attribute_text(callee, "fir.runtime") is None:
        return None
    return callee


def io_function(op: Operation) -> str | None:
    """For a call of the I/O runtime: the name of its callee, without the prefix that they all share."""
    if op.name != "fir.call":
        return None
    name = symbol_name(op, "callee") or ""
    return name.removeprefix(IO_PREFIX) if name.startswith(IO_PREFIX) else None


class FirCall(OpaqueCall):
    """A call whose effects are narrowed by `fir.llvm_memory`, if it has that attribute."""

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
        effects = []
        for argument in arguments:
            effects += _effects_on(argument, allowed.get("argMem", "readwrite"))
        effects += _effects_on(VISIBLE, allowed.get("other", "readwrite"))
        effects += _effects_on(HIDDEN, allowed.get("inaccessibleMem", "readwrite"))
        return effects


def _effects_on(target: SSAValue | Root, access: str) -> list[Effect]:
    """`access` is `none`, `read`, `write` or `readwrite`."""
    return [Effect(kind, target, anywhere, certain=False) for kind in (Kind.READ, Kind.WRITE) if kind in access]
