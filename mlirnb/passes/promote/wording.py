"""The sentences in which `promote` says what it did."""

from xdsl.ir import Operation

from mlirnb.ir.message import Message, Reworded, only_in_ir, sentences
from mlirnb.ir.terms import accessed
from mlirnb.passes.licm.journal import Replaced
from mlirnb.passes.licm.remarks import loop_names
from mlirnb.passes.promote.locations import plain_access
from mlirnb.passes.promote.rules import Promotion
from mlirnb.semantics.shapes import is_memref, shaped

_GUARDED = Message("The loop may run zero times, so it now stands in an `if` on its bounds.")


def promoted(plan: Promotion, remark: Replaced) -> Message:
    """The reason for the remark, of which `plan` was the last step."""
    subject = accessed(remark.subject, _location(remark.subject))
    loops = loop_names(remark.loops)
    if plan.at_exits:
        in_ir = "Keeps {} in a value through {}, and stores it once afterwards."
        in_source = "{} stays in a register through {}, and is stored once afterwards."
        why = Message("Nothing else in the loop touches it.")
    else:
        in_ir = "Keeps {} in a value through {}, in place of loading it."
        in_source = "{} stays in a register through {}, so it is not loaded there."
        why = Message("Nothing else in the loop writes there.")
    done = Reworded(Message(in_ir, subject, loops), Message(in_source, subject, loops))
    return sentences(done, why, only_in_ir(_GUARDED) if plan.needs_guard else None)


def _location(op: Operation) -> Message:
    access = plain_access(op)
    buffer = access.address[0]
    if not is_memref(buffer):
        return Message("what is at {}", buffer)
    return Message("this {} of {}", "part" if shaped(access.value) else "element", buffer)
