"""Counts the allocations and copies of IR on buffers, each with its size and how often it runs.

The counts are for one call of each entry: the function that was asked about, or else each that nothing else calls.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.control.calls import callee_of, callees_first, function_of
from mlirnb.analysis.runs import Runs
from mlirnb.analysis.usage.amounts import Amount
from mlirnb.analysis.usage.lifetimes import CallCost, Lifetimes, Peak
from mlirnb.analysis.usage.sizes import Naming, Sizes, name_in_input
from mlirnb.ir.traverse import definer, walk
from mlirnb.semantics.storage import allocated_by, transfer_of


class Entry(NamedTuple):
    """One op that allocates or copies."""

    op: Operation
    size: Amount
    runs: Runs
    total: Amount


class Totals(NamedTuple):
    """`copies` and `allocations` count ops. `copied` and `allocated` count their bytes on every run."""

    copies: int
    copied: Amount
    allocations: int
    allocated: Amount
    peak: Amount


class Ledger:
    """That of a module, or of one function with all that it calls."""

    def __init__(self, analyses: Analyses, function: Operation | None = None, naming: Naming = name_in_input) -> None:
        self._analyses, self._sizes = analyses, Sizes(analyses.program, naming, self)
        self._ops: defaultdict[Operation, list[Operation]] = defaultdict(list)
        """By function. Those outside any go with the module."""
        self._calls: defaultdict[Operation, list[tuple[Operation, Operation]]] = defaultdict(list)
        self._homes = {op: function_of(op) for op in walk(analyses.program.module)}
        for op, home in self._homes.items():
            self._ops[home].append(op)
            if callee := callee_of(op, analyses.program):
                self._calls[home].append((op, callee))
        starts = [function] if function else list(self._ops)
        self._cycles = list(callees_first(starts, lambda caller: [callee for _, callee in self._calls[caller]]))
        self._entries: dict[Operation, None] = {}
        self._function_runs = self._count_calls()

    def _count_calls(self) -> dict[Operation, Runs]:
        arriving: defaultdict[Operation, list[Runs]] = defaultdict(list)
        counts: dict[Operation, Runs] = {}
        for cycle, is_recursive in reversed(self._cycles):
            if not any(arriving[function] for function in cycle):
                self._entries |= dict.fromkeys(cycle)
            for function in cycle:
                counts[function] = Runs(None) if is_recursive else _sum(arriving[function] or [Runs()])
                for call, callee in self._calls[function]:
                    arriving[callee].append(self._analyses.runs.of_op(call).times(counts[function]))
        return counts

    def runs_of(self, op: Operation) -> Runs:
        return self._analyses.runs.of_op(op).times(self._function_runs[self._homes[op]])

    def is_entry(self, function: Operation) -> bool:
        return function in self._entries

    def _entry(self, op: Operation, buffer: SSAValue) -> Entry:
        runs = self.runs_of(op)
        return Entry(op, self._sizes.of(buffer), runs, self._sizes.over_all_runs(buffer).times(runs))

    @cached_property
    def ops(self) -> list[Operation]:
        """All that the counts cover, in source order."""
        return [op for op, home in self._homes.items() if home in self._function_runs]

    @cached_property
    def allocations(self) -> list[Entry]:
        return [self._entry(op, new) for op in self.ops for new in allocated_by(op)]

    @cached_property
    def copies(self) -> list[Entry]:
        entries = []
        for op in self.ops:
            if transfer := transfer_of(op):
                source, target = map(self._sizes.of, transfer)
                # The two are as large as each other, but a new buffer's size is the more plainly given.
                prefers_target = source.bytes is None and (target.bytes is not None or _is_new(transfer.target))
                entries.append(self._entry(op, transfer.target if prefers_target else transfer.source))
        return entries

    @cached_property
    def lifetimes(self) -> dict[Operation, Lifetimes]:
        """By function, callees first."""
        found: dict[Operation, Lifetimes] = {}
        costs: dict[Operation, CallCost] = {}
        for cycle, is_recursive in self._cycles if self.allocations else ():
            found.update((function, Lifetimes(function, self._analyses, self._sizes, costs)) for function in cycle)
            if not is_recursive and cycle[0] not in self._entries:
                costs[cycle[0]] = found[cycle[0]].cost
        return found

    def inside(self, call: Operation) -> Lifetimes | None:
        callee = callee_of(call, self._analyses.program)
        return self.lifetimes.get(callee) if callee else None

    def may_be_view_of(self, buffer: SSAValue, value: SSAValue) -> bool:
        return self.lifetimes[self._homes[definer(buffer)]].buffer_of(value) is buffer

    @cached_property
    def fullest(self) -> Lifetimes | None:
        """The lifetimes of the entry with the highest peak."""
        entries = [self.lifetimes[function] for function in reversed(self._entries) if function in self.lifetimes]
        return max(entries, key=lambda lifetimes: lifetimes.peak.size.nominal, default=None)

    @cached_property
    def peak(self) -> Peak:
        if not self.fullest:
            return Peak(Amount())
        peaks = [lifetimes.peak for lifetimes in self.lifetimes.values()]
        has_rival = len(self._entries_that_allocate()) > 1 and any(peak.size.bytes is None for peak in peaks)
        depends_on_sizes = has_rival or any(peak.size.depends_on_sizes for peak in peaks)
        return self.fullest.peak._replace(size=replace(self.fullest.peak.size, depends_on_sizes=depends_on_sizes))

    def _entries_that_allocate(self) -> list[Operation]:
        return [function for function in self._entries if self.lifetimes[function].all]

    @cached_property
    def totals(self) -> Totals:
        copied, allocated = (Amount.sum(entry.total for entry in kind) for kind in (self.copies, self.allocations))
        return Totals(len(self.copies), copied, len(self.allocations), allocated, self.peak.size)


def _is_new(buffer: SSAValue) -> bool:
    return buffer in allocated_by(definer(buffer))


def _sum(counts: Sequence[Runs]) -> Runs:
    numbers = [runs.number for runs in counts if runs.number is not None]
    total = sum(numbers) if len(numbers) == len(counts) else None
    return Runs(total, all(runs.exact for runs in counts), any(runs.in_loop for runs in counts))
