"""What one function's instructions are and cost, before any threshold or weight comes in.

The model is that of LLVM's `AMDGPUPerfHintAnalysis`, and is right in so far as it gives the same sums: each instruction
counts once, and a memory access once for each 32 bits. As there, how often an instruction runs is left out.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.program import Program
from mlirnb.engines.amdgpu import FLAT, GLOBAL
from mlirnb.ir.build import ops_in
from mlirnb.ir.origin import line_of
from mlirnb.ir.traverse import blocks_of
from mlirnb.semantics import amdgpu
from mlirnb.semantics.registry import model_of


class MemoryAccess(NamedTuple):
    """A load, store or the like, with its address as a base and a constant offset."""

    op: Operation
    cost: int
    """One for each 32 bits."""
    space: int
    base: SSAValue
    offset: int
    indirect_from: Operation | None
    """The load from global memory that its address depends on."""


class Density(NamedTuple):
    """A block's global loads whose values it uses itself, against its length."""

    first: Operation
    dwords: int
    instructions: int

    @property
    def percent(self) -> int:
        return self.dwords * 100 // self.instructions


@dataclass
class Inventory:
    """A function's instructions, sorted by how they are counted."""

    accesses: list[MemoryAccess] = field(default_factory=list)
    calls: list[tuple[Operation, Operation]] = field(default_factory=list)
    """Each with its callee, which has a body."""
    free: list[Operation] = field(default_factory=list)
    others: list[Operation] = field(default_factory=list)
    densest: Density | None = None


def take_inventory(function: Operation, cpu: str, program: Program) -> Inventory:
    inventory, addresses, loads = Inventory(), amdgpu.Addresses(function, cpu, program), _Loads()
    for block in blocks_of(function):
        instructions, dwords = list(filter(amdgpu.is_instruction, ops_in(block))), 0
        for op in instructions:
            call = model_of(op).call(op)
            callee = program.symbol(op, call.callee) if call else None
            if use := amdgpu.memory_use(op):
                indirect = loads.behind(use.pointer) if use.space in (FLAT, GLOBAL) else None
                inventory.accesses.append(
                    MemoryAccess(op, use.dwords, use.space, *addresses.split(use.pointer), indirect)
                )
                if amdgpu.is_global_load(op) and _is_used_in(op, block):
                    dwords += use.dwords
            elif callee and callee.regions:
                inventory.calls.append((op, callee))
            elif addresses.is_free(op):
                inventory.free.append(op)
            else:
                inventory.others.append(op)
        first = next(filter(line_of, instructions), instructions[0])  # what the back end adds has no line
        density = Density(first, dwords, len(instructions))
        if not inventory.densest or density.percent > inventory.densest.percent:
            inventory.densest = density
    return inventory


def _is_used_in(op: Operation, block: Block) -> bool:
    return any(use.operation.parent is block and amdgpu.is_instruction(use.operation) for use in op.results[0].uses)


class _Loads:
    """Finds the loads that addresses depend on, and visits each value once."""

    def __init__(self) -> None:
        self._found: dict[SSAValue, Operation | None] = {}

    def behind(self, pointer: SSAValue) -> Operation | None:
        """A load from global memory that the value is computed from."""
        pending = [(pointer, False)]
        while pending:
            value, inputs_known = pending.pop()
            inputs = amdgpu.address_inputs(value)
            if inputs_known:
                self._found[value] = self._found[value] or next(filter(None, map(self._found.get, inputs)), None)
            elif value not in self._found:
                owner = value.owner
                self._found[value] = owner if isinstance(owner, Operation) and amdgpu.is_global_load(owner) else None
                pending += [(value, True), *((earlier, False) for earlier in inputs)]
        return self._found[pointer]
