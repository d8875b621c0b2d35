"""The model of an op that only computes a value."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Facts
from mlirnb.semantics.model import Model
from mlirnb.semantics.shapes import is_tensor, static_shape

_POISON_FLAGS = {"nsw", "nuw", "exact", "nneg", "disjoint", "samesign", "nnan", "ninf", "fast"}


class Pure(Model):
    """An op that only computes a value.

    On scalars and vectors it cannot trap. On tensors it becomes a loop over buffers, whose sizes must agree.
    """

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        tensors = list(dict.fromkeys(filter(is_tensor, operands_of(op))))
        if len(tensors) > 1 and any(static_shape(tensor) is None for tensor in tensors):
            return sizes_may_disagree(tensors)
        return None

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        return list(filter(is_tensor, operands_of(op)))

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        if is_tensor(value):
            return ()  # its elements may be poison, but they are there
        op = definer(value)
        if self.unconsidered_attribute(op) or self.makes_poison(op, facts):
            return None
        return operands_of(op)

    def makes_poison(self, op: Operation, facts: Facts) -> bool:
        """Whether a result can be poison although no operand is."""
        return True


class Total(Pure):
    """A pure op that gives no poison for any operands, unless one of its flags promises something about them."""

    def flags(self, op: Operation) -> set[str]:
        """The op's overflow, exactness and fast-math flags, as LLVM spells them."""
        flags: set[str] = set()
        for name in ("overflowFlags", "fastmath"):
            listed = (attribute_text(op, name) or "").partition("<")[2].rstrip(">")
            flags.update(word.strip() for word in listed.split(","))
        if attribute_text(op, "isExact"):
            flags.add("exact")
        return flags

    def poison_flags(self, op: Operation) -> set[str]:
        """The flags whose promise, if broken, makes the result poison."""
        return self.flags(op) & _POISON_FLAGS

    def makes_poison(self, op: Operation, facts: Facts) -> bool:
        return bool(self.poison_flags(op))


def sizes_may_disagree(operands: Sequence[SSAValue]) -> Message:
    """Why an op on these tensors or buffers, of which one has a dynamic size, may be undefined."""
    if len(operands) == 1:
        return Message("is undefined unless the dynamic sizes of {} are those that it expects", operands[0])
    dynamic = next(operand for operand in operands if static_shape(operand) is None)
    return Message("is undefined unless the dynamic sizes of {} agree with its other operands", dynamic)


PURE, TOTAL = Pure(), Total()
