"""The sentences in which `licm` explains what it found out about memory."""

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.memory.aliases import Aliases, AliasVerdict
from mlirnb.analysis.memory.conflicts import Conflict
from mlirnb.analysis.memory.effects import Access, Finding
from mlirnb.analysis.memory.wording import describe_root, name_place
from mlirnb.ir.message import Message, Reworded, Role, Term, mention, only_in_ir, sentences
from mlirnb.ir.terms import accessed
from mlirnb.passes.licm.remarks import Edit
from mlirnb.semantics.memory import Kind, Storage
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import integer_width

_MAY_ACT = "is not known to be free of side effects"


def stays(op: Operation, loop: Message, cause: Message) -> Message:
    """The whole reason for an op that is blocked."""
    in_source = Message("{} on {}, because {}", Term(Role.ACTION, op), Term(Role.TRIP, op, "{}", loop), cause)
    return Reworded(Message("Stays in {}: {}", loop, cause), in_source)


def leaves(op: Operation, loops: Message, outermost: Message) -> Message:
    """The first sentence of the reason for an op that is hoisted."""
    in_source = Message("{} before {}, not on each trip.", Term(Role.ACTION, op), outermost)
    return Reworded(Message("Leaves {}.", loops), in_source)


def said_of(op: Operation, finding: Finding) -> Message:
    """A finding about the op, or about something that it holds or calls."""
    if finding.op is op:
        return Message("it {}", finding.what)
    if model_of(finding.op).is_function:
        return Message("it runs the function on {}, which {}", finding.op, finding.what)
    return Message("it runs {}, which {}", mention(finding.op), finding.what)


def lasting_effect(accesses: list[Access]) -> Finding | None:
    """An access that does more each time it is repeated."""
    for access in accesses:
        if access.kind is Kind.ALLOCATE:
            in_ir = Message("allocates, and `licm` never lets trips share an allocation")
            return Finding(
                access.cause, Reworded(in_ir, Message("takes new memory, which `licm` never lets trips share"))
            )
        if access.kind is not Kind.READ and access.place.roots[0].subject is None:
            return Finding(access.cause, _unseen_effect(access))
        if access.kind is Kind.FREE:
            if access.certain:
                return Finding(access.cause, Message("frees {}", name_place(access.place)))
            return Finding(access.cause, Reworded(Message("may free {}", name_place(access.place)), _MAY_ACT))
    return None


def _unseen_effect(access: Access) -> Message:
    model = model_of(access.cause)
    if model.synchronizes(access.cause):
        return Message("may synchronize with other threads")
    if model.call(access.cause) or access.place.roots[0].storage is not Storage.HIDDEN:
        return Reworded(Message("may change memory or state that cannot be seen from here"), _MAY_ACT)
    return Message("has an effect outside the program's memory")


def writes(write: Access) -> Message:
    return Message("it {} {}", "writes" if write.certain else "may write", _target(write))


def _target(access: Access) -> Message:
    if model_of(access.op).plain_access(access.op):
        return accessed(access.op, name_place(access.place))
    return name_place(access.place)


def may_fault(op: Operation, invalid: Finding) -> Message:
    """That memory which the op reads is not known to be there."""
    return Reworded(said_of(op, invalid), "reading it early might fault")


def overwrites_itself(conflict: Conflict) -> Message:
    return Message("it may write what it reads, so each run can differ. {}", only_in_ir(conflict.alias.reason) or "")


def blocked_by(access: Access, conflict: Conflict) -> Message:
    """How another op's access keeps this one in the loop."""
    other = conflict.access
    cause = model_of(other.cause)
    if cause is UNDESCRIBED:
        text = "{} has no description, so it may touch any memory. `mlirnb.describe` gives it one."
        in_source = Message("nothing describes what {} does to memory.", mention(other.cause))
        return Reworded(Message(text, mention(other.cause)), in_source)
    through = Message("") if other.cause is other.op else Message(", through {}", mention(other.cause))
    if cause.synchronizes(other.cause) and other.place.value is None:
        text = "{} may synchronize with other threads{}, and they may use the same memory."
        return Message(text, mention(other.op), through)
    clash = Message("{} {}{}.", mention(other.op), _clash(access, conflict), through)
    if conflict.is_assumed:
        return Message("the loop has too many accesses to tell apart, so it is assumed that {}", clash)
    in_source = sentences(clash, _bytes_meet_all(access, other))
    return Reworded(sentences(clash, _why_they_meet(access, conflict)), in_source)


def _why_they_meet(access: Access, conflict: Conflict) -> Message:
    other = conflict.access
    if other.place.names_no_buffer:
        return sentences(Message("It can reach {}.", describe_root(other.place.roots[0])), conflict.alias.reason)
    if access.place.names_no_buffer:
        return sentences(Message("This op can reach {}.", describe_root(access.place.roots[0])), conflict.alias.reason)
    if conflict.alias.roots and conflict.alias.roots[1].subject in access.op.results:
        text = "It goes through the pointer that is read here, and nothing says that this never points into {}."
        return Message(text, describe_root(conflict.alias.roots[0]))
    return conflict.alias.reason


def _bytes_meet_all(access: Access, other: Access) -> Message | None:
    """The rule of C that surprises most: types tell accesses apart, unless one is of a character type."""
    read, write = (model_of(each.op).plain_access(each.op) for each in (access, other))
    if not (read and write and write.is_store and access.tag and other.tag):
        return None
    if integer_width(write.value) != 8 or integer_width(read.value) == 8:
        return None
    return Message("A store of a byte may change a value of any type.")


def _clash(access: Access, conflict: Conflict) -> Message | str:
    other = conflict.access
    is_sure = conflict.alias.verdict is AliasVerdict.MUST and other.certain and access.certain
    if other.kind is Kind.FREE:
        return "may free that memory"
    if other.kind is Kind.READ:
        return "reads that memory first" if is_sure else "may read that memory first"
    if access.kind is Kind.READ:
        in_ir = Message("overwrites what it reads" if is_sure else "may overwrite what it reads")
        what = "what it reads" if access.op.regions or model_of(access.op).call(access.op) else "it"
        return Reworded(in_ir, Message("changes {}" if is_sure else "may change {}", what))
    return "writes there too" if is_sure else "may write there too"


def argument_to_mark(conflict: Conflict) -> Edit | None:
    """An argument that would end the conflict if it were declared to overlap nothing."""
    roots = conflict.alias.roots
    if not roots or roots[0] == roots[1]:
        return None
    for root in roots:
        if root.storage is Storage.ARGUMENT and not root.exclusive and isinstance(root.subject, BlockArgument):
            return root.subject
    return None


def same_write(write: Access) -> Message:
    text = "Every trip writes the same to {}, and nothing else in the loop writes there or reads it earlier."
    return Message(text, _target(write))


def constant(reads: list[Access]) -> Message:
    if len(reads) > 1:
        return Message("All that it reads is constant.")
    return Message("{} is constant.", _target(reads[0]))


def not_reached_by(read: Access, write: Access, aliases: Aliases) -> Message:
    def why_apart() -> Message:
        return aliases.explained(read.place, write.place).reason

    def in_source() -> Message:
        for roots in (read.place.roots, write.place.roots):
            if len(roots) == 1 and roots[0].exclusive and read.place.roots != write.place.roots:
                return Message("By its declaration, nothing else overlaps {}.", describe_root(roots[0]))
        return Message("")

    # The aliases' reason is worked out only if someone reads it.
    return not_even(write, Reworded(Message("{}", why_apart), in_source))


def by_declarations(promise: Message | None) -> Message | None:
    """Tags and scopes are what a compiler makes of the program's types and of `restrict`."""
    return Reworded(promise, "Their declarations keep them apart.") if promise else None


def not_even(write: Access, apart: Message) -> Message:
    reason = Message("No write in the loop reaches it, not even {}. {}", mention(write.op), apart)
    if write.place.roots[0].storage is Storage.STACK:  # no author suspects a store to a local, such as the counter
        return Reworded(reason, "No write in the loop reaches it.")
    return reason
