"""Summaries of functions, computed callees first and without recursion, so call chains may be any length."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from xdsl.ir import Operation

from mlirnb.analysis.control.program import Program
from mlirnb.ir.origin import place_of
from mlirnb.ir.traverse import ancestors, walk
from mlirnb.semantics.registry import model_of

Summary = TypeVar("Summary")


def function_of(op: Operation) -> Operation:
    """The function around the op, or else the outermost op."""
    for op in (op, *ancestors(op)):  # noqa: B020
        if model_of(op).is_function:
            break
    return op


def callee_of(op: Operation, program: Program) -> Operation | None:
    """The function whose body the call runs, if that body is at hand."""
    call = model_of(op).call(op)
    callee = call and program.symbol(op, call.callee)
    if not call or not callee or not model_of(callee).is_function or model_of(callee).is_replaceable(callee):
        return None
    entry = callee.regions[0].first_block
    return callee if entry and len(entry.args) == len(call.arguments) else None


def callees_in(function: Operation, program: Program) -> list[Operation]:
    return [callee for op in walk(function) if (callee := callee_of(op, program))]


def callees_first(
    starts: Iterable[Operation], callees: Callable[[Operation], list[Operation]]
) -> Iterator[tuple[list[Operation], bool]]:
    """Each cycle of calls or lone function, after all that it calls, and whether it is recursive (Tarjan)."""
    lowest: dict[Operation, float] = {}
    unfinished: list[Operation] = []

    def enter(function: Operation) -> tuple[Operation, int, list[Operation], bool]:
        lowest[function], called = len(unfinished), callees(function)
        unfinished.append(function)
        return function, len(unfinished) - 1, called, function in called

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
                    cycle, unfinished[position:] = unfinished[position:][::-1], []
                    lowest.update(dict.fromkeys(cycle, math.inf))
                    yield cycle, calls_itself or len(cycle) > 1


class Summaries(Generic[Summary]):
    """`summarize(function, recursive)` may look up its callees here. It must only grow as their summaries do."""

    def __init__(self, program: Program, summarize: Callable[[Operation, bool], Summary], empty: Summary) -> None:
        self.program, self.summarize, self.empty = program, summarize, empty
        self._known: dict[Operation, Summary] = {}

    def __getitem__(self, function: Operation) -> Summary:
        if function not in self._known:
            for cycle, recursive in callees_first([function], self._unknown_callees):
                self._solve(sorted(cycle, key=place_of), recursive)
        return self._known[function]

    def _unknown_callees(self, function: Operation) -> list[Operation]:
        return [callee for callee in callees_in(function, self.program) if callee not in self._known]

    def _solve(self, cycle: list[Operation], recursive: bool) -> None:
        self._known.update(dict.fromkeys(cycle, self.empty))
        changed = True
        while changed:
            changed = False
            for function in cycle:
                summary = self.summarize(function, recursive)
                changed |= recursive and summary != self._known[function]
                self._known[function] = summary
