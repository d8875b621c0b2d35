"""Summaries of functions, computed callees first and without recursion, so call chains may be any length."""

from collections.abc import Callable
from typing import Generic, TypeVar

from xdsl.ir import Operation

from mlirnb.analysis.program import Program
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


class Summaries(Generic[Summary]):
    """`summarize(function, recursive)` may look up its callees here. It must only grow as their summaries do."""

    def __init__(self, program: Program, summarize: Callable[[Operation, bool], Summary], empty: Summary) -> None:
        self.program, self.summarize, self.empty = program, summarize, empty
        self._known: dict[Operation, Summary] = {}

    def __getitem__(self, function: Operation) -> Summary:
        if function not in self._known:
            self._solve(function)
        return self._known[function]

    def _solve(self, start: Operation) -> None:
        """Tarjan's algorithm, which finishes each cycle of calls after all that it calls."""
        callees: dict[Operation, list[Operation]] = {}
        lowest: dict[Operation, int] = {}
        open_functions: list[Operation] = []

        def enter(function: Operation) -> tuple[Operation, int, list[Operation]]:
            callees[function] = [callee for op in walk(function) if (callee := callee_of(op, self.program))]
            lowest[function] = len(open_functions)
            open_functions.append(function)
            return function, lowest[function], list(callees[function])

        stack = [enter(start)]
        while stack:
            function, position, pending = stack[-1]
            if not pending:
                stack.pop()
                if lowest[function] == position:
                    cycle = open_functions[position:]
                    del open_functions[position:]
                    self._finish(cycle[::-1], recursive=len(cycle) > 1 or function in callees[function])
            elif pending[-1] in self._known:
                pending.pop()
            elif pending[-1] in lowest:
                lowest[function] = min(lowest[function], lowest[pending.pop()])
            else:
                stack.append(enter(pending[-1]))

    def _finish(self, cycle: list[Operation], recursive: bool) -> None:
        self._known.update(dict.fromkeys(cycle, self.empty))
        changed = True
        while changed:
            changed = False
            for function in cycle:
                summary = self.summarize(function, recursive)
                changed |= recursive and summary != self._known[function]
                self._known[function] = summary
