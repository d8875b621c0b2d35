"""Adds a function's costs up, with those of its callees, and holds them against the thresholds."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.amdgpu import CONSTANT, CONSTANT_32BIT, DEFAULT_CPU, LOCAL
from mlirnb.analysis.calls import callees_first
from mlirnb.analysis.perf.costs import Inventory, MemoryAccess, take_inventory
from mlirnb.analysis.program import Program
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.traverse import children, walk
from mlirnb.message import Message
from mlirnb.semantics import amdgpu

DENSE_PERCENT = 50
_UNSIGNED = 2**32  # LLVM's sums wrap


@dataclass(frozen=True)
class Thresholds:
    cpu: str = DEFAULT_CPU
    membound_threshold: int = 50
    limit_wave_threshold: int = 50
    indirect_access_weight: int = 1000
    large_stride_weight: int = 1000
    large_stride_threshold: int = 64
    constant_stride: bool = False


class Costs(NamedTuple):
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
    def memory_percent(self) -> int:
        return self.costs.memory * 100 % _UNSIGNED // max(self.costs.instructions, 1)

    @property
    def weighted_percent(self) -> int:
        costs, weights = self.costs, self.thresholds
        extra = costs.indirect * weights.indirect_access_weight + costs.large_stride * weights.large_stride_weight
        return (costs.memory + extra) * 100 % _UNSIGNED // max(costs.instructions, 1)

    @property
    def is_dense(self) -> bool:
        return bool(self.inventory.densest and self.inventory.densest.percent > DENSE_PERCENT)

    @property
    def memory_bound(self) -> bool:
        return self.is_dense or self.memory_percent > self.thresholds.membound_threshold

    @property
    def wave_limiter(self) -> bool:
        return amdgpu.is_entry_point(self.function) and self.weighted_percent > self.thresholds.limit_wave_threshold

    @property
    def memory_reason(self) -> Message:
        block, limit = self.inventory.densest, self.thresholds.membound_threshold
        share = f"Memory is {self.costs.memory:,} of {self.costs.instructions:,} cost units, {self.memory_percent}%"
        if block and self.is_dense and self.memory_percent <= limit:
            text = "The block at {} is dense: it loads and uses {} dwords in {} instructions, over {}%."
            return Message(text, block.first, block.dwords, block.instructions, DENSE_PERCENT)
        return Message("{}, which is {}over {}%.", share, "" if self.memory_bound else "not ", limit)

    @property
    def wave_reason(self) -> Message:
        if not amdgpu.is_entry_point(self.function):
            return Message("Only kernels and shaders get a wave limit.")
        costs, weights = self.costs, self.thresholds
        return Message(
            "({} memory + {} indirect × {} + {} large-stride × {}) ÷ {} is {}%, which is {}over {}%.",
            *(costs.memory, costs.indirect, weights.indirect_access_weight, costs.large_stride),
            *(weights.large_stride_weight, costs.instructions, self.weighted_percent),
            *("" if self.wave_limiter else "not ", weights.limit_wave_threshold),
        )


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
                reasons = {
                    "it is in a cycle of calls": len(cycle) > 1,
                    "nothing uses it": function not in used,
                    "it has both hints": all(amdgpu.has_hint(function, hint) for hint in amdgpu.HINTS),
                }
                order[function] = next((reason for reason, holds in reasons.items() if holds), None)
        return order

    def _used(self) -> set[Operation]:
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
            rows += [
                Costs(a.cost, a.cost, a.cost * bool(a.indirect_from), a.cost * (a.op in strides))
                for a in inventory.accesses
            ]
            rows += [
                found[callee].costs for _, callee in inventory.calls if callee in found and not found[callee].skipped
            ]
            costs = Costs(*(sum(column) % _UNSIGNED for column in zip(*rows, strict=True)))
            found[function] = Hints(function, thresholds, inventory, costs, strides, skipped)
        return {function: found[function] for function in self.functions}


def _large_strides(accesses: list[MemoryAccess], thresholds: Thresholds) -> dict[Operation, MemoryAccess]:
    exempt = (LOCAL,) if thresholds.constant_stride else (LOCAL, CONSTANT, CONSTANT_32BIT)
    return {
        access.op: last
        for last, access in pairwise(access for access in accesses if access.space not in exempt)
        if last.op.parent is access.op.parent
        and last.base is access.base
        and abs(access.offset - last.offset) > thresholds.large_stride_threshold
    }
