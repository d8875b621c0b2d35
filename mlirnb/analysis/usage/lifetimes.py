"""How long each buffer of a function lives, and the most bytes that are live at once.

A buffer lives from its allocation to the last use of any value that may be it or a view of it. Freeing it is no use.
One whose address escapes lives until it is freed, or else to the end. Arguments and globals are not counted.

A loop or a branch may hand on a buffer that was allocated inside it. The value that takes it over then has a lifetime
of its own, as large as the largest buffer that it may be. So one trip's buffer is counted beside the next trip's, and
the buffers of two branches are not added up. A call counts as its callee's peak, and then as the buffers it returns.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeVar

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.control.calls import callee_of
from mlirnb.analysis.control.flow import incoming
from mlirnb.analysis.usage.amounts import Amount, Product
from mlirnb.analysis.usage.schedule import Schedule
from mlirnb.analysis.usage.sizes import Sizes
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Choice, Kind, Provenance, Storage, View
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address, is_tensor
from mlirnb.semantics.storage import allocated_by

Label = TypeVar("Label")
Edges = Mapping[SSAValue, Sequence[SSAValue]]


class Birth(Enum):
    """How a lifetime starts."""

    ALLOCATED = auto()
    CARRIED = auto()
    """A loop or a branch hands the buffer on."""
    RETURNED = auto()
    """A call gives it."""
    IN_CALL = auto()
    """It stands for all that a callee has live at its peak."""
    LEFT_BY_CALL = auto()
    """It stands for the buffers that escape in a callee."""


@dataclass(frozen=True, eq=False)
class Lifetime:
    """The moments of a `Schedule` at which some bytes are needed, both ends included."""

    birth: Birth
    op: Operation
    value: SSAValue | None
    size: Amount
    start: int
    end: int
    escapes: bool = False


class Peak(NamedTuple):
    """The moment at which most is live."""

    size: Amount
    moment: int = 0
    buffers: Sequence[Lifetime] = ()


@dataclass
class CallCost:
    """What a caller has to know of a function."""

    peak: Amount
    returned: dict[int, Amount] = field(default_factory=dict)
    """The results that may be new buffers."""
    handed_back: dict[int, list[int]] = field(default_factory=dict)
    """For a result, the arguments that it may be a view of."""
    repeated: dict[int, int] = field(default_factory=dict)
    """For a result that is always the same value as an earlier one, that one."""
    escaping: set[int] = field(default_factory=set)
    left: Amount = field(default_factory=Amount)


class Lifetimes:
    """Those of one function. `costs` lacks the functions that call each other in a cycle with it."""

    def __init__(
        self, function: Operation, analyses: Analyses, sizes: Sizes, costs: Mapping[Operation, CallCost]
    ) -> None:
        self.function, self._analyses, self._sizes, self._costs = function, analyses, sizes, costs
        self.schedule = Schedule(function, analyses.program)
        self._last_moment = len(self.schedule.moments) - 1
        self._new: dict[SSAValue, Amount] = {}
        self._bases: dict[SSAValue, Sequence[SSAValue]] = {}
        """For each value, those whose buffer it may be."""
        self._choices: list[SSAValue] = []
        for block in self.schedule.blocks:
            for argument in filter(_may_hold_buffer, block.args):
                self._trace(argument)
        for op in self.schedule.ops:
            self._trace_results(op)
        self._views = _reversed(self._bases)

    # Where buffers flow

    def _cost_of(self, op: Operation) -> CallCost | None:
        callee = callee_of(op, self._analyses.program)
        if not callee:
            return None
        if callee in self._costs:
            return self._costs[callee]
        arguments, results = list(range(len(op.operands))), range(len(op.results))
        unknown = Amount.unknown()
        returned, handed_back = dict.fromkeys(results, unknown), dict.fromkeys(results, arguments)
        return CallCost(unknown, returned, handed_back, escaping=set(arguments))

    def _trace_results(self, op: Operation) -> None:
        cost, allocated = self._cost_of(op), allocated_by(op)
        for result in filter(_may_hold_buffer, op.results):
            if result in allocated:
                never_runs = self._analyses.runs.of_op(op).number == 0
                self._new[result] = Amount() if never_runs else self._sizes.over_all_runs(result)
            elif cost and result.index in cost.repeated:
                self._bases[result] = [op.results[cost.repeated[result.index]]]
            elif cost:
                self._bases[result] = [op.operands[index] for index in cost.handed_back.get(result.index, ())]
                if result.index in cost.returned:
                    self._new[result] = cost.returned[result.index]
            else:
                self._trace(result)

    def _trace(self, value: SSAValue) -> None:
        op, branches = definer(value), incoming(value)
        source: Provenance
        if branches:
            source = Choice([option for _, option in branches])
        else:
            source = model_of(op).source(value, self._analyses.program)
        if isinstance(source, View):
            self._bases[value] = [source.base]
        elif isinstance(source, Choice):
            self._bases[value] = source.options
            if branches or op.regions:
                self._choices.append(value)
        elif source.storage is Storage.UNKNOWN and value in op.results:
            self._bases[value] = list(filter(_may_hold_buffer, operands_of(op)))

    @cached_property
    def _largest(self) -> dict[SSAValue, SSAValue]:
        """For each value, the largest new buffer that it may be."""
        by_size = sorted(self._new, key=lambda value: -self._new[value].nominal)
        return _spread(((value, value) for value in by_size), self._views)

    @cached_property
    def _carriers(self) -> dict[SSAValue, Amount]:
        """The values that take over a buffer which was made after their loop or branch began."""
        births = sorted(((value, self.schedule.birth(value)) for value in self._new), key=lambda pair: -pair[1])
        latest = _spread(births, self._views)
        return {
            value: self._new[self._largest[value]]
            for value in self._choices
            if latest.get(value, -1) > self.schedule.start[value.owner]
        }

    def buffer_of(self, value: SSAValue) -> SSAValue | None:
        """The largest new buffer that the value may be a view of."""
        return self._largest.get(value)

    # How long they are needed

    @cached_property
    def _uses(self) -> "_Uses":
        uses = _Uses()
        for op in self.schedule.ops:
            operands = [value for value in operands_of(op) if value in self._bases or value in self._new]
            if not operands:
                continue
            model = model_of(op)
            effects = model.effects(op)
            only_frees = bool(effects) and all(effect.kind is Kind.FREE for effect in effects)
            for value in operands:
                moments = uses.freed if only_frees else uses.needed
                moments[value] = max(moments.get(value, 0), self.schedule.last_need(value, op))
            uses.escaping += self._captured(op)
        return uses

    def _captured(self, op: Operation) -> Sequence[SSAValue]:
        model = model_of(op)
        if cost := self._cost_of(op):
            return [op.operands[index] for index in cost.escaping]
        if model is UNDESCRIBED or model.call(op):
            return model.captures(op)
        is_followed = model.is_return or op.successors or any(self._bases.get(result) for result in op.results)
        return () if is_followed else model.captures(op)

    @cached_property
    def all(self) -> list[Lifetime]:
        """In the order of their starts."""
        bases = {value: options for value, options in self._bases.items() if value not in self._carriers}
        needed = _spread(_latest_first(self._uses.needed), bases)
        freed = _spread(_latest_first(self._uses.freed), self._bases)
        escaping = _spread(((value, True) for value in self._uses.escaping), bases)
        found = []
        for value, size in (self._new | self._carriers).items():
            op, start = definer(value), self.schedule.birth(value)
            end = max(start, needed.get(value, start))
            escapes = value in escaping and value not in freed
            if value in escaping:
                end = max(end, freed.get(value, self._last_moment))
            if escapes:  # nothing says that one trip's buffer is gone by the next
                size = size.times(self._analyses.runs.of_op(op)._replace(exact=True))
            found.append(Lifetime(self._birth_of(value), op, value, size, start, end, escapes))
        for op in self.schedule.ops:
            found += self._in_call(op)
        return sorted(found, key=lambda lifetime: lifetime.start)

    def _birth_of(self, value: SSAValue) -> Birth:
        if value in self._carriers:
            return Birth.CARRIED
        return Birth.ALLOCATED if allocated_by(definer(value)) else Birth.RETURNED

    def _in_call(self, op: Operation) -> Iterable[Lifetime]:
        cost, start = self._cost_of(op), self.schedule.start[op]
        if cost and cost.peak:
            yield Lifetime(Birth.IN_CALL, op, None, cost.peak, start, start)
        if cost and cost.left:
            size = cost.left.times(self._analyses.runs.of_op(op))
            yield Lifetime(Birth.LEFT_BY_CALL, op, None, size, start + 1, self._last_moment, escapes=True)

    # What that adds up to

    @cached_property
    def curve(self) -> list[int]:
        """The nominal bytes that are live at each moment."""
        changes = [0] * (len(self.schedule.moments) + 1)
        for lifetime in self.all:
            changes[lifetime.start] += lifetime.size.nominal
            changes[lifetime.end + 1] -= lifetime.size.nominal
        return list(accumulate(changes[:-1]))

    @cached_property
    def peak(self) -> Peak:
        if not self.all:
            return Peak(Amount())
        moment = self.curve.index(max(self.curve))
        live = [lifetime for lifetime in self.all if lifetime.start <= moment <= lifetime.end]
        size = Amount.sum(lifetime.size for lifetime in live)
        # In a branch, the buffers that only a later branch uses are counted too.
        may_be_skipped = not self._analyses.runs.of_op(self.schedule.moments[moment]).exact
        if may_be_skipped or any(lifetime.escapes or lifetime.birth is Birth.CARRIED for lifetime in live):
            size = replace(size, is_bound=True)
        if self._most_of_each_term() != dict(size.terms):
            size = replace(size, depends_on_sizes=True)
        return Peak(size, moment, live)

    def _most_of_each_term(self) -> dict[Product, int]:
        starts = [(lifetime.start, 1, lifetime.size) for lifetime in self.all]
        ends = [(lifetime.end + 1, -1, lifetime.size) for lifetime in self.all]
        live: Counter[Product] = Counter()
        most: dict[Product, int] = {}
        for _, sign, size in sorted(starts + ends, key=lambda event: event[:2]):
            for product, number in size.terms.items():
                live[product] += sign * number
                most[product] = max(most.get(product, 0), live[product])
        return most

    @cached_property
    def cost(self) -> CallCost:
        cost = CallCost(self.peak.size, left=Amount.sum(lifetime.size for lifetime in self.all if lifetime.escapes))
        arguments = self.schedule.blocks[0].args if self.schedule.blocks else ()
        captured = (value for op in self.schedule.ops for value in self._captured(op))
        escaping = _spread(((value, True) for value in captured), self._bases)
        cost.escaping = {argument.index for argument in arguments if argument in escaping}
        returns = [operands_of(op) for op in self.schedule.ops if model_of(op).is_return]
        first_places: dict[tuple[SSAValue, ...], int] = {}
        for index, values in enumerate(zip(*returns, strict=False)):
            if first_places.setdefault(values, index) != index:
                cost.repeated[index] = first_places[values]
            reached = _spread(((value, True) for value in values), self._bases)
            cost.handed_back[index] = [argument.index for argument in arguments if argument in reached]
            if sizes := [self._new[self._largest[value]] for value in values if value in self._largest]:
                cost.returned[index] = max(sizes, key=lambda size: size.nominal)
        return cost


@dataclass
class _Uses:
    """The last moment at which each value is needed and freed, and the values that escape."""

    needed: dict[SSAValue, int] = field(default_factory=dict)
    freed: dict[SSAValue, int] = field(default_factory=dict)
    escaping: list[SSAValue] = field(default_factory=list)


def _may_hold_buffer(value: SSAValue) -> bool:
    """A tensor may, where bufferization has stopped at a function's boundary."""
    return is_address(value) or is_tensor(value)


def _latest_first(moments: Mapping[SSAValue, int]) -> list[tuple[SSAValue, int]]:
    return sorted(moments.items(), key=lambda pair: -pair[1])


def _reversed(edges: Edges) -> Edges:
    reverse: defaultdict[SSAValue, list[SSAValue]] = defaultdict(list)
    for value, targets in edges.items():
        for target in targets:
            reverse[target].append(value)
    return reverse


def _spread(labelled: Iterable[tuple[SSAValue, Label]], edges: Edges) -> dict[SSAValue, Label]:
    """Gives each value the first of the labels that reaches it along the edges, and so visits it only once."""
    labels: dict[SSAValue, Label] = {}
    for start, label in labelled:
        pending = [start]
        while pending:
            value = pending.pop()
            if value not in labels:
                labels[value] = label
                pending += edges.get(value, ())
    return labels
