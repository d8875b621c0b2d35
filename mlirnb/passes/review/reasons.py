"""What a review says of a move that it doubts, and of one that it misses."""

from xdsl.ir import Operation

from mlirnb.ir.message import Message, Reworded, Role, Term


def unproven(op: Operation, loop: Message, cause: Message) -> Message:
    in_ir = Message("The pass took it out of {}, where `licm` would keep it: {}", loop, cause)
    in_source = Message("{} before {}, which is not proven safe: {}", Term(Role.ACTION, op), loop, cause)
    return Reworded(in_ir, in_source)


def left(op: Operation, loops: Message, outermost: Message) -> Message:
    in_ir = Message("The pass left it, but `licm` takes it out of {}.", loops)
    in_source = Message("{} in {}, but `licm` can put that before it.", Term(Role.ACTION, op), outermost)
    return Reworded(in_ir, in_source)
