"""Adds a function's costs up, with those of its callees, and holds them against the thresholds.

It follows LLVM's pass, down to its 32-bit sums and the functions that it skips. So a verdict says what the back end
will assume, and not how fast the function is.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import callees_first
from mlirnb.analysis.control.program import Program
from mlirnb.analysis.perf.costs import Inventory, MemoryAccess, take_inventory
from mlirnb.engines.amdgpu import CONSTANT, CONSTANT_32BIT, DEFAULT_CPU, LOCAL
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.message import Message, counted, sentences
from mlirnb.ir.traverse import children, walk
from mlirnb.semantics import amdgpu

DENSE_PERCENT = 50
_UNSIGNED = 2**32  # LLVM's sums wrap


@dataclass(frozen=True)
class Thresholds:
    """The options of LLVM's pass, with its defaults."""

    cpu: str = DEFAULT_CPU
    membound_threshold: int = 50
    limit_wave_threshold: int = 50
    indirect_access_weight: int = 1000
    large_stride_weight: int = 1000
    large_stride_threshold: int = 64
    constant_stride: bool = False


class Costs(NamedTuple):
    """The cost of all instructions, and of those among them that are accesses of each kind."""

    instructions: int = 0
    memory: int = 0
    indirect: int = 0
    large_stride: int = 0


@dataclass(frozen=True)
class Hints:
    """The verdict on one function."""

    function: Operation = field(repr=False)
    thresholds: Thresholds = field(repr=False)
    inventory: Inventory = field(repr=False, compare=False)
    costs: Costs
    strides: dict[Operation, MemoryAccess] = field(repr=False, compare=False)
    """For each access that is a large stride, the access that it is far from."""
    skipped: str | None
    """Why LLVM's pass would not look at the function."""

    @property
    def widest_stride(self) -> int:
        """In bytes. From this threshold on, no stride is large."""
        strides = _strides(self.inventory.accesses, self.thresholds)
        return max((abs(access.offset - last.offset) for last, access in strides), default=0)

    @property
    def memory_percent(self) -> int:
        return self.costs.memory * 100 % _UNSIGNED // max(self.costs.instructions, 1)

    @property
    def weighted_cost(self) -> int:
        costs, weights = self.costs, self.thresholds
        extra = costs.indirect * weights.indirect_access_weight + costs.large_stride * weights.large_stride_weight
        return costs.memory + extra

    @property
    def weighted_percent(self) -> int:
        return self.weighted_cost * 100 % _UNSIGNED // max(self.costs.instructions, 1)

    @property
    def dense_percent(self) -> int:
        """Of the densest block."""
        return self.inventory.densest.percent if self.inventory.densest else 0

    @property
    def is_dense(self) -> bool:
        return self.dense_percent > DENSE_PERCENT

    @property
    def memory_bound(self) -> bool:
        return self.is_dense or self.memory_percent > self.thresholds.membound_threshold

    @property
    def wave_limiter(self) -> bool:
        return amdgpu.is_entry_point(self.function) and self.weighted_percent > self.thresholds.limit_wave_threshold

    @property
    def attributes(self) -> list[str]:
        """The hints that the verdict calls for."""
        return list(compress(amdgpu.HINTS, (self.memory_bound, self.wave_limiter)))

    @property
    def memory_reason(self) -> Message:
        block, limit = self.inventory.densest, self.thresholds.membound_threshold
        text = "Memory is {} of {} cost units, {}%, which is {}."
        percent = self.memory_percent
        share = Message(text, self.costs.memory, self.costs.instructions, percent, _against(percent, limit))
        if not block or not self.is_dense:
            return share
        dense = Message(
            "The block at {} is dense, which is enough: it loads and uses {} of global memory in {}, {}%, which is {}.",
            block.first,
            counted(block.dwords, "dword"),
            counted(block.instructions, "instruction"),
            block.percent,
            _against(block.percent, DENSE_PERCENT),
        )
        return sentences(dense, share)

    @property
    def wave_reason(self) -> Message:
        if not amdgpu.is_entry_point(self.function):
            return Message("Only kernels and shaders get a wave limit.")
        costs, weights = self.costs, self.thresholds
        terms = [
            f"{costs.memory:,} memory",
            f"{costs.indirect:,} indirect × {weights.indirect_access_weight:,}",
            f"{costs.large_stride:,} large-stride × {weights.large_stride_weight:,}",
        ]
        return Message(
            "({}) ÷ {} is {}%{}, which is {}.",
            " + ".join(terms),
            costs.instructions,
            self.weighted_percent,
            " once LLVM's 32-bit sum has wrapped" if self.weighted_cost * 100 >= _UNSIGNED else "",
            _against(self.weighted_percent, weights.limit_wave_threshold),
        )


def _against(percent: int, limit: int) -> str:
    return f"over {limit:,}%" if percent > limit else f"not over {limit:,}%"


class PerfAnalysis:
    """For one module and processor. Other thresholds need only another call of `hints`."""

    def __init__(self, module: Operation, cpu: str) -> None:
        self.program = Program(module)
        self.functions = [op for op in children(module) if op.regions and symbol_name(op)]
        self.inventories = {function: take_inventory(function, cpu, self.program) for function in self.functions}

    @cached_property
    def _order(self) -> dict[Operation, str | None]:
        """Callees first, each with the reason why LLVM's pass skips it, if it does."""
        order: dict[Operation, str | None] = {}
        used = self._used()
        for cycle, _ in callees_first(self.functions, lambda f: [call[1] for call in self.inventories[f].calls]):
            for function in cycle:
                if len(cycle) > 1:
                    order[function] = "it is in a cycle of calls"
                elif function not in used:
                    order[function] = "nothing uses it"
                elif all(amdgpu.has_hint(function, hint) for hint in amdgpu.HINTS):
                    order[function] = "it has both hints"
                else:
                    order[function] = None
        return order

    def _used(self) -> set[Operation]:
        """The symbols that can be reached from those that other modules can see."""
        if not any(map(amdgpu.is_local, self.functions)):
            return set(self.functions)
        pending = [
            op for op in children(self.program.module) if symbol_name(op) and not (op.regions and amdgpu.is_local(op))
        ]
        used = set(pending)
        for user in pending:
            for name in (name for op in walk(user) for name in amdgpu.symbols_used(op)):
                if (target := self.program.symbol(user, name)) and target not in used:
                    used.add(target)
                    pending.append(target)
        return used

    def hints(self, thresholds: Thresholds) -> dict[Operation, Hints]:
        found: dict[Operation, Hints] = {}
        for function, skipped in self._order.items():
            inventory = self.inventories[function]
            strides = _large_strides(inventory.accesses, thresholds)
            rows = [Costs(len(inventory.others))]
            for access in inventory.accesses:
                indirect = access.cost if access.indirect_from else 0
                large_stride = access.cost if access.op in strides else 0
                rows.append(Costs(access.cost, access.cost, indirect, large_stride))
            rows += [
                found[callee].costs for _, callee in inventory.calls if callee in found and not found[callee].skipped
            ]
            costs = Costs(*(sum(column) % _UNSIGNED for column in zip(*rows, strict=True)))
            found[function] = Hints(function, thresholds, inventory, costs, strides, skipped)
        return {function: found[function] for function in self.functions}


def _strides(accesses: list[MemoryAccess], thresholds: Thresholds) -> list[tuple[MemoryAccess, MemoryAccess]]:
    """Accesses that follow each other in a block and have one base."""
    exempt = (LOCAL,) if thresholds.constant_stride else (LOCAL, CONSTANT, CONSTANT_32BIT)
    return [
        (last, access)
        for last, access in pairwise(access for access in accesses if access.space not in exempt)
        if last.op.parent is access.op.parent and last.base is access.base
    ]


def _large_strides(accesses: list[MemoryAccess], thresholds: Thresholds) -> dict[Operation, MemoryAccess]:
    return {
        access.op: last
        for last, access in _strides(accesses, thresholds)
        if abs(access.offset - last.offset) > thresholds.large_stride_threshold
    }
