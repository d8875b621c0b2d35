"""Works out which tensors share a buffer, from the operands that are in place.

An operand that is in place joins the set of each value that its op's model says it aliases. Callees come before their
callers, since a call aliases as its callee does, and inner ops before the ops around them, for the same reason.
Upstream gives up on recursion, and so do we: such a call may read, write and alias all its tensors.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial

from xdsl.ir import BlockArgument, Operation, SSAValue
from xdsl.utils.disjoint_set import DisjointSet

from mlirnb.analysis.bufferization.decisions import accessed_arguments
from mlirnb.analysis.bufferization.queries import Queries
from mlirnb.analysis.control.calls import callees_first
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import children, walk
from mlirnb.semantics.bufferizable.base import CalleeSummary, Relation
from mlirnb.semantics.bufferizable.emitted import is_bridge
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor


def propagate(state: Queries) -> None:
    """Fill in `state.sharing`."""
    _copy_before_unanalysed_writes(state)
    signatures = state.sharing.signatures
    for cycle, recursive in callees_first(children(state.module), partial(_callees, state)):
        for function in cycle:
            for op in _inner_first(function):
                _join_operands(state, op)
                _join_choices(state, op)
            if recursive or not model_of(function).is_function or not state.is_analysed(function):
                continue
            if all(callee in signatures for callee in _callees(state, function)):
                signatures[function] = _signature_of(state, function)


def buffers_of(state: Queries, copied: Container[tuple[Operation, int | None]]) -> DisjointSet[SSAValue]:
    """The alias sets as a reader counts buffers: a loop's argument goes with its operand, a `copied` one with none."""
    buffers = DisjointSet(state.sharing.values)
    for op in walk(state.module):
        for index, operand in enumerate(operands_of(op)):
            if is_tensor(operand) and state.is_in_place(op, index) and (op, index) not in copied:
                for alias in state.get_aliasing_values(op, index):
                    buffers.union(operand, alias.value)
                for argument in state.model(op).carried(op, index):
                    buffers.union(operand, argument)
    return buffers


def _copy_before_unanalysed_writes(state: Queries) -> None:
    """Where the options switch the analysis off, the pass leaves no marks, and copies whatever is written."""
    for top in children(state.module):
        if state.is_analysed(top):
            continue
        for op in walk(top):
            for index, operand in enumerate(operands_of(op)):
                if is_tensor(operand) and not is_bridge(op) and state.bufferizes_to_memory_write(op, index):
                    state.decisions.out_of_place[op, index] = None


def _callees(state: Queries, function: Operation) -> list[Operation]:
    """The functions that this one passes tensors to or gets tensors from."""
    callees = []
    for op in walk(function):
        callee = state.callee(op)
        if callee and any(map(is_tensor, (*op.operands, *op.results))):
            callees.append(callee)
    return callees


def _join_operands(state: Queries, op: Operation) -> None:
    for index, operand in enumerate(operands_of(op)):
        if is_tensor(operand) and state.is_in_place(op, index):
            for alias in state.get_aliasing_values(op, index):
                state.sharing.aliasing.union(operand, alias.value)
                if alias.is_definite and alias.relation is Relation.EQUIVALENT:
                    state.sharing.equivalent.union(operand, alias.value)


def _join_choices(state: Queries, op: Operation) -> None:
    """A result that is a choice between buffers that are all one is that buffer."""
    for result in filter(is_tensor, op.results):
        options = state.get_aliasing_op_operands(result)
        if not options or state.model(op).allocates:
            continue
        if all(each.relation is Relation.EQUIVALENT and state.is_in_place(each.op, each.index) for each in options):
            first, *others = (operands_of(option.op)[option.index] for option in options)
            if all(state.sharing.are_equivalent(first, other) for other in others):
                state.sharing.equivalent.union(first, result)


def _signature_of(state: Queries, function: Operation) -> CalleeSummary:
    entry = function.regions[0].first_block
    arguments = [argument for argument in entry.args if is_tensor(argument)] if entry else []
    returns = [operands_of(op) for op in children(function) if model_of(op).is_return]
    by_buffer: defaultdict[SSAValue, list[BlockArgument]] = defaultdict(list)
    for argument in arguments:
        by_buffer[state.sharing.aliasing.find(argument)].append(argument)
    aliases, equivalents = set(), set()
    for position, returned in enumerate(zip(*returns, strict=True)):
        for argument in (each for value in returned for each in by_buffer[state.sharing.aliasing.find(value)]):
            aliases.add((argument.index, position))
            if all(state.sharing.are_equivalent(argument, value) for value in returned):
                equivalents.add((argument.index, position))
    read, written = accessed_arguments(state.decisions.accesses.get(function, []))
    return CalleeSummary(read, written, frozenset(aliases), frozenset(equivalents))


def _inner_first(root: Operation) -> Iterator[Operation]:
    """The op and all ops in it, each after those in its regions."""
    stack = [(root, iter(children(root)))]
    while stack:
        if child := next(stack[-1][1], None):
            stack.append((child, iter(children(child))))
        else:
            yield stack.pop()[0]
