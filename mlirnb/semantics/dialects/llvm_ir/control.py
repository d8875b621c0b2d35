"""LLVM IR's functions, phis and terminators.

A block's `label` op gives a value that stands for the block, so branches and phis name blocks by their operands.
"""

import re
from collections.abc import Mapping, Sequence

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.llvm import edit
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.traverse import block_of, definer
from mlirnb.semantics.llvm import calls
from mlirnb.semantics.memory import Dereferenceable, Facts
from mlirnb.semantics.model import Carried, Fixed, Forwarding

_PADS = ("landingpad", "catchpad", "cleanuppad", "catchswitch")


class Define(calls.Function):
    """A function with a body."""

    def mark_exclusive(self, op: Operation, index: int) -> str:
        return _mark(op, index, "noalias")

    def mark_dereferenceable(self, op: Operation, index: int, promise: Dereferenceable) -> str:
        return _mark(op, index, f"align {promise.alignment} dereferenceable({promise.size})")


def _mark(function: Operation, index: int, attributes: str) -> str:
    """Give a parameter more attributes."""
    edit.respell(function, edit.signature_of(function).with_attributes(index, attributes).with_holes())
    return attributes


class Phi(Forwarding):
    """The value that comes in by the edge that was taken."""

    def incoming(self, op: Operation) -> Sequence[tuple[Block, SSAValue]]:
        return [(block, value) for value, label in edit.phi_edges(op) if (block := block_of(label))]


class Retargetable(Fixed):
    """A terminator whose edges can be led through a new block. A value that it carries to a block is a phi there."""

    def can_retarget(self, op: Operation, target: Block) -> bool:
        """Only an unwinding edge may lead to a pad, and an `invoke`'s result exists only on its own edge."""
        if any(inner.name in _PADS for inner in target.ops):
            return False
        phi_inputs = (operand for phi in target.ops if phi.name == "phi" for operand in phi.operands)
        return not any(value.owner is op for value in phi_inputs)

    def make_preheader(self, header: Block, entering: Sequence[Operation], role: str = "preheader") -> Block:
        return edit.make_preheader(header, entering, role)

    def can_carry(self, op: Operation, header: Block) -> bool:
        return True

    def add_carried_value(self, op: Operation, header: Block, initial: SSAValue) -> Carried:
        """A phi needs an entry for each edge, even for two from one block."""
        sources = [use.operation.parent for use in header.uses]
        edges = [(initial, edit.label_of(source)) for source in reversed(sources) if source]
        return Carried(edit.add_phi(header, edges, "carried").results, None)

    def set_next_value(self, op: Operation, start: SSAValue, value: SSAValue) -> None:
        self.set_incoming_values(start, {op: value})

    def set_incoming_values(self, start: SSAValue, values: Mapping[Operation, SSAValue]) -> None:
        phi, by_block = definer(start), {branch.parent: value for branch, value in values.items()}
        edit.set_edges(phi, [(by_block.get(block_of(label), old), label) for old, label in edit.phi_edges(phi)])


class Branch(Retargetable):
    """`br` and `switch`."""

    def is_jump(self, op: Operation) -> bool:
        return op.name == "br" and len(op.operands) == 1

    def condition(self, op: Operation) -> SSAValue | None:
        return op.operands[0] if op.name == "br" and not self.is_jump(op) else None

    def may_trap(self, op: Operation, facts: Facts) -> None:
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return [operand for operand in op.operands if definer(operand).name != "label"]

    def disables_licm(self, op: Operation) -> bool:
        return _has_loop_property(op, "llvm.licm.disable")

    def must_progress(self, op: Operation) -> bool:
        return _has_loop_property(op, "llvm.loop.mustprogress")


def _has_loop_property(latch: Operation, name: str) -> bool:
    loop = re.search(r"!llvm\.loop (!\d+)", attribute_text(latch, "metadata") or "")
    if not loop:
        return False
    context = form_of(latch).context
    properties = (context.node(reference) for reference in context.node(loop[1]))
    return any(node in ([f'!"{name}"'], [f'!"{name}"', "i1 true"]) for node in properties)


class Invoke(calls.Invoke, Retargetable):
    """An `invoke`, which is both a call and a branch."""
