"""OpenMP's loops, and the teams and barriers around them.

An `omp.loop_nest` stands in one or more wrappers, which share out its trips. A wrapper may hold nothing else, so an op
that leaves the loop goes before the outermost one. There each thread runs it, even one that gets no trip.
"""

from collections.abc import Sequence
from itertools import takewhile

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import operands_of
from mlirnb.ir.traverse import ancestors, definer
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Effect, Facts, Kind, Provenance, Root, Storage, anywhere
from mlirnb.semantics.model import FIXED, Bounds, Marker, Model
from mlirnb.semantics.privatizers import are_plain_copies
from mlirnb.semantics.regions import Loop
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import is_address
from mlirnb.semantics.threads import BARRIER, Team

_WRAPPERS = "wsloop simd distribute taskloop loop workshare.loop_wrapper"


class Construct(Team):
    """An op whose block arguments are each thread's own copies of its private and reduced variables."""

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        is_reduced_by_reference = "true" in (attribute_text(op, "reduction_byref") or "")
        joins_a_reduction = attribute_text(op, "in_reduction_syms") is not None
        if are_plain_copies(op, "private_syms", facts) and not (is_reduced_by_reference or joins_a_reduction):
            return Root(Storage.STACK, value)
        return Root(Storage.UNKNOWN, value)


class Wrapper(Construct):
    """Shares out the trips of the loop in it. The team's threads or tasks may wait for each other at its end."""

    fixed = True


def _wrappers(loop: Operation) -> list[Operation]:
    return list(takewhile(lambda op: isinstance(model_of(op), Wrapper), ancestors(loop)))


class LoopNest(Loop):
    """The loops of one construct. Which of their trips a thread gets, if any, is not known."""

    def bounds(self, op: Operation, facts: Facts) -> Sequence[Bounds]:
        return [Bounds(variable, (), (), Linear(1)) for variable in op.regions[0].blocks[0].args]

    def wrappers(self, op: Operation) -> Sequence[Operation]:
        return _wrappers(op)


class Yield(Marker):
    """Ends a trip, after which the variables of a `linear` clause take their next values."""

    def effects(self, op: Operation) -> Sequence[Effect]:
        stepping = (wrapper for wrapper in _wrappers_of_trip(op) if attribute_text(wrapper, "linear_var_types"))
        addresses = (operand for wrapper in stepping for operand in operands_of(wrapper) if is_address(operand))
        return [Effect(Kind.WRITE, address, anywhere, certain=False) for address in addresses]

    def may_switch_thread(self, op: Operation) -> bool:
        """The trips of these loops need not run on the thread that reaches them."""
        return any(wrapper.name in ("omp.taskloop", "omp.loop") for wrapper in _wrappers_of_trip(op))


def _wrappers_of_trip(terminator: Operation) -> list[Operation]:
    parent = terminator.parent_op()
    return _wrappers(parent) if parent else []


MODELS: dict[str, Model] = {
    **dict.fromkeys(_WRAPPERS.split(), Wrapper()),
    "loop_nest": LoopNest(),
    "yield": Yield(),
    "parallel": Construct(),
    "teams": Construct(),
    "barrier": BARRIER,
    "flush": BARRIER,
    "terminator": FIXED,
    "private": FIXED,
    "declare_reduction": FIXED,
}
