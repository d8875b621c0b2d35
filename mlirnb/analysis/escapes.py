"""Which local buffers have an address that code elsewhere can get. The order of ops plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.calls import Summaries, callee_of, function_of
from mlirnb.analysis.places import Places
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer, walk
from mlirnb.semantics.memory import Root
from mlirnb.semantics.registry import model_of


@dataclass(frozen=True)
class _Escaped:
    values: frozenset[SSAValue] = frozenset()
    """Captured or returned."""
    captors: dict[SSAValue, Operation] = field(default_factory=dict, compare=False)
    """Those that escape while the function still runs, each with an op that lets it."""


class Escapes:
    def __init__(self, places: Places) -> None:
        self.places = places
        self._functions = Summaries(places.program, self._summarize, _Escaped())

    def captor(self, root: Root) -> Operation | None:
        """The op through which the root's address gets away."""
        assert isinstance(root.subject, SSAValue)
        return self._functions[function_of(definer(root.subject))].captors.get(root.subject)

    def outlives_function(self, value: SSAValue) -> bool:
        return value in self._functions[function_of(definer(value))].values

    def _summarize(self, function: Operation, recursive: bool) -> _Escaped:
        captors: dict[SSAValue, Operation] = {}
        returned: list[SSAValue] = []
        for op in walk(function):
            if model_of(op).is_return:
                returned += operands_of(op)
            else:
                for value in self._captured_by(op):
                    captors.setdefault(value, op)
        for value, earlier in self.places.steps(list(captors)):
            captors.setdefault(earlier, captors[value])
        values = frozenset((*captors, *(value for value, _ in self.places.trace(returned))))
        return _Escaped(values, captors)

    def _captured_by(self, op: Operation) -> Sequence[SSAValue]:
        model = model_of(op)
        captured, callee, call = model.captures(op), callee_of(op, self.places.program), model.call(op)
        if not (callee and call):
            return captured
        # The body decides, even against `captures(none)`: its summary calls a reloaded pointer unknown.
        escaped, parameters = self._functions[callee].values, callee.regions[0].blocks[0].args
        passed = [value for value, parameter in zip(call.arguments, parameters, strict=True) if parameter in escaped]
        return passed + [value for value in captured if value not in call.arguments]
