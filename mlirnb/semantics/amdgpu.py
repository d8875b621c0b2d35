"""How the AMDGPU perf hints class LLVM's instructions, after LLVM 22's AMDGPUPerfHintAnalysis."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.engines.amdgpu import FLAT, GENERATIONS, GLOBAL, cpu_in, folds_offset
from mlirnb.ir.attributes import text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.edit import respell, signature_of
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.llvm.layout import Layout, primitive_bits
from mlirnb.ir.llvm.syntax import BINARY, CASTS, NAME, address_space
from mlirnb.ir.traverse import definer
from mlirnb.semantics.linear import Linear, wrapped
from mlirnb.semantics.llvm.calls import site_of
from mlirnb.semantics.llvm.memory import destination_of
from mlirnb.semantics.llvm.readers import reader_of
from mlirnb.semantics.llvm.values import Constant
from mlirnb.semantics.memory import Facts

HINTS = "amdgpu-memory-bound", "amdgpu-wave-limiter"
# What LLVM assumes for the target when a module has no layout of its own.
_LAYOUT = "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64"
_ENTRY = re.compile(r"amdgpu_(?:kernel|[vgpcehl]s)|spir_kernel")
_MEMORY_INTRINSIC = re.compile(r"llvm\.mem(?:cpy|move|set)\.")
_TRANSPARENT = BINARY | CASTS | {"getelementptr", "alloca", "extractvalue", "va_arg", "freeze", "fneg"}


class MemoryUse(NamedTuple):
    """An access as the hints count it: through which pointer, in which address space, of how many 32-bit words."""

    pointer: SSAValue
    space: int
    dwords: int


def is_instruction(op: Operation) -> bool:
    return op.name not in ("label", "dbg")


def memory_use(op: Operation) -> MemoryUse | None:
    if op.name in ("load", "store", "atomicrmw", "cmpxchg"):
        position = 1 if op.name == "store" else 0
        bits = primitive_bits(reader_of(op).element_type(op))
    elif op.name == "call" and _MEMORY_INTRINSIC.match(site_of(op).name or ""):
        position, bits = 1, 8
    else:
        return None
    return MemoryUse(op.operands[position], address_space(form_of(op).slots[position].type) or 0, -(-bits // 32))


def is_global_load(op: Operation) -> bool:
    return op.name == "load" and address_space(form_of(op).slots[0].type) in (FLAT, GLOBAL)


def address_inputs(value: SSAValue) -> Sequence[SSAValue]:
    """The values through which the search for an indirect access goes on. It stops at phis, calls and loads."""
    op = value.owner
    if not isinstance(op, Operation):
        return ()
    if op.name == "select":
        return operands_of(op)[1:]
    if op.name == "extractelement":
        return operands_of(op)[:1]
    return operands_of(op) if op.name in _TRANSPARENT else ()


class Addresses:
    """Pointers as a base plus a constant number of bytes."""

    def __init__(self, function: Operation, cpu: str, facts: Facts) -> None:
        context = form_of(function).context
        own = target_cpu(function)
        self.cpu = own if own in GENERATIONS else cpu
        self.layout = context.layout if context.layout.text else Layout(_LAYOUT, context.types)
        self.facts = facts
        self._destination = cache(lambda op: destination_of(op, self.layout, self._literal))
        self._known: dict[SSAValue, tuple[SSAValue, int]] = {}

    def split(self, pointer: SSAValue) -> tuple[SSAValue, int]:
        steps: dict[SSAValue, int] = {}
        while pointer not in self._known and pointer not in steps and (step := self._step(pointer)) is not None:
            steps[pointer], pointer = step, definer(pointer).operands[0]
        base, offset = self._known.get(pointer, (pointer, 0))
        for value, step in reversed(steps.items()):
            offset = wrapped(offset + step, self.layout.index_bits(text_of(value.type)))
            self._known[value] = base, offset
        return base, offset

    def _step(self, pointer: SSAValue) -> int | None:
        """The constant number of bytes between the pointer and the one that it is computed from."""
        op = pointer.owner
        if not isinstance(op, Operation) or op.name not in ("getelementptr", "bitcast", "addrspacecast"):
            return None
        if op.name != "getelementptr":
            return 0
        if any(self._literal(index).constant is None for index in operands_of(op)[1:]):
            return None
        offset = self._destination(op).offset
        return offset.constant if offset else None

    def _literal(self, value: SSAValue) -> Linear:
        """LLVM's analysis sees through nothing: any value but a constant is unknown."""
        return Constant().integer(definer(value), self.facts) or Linear.between(0, 1)

    def is_free(self, op: Operation) -> bool:
        """Whether it is an address computation that the access can do by itself."""
        if op.name != "getelementptr":
            return False
        base, offset = self.split(op.results[0])
        if definer(base).name == "constant" and form_of(definer(base)).text.startswith("@"):
            return False
        element = self.layout.measure(self._destination(op).type)
        space = address_space(form_of(op).slots[0].type.rpartition(" x ")[2].rstrip(">")) or 0
        return folds_offset(self.cpu, space, offset, element.stored if element else None)


def function_attributes(function: Operation) -> str:
    return reader_of(function).header(function).attributes


def target_cpu(function: Operation) -> str | None:
    return cpu_in(function_attributes(function))


def is_entry_point(function: Operation) -> bool:
    return any(map(_ENTRY.fullmatch, signature_of(function).keywords))


def is_local(function: Operation) -> bool:
    return bool({"internal", "private"} & set(signature_of(function).keywords))


def symbols_used(op: Operation) -> list[str]:
    text = form_of(op).text
    if op.name == "global":
        text = text.partition(" = ")[2]  # without its own name
    return [name.strip('"') for name in re.findall(rf"@({NAME})", text)]


def has_hint(function: Operation, hint: str) -> bool:
    return f'"{hint}"' in function_attributes(function)


def hints_set(function: Operation) -> list[str]:
    return [hint for hint in HINTS if f'"{hint}"="true"' in function_attributes(function)]


def set_hint(function: Operation, hint: str) -> None:
    if has_hint(function, hint):
        remove_hint(function, hint)
    _set_attributes(function, f'{signature_of(function).attributes} "{hint}"="true"')


def remove_hint(function: Operation, hint: str) -> None:
    """The function's attribute groups are spelt out, since others may share them."""
    attributes = form_of(function).context.expanded(signature_of(function).attributes)
    _set_attributes(function, re.sub(rf' "{hint}"(?:="[^"]*")?', "", attributes))


def _set_attributes(function: Operation, attributes: str) -> None:
    respell(function, signature_of(function)._replace(attributes=attributes).with_holes())
