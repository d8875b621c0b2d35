"""The order in which a pass that rewrites loops takes them, and the functions that hold them.

An edit makes the analyses of its function stale. So a pass decides on all loops of one depth, which share no op, then
edits them all and invalidates once. That costs an analysis for each level of nesting, not one for each loop.
"""

from collections import Counter, defaultdict

from xdsl.ir import Block, Operation

from mlirnb.analysis.control.calls import callee_of, callees_first, function_of
from mlirnb.analysis.control.program import Program
from mlirnb.ir.origin import place_of
from mlirnb.ir.unread import unread_callees
from mlirnb.passes.licm.loops import BranchLoop, Loop, StructuredLoop, loops_inside_out
from mlirnb.semantics.registry import model_of


def scopes_in(ops: list[Operation], program: Program) -> list[Operation]:
    """The functions, callees first, then what lies outside them. `ops` are all those of a module or function.

    In this order no remark depends on who else calls a function. `ops` may come from `walk_for_loops`.
    """
    root = ops[0]
    if model_of(root).is_function:
        return [root]
    functions: dict[Operation, None] = {}
    callees: defaultdict[Operation, list[Operation]] = defaultdict(list)
    for op in ops:
        model = model_of(op)
        if model.is_function:
            functions[op] = None
        elif model.call(op) and (callee := callee_of(op, program)):
            callees[function_of(op)].append(callee)

    def called_by(function: Operation) -> list[Operation]:
        if function in functions:
            return callees[function]
        named = (program.symbol(function, name) for name in unread_callees(function))
        return [callee for callee in named if callee]

    cycles = callees_first(functions, called_by)
    ordered = (function for cycle, _ in cycles for function in sorted(cycle, key=place_of))
    return [*filter(functions.__contains__, ordered), root]


class Round:
    """The loops of one depth in one function."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.anchors: list[Operation | Block] = []
        """Each loop's op or header, which no edit replaces."""

    def loops(self) -> list[Loop]:
        """As they are now."""
        return list(map(self._loop_at, self.anchors))

    def _loop_at(self, anchor: Operation | Block) -> Loop:
        if isinstance(anchor, Operation):
            return StructuredLoop(anchor, self.program)
        assert anchor.parent
        flow = self.program.flow(anchor.parent)
        return BranchLoop(flow.innermost[anchor], flow, self.program)


def rounds_in(scope: Operation, program: Program) -> list[Round]:
    """The deepest loops come first."""
    loops = list(loops_inside_out(scope, program))
    depths = Counter(block for loop in loops for block in loop.blocks)
    rounds: defaultdict[int, Round] = defaultdict(lambda: Round(program))
    for loop in loops:
        if isinstance(loop, BranchLoop):
            rounds[depths[loop.loop.header]].anchors.append(loop.loop.header)
        elif isinstance(loop, StructuredLoop):
            rounds[depths[loop.op.regions[0].first_block]].anchors.append(loop.op)
    return [rounds[depth] for depth in sorted(rounds, reverse=True)]
