"""The cf dialect."""

from collections.abc import Sequence

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.attributes import integers_in
from mlirnb.ir.build import add_argument, append, make_op, operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.origin import origin_of
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Forwarding, Model
from mlirnb.semantics.regions import LOOP_ANNOTATIONS, annotation_disables_licm
from mlirnb.semantics.shapes import segments


class Branch(Forwarding):
    considered = Model.considered | {"branch_weights", "case_values", "case_operand_segments", *LOOP_ANNOTATIONS}

    def __init__(self, jump: str = "cf.br") -> None:
        self.jump = jump

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return () if self.is_jump(op) else operands_of(op)[:1]

    def disables_licm(self, op: Operation) -> bool:
        return annotation_disables_licm(op)

    def can_retarget(self, op: Operation, target: Block) -> bool:
        return True

    def make_preheader(self, header: Block, entering: Sequence[Operation]) -> Block:
        preheader = Block()
        arguments = [add_argument(preheader, argument.type) for argument in header.args]
        jump = make_op(self.jump, arguments, origin=origin_of(entering[0]))
        jump.successors = [header]
        append(preheader, jump)
        assert header.parent
        header.parent.insert_block_before(preheader, header)
        for branch in entering:
            branch.successors = [preheader if block is header else block for block in branch.successors]
        return preheader


class Jump(Branch):
    def is_jump(self, op: Operation) -> bool:
        return True

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        return operands_of(op)


class TwoWay(Branch):
    def condition(self, op: Operation) -> SSAValue:
        return operands_of(op)[0]

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        return segments(op)[1 + index]


class Switch(Branch):
    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        _, default, cases = segments(op)
        sizes = integers_in(op, "case_operand_segments")
        return cases[sum(sizes[: index - 1]) : sum(sizes[:index])] if index else default


class Assert(Model):
    def may_not_return(self, op: Operation) -> Message:
        return Message("may stop the program")

    def must_not_move(self, op: Operation) -> Message:
        return Message("may stop the program, which must not happen any sooner")


MODELS = {"br": Jump(), "cond_br": TwoWay(), "switch": Switch(), "assert": Assert()}
