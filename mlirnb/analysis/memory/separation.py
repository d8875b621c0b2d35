"""What sets two accesses apart whatever their addresses: their tags, their alias scopes and their sizes.

Each says that the program is undefined if both run and overlap. So it may be relied on to move a read even to where
the read would not have run, since its value is then not used. A tag or a scope is not trusted where the addresses
show it to be false: the user is better served by being told.
"""

from collections.abc import Mapping

from xdsl.ir import Operation

from mlirnb.analysis.control.program import Program
from mlirnb.analysis.control.trips import is_counted_exactly
from mlirnb.analysis.memory.accesses import Access
from mlirnb.analysis.memory.indices import never_meet
from mlirnb.analysis.memory.wording import describe_roots
from mlirnb.ir.message import Message, Reworded, mention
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


def apart_by_sizes(first: Access, second: Access) -> Message | None:
    """An access cannot be to an object that is smaller than itself."""
    for wide, other in ((first, second), (second, first)):
        roots = other.place.roots
        if wide.place.roots != roots and all(root.capacity and root.capacity < wide.size for root in roots):
            return Message("An access of {} bytes does not fit in {}.", wide.size, describe_roots(roots, " or "))
    return None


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
