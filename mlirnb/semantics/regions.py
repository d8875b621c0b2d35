"""Models that several dialects build their structured control flow from."""

import re
from collections.abc import Sequence

from xdsl.ir import Block, BlockArgument, Operation, OpResult, Region, SSAValue

from mlirnb.ir.attributes import entry_texts, parse_attribute
from mlirnb.ir.build import append, insert_before, make_op, operands_of
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import blocks_of, definer
from mlirnb.semantics.linear import signed_range
from mlirnb.semantics.memory import Choice, Facts, Provenance, Root, Storage
from mlirnb.semantics.model import Bounds, Model
from mlirnb.semantics.shapes import integer_width

LOOP_ANNOTATIONS = ("loop_annotation", "loopAnnotation")
_LICM_DISABLED = re.compile(r"#llvm\.loop_annotation<.*\blicm = [^<]*<[^>]*\bdisable = true")


def annotation_disables_licm(op: Operation) -> bool:
    texts = (*entry_texts(op.properties).values(), *entry_texts(op.attributes).values())
    return any(map(_LICM_DISABLED.match, texts))


def yielded(op: Operation) -> list[tuple[SSAValue, ...]]:
    """The operands of each terminator that leaves one of the op's regions."""
    exits = (block.last_op for block in blocks_of(op))
    return [operands_of(last) for last in exits if last and not last.successors]


class Carrier(Model):
    """An op with regions, each of whose results and block arguments is one of the values handed to it."""

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        source = self.source(value, facts)
        return source.options if isinstance(source, Choice) else None


class Branching(Carrier):
    is_branching = True

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        exits = yielded(definer(value))
        if isinstance(value, OpResult) and all(len(values) > value.index for values in exits):
            return Choice([values[value.index] for values in exits])
        return Root(Storage.UNKNOWN, value)


class If(Branching):
    def condition(self, op: Operation) -> SSAValue:
        return operands_of(op)[0]


class Loop(Carrier):
    is_loop = True
    considered = Model.considered | set(LOOP_ANNOTATIONS)

    def disables_licm(self, op: Operation) -> bool:
        return annotation_disables_licm(op)


class CountedLoop(Loop):
    """A loop that adds a step to each induction variable until that reaches its upper bound."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        for bounds in self.bounds(op, facts) or ():
            if bounds.step.low <= 0:
                return Message("may never end, since its step may not be positive")
            if may_wrap(bounds):
                return Message("may never end, since its step may take {} past the greatest integer", bounds.variable)
        return None

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        if any(bounds.variable is value for bounds in self.bounds(definer(value), facts) or ()):
            return ()
        return super().poison_sources(value, facts)


def may_wrap(bounds: Bounds) -> bool:
    """Whether the last step can overflow, so that the variable passes the test again."""
    if bounds.step.high <= 1:
        return False
    if not bounds.upper:
        return True
    greatest = signed_range(integer_width(bounds.variable) or 64)[1]
    return min(upper.high for upper in bounds.upper) - 1 + bounds.step.high > greatest


class For(CountedLoop):
    """A loop whose last operands are the first values of its last block arguments and give its results."""

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        carried = len(op.regions[0].block.args) - 1
        return operands_of(op)[: len(op.operands) - carried]

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        op = definer(value)
        assert isinstance(value, OpResult | BlockArgument)
        from_end = value.index - len(op.results if isinstance(value, OpResult) else value.block.args)
        if isinstance(value, BlockArgument) and not value.index:
            return Root(Storage.UNKNOWN, value)
        return Choice([operands_of(op)[from_end], yielded(op)[0][from_end]])

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


def guard_loop(loop: Operation, lower: SSAValue | int, upper: SSAValue | int) -> Message:
    """Put a `For` inside an `scf.if` on `lower < upper`."""

    def value(bound: SSAValue | int) -> SSAValue:
        if isinstance(bound, SSAValue):
            return bound
        constant = make_op("arith.constant", (), [parse_attribute("index")], f"value = {bound} : index")
        insert_before(constant, loop)
        return constant.results[0]

    test = make_op("arith.cmpi", [value(lower), value(upper)], [parse_attribute("i1")], "predicate = 2 : i64")
    taken, skipped = Block(), Block()
    guard = make_op("scf.if", test.results, loop.result_types, regions=[Region(taken), Region(skipped)])
    insert_before(test, loop)
    insert_before(guard, loop)
    for old, new in zip(loop.results, guard.results, strict=True):
        old.replace_all_uses_with(new)
    loop.detach()
    append(taken, loop)
    append(taken, make_op("scf.yield", loop.results))
    append(skipped, make_op("scf.yield", operands_of(loop)[len(loop.operands) - len(loop.results) :]))
    return Message(
        "Put the loop in an `scf.if` on {} < {}", *(Code(b) if isinstance(b, int) else b for b in (lower, upper))
    )
