"""The cf dialect."""

from collections.abc import Mapping, Sequence

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, integers_in
from mlirnb.ir.build import add_argument, append, make_op, operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.origin import origin_of
from mlirnb.semantics.editing import set_segments, set_sizes, unnamed_origin
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Carried, Forwarding, Model
from mlirnb.semantics.regions import LOOP_ANNOTATIONS, annotation_disables_licm
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import grouped, segments


class Branch(Forwarding):
    """A branch that gives values to the arguments of its successors. `jump` names its dialect's plain branch."""

    considered = Model.considered | {"branch_weights", "case_values", "case_operand_segments", *LOOP_ANNOTATIONS}

    def __init__(self, jump: str = "cf.br") -> None:
        self.jump = jump

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return () if self.is_jump(op) else operands_of(op)[:1]

    def disables_licm(self, op: Operation) -> bool:
        return annotation_disables_licm(op)

    def must_progress(self, op: Operation) -> bool:
        return any("mustProgress = true" in (attribute_text(op, name) or "") for name in LOOP_ANNOTATIONS)

    def can_retarget(self, op: Operation, target: Block) -> bool:
        return True

    def make_preheader(self, header: Block, entering: Sequence[Operation], role: str = "preheader") -> Block:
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

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        raise NotImplementedError

    def set_successor_operands(self, op: Operation, index: int, values: Sequence[SSAValue]) -> None:
        raise NotImplementedError

    def can_carry(self, op: Operation, header: Block) -> bool:
        return all(isinstance(model_of(use.operation), Branch) for use in header.uses)

    def add_carried_value(self, op: Operation, header: Block, initial: SSAValue) -> Carried:
        start = add_argument(header, initial.type, unnamed_origin(op))
        for edge in header.uses:
            branch, model = edge.operation, model_of(edge.operation)
            assert isinstance(model, Branch)
            model.set_successor_operands(branch, edge.index, [*model.successor_operands(branch, edge.index), initial])
        return Carried([start], result=None)

    def set_next_value(self, op: Operation, start: SSAValue, value: SSAValue) -> None:
        assert isinstance(start, BlockArgument)
        for index, successor in enumerate(op.successors):
            if successor is start.block:
                values = list(self.successor_operands(op, index))
                values[start.index] = value
                self.set_successor_operands(op, index, values)

    def set_incoming_values(self, start: SSAValue, values: Mapping[Operation, SSAValue]) -> None:
        for branch, value in values.items():
            model_of(branch).set_next_value(branch, start, value)


class Jump(Branch):
    """An unconditional branch."""

    def is_jump(self, op: Operation) -> bool:
        return True

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        return operands_of(op)

    def set_successor_operands(self, op: Operation, index: int, values: Sequence[SSAValue]) -> None:
        op.operands = values


class TwoWay(Branch):
    """Its operands are a condition, the values for the first successor and those for the second."""

    def condition(self, op: Operation) -> SSAValue:
        return operands_of(op)[0]

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        return segments(op)[1 + index]

    def set_successor_operands(self, op: Operation, index: int, values: Sequence[SSAValue]) -> None:
        groups = segments(op)
        groups[1 + index] = tuple(values)
        set_segments(op, groups)


class Switch(Branch):
    """Its first successor is the default. The operands of all the cases share one group."""

    def successor_operands(self, op: Operation, index: int) -> Sequence[SSAValue]:
        _, default, cases = segments(op)
        if index == 0:
            return default
        sizes = integers_in(op, "case_operand_segments")
        return cases[sum(sizes[: index - 1]) : sum(sizes[:index])]

    def set_successor_operands(self, op: Operation, index: int, values: Sequence[SSAValue]) -> None:
        flag, default, all_cases = segments(op)
        if index == 0:
            set_segments(op, [flag, values, all_cases])
            return
        cases = grouped(all_cases, integers_in(op, "case_operand_segments"))
        cases[index - 1] = tuple(values)
        set_segments(op, [flag, default, [value for case in cases for value in case]])
        set_sizes(op, "case_operand_segments", map(len, cases))


class Assert(Model):
    """Stops the program unless its operand is true."""

    def asserted(self, op: Operation) -> SSAValue:
        return op.operands[0]

    def may_not_return(self, op: Operation) -> Message:
        return Message("may stop the program")

    def must_not_move(self, op: Operation) -> Message:
        return Message("may stop the program, which must not happen any sooner")


MODELS = {
    "br": Jump().passing_through(),
    "cond_br": TwoWay().passing_through(fixed_operands=1),
    "switch": Switch().passing_through(fixed_operands=1),
    "assert": Assert(),
}
