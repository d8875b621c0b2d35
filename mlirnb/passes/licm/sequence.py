"""What a loop must be like for one trip to hand a value or a buffer to the next."""

from mlirnb.ir.message import Message, mention
from mlirnb.ir.traverse import blocks_of
from mlirnb.passes.licm.loops import Loop, StructuredLoop
from mlirnb.passes.licm.rules import Decision
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of


def refusal_of_loop(loop: Loop) -> Decision | None:
    """Why the loop is to be left as it is, whatever it holds."""
    if loop.opt_out:
        reason = Message("{} carries an annotation that switches LICM off.", mention(loop.opt_out))
        return Decision(False, reason, loop.opt_out)
    if isinstance(loop, StructuredLoop) and not model_of(loop.op).can_carry(loop.op, blocks_of(loop.op)[0]):
        return Decision(False, Message("its trips may run in any order, or at the same time."))
    for op in loop.ops:
        if model_of(op) is UNDESCRIBED:
            text = "{} has no description, so it may do anything. `mlirnb.describe` gives it one."
            return Decision(False, Message(text, mention(op)), op)
        if model_of(op).may_switch_thread(op):
            return Decision(False, Message("the code after {} may run on another thread.", mention(op)), op)
    if not loop.can_have_preheader():
        return Decision(False, Message("there is no place before the loop to put anything."))
    return None
