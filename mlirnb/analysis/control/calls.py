"""The call graph, and summaries of functions that are computed along it.

Callees are summarized before their callers. The functions of a cycle start from the empty summary and are summarized
again whenever a callee's changes, which is sound because a summary only grows. No Python recursion is used, so call
chains may be any length.

A call through a pointer, or of a body that the linker may replace, has no edge here: its model answers for it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from xdsl.ir import Operation

from mlirnb.analysis.control.program import Program
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import walk
from mlirnb.semantics.registry import model_of

Summary = TypeVar("Summary")


def function_of(op: Operation) -> Operation:
    """The function around the op, or else the outermost op."""
    while not model_of(op).is_function and (parent := op.parent_op()) is not None:
        op = parent
    return op


def callee_of(op: Operation, program: Program) -> Operation | None:
    """The function whose body the call runs, if that body is at hand."""
    call = model_of(op).call(op)
    if not call:
        return None
    callee = program.symbol(op, call.callee)
    if not callee or not model_of(callee).is_function or model_of(callee).is_replaceable(callee):
        return None
    entry = callee.regions[0].first_block
    return callee if entry and len(entry.args) == len(call.arguments) else None


def callees_in(function: Operation, program: Program) -> list[Operation]:
    return [callee for op in walk(function) if (callee := callee_of(op, program))]


class _Visit(NamedTuple):
    """A function on the stack of the depth-first search."""

    function: Operation
    position: int
    pending_callees: list[Operation]
    calls_itself: bool


def callees_first(
    starts: Iterable[Operation], callees: Callable[[Operation], list[Operation]]
) -> Iterator[tuple[list[Operation], bool]]:
    """Each cycle of calls or lone function, after all that it calls, and whether it is recursive (Tarjan)."""
    unfinished: list[Operation] = []
    # For each function that was entered, the lowest position in `unfinished` that it is known to reach.
    lowest: dict[Operation, float] = {}

    def enter(function: Operation) -> _Visit:
        position, called = len(unfinished), callees(function)
        lowest[function] = position
        unfinished.append(function)
        return _Visit(function, position, called, calls_itself=function in called)

    for start in starts:
        stack = [] if start in lowest else [enter(start)]
        while stack:
            function, position, pending, calls_itself = stack[-1]
            if pending and pending[-1] in lowest:
                lowest[function] = min(lowest[function], lowest[pending.pop()])
            elif pending:
                stack.append(enter(pending[-1]))
            else:
                stack.pop()
                if lowest[function] == position:
                    cycle = unfinished[position:][::-1]
                    del unfinished[position:]
                    lowest.update(dict.fromkeys(cycle, math.inf))
                    yield cycle, calls_itself or len(cycle) > 1


class Summaries(Generic[Summary]):
    """A summary for each function, made when it is first looked up.

    `summarize(function, recursive)` may look up its callees here. Its result must only grow as their summaries do.
    """

    def __init__(self, program: Program, summarize: Callable[[Operation, bool], Summary], empty: Summary) -> None:
        self.program, self.summarize, self.empty = program, summarize, empty
        self._known: dict[Operation, Summary] = program.caches.by_op()

    def __getitem__(self, function: Operation) -> Summary:
        if function not in self._known:
            for cycle, recursive in callees_first([function], self._unknown_callees):
                self._add(cycle, recursive)
        return self._known[function]

    def _add(self, cycle: list[Operation], recursive: bool) -> None:
        try:
            if recursive:
                self._solve(cycle)
            else:
                self._known[cycle[0]] = self.empty  # summarizing it may lead back here, as by its callers
                self._known[cycle[0]] = self.summarize(cycle[0], False)
        except BaseException:  # an interrupt must not make unfinished summaries last, or what was made from them
            for member in cycle:
                self.program.caches.invalidate(member)
            raise

    def _unknown_callees(self, function: Operation) -> list[Operation]:
        return [callee for callee in callees_in(function, self.program) if callee not in self._known]

    def _solve(self, cycle: list[Operation]) -> None:
        members = set(cycle)
        callees = {
            function: list(filter(members.__contains__, callees_in(function, self.program))) for function in cycle
        }
        callers: defaultdict[Operation, list[Operation]] = defaultdict(list)
        for function in cycle:
            self._known[function] = self.empty
            for callee in callees[function]:
                callers[callee].append(function)
        # Callees mostly come first in this order, and it does not depend on which function was asked for.
        order, _ = next(callees_first([min(cycle, key=place_of)], lambda function: list(callees[function])))
        stale = members.copy()
        while stale:
            for function in filter(stale.__contains__, order):
                stale.remove(function)
                summary = self.summarize(function, True)
                if summary != self._known[function]:
                    stale.update(callers[function])
                self._known[function] = summary
