"""The sentences in which `licm` explains what it found out about memory."""

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.memory.aliases import Aliases, AliasVerdict
from mlirnb.analysis.memory.conflicts import Conflict, apart_by_tags
from mlirnb.analysis.memory.effects import Access, Finding
from mlirnb.analysis.memory.wording import describe_root, name_place
from mlirnb.ir.message import Message, Reworded, Role, Term, mention, sentences
from mlirnb.passes.licm.remarks import Edit
from mlirnb.semantics.memory import Kind, Storage
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of


def stays(op: Operation, loop: Message, cause: Message) -> Message:
    """The whole reason for an op that is blocked."""
    in_source = Message("{} on each trip, because {}", Term(Role.ACTION, op), cause)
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
            return Finding(access.cause, Message("allocates, and `licm` never lets trips share an allocation"))
        if access.kind is not Kind.READ and access.place.roots[0].subject is None:
            return Finding(access.cause, _unseen_effect(access))
        if access.kind is Kind.FREE:
            verb = "frees" if access.certain else "may free"
            return Finding(access.cause, Message("{} {}", verb, name_place(access.place)))
    return None


def _unseen_effect(access: Access) -> Message:
    model = model_of(access.cause)
    if model.synchronizes(access.cause):
        return Message("may synchronize with other threads")
    if model.call(access.cause) or access.place.roots[0].storage is not Storage.HIDDEN:
        return Message("may change memory or state that cannot be seen from here")
    return Message("has an effect outside the program's memory")


def writes(write: Access) -> Message:
    return Message("it {} {}", "writes" if write.certain else "may write", name_place(write.place))


def overwrites_itself(conflict: Conflict) -> Message:
    return Message("it may write what it reads, so each run can differ. {}", conflict.alias.reason)


def blocked_by(access: Access, conflict: Conflict) -> Message:
    """How another op's access keeps this one in the loop."""
    other = conflict.access
    cause = model_of(other.cause)
    if cause is UNDESCRIBED:
        text = "{} has no description, so it may touch any memory. `mlirnb.describe` gives it one."
        return Message(text, mention(other.cause))
    through = Message("") if other.cause is other.op else Message(", through {}", mention(other.cause))
    if cause.synchronizes(other.cause) and other.place.value is None:
        text = "{} may synchronize with other threads{}, and they may use the same memory."
        return Message(text, mention(other.op), through)
    clash = Message("{} {}{}.", mention(other.op), _clash(access, conflict), through)
    root = other.place.roots[0]
    if other.place.value is None and root.subject is None:
        return sentences(clash, Message("It can reach {}.", describe_root(root)), conflict.alias.reason)
    if access.place.names_no_buffer:
        own_reach = Message("This op can reach {}.", describe_root(access.place.roots[0]))
        return sentences(clash, own_reach, conflict.alias.reason)
    return sentences(clash, conflict.alias.reason)


def _clash(access: Access, conflict: Conflict) -> str:
    other = conflict.access
    is_sure = conflict.alias.verdict is AliasVerdict.MUST and other.certain and access.certain
    if other.kind is Kind.FREE:
        return "may free that memory"
    if other.kind is Kind.READ:
        return "reads that memory first" if is_sure else "may read that memory first"
    if access.kind is Kind.READ:
        return "overwrites what it reads" if is_sure else "may overwrite what it reads"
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
    return Message(text, name_place(write.place))


def constant(reads: list[Access]) -> Message:
    if len(reads) > 1:
        return Message("All that it reads is constant.")
    return Message("{} is constant.", name_place(reads[0].place))


def not_reached_by(read: Access, write: Access, aliases: Aliases) -> Message:
    def why_apart() -> Message:
        return aliases.explained(read.place, write.place).reason

    # The aliases' reason is worked out only if someone reads it.
    apart = apart_by_tags(read, write) or why_apart
    return Message("No write in the loop reaches it, not even {}. {}", mention(write.op), apart)
