"""The loops around an op, structured or built from branches, and what changes from one trip to the next."""

from dataclasses import dataclass

from xdsl.ir import BlockArgument, Operation, SSAValue

from mlirnb.analysis.control.flow import NaturalLoop, incoming
from mlirnb.analysis.control.program import Program
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import ancestors, block_of, definer
from mlirnb.semantics.registry import model_of


@dataclass(frozen=True)
class EnclosingLoop:
    """A loop, known by its op or by the branch at its latch."""

    anchor: Operation
    natural: NaturalLoop | None = None

    def holds(self, op: Operation) -> bool:
        if not self.natural:
            return self.anchor in ancestors(op)
        return any(outer.parent in self.natural.blocks for outer in (op, *ancestors(op)))

    def may_skip(self, op: Operation, program: Program) -> bool:
        """Whether a trip can go round without running an op that is in the loop, but in no inner one."""
        for inner in (op, *ancestors(op)):
            model = model_of(inner)
            if inner is self.anchor:
                break
            if inner is not op and model.is_branching and model.is_conditional:
                return True
            if self.natural and inner.parent in self.natural.blocks:
                assert inner.parent and inner.parent.parent
                flow = program.flow(inner.parent.parent)
                return not all(flow.dominates(inner.parent, latch) for latch in self.natural.latches)
        return False

    def carries(self, value: SSAValue) -> bool:
        """Whether each trip gets the value from the trip before, as it does a counter."""
        if self.natural:
            return block_of(value) is self.natural.header and bool(incoming(value))
        return isinstance(value, BlockArgument) and definer(value) is self.anchor

    def inputs(self, values: list[SSAValue]) -> list[SSAValue]:
        """These values and all that a trip computes them from, nearest first, as far as they are the loop's own."""
        found = [value for value in dict.fromkeys(values) if self._defines(value)]
        seen = set(found)
        for value in found:
            if self.carries(value):
                continue
            for operand in operands_of(definer(value)):
                if operand not in seen and self._defines(operand):
                    seen.add(operand)
                    found.append(operand)
        return found

    def _defines(self, value: SSAValue) -> bool:
        return self.carries(value) or self.holds(definer(value))


def loops_around(op: Operation, program: Program) -> list[EnclosingLoop]:
    """From the inside out, up to the op's function."""
    loops = []
    for inner in (op, *ancestors(op)):
        model, block = model_of(inner), inner.parent
        if model.is_function:
            break
        if model.is_loop and inner is not op:
            loops.append(EnclosingLoop(inner))
        has_branches = block is not None and (block.prev_block or block.next_block)
        natural = program.loop_around(block) if block and has_branches else None
        while natural:
            branch = natural.latches[0].last_op
            assert branch
            loops.append(EnclosingLoop(branch, natural))
            natural = natural.parent
    return loops
