"""Functions, phis and terminators."""

import re
from collections.abc import Sequence

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from mlirnb.ir.llvm import edit
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.traverse import block_of, definer
from mlirnb.message import Message
from mlirnb.semantics.dialects.llvm_ir.memory import alignment_in
from mlirnb.semantics.memory import Facts, Root, Source, Storage
from mlirnb.semantics.model import Fixed, Forwarding

_REPLACEABLE = {"weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally"}
_PADS = ("landingpad", "catchpad", "cleanuppad", "catchswitch")


class Define(Fixed):
    is_function = True

    def source(self, value: SSAValue, facts: Facts) -> Source:
        assert isinstance(value, BlockArgument)
        function = definer(value)
        attributes = edit.signature_of(function).parameters[value.index].attributes
        size, copied = (
            re.search(r"dereferenceable\((\d+)\)", attributes),
            re.search(r"byval\((.*?)\)(?: |$)", attributes),
        )
        measure = copied and form_of(function).context.layout.measure(copied[1])
        shape = (measure.stored,) if measure else (int(size[1]),) if size else None
        return Root(
            Storage.ARGUMENT, value, shape, alignment_in(attributes), bool(copied) or "noalias" in attributes.split()
        )

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        demands = re.search(r" (?:noundef|dereferenceable|byval)\b", form_of(op).text)
        return demands and Message("makes promises about its arguments or result")

    def is_replaceable(self, op: Operation) -> bool:
        signature = edit.signature_of(op)
        return (
            bool(_REPLACEABLE & set(signature.keywords))
            or "naked" in form_of(op).context.expanded(signature.attributes).split()
        )

    def mark_exclusive(self, op: Operation, index: int) -> str:
        signature = edit.signature_of(op)
        parameters = list(signature.parameters)
        parameters[index] = parameters[index]._replace(attributes=f"noalias {parameters[index].attributes}".strip())
        edit.respell(op, signature._replace(parameters=tuple(parameters)).with_holes())
        return "noalias"


class Phi(Forwarding):
    def incoming(self, op: Operation) -> Sequence[tuple[Block, SSAValue]]:
        return [(block, value) for value, label in edit.phi_edges(op) if (block := block_of(label))]


class Retargetable(Fixed):
    def can_retarget(self, op: Operation, target: Block) -> bool:
        phi_inputs = (operand for phi in target.ops if phi.name == "phi" for operand in phi.operands)
        return not any(inner.name in _PADS for inner in target.ops) and not any(v.owner is op for v in phi_inputs)

    def make_preheader(self, header: Block, entering: Sequence[Operation]) -> Block:
        return edit.make_preheader(header, entering)


class Branch(Retargetable):
    def is_jump(self, op: Operation) -> bool:
        return op.name == "br" and len(op.operands) == 1

    def condition(self, op: Operation) -> SSAValue | None:
        return op.operands[0] if op.name == "br" and not self.is_jump(op) else None

    def hazard(self, op: Operation, facts: Facts) -> Message | None:
        return None if self.is_jump(op) else Message("branches on a value that may be poison")


class Undefined(Fixed):
    def __init__(self, what: str) -> None:
        self.what = what

    def hazard(self, op: Operation, facts: Facts) -> Message:
        return Message(self.what)


class Resume(Fixed):
    def returns(self, op: Operation) -> bool:
        return False
