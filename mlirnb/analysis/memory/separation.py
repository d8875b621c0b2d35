"""What sets two accesses apart whatever their addresses: their tags, their alias scopes and their sizes.

Each says that the program is undefined if both run and overlap. So it may be relied on to move a read even to where
the read would not have run, since its value is then not used. A tag or a scope is not trusted where the addresses
show it to be false: the user is better served by being told.
"""

from collections.abc import Mapping

from xdsl.ir import Operation, OpResult

from mlirnb.analysis.control.program import Program
from mlirnb.analysis.control.trips import is_counted_exactly
from mlirnb.analysis.memory.accesses import Access
from mlirnb.analysis.memory.indices import never_meet
from mlirnb.analysis.memory.places import Place
from mlirnb.analysis.memory.wording import describe_roots
from mlirnb.ir.message import Message, Reworded, counted, mention
from mlirnb.semantics.memory import Root, Storage
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.scopes import Scope

DeclaredScopes = Mapping[Scope, Operation]
"""The alias scopes that start anew inside a loop, each with an op that declares it."""

_APART_BY_SCOPES = Reworded(
    Message("Their alias scopes say that they never overlap."),
    Message("The compiler has marked them as never overlapping."),
)


def apart_by_scopes(first: Access, second: Access, declared: DeclaredScopes | None) -> Message | None:
    """On all trips of a loop. Without knowing which scopes the loop declares, none can be used."""
    if declared is None or not first.scopes or not second.scopes:
        return None
    if any(declared.keys().isdisjoint(group) for group in first.scopes.separating(second.scopes)):
        return _APART_BY_SCOPES
    return None


def why_scopes_fall_short(first: Access, second: Access, declared: DeclaredScopes | None) -> Message | None:
    """For two accesses that are not `apart_by_scopes`, although they would be within one trip."""
    if not declared or not first.scopes or not second.scopes:
        return None
    for group in first.scopes.separating(second.scopes):
        for scope in group:
            if scope in declared:
                text = "Their alias scopes hold only within one trip, since {} declares them in the loop."
                in_source = Message("The compiler has marked them as not overlapping, but only within one trip.")
                return Reworded(Message(text, mention(declared[scope])), in_source)
    return None


def apart_by_sizes(first: Access, second: Access, program: Program) -> Message | None:
    """An access cannot be to an object that is smaller than itself, nor one to a later field to an object's start."""
    for one, other in ((first, second), (second, first)):
        if not one.size or one.place.roots == other.place.roots:
            continue
        if reason := _too_wide(one, other.place) or _too_far_in(one, other, program):
            return reason
    return None


def _too_wide(access: Access, other: Place) -> Message | None:
    if all(root.capacity and root.capacity < access.size for root in other.roots):
        return Message("An access of {} bytes does not fit in {}.", access.size, describe_roots(other.roots, " or "))
    return None


def _too_far_in(access: Access, other: Access, program: Program) -> Message | None:
    pointer, root, box = access.place.value, other.place.base, other.place.box
    if not (pointer and box and other.size and isinstance(root, Root)):
        return None
    if root.storage not in (Storage.STACK, Storage.GLOBAL) or not isinstance(pointer, OpResult):
        return None
    distance = model_of(pointer.op).bytes_before(pointer, program)
    if distance <= 0 or box[0].high >= distance:
        return None
    text = "{} is at least {} into its object, and the other access ends before that in {}."
    return Message(text, pointer, counted(distance, "byte"), describe_roots([root]))


def addresses_meet(first: Access, second: Access, program: Program) -> bool:
    """Whether the addresses coincide by constants and by counters whose ranges are known, not merely for all we know.

    The conditions around the accesses are left out, so they may still never run with those addresses.
    """
    one, other = first.place, second.place
    if not (first.certain and second.certain and one.exact and other.exact and one.base == other.base):
        return False
    if not one.box or not other.box or len(one.box) != len(other.box):
        return False
    for a, b in zip(one.box, other.box, strict=True):
        unknowns, _ = (a - b).split()
        owners = (program.symbol_owners.get(symbol) for symbol in unknowns.terms)
        if never_meet(a, b) or not all(owner and is_counted_exactly(owner, program) for owner in owners):
            return False
    return True


def distrust(claim: Message) -> Message:
    return Message("{} But by their addresses they can, so that is not trusted.", claim)
