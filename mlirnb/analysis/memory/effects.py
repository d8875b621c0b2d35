"""What each op does to memory, with the ops in its regions and the functions that it calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.control.calls import Summaries, callee_of
from mlirnb.analysis.control.poison import Poison
from mlirnb.analysis.control.trips import may_cycle_for_ever
from mlirnb.analysis.memory.aliases import Aliases
from mlirnb.analysis.memory.places import Place
from mlirnb.analysis.memory.wording import describe_place
from mlirnb.ir.message import Code, Message, is_literal
from mlirnb.ir.origin import name_of
from mlirnb.ir.traverse import walk
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import VISIBLE, Box, Effect, Kind, Root, Storage, Tag
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_memref, is_tensor

Hull = tuple[tuple[int, int], ...]
"""The least and greatest index in each dimension."""

_USES_MEMORY = Message("uses memory, so the call is not known to be safe to run early")


class Access(NamedTuple):
    kind: Kind
    place: Place
    op: Operation
    cause: Operation
    """The op in a callee that does it, or else `op`."""
    alignment: int = 1
    tag: Tag | None = None
    certain: bool = True
    """False where the op only may do this: a call by its attributes, a store by its mask."""

    def described(self) -> Message:
        """As in "reads %a[4..7] via %high"."""
        place, reached = self.place, describe_place(self.place, self.kind in (Kind.READ, Kind.WRITE))
        if place.value and place.value is not place.roots[0].subject and (name_of(place.value) or "@")[0] != "@":
            reached = Message("{} via {}", reached, place.value)
        return Message("{}s {}" if self.certain else "may {} {}", self.kind, reached)

    def __repr__(self) -> str:
        return str(self.described())


class Finding(NamedTuple):
    """Something that an op does, said so as to follow its name: "may divide by zero"."""

    op: Operation
    what: Message


@dataclass(frozen=True, eq=False)
class Summary:
    """What a call of a function can be seen to do."""

    touched: dict[tuple[Kind, Root], Hull | None] = field(default_factory=dict)
    causes: dict[tuple[Kind, Root], Access] = field(default_factory=dict)
    may_not_return: Finding | None = None
    may_unwind: Finding | None = None
    may_trap: Finding | None = None
    must_not_move: Finding | None = None
    depends_on_thread: bool = False

    def __eq__(self, other: object) -> bool:
        """Two summaries are equal if they allow the same, whichever ops they blame for it."""
        return isinstance(other, Summary) and self._claims() == other._claims()

    def _claims(self) -> tuple[object, ...]:
        findings = (self.may_not_return, self.may_unwind, self.may_trap, self.must_not_move)
        return self.touched, self.depends_on_thread, [finding is None for finding in findings]


class Effects:
    def __init__(self, aliases: Aliases) -> None:
        self.aliases, self.places, self.program = aliases, aliases.places, aliases.places.program
        self.summaries = Summaries(self.program, self._summarize, Summary())
        self.poison = Poison(self.program)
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

    def may_not_return(self, op: Operation) -> Finding | None:
        """An op, in `op` or a callee, after which control may not go on."""
        parts = _parts(op)
        return self._may_diverge(parts) or self._may_unwind(parts)

    def _may_diverge(self, parts: Sequence[Operation]) -> Finding | None:
        for op in parts:
            if what := model_of(op).may_not_return(op):
                callee = callee_of(op, self.program)
                if finding := self.summaries[callee].may_not_return if callee else Finding(op, what):
                    return finding
            elif op is not parts[0] and op.successor_uses and op.parent and may_cycle_for_ever(op.parent, self.program):
                return Finding(op, Message("may go round for ever"))
        return None

    def _may_unwind(self, parts: Sequence[Operation]) -> Finding | None:
        for op in parts:
            if what := model_of(op).may_unwind(op):
                callee = callee_of(op, self.program)
                if finding := self.summaries[callee].may_unwind if callee else Finding(op, what):
                    return finding
        return None

    def may_trap(self, op: Operation) -> Finding | None:
        """How `op` or something in it can trap where it did not run before, apart from accessing invalid memory."""
        for inner in _parts(op):
            if finding := self._own_trap(inner):
                return finding
            # Only the op that moves can drop its promises: a callee has other callers.
            if inner is not op and model_of(inner).makes_promises(inner):
                return Finding(inner, Message("has attributes or metadata that may not hold everywhere"))
        return None

    def _own_trap(self, op: Operation) -> Finding | None:
        model, facts = model_of(op), self.program.strict
        if what := model.may_trap(op, facts):
            callee = callee_of(op, self.program)
            if finding := self.summaries[callee].may_trap if callee else Finding(op, what):
                return finding
        if what := model.call_may_trap(op):
            return Finding(op, what)
        if name := model.unconsidered_attribute(op):
            return Finding(op, Message("has the attribute {}, which may not hold everywhere", Code(name)))
        for operand in model.undefined_if_poison(op, facts):
            if source := self.poison.source(operand):
                return Finding(op, _uses_poison(operand, source))
        return None

    def must_not_move(self, op: Operation) -> Finding | None:
        """Something in `op` of which each run counts, apart from its accesses."""
        for inner in _parts(op):
            model = model_of(inner)
            if what := model.must_not_move(inner):
                return Finding(inner, what)
            callee = callee_of(inner, self.program) if model.call(inner) else None
            if callee and (finding := self.summaries[callee].must_not_move):
                return finding
        return None

    def depends_on_thread(self, op: Operation) -> bool:
        """Whether another thread could get another result from `op`, or from a constant that it uses."""
        for inner in _parts(op):
            callee = callee_of(inner, self.program)
            if self.summaries[callee].depends_on_thread if callee else self._is_thread_bound(inner):
                return True
            if any(map(self._is_thread_bound, constants_behind(inner))):
                return True
        return False

    def _is_thread_bound(self, op: Operation) -> bool:
        return model_of(op).depends_on_thread(op, self.program)

    def _accesses(self, op: Operation, effects: Sequence[Effect]) -> list[Access]:
        callee = callee_of(op, self.program)
        derived = self._of_call(op, callee) if callee else []
        # No attribute of the call can hide that its callee waits for other threads.
        synchronized = [access for access in derived if model_of(access.cause).synchronizes(access.cause)]
        # Otherwise the attributes win where the body does things that cannot be pinned down.
        if callee and (not any(_is_vague(a.place) for a in derived) or any(e.target == VISIBLE for e in effects)):
            kinds = {effect.kind for effect in effects} | {Kind.ALLOCATE} | {access.kind for access in synchronized}
            return [access for access in derived if access.kind in kinds]
        declared = [Access(e.kind, self.places.of_effect(e), op, op, e.alignment, e.tag, e.certain) for e in effects]
        return [*filter(_is_possible, declared), *synchronized]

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
            cause = summary.causes[kind, root]
            accesses.append(Access(kind, place, op, cause.cause, certain=cause.certain))
        return list(filter(_is_possible, accesses))

    def _summarize(self, function: Operation, recursive: bool) -> Summary:
        touched: dict[tuple[Kind, Root], Hull | None] = {}
        causes: dict[tuple[Kind, Root], Access] = {}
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
                    if key not in causes or model_of(access.cause).synchronizes(access.cause):
                        causes[key] = access
        parts = [function, *ops]
        recursion = Finding(function, Message("is recursive, so it may never return")) if recursive else None
        endless = recursion or self._may_diverge(parts)
        memory = Finding(accesses[0].cause, _USES_MEMORY) if accesses else None
        return Summary(
            touched,
            causes,
            may_not_return=endless,
            may_unwind=self._may_unwind(parts),
            # `willreturn` holds only for the calls that the program makes, so a new call must be seen to end.
            may_trap=memory or endless or self.may_trap(function),
            must_not_move=self.must_not_move(function),
            # A call that touches memory cannot pass a change of thread anyway.
            depends_on_thread=bool(accesses) or self.depends_on_thread(function),
        )

    def _as_callers_see(self, kind: Kind, root: Root) -> Root | None:
        if root.storage in (Storage.HEAP, Storage.STACK):
            assert isinstance(root.subject, SSAValue)
            lasting = kind is Kind.ALLOCATE and root.storage is Storage.HEAP
            return VISIBLE if lasting and self.aliases.escapes.outlives_function(root.subject) else None
        return VISIBLE if root.storage is Storage.UNKNOWN else root


def _parts(op: Operation) -> Sequence[Operation]:
    return walk(op) if op.regions else (op,)


def constants_behind(op: Operation) -> list[Operation]:
    """LLVM's constants and constant expressions that the op uses. They are computed anew wherever they are used."""
    found = [op]
    for user in found:
        owners = (operand.owner for operand in user.operands)
        found += [owner for owner in owners if isinstance(owner, Operation) and is_literal(owner)]
    return found[1:]


def _uses_poison(operand: SSAValue, source: SSAValue) -> Message:
    if is_memref(source) or is_tensor(source):
        return Message("relies on {} being valid, which is not known to hold everywhere", source)
    if source is operand:
        return Message("is undefined if {} is poison", operand)
    return Message("is undefined if {} is poison, which it may be through {}", operand, source)


def _is_possible(access: Access) -> bool:
    """Code that is allowed to free a pointer still cannot free a global or a variable on the stack."""
    if access.certain or access.kind is not Kind.FREE:
        return True
    return any(root.storage not in (Storage.GLOBAL, Storage.STACK) for root in access.place.roots)


def _is_vague(place: Place) -> bool:
    return place.value is None and place.roots[0].subject is None


def _hull(box: Box) -> Hull:
    return tuple((at.low, at.high) for at in box)


def _union(first: Hull | None, second: Hull | None) -> Hull | None:
    if first is None or second is None or len(first) != len(second):
        return None
    return tuple((min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(first, second, strict=True))
