"""Which memory each op reads, writes, allocates and frees.

An op's model declares its effects, and `Places` traces each to its roots. A call whose callee has a body gets the
accesses of that body instead, from a summary with one range of indices for each root and kind of access. Every step
can only widen a place, so an op touches nothing outside its accesses.

The order of a callee's accesses and the conditions on them are left out, and so are its indices if it is recursive.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.control.calls import Summaries, callee_of
from mlirnb.analysis.memory.aliases import Aliases
from mlirnb.analysis.memory.hulls import Hull, box_of, hull_in_root, union
from mlirnb.analysis.memory.places import Place
from mlirnb.analysis.memory.wording import describe_place
from mlirnb.ir.message import Message
from mlirnb.ir.origin import name_of
from mlirnb.ir.traverse import walk
from mlirnb.semantics.memory import ERRNO, VISIBLE, Effect, Kind, Root, Storage, Tag
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.scopes import Scopes

_MAX_GLOBALS = 128


class Access(NamedTuple):
    """One thing that an op does to one place."""

    kind: Kind
    place: Place
    op: Operation
    cause: Operation
    """The op in a callee that does it, or else `op`."""
    alignment: int = 1
    tag: Tag | None = None
    certain: bool = True
    """False where the op only may do this: a call by its attributes, a store by its mask."""
    size: int = 0
    """How many bytes it covers at least, all in one piece of memory."""
    immutable_by: str | None = None
    """For a read: the mark by which the op promises that this memory never changes."""
    scopes: Scopes | None = None

    def described(self) -> Message:
        """As in "reads %a[4..7] via %high"."""
        reached = describe_place(self.place, with_part=self.kind in (Kind.READ, Kind.WRITE))
        value = self.place.value
        if value and value is not self.place.roots[0].subject and _has_local_name(value):
            reached = Message("{} via {}", reached, value)
        return Message("{}s {}" if self.certain else "may {} {}", self.kind, reached)

    def __repr__(self) -> str:
        return str(self.described())


@dataclass
class _Summary:
    """The accesses of a function that its callers can see. Equal summaries may blame different ops."""

    touched: dict[tuple[Kind, Root], Hull | None] = field(default_factory=dict)
    synchronized: set[tuple[Kind, Root]] = field(default_factory=set)
    """What other threads may do while the function waits for them."""
    causes: dict[tuple[Kind, Root], Access] = field(default_factory=dict, compare=False)

    def limit_globals(self) -> None:
        """Lets any non-local memory stand for the globals past the budget, or a long chain of calls would list all.

        Those with the first names are kept, so that the functions of a cycle agree on which.
        """
        names = sorted({str(root.subject) for _, root in self.touched if root.storage is Storage.GLOBAL})
        dropped = set(names[_MAX_GLOBALS:])
        for kind, root in list(self.touched) if dropped else ():
            if root.storage is Storage.GLOBAL and str(root.subject) in dropped:
                del self.touched[kind, root]
                self.touched[kind, VISIBLE] = None
                self.causes.setdefault((kind, VISIBLE), self.causes.pop((kind, root))._replace(certain=False))


class Accesses:
    """Finds the accesses of ops, through the functions that they call."""

    def __init__(self, aliases: Aliases) -> None:
        self.escapes, self.places, self.program = aliases.escapes, aliases.places, aliases.places.program
        self._summaries = Summaries(self.program, self._summarize, _Summary())
        self._own: dict[Operation, list[Access]] = self.program.caches.by_op()

    def own(self, op: Operation) -> Sequence[Access]:
        """The op's accesses, without those of the ops in its regions."""
        if op in self._own:
            return self._own[op]
        effects = model_of(op).effects(op)
        return self._trace(op, effects) if effects else ()

    def within(self, ops: Iterable[Operation]) -> list[Access]:
        return [access for op in ops for access in self.own(op)]

    def changes_within(self, ops: Iterable[Operation]) -> list[Access]:
        """The writes and frees among their accesses. It does not trace where an op reads that does nothing else."""
        accesses: list[Access] = []
        for op in ops:
            if op in self._own:
                accesses += self._own[op]
            elif (effects := model_of(op).effects(op)) and not _only_reads(op, effects):
                accesses += self._trace(op, effects)
        return [access for access in accesses if access.kind in (Kind.WRITE, Kind.FREE)]

    def _trace(self, op: Operation, effects: Sequence[Effect]) -> list[Access]:
        accesses = self._find(op, effects)
        if scopes := model_of(op).alias_scopes(op):
            accesses = [access._replace(scopes=scopes) if _is_scoped(access) else access for access in accesses]
        self._own[op] = accesses
        return accesses

    def _find(self, op: Operation, effects: Sequence[Effect]) -> list[Access]:
        callee = callee_of(op, self.program)
        if not callee:
            return self._declared(op, effects)
        derived = self._of_call(op, callee)
        # No attribute of the call can hide that its callee waits for other threads.
        synchronized = [access for access in derived if synchronizes(access)]
        is_body_vague = any(access.place.names_no_buffer for access in derived)
        are_attributes_vague = any(effect.target == VISIBLE for effect in effects)
        if is_body_vague and not are_attributes_vague:
            return self._declared(op, effects) + synchronized
        kinds = {effect.kind for effect in effects} | {Kind.ALLOCATE} | {access.kind for access in synchronized}
        return [access for access in derived if access.kind in kinds]

    def _declared(self, op: Operation, effects: Sequence[Effect]) -> list[Access]:
        accesses = []
        for effect in effects:
            place = self.places.of_effect(effect)
            claims = (effect.alignment, effect.tag, effect.certain, effect.size, effect.immutable_by)
            accesses.append(Access(effect.kind, place, op, op, *claims))
        return list(filter(_is_possible, accesses))

    def _of_call(self, op: Operation, callee: Operation) -> list[Access]:
        """The callee's summary, with the call's arguments in place of its parameters."""
        summary, call = self._summaries[callee], model_of(op).call(op)
        assert call
        accesses = []
        for (kind, root), hull in summary.touched.items():
            box = None if hull is None else box_of(hull)
            if root.storage is Storage.ARGUMENT and isinstance(root.subject, BlockArgument):
                place = self.places.place(call.arguments[root.subject.index], box)._replace(exact=False)
            else:
                place = Place.of_root(root, box)
            inner = summary.causes[kind, root]
            accesses.append(Access(kind, place, op, inner.cause, certain=inner.certain))
        return list(filter(_is_possible, accesses))

    def _summarize(self, function: Operation, recursive: bool) -> _Summary:
        ops = walk(function)[1:]
        if recursive:
            for op in ops:
                self._own.pop(op, None)  # made from summaries that have grown since
        summary = _Summary()
        for access in self.within(ops):
            if access.kind is Kind.FREE and access.op.parent is not function.regions[0].first_block:
                access = access._replace(certain=False)  # a call may never get there
            # In a recursion the indices could grow on every round, and the summary would never settle.
            hull = None if recursive else hull_in_root(access.place)
            for root in access.place.roots:
                seen = self._as_callers_see(access.kind, root)
                if seen is None:
                    continue
                key = (access.kind, seen)
                summary.touched[key] = union(summary.touched.get(key, hull), hull) if seen is root else None
                summary.causes.setdefault(key, access)
                if synchronizes(access):
                    summary.causes[key] = access
                    summary.synchronized.add(key)
        summary.limit_globals()
        return summary

    def _as_callers_see(self, kind: Kind, root: Root) -> Root | None:
        """`None` for the function's own memory, of which callers see only that an allocation outlives the call."""
        if root.storage in (Storage.HEAP, Storage.STACK):
            assert isinstance(root.subject, SSAValue)
            allocates_on_heap = kind is Kind.ALLOCATE and root.storage is Storage.HEAP
            return VISIBLE if allocates_on_heap and self.escapes.outlives_function(root.subject) else None
        if root.is_copy and kind is not Kind.READ:
            return None
        return VISIBLE if root.storage is Storage.UNKNOWN and root != ERRNO else root


def _only_reads(op: Operation, effects: Sequence[Effect]) -> bool:
    """A call does not count, since its callee may wait for threads that write."""
    return all(effect.kind is Kind.READ for effect in effects) and not model_of(op).call(op)


def _has_local_name(value: SSAValue) -> bool:
    name = name_of(value)
    if not name:
        return False
    return not name.startswith("@")


def synchronizes(access: Access) -> bool:
    return model_of(access.cause).synchronizes(access.cause)


def _is_scoped(access: Access) -> bool:
    """An op's alias scopes speak for neither the state outside the IR nor what other threads do."""
    return access.place.roots[0].storage is not Storage.HIDDEN and not synchronizes(access)


def _is_possible(access: Access) -> bool:
    """Whatever code is allowed to do, it cannot write a constant, or free a global or a variable on the stack."""
    if access.certain:
        return True
    if access.kind is Kind.WRITE:
        return not all(root.constant for root in access.place.roots)
    if access.kind is Kind.FREE:
        return any(root.storage not in (Storage.GLOBAL, Storage.STACK) for root in access.place.roots)
    return True
