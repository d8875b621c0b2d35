"""Which tensors share a buffer, as follows from the operands that are in place."""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.calls import callees_first
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import children, values_of, walk
from mlirnb.semantics.bufferizable.base import Relation, Signature
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_tensor

if TYPE_CHECKING:
    from mlirnb.analysis.bufferization.state import AnalysisState


class Partition:
    def __init__(self) -> None:
        self._parents: dict[SSAValue, SSAValue] = {}

    def leader(self, value: SSAValue) -> SSAValue:
        path = []
        while value in self._parents:
            path.append(value)
            value = self._parents[value]
        self._parents.update(dict.fromkeys(path, value))
        return value

    def join(self, first: SSAValue, second: SSAValue) -> None:
        if not self.together(first, second):
            self._parents[self.leader(second)] = self.leader(first)

    def together(self, first: SSAValue, second: SSAValue) -> bool:
        return self.leader(first) is self.leader(second)


class Sharing:
    def __init__(self, state: "AnalysisState") -> None:
        self.state = state
        self.aliasing, self.equivalent = Partition(), Partition()
        self._signatures: dict[Operation, Signature] = {}

    def join_all(self) -> None:
        """Callees first, since a call aliases as its callee does. Upstream gives up on recursion, and so do we."""
        tops = children(self.state.module)
        for cycle, recursive in callees_first(tops, self._callees):
            for function in cycle:
                for op in _inner_first(function):
                    self._join(op)
                if (
                    model_of(function).is_function
                    and self.state.is_analysed(function)
                    and not recursive
                    and all(f in self._signatures for f in self._callees(function))
                ):
                    self._signatures[function] = self._signature_of(function)

    def aliases_of(self, value: SSAValue) -> list[SSAValue]:
        """The value's alias set, in source order."""
        return self._alias_sets[self.aliasing.leader(value)]

    @cached_property
    def _alias_sets(self) -> dict[SSAValue, list[SSAValue]]:
        sets: dict[SSAValue, list[SSAValue]] = defaultdict(list)
        for op in walk(self.state.module):
            for value in filter(is_tensor, values_of(op)):
                sets[self.aliasing.leader(value)].append(value)
        return sets

    def buffers(self, copied: Container[tuple[Operation, int | None]]) -> Partition:
        """As `aliasing`, but a loop's block arguments go with its operands, and `copied` operands with nothing."""
        state, buffers = self.state, Partition()
        for op in walk(state.module):
            for index, operand in enumerate(operands_of(op)):
                if is_tensor(operand) and state.is_in_place(op, index) and (op, index) not in copied:
                    for alias in state.get_aliasing_values(op, index):
                        buffers.join(operand, alias.value)
                    for argument in state.model(op).carried(op, index):
                        buffers.join(operand, argument)
        return buffers

    def signature(self, call: Operation) -> Signature | None:
        callee = self._callee(call)
        if not callee or callee not in self._signatures or not self.state.is_analysed(call):
            return None
        if callee.regions[0].first_block:
            return self._signatures[callee]
        # Without a body, any result may be any argument.
        operands, results = (
            [at for at, value in enumerate(values) if is_tensor(value)] for values in (call.operands, call.results)
        )
        listed = self.state.decisions.accesses.get(callee) or ['"read-write"'] * len(call.operands)
        return Signature(*_accesses(listed), frozenset((a, r) for a in operands for r in results), frozenset())

    def _callee(self, op: Operation) -> Operation | None:
        call = model_of(op).call(op)
        return call and self.state.facts.symbol(op, call.callee)

    def _callees(self, function: Operation) -> list[Operation]:
        calls = (op for op in walk(function) if model_of(op).call(op))
        with_tensors = (op for op in calls if any(map(is_tensor, (*op.operands, *op.results))))
        return list(filter(None, map(self._callee, with_tensors)))

    def _join(self, op: Operation) -> None:
        state = self.state
        for index, operand in enumerate(operands_of(op)):
            if is_tensor(operand) and state.is_in_place(op, index):
                for alias in state.get_aliasing_values(op, index):
                    self.aliasing.join(operand, alias.value)
                    if alias.is_definite and alias.relation is Relation.EQUIVALENT:
                        self.equivalent.join(operand, alias.value)
        for result in filter(is_tensor, op.results):
            # A choice between buffers that are all one is that one.
            options = state.get_aliasing_op_operands(result)
            if options and all(o.relation is Relation.EQUIVALENT and state.is_in_place(o.op, o.index) for o in options):
                first, *others = (operands_of(option.op)[option.index] for option in options)
                if not state.model(op).allocates and all(self.equivalent.together(first, other) for other in others):
                    self.equivalent.join(first, result)

    def _signature_of(self, function: Operation) -> Signature:
        entry = function.regions[0].first_block
        returns = [operands_of(op) for op in children(function) if model_of(op).is_return]
        arguments = [argument for argument in (entry.args if entry else ()) if is_tensor(argument)]
        pairs = [(a, at, values) for a in arguments for at, values in enumerate(zip(*returns, strict=True))]
        aliases = {
            (a.index, at) for a, at, values in pairs if any(self.aliasing.together(a, value) for value in values)
        }
        same = {(a.index, at) for a, at, values in pairs if all(self.equivalent.together(a, value) for value in values)}
        return Signature(
            *_accesses(self.state.decisions.accesses.get(function, [])), frozenset(aliases), frozenset(same)
        )


def _accesses(attributes: list[str]) -> tuple[frozenset[int], frozenset[int]]:
    def having(word: str) -> frozenset[int]:
        return frozenset(at for at, text in enumerate(attributes) if f'"{word}"' in text or '"read-write"' in text)

    return having("read"), having("write")


def _inner_first(root: Operation) -> Iterator[Operation]:
    stack = [(root, iter(children(root)))]
    while stack:
        if child := next(stack[-1][1], None):
            stack.append((child, iter(children(child))))
        else:
            yield stack.pop()[0]
