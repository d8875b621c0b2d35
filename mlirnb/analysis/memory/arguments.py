"""Whether an argument of a private function is apart from another, or from a global, because it is at every call.

Only whole roots are compared, since a callee may reach all of the memory that it is given a part of. A caller may hand
on its own arguments, and then the question goes to its callers. A pair that comes up again in a recursion is taken to
be apart, which holds by induction on the depth of the calls, as long as a call from outside starts the recursion.
"""

from collections.abc import Callable, Iterator

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.control.callers import Callers
from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.memory.places import Places
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address

Pair = tuple[Root, Root]
_MAX_PAIRS = 1_000


class PassedArguments:
    """Compares what callers pass. `are_apart` judges two roots of one function without looking at its callers."""

    def __init__(self, places: Places, are_apart: Callable[[Root, Root], bool]) -> None:
        self.places, self.are_apart = places, are_apart
        self.callers = Callers(places.program)
        self._answers: dict[Pair, bool] = {}
        places.program.caches.observers.append(lambda function: self._answers.clear())

    def apart_at_every_call(self, one: Root, other: Root) -> bool:
        if (one, other) not in self._answers:
            self._answers[one, other] = self._search((one, other))
        return self._answers[one, other]

    def _search(self, start: Pair) -> bool:
        pending, seen = [start], {start}
        budget = _MAX_PAIRS
        callees: set[Operation] = set()
        callers: set[Operation] = set()
        for pair in pending:
            function = _function_taking(pair)
            calls = self.callers.of(function) if function else None
            if not function or not calls:
                return False
            callees.add(function)
            callers.update(map(function_of, calls[:budget]))
            for passed in self._passed_by(calls, pair):
                budget -= 1
                if budget < 0:
                    return False
                if passed not in seen and not self.are_apart(*passed):
                    seen.add(passed)
                    pending.append(passed)
        return not callers <= callees

    def _passed_by(self, calls: list[Operation], pair: Pair) -> Iterator[Pair]:
        for call in calls:
            for one in self._roots_at(call, pair[0]):
                for other in self._roots_at(call, pair[1]):
                    yield one, other

    def _roots_at(self, op: Operation, root: Root) -> tuple[Root, ...]:
        """What a root of the callee may be in the caller."""
        if not isinstance(root.subject, BlockArgument):
            return (root,)
        call = model_of(op).call(op)
        assert call
        return self.places.roots(call.arguments[root.subject.index])


def _function_taking(pair: Pair) -> Operation | None:
    """The function whose callers decide whether two roots overlap, if there is one."""
    functions = set()
    for root in pair:
        if root.storage is Storage.ARGUMENT and isinstance(root.subject, BlockArgument) and is_address(root.subject):
            functions.add(definer(root.subject))
        elif root.storage is not Storage.GLOBAL:
            return None
    return functions.pop() if len(functions) == 1 and pair[0] != pair[1] else None
