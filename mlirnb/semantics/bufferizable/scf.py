"""The scf dialect on tensors."""

from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.build import operands_of
from mlirnb.semantics.bufferizable.base import FRESH, AliasingValue, Bufferizable, Relation, State, Yielding
from mlirnb.semantics.regions import yielded
from mlirnb.semantics.registry import model_of


def _tied(result: SSAValue, is_equivalent: bool) -> list[AliasingValue]:
    return [AliasingValue(result, Relation.EQUIVALENT if is_equivalent else Relation.UNKNOWN, is_equivalent)]


class Loop(Bufferizable):
    """Its last operands start its last block arguments, and give its results."""

    allocates = False

    def writes(self, op: Operation, index: int, state: State) -> bool:
        return True

    def carried(self, op: Operation, index: int) -> Sequence[SSAValue]:
        return [op.regions[0].block.args[index - len(op.operands)]]

    def repeats(self, op: Operation, state: State) -> bool:
        return True


class For(Loop):
    """Reads an initial value if its body does, or if it may make no trip and so give that value back."""

    def reads(self, op: Operation, index: int, state: State) -> bool:
        lower, upper = (state.facts.integer(bound).constant for bound in operands_of(op)[:2])
        return lower is None or upper is None or upper <= lower or state.is_value_read(self.carried(op, index)[0])

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        position = index - 3  # after the two bounds and the step
        same = state.are_equivalent_bufferized_values(self.carried(op, index)[0], yielded(op)[0][position])
        return _tied(op.results[position], same)


class While(Loop):
    """A result is equivalent to its initial value only if both regions hand that buffer on."""

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        if index >= len(op.results) or op.results[index].type != op.operands[index].type:
            return ()
        (_, *tested), repeated = yielded(op)
        pairs = ((op.regions[0].block.args[index], tested[index]), (op.regions[1].block.args[index], repeated[index]))
        return _tied(op.results[index], all(state.are_equivalent_bufferized_values(*pair) for pair in pairs))


class Forall(Loop):
    """Each result has the buffer of its shared output. The trips run in parallel, if there may be several."""

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        return [AliasingValue(op.results[index - len(op.operands)])]

    def repeats(self, op: Operation, state: State) -> bool:
        lasts = (
            bounds.upper[0] - bounds.lower[0] - bounds.step for bounds in model_of(op).bounds(op, state.facts) or ()
        )
        return any(rest.constant is None or rest.constant > 0 for rest in lasts)

    is_parallel = repeats


class Yield(Bufferizable):
    """In an `scf.if` or `scf.execute_region`, each operand may become the buffer of the matching result."""

    def aliases(self, op: Operation, index: int, state: State) -> Sequence[AliasingValue]:
        parent = op.parent_op()
        # Upstream ties the yields of an `scf.index_switch` to its results in the other direction only.
        if not parent or parent.name not in ("scf.if", "scf.execute_region"):
            return ()
        return [AliasingValue(parent.results[index], is_definite=len(parent.regions) == 1)]


MODELS = {
    "for": For(),
    "while": While(),
    "forall": Forall(),
    "if": Yielding(),
    "index_switch": Yielding(),
    "execute_region": Yielding(),
    "yield": Yield(),
    "condition": FRESH,
    "forall.in_parallel": FRESH,
}
