"""What each op does to memory, with the ops in its regions and the functions that it calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.aliases import Aliases
from mlirnb.analysis.calls import Summaries, callee_of
from mlirnb.analysis.places import Place
from mlirnb.analysis.trips import always_ends
from mlirnb.analysis.wording import describe_place
from mlirnb.ir.origin import name_of
from mlirnb.ir.traverse import walk
from mlirnb.message import Message
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import VISIBLE, Box, Effect, Kind, Root, Storage, Tag
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import whole

Hull = tuple[tuple[int, int], ...]
"""The least and greatest index in each dimension."""


class Access(NamedTuple):
    kind: Kind
    place: Place
    op: Operation
    cause: Operation
    """The op in a callee that does it, or else `op`."""
    alignment: int = 1
    tag: Tag | None = None

    def described(self) -> Message:
        """As in "reads %a[4..7] via %high"."""
        place, reached = self.place, describe_place(self.place, self.kind in (Kind.READ, Kind.WRITE))
        if place.value and place.value is not place.roots[0].subject and (name_of(place.value) or "@")[0] != "@":
            reached = Message("{} via {}", reached, place.value)
        return Message("{}s {}", self.kind, reached)

    def __repr__(self) -> str:
        return str(self.described())


class Finding(NamedTuple):
    """Something that an op does, said so as to follow its name: "may divide by zero"."""

    op: Operation
    what: Message


@dataclass(frozen=True)
class Summary:
    """What a call of a function can be seen to do."""

    touched: dict[tuple[Kind, Root], Hull | None] = field(default_factory=dict)
    stall: Operation | None = None
    causes: dict[tuple[Kind, Root], Operation] = field(default_factory=dict, compare=False)
    hazard: Finding | None = field(default=None, compare=False)
    pin: Finding | None = field(default=None, compare=False)
    pinned: bool = False
    """Whether there is a `pin`, in a form that compares."""


class Effects:
    def __init__(self, aliases: Aliases) -> None:
        self.aliases, self.places, self.program = aliases, aliases.places, aliases.places.program
        self.summaries = Summaries(self.program, self._summarize, Summary())
        self._own: dict[Operation, list[Access]] = {}

    def own(self, op: Operation) -> Sequence[Access]:
        """Without the accesses of the ops in its regions."""
        effects = model_of(op).effects(op)
        if not effects:
            return ()
        if op not in self._own:
            self._own[op] = self._accesses(op, effects)
        return self._own[op]

    def within(self, ops: Iterable[Operation]) -> list[Access]:
        return [access for op in ops for access in self.own(op)]

    def stall(self, op: Operation) -> Operation | None:
        """An op, in `op` or a callee, after which control may not go on."""
        for inner in walk(op) if op.regions else (op,):
            if not model_of(inner).returns(inner):
                callee = callee_of(inner, self.program)
                if stall := self.summaries[callee].stall if callee else inner:
                    return stall
            elif inner is not op and inner.successor_uses and inner.parent and self._may_cycle(inner):
                return inner
        return None

    def hazard(self, op: Operation) -> Finding | None:
        """How `op` or something in it can trap, apart from accessing invalid memory."""
        for inner in walk(op) if op.regions else (op,):
            if what := model_of(inner).hazard(inner, self.program):
                callee = callee_of(inner, self.program)
                if hazard := self.summaries[callee].hazard if callee else Finding(inner, what):
                    return hazard
        return None

    def pin(self, op: Operation) -> Finding | None:
        """Something in `op` of which each run counts, apart from its accesses."""
        for inner in walk(op) if op.regions else (op,):
            model = model_of(inner)
            if what := model.pin(inner):
                return Finding(inner, what)
            if model.call(inner) and (callee := callee_of(inner, self.program)) and (pin := self.summaries[callee].pin):
                return pin
        return None

    def _may_cycle(self, branch: Operation) -> bool:
        assert branch.parent and branch.parent.parent
        return branch.parent in self.program.flow(branch.parent.parent).rank and not always_ends(
            branch.parent, self.program
        )

    def _accesses(self, op: Operation, effects: Sequence[Effect]) -> list[Access]:
        callee = callee_of(op, self.program)
        if callee:
            derived = self._of_call(op, callee)
            # What the call declares wins where the body does things that cannot be pinned down.
            if not any(_is_vague(a.place) for a in derived) or any(e.target == VISIBLE for e in effects):
                kinds = {effect.kind for effect in effects} | {Kind.ALLOCATE}
                return [access for access in derived if access.kind in kinds]
        return [Access(e.kind, self._place(e), op, op, e.alignment, e.tag) for e in effects]

    def _place(self, effect: Effect) -> Place:
        if isinstance(effect.target, Root):
            return Place.of_root(effect.target)
        if effect.kind is Kind.FREE:
            return self.places.place(effect.target, None)
        return self.places.place(effect.target, effect.extent(self.program) if effect.extent else whole(effect.target))

    def _of_call(self, op: Operation, callee: Operation) -> list[Access]:
        summary, call = self.summaries[callee], model_of(op).call(op)
        assert call
        accesses = []
        for (kind, root), hull in summary.touched.items():
            box = hull if hull is None else tuple(Linear.span(high - low + 1) + low for low, high in hull)
            if root.storage is Storage.ARGUMENT and isinstance(root.subject, BlockArgument):
                place = self.places.place(call.arguments[root.subject.index], box)._replace(exact=False)
            else:
                place = Place.of_root(root, box)
            accesses.append(Access(kind, place, op, summary.causes[kind, root]))
        return accesses

    def _summarize(self, function: Operation, recursive: bool) -> Summary:
        touched: dict[tuple[Kind, Root], Hull | None] = {}
        causes: dict[tuple[Kind, Root], Operation] = {}
        ops = walk(function)[1:]
        if recursive:
            for op in ops:
                self._own.pop(op, None)  # made from summaries that have grown since
        accesses = self.within(ops)
        for access in accesses:
            place = access.place
            hull = (
                _hull(place.box) if place.box is not None and isinstance(place.base, Root) and not recursive else None
            )
            for root in place.roots:
                if seen := self._as_callers_see(access.kind, root):
                    key = (access.kind, seen)
                    touched[key] = _union(touched.get(key, hull), hull) if seen is root else None
                    causes.setdefault(key, access.cause)
        hazard = self.hazard(function)
        if accesses and not hazard:
            hazard = Finding(accesses[0].cause, Message("accesses memory that may not be there"))
        pin = self.pin(function)
        return Summary(touched, function if recursive else self.stall(function), causes, hazard, pin, bool(pin))

    def _as_callers_see(self, kind: Kind, root: Root) -> Root | None:
        if root.storage in (Storage.HEAP, Storage.STACK):
            assert isinstance(root.subject, SSAValue)
            lasting = kind is Kind.ALLOCATE and root.storage is Storage.HEAP
            return VISIBLE if lasting and self.aliases.escapes.outlives_function(root.subject) else None
        return VISIBLE if root.storage is Storage.UNKNOWN else root


def _is_vague(place: Place) -> bool:
    return place.value is None and place.roots[0].subject is None


def _hull(box: Box) -> Hull:
    return tuple((at.low, at.high) for at in box)


def _union(first: Hull | None, second: Hull | None) -> Hull | None:
    if first is None or second is None or len(first) != len(second):
        return None
    return tuple((min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(first, second, strict=True))
