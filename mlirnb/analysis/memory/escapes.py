"""Which local buffers have an address that code elsewhere can get.

An address escapes through each use that `Places` cannot follow to every value that may then hold it. So an
allocation that does not escape is never behind a root of unknown origin, and no unseen code can reach it.

A buffer that escapes anywhere in its function counts as escaped everywhere in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.calls import Summaries, callee_of, function_of
from mlirnb.analysis.memory.places import Places
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import captured_values, definer, values_of, walk
from mlirnb.semantics.memory import Root, Storage
from mlirnb.semantics.model import UNDESCRIBED, Forwarding
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width


@dataclass(frozen=True)
class _Escaped:
    """The values of one function whose address gets out."""

    values: frozenset[SSAValue] = frozenset()
    """Captured or returned."""
    captors: dict[SSAValue, Operation] = field(default_factory=dict, compare=False)
    """Those that escape while the function still runs, each with an op that lets it."""


class Escapes:
    """Finds the escaping values of each function, with those that it hands to callees that let them escape."""

    def __init__(self, places: Places) -> None:
        self.places = places
        self._functions = Summaries(places.program, self._summarize, _Escaped())

    def captor(self, root: Root) -> Operation | None:
        """The op through which the root's address gets away."""
        assert isinstance(root.subject, SSAValue)
        return self._functions[function_of(definer(root.subject))].captors.get(root.subject)

    def outlives_function(self, value: SSAValue) -> bool:
        """Whether the value's address is captured or returned."""
        return value in self._functions[function_of(definer(value))].values

    def _summarize(self, function: Operation, recursive: bool) -> _Escaped:
        captors: dict[SSAValue, Operation] = {}
        returned: list[SSAValue] = []
        for op in walk(function):
            model = model_of(op)
            if model.is_function and op is not function:
                self.places.program.caches.record_use(function, op)  # the code outside functions is one summary
            if model.is_return:
                returned += operands_of(op)
            else:
                for value in self._captured_by(op):
                    captors.setdefault(value, op)
        for value, earlier in self.places.steps(list(captors)):
            captors.setdefault(earlier, captors[value])
        values = frozenset((*captors, *(value for value, _ in self.places.trace(returned))))
        return _Escaped(values, captors)

    def _captured_by(self, op: Operation) -> Sequence[SSAValue]:
        """The values whose address the op lets out of sight."""
        model = model_of(op)
        if isinstance(model, Forwarding) and op.operands and self._has_unknown_receiver(op):
            return operands_of(op)
        if model is UNDESCRIBED and op.regions:
            return [*operands_of(op), *captured_values(op)]  # it may hand its regions to another thread
        captured, callee, call = model.captures(op), callee_of(op, self.places.program), model.call(op)
        if not (callee and call):
            return captured
        # The body decides, even against `captures(none)`: its summary calls a reloaded pointer unknown.
        escaped, parameters = self._functions[callee].values, callee.regions[0].blocks[0].args
        passed = [value for value, parameter in zip(call.arguments, parameters, strict=True) if parameter in escaped]
        return passed + [value for value in captured if value not in call.arguments]

    def _has_unknown_receiver(self, terminator: Operation) -> bool:
        """Whether a value that the terminator may set has lost track of where it comes from."""
        parent = terminator.parent_op()
        if terminator.next_op is not None or parent is None:
            return False
        receivers: Sequence[SSAValue]
        if terminator.successors:
            receivers = [argument for block in terminator.successors for argument in block.args]
        else:
            receivers = values_of(parent)
        for receiver in receivers:
            source = None if integer_width(receiver) else self.places.source(receiver)
            if isinstance(source, Root) and source.storage is Storage.UNKNOWN:
                return True
        return False
