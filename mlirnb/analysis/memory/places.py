"""Follows an address back through views and choices to the memory that it may point into.

The model of a value's definition says whether it is a root, a view of another value, or a choice between several. A box
of indices is translated through each view. Where a view cannot translate it, the box grows to all of the base, so a
place always holds all that the address can reach.

Addresses are not followed through memory or out of calls: such a value is a root of unknown origin.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from xdsl.ir import Block, SSAValue

from mlirnb.analysis.control.flow import incoming
from mlirnb.analysis.control.program import Program
from mlirnb.ir.traverse import block_of, definer
from mlirnb.semantics.linear import Symbol
from mlirnb.semantics.memory import EVERYTHING, Box, Choice, Effect, Kind, Provenance, Root, Storage, View
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import may_overlap_itself, shape_of, whole

# Past these, answers get coarser rather than slower.
_MAX_VIEWS = 32
_MAX_STEPS = 256


class Place(NamedTuple):
    """Some memory, as seen from each view on the way back from `value`."""

    value: SSAValue | None
    views: tuple[tuple[SSAValue, Box], ...]
    """Only those in which other indices mean other memory."""
    base: SSAValue | Root
    """Where the views end: at a root, or at a value that is a choice between several."""
    box: Box | None
    """The part of the base; `None` if it may be anywhere in the roots."""
    roots: tuple[Root, ...]
    exact: bool = True
    """Whether the box is this very part, not a larger one that holds it."""

    @staticmethod
    def of_root(root: Root, box: Box | None = None) -> "Place":
        return Place(None, (), root, box, (root,), exact=False)

    @property
    def names_no_buffer(self) -> bool:
        """Whether it is only "any memory" or the like."""
        return self.value is None and self.roots[0].subject is None


class Places:
    """Finds the place behind an address, and the values that the address comes from."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._sources: dict[SSAValue, Provenance] = program.caches.by_value()
        self._ends: dict[SSAValue, SSAValue] = program.caches.by_value()
        self._roots: dict[SSAValue, tuple[Root, ...]] = program.caches.by_value()

    def source(self, value: SSAValue) -> Provenance:
        """Where the value comes from, one step back."""
        if (source := self._sources.get(value)) is None:
            self._sources[value] = source = self._find_source(value)
        return source

    def _find_source(self, value: SSAValue) -> Provenance:
        source: Provenance = Root(Storage.UNKNOWN, value)
        owner = value.owner
        if edges := incoming(value):
            source = Choice([option for _, option in edges])
        elif not isinstance(owner, Block) or owner.prev_block is None:
            source = model_of(definer(value)).source(value, self.program)
        if type(source) is Choice:
            options = [option for option in dict.fromkeys(source.options) if option is not value]
            return View(options[0]) if len(options) == 1 else Choice(options)
        return source

    def place(self, value: SSAValue, box: Box | None) -> Place:
        """The part `box` of the value, in the indices of each view behind it. `None` is anywhere in its roots."""
        views, exact, at = [], True, value
        for _ in range(_MAX_VIEWS):
            source = self.source(at)
            if type(source) is not View:
                break
            box = _if_rank_agrees(box, at)
            if box is not None and not may_overlap_itself(at):
                views.append((at, box))
            if box is not None and source.lift:
                box = source.lift(box)
                if box is None:
                    exact = False
                    box = whole(source.base) if source.contained else None
            at = source.base
        else:
            at, box = self._end_of_views(at), None
        source = self.source(at)
        box = None if may_overlap_itself(at) else _if_rank_agrees(box, at)
        if type(source) is Root:
            return Place(value, tuple(views), source, box, (source,), exact and box is not None)
        return Place(value, tuple(views), at, box, self.roots(at), exact and box is not None)

    def of_effect(self, effect: Effect) -> Place:
        if isinstance(effect.target, Root):
            return Place.of_root(effect.target)
        if effect.kind is Kind.FREE:
            return self.place(effect.target, None)
        return self.place(effect.target, effect.extent(self.program) if effect.extent else whole(effect.target))

    def over_all_runs(self, place: Place, blocks: Container[Block | None]) -> Place:
        """All that an access in `blocks` reaches as they run again and again.

        The result shares no value of those blocks with any other place, since two accesses may see different
        runs of it: `a[j]` does meet `a[j + 1]`, one trip later.
        """

        def is_outside(value: SSAValue) -> bool:
            return block_of(value) not in blocks

        def is_kept(symbol: Symbol) -> bool:
            owner = self.program.symbol_owners.get(symbol)
            return owner is not None and is_outside(owner)

        def widened(box: Box) -> Box:
            return tuple(index.renamed(is_kept) for index in box)

        views = tuple((view, widened(box)) for view, box in place.views if is_outside(view))
        base = place.base.subject if isinstance(place.base, Root) else place.base
        has_fixed_base = not isinstance(base, SSAValue) or is_outside(base)
        box = widened(place.box) if place.box is not None and has_fixed_base else None
        return place._replace(views=views, box=box, exact=False)

    def _end_of_views(self, value: SSAValue) -> SSAValue:
        """The first value on the way back that is no view."""
        chain: dict[SSAValue, None] = {}
        while value not in self._ends and value not in chain and type(source := self.source(value)) is View:
            chain[value] = None
            value = source.base
        end = self._ends.get(value, value)
        for view in chain:
            self._ends[view] = end
        return end

    def roots(self, value: SSAValue) -> tuple[Root, ...]:
        """All the memory that the value may point into."""
        value = self._end_of_views(value)
        if value not in self._roots:
            roots: dict[Root, None] = {}
            for steps, (_, source) in enumerate(self.trace([value])):
                if steps == _MAX_STEPS:
                    roots = {EVERYTHING: None}
                    break
                if type(source) is Root:
                    roots[source] = None
            self._roots[value] = tuple(roots) or (EVERYTHING,)
        return self._roots[value]

    def trace(self, values: Iterable[SSAValue]) -> Iterator[tuple[SSAValue, Provenance]]:
        """Every value that one of `values` may come from, once."""
        pending = list(dict.fromkeys(values))
        seen = set(pending)
        for value in pending:
            yield value, (source := self.source(value))
            for earlier in _inputs(source):
                if earlier not in seen:
                    seen.add(earlier)
                    pending.append(earlier)

    def steps(self, values: Iterable[SSAValue]) -> Iterator[tuple[SSAValue, SSAValue]]:
        """Each value in the trace with each value that it comes straight from, nearest first."""
        return ((value, earlier) for value, source in self.trace(values) for earlier in _inputs(source))

    def chain(self, value: SSAValue, root: Root) -> list[SSAValue]:
        """A shortest way back from the value to one of its roots."""
        reached_from: dict[SSAValue, SSAValue | None] = {value: None}
        for _, (at, source) in zip(range(_MAX_STEPS), self.trace([value]), strict=False):
            if source == root:
                chain = [at]
                while later := reached_from[chain[-1]]:
                    chain.append(later)
                return chain[::-1]
            for earlier in _inputs(source):
                reached_from.setdefault(earlier, at)
        return [value]


def _if_rank_agrees(box: Box | None, buffer: SSAValue) -> Box | None:
    """A cast through an unranked buffer may claim any rank, on a path that is never taken."""
    shape = shape_of(buffer)
    return box if box is None or shape is None or len(box) == len(shape) else None


def _inputs(source: Provenance) -> Iterable[SSAValue]:
    if type(source) is View:
        return (source.base,)
    if type(source) is Choice:
        return source.options
    return ()
