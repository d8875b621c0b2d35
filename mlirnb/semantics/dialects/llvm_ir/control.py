"""Functions, phis and terminators."""

import re
from collections.abc import Sequence

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.llvm import edit
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import block_of, definer
from mlirnb.semantics.dialects.llvm_ir.attributes import function_words, unconsidered_function_attribute
from mlirnb.semantics.dialects.llvm_ir.memory import alignment_in
from mlirnb.semantics.dialects.llvm_ir.target import layout_of
from mlirnb.semantics.memory import Facts, Provenance, Root, Storage
from mlirnb.semantics.model import Fixed, Forwarding

_REPLACEABLE = {"weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally"}
_PADS = ("landingpad", "catchpad", "cleanuppad", "catchswitch")


class Define(Fixed):
    is_function = True

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        assert isinstance(value, BlockArgument)
        function = definer(value)
        attributes = edit.signature_of(function).parameters[value.index].attributes
        size, copied = (
            re.search(r"dereferenceable\((\d+)\)", attributes),
            re.search(r"byval\((.*?)\)(?: |$)", attributes),
        )
        measure = copied and layout_of(function).measure(copied[1])
        shape = (measure.stored,) if measure else (int(size[1]),) if size else None
        # While a coroutine is suspended its caller runs, which `noalias` says nothing about.
        is_noalias = "noalias" in attributes.split() and "presplitcoroutine" not in function_words(function)
        return Root(Storage.ARGUMENT, value, shape, alignment_in(attributes), bool(copied) or is_noalias)

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        assert isinstance(value, BlockArgument)
        attributes = edit.signature_of(definer(value)).parameters[value.index].attributes
        return () if re.search(r"\b(?:noundef|dereferenceable|byval)\b", attributes) else None

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        if attribute := unconsidered_function_attribute(op):
            return Message("has the attribute {}, which may not hold everywhere", Code(attribute))
        return None

    def is_replaceable(self, op: Operation) -> bool:
        keywords = set(edit.signature_of(op).keywords)
        is_local = bool(keywords & {"dso_local", "internal", "private", "hidden", "protected"})
        if form_of(op).context.has_semantic_interposition and not is_local:
            return True
        return bool(keywords & _REPLACEABLE) or "naked" in function_words(op)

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

    def may_trap(self, op: Operation, facts: Facts) -> None:
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return [operand for operand in op.operands if definer(operand).name != "label"]

    def disables_licm(self, op: Operation) -> bool:
        loop = re.search(r"!llvm\.loop (!\d+)", attribute_text(op, "metadata") or "")
        if not loop:
            return False
        context = form_of(op).context
        properties = (context.node(reference) for reference in context.node(loop[1]))
        return any(node in (['!"llvm.licm.disable"'], ['!"llvm.licm.disable"', "i1 true"]) for node in properties)


class Undefined(Fixed):
    def __init__(self, what: str) -> None:
        self.what = what

    def may_trap(self, op: Operation, facts: Facts) -> Message:
        return Message(self.what)


class Resume(Fixed):
    def may_unwind(self, op: Operation) -> Message:
        return Message("passes an exception on")
