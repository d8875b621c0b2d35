"""Models that several dialects build their structured control flow from."""

from collections.abc import Sequence

from xdsl.ir import Block, BlockArgument, Operation, OpResult, Region, SSAValue

from mlirnb.ir.attributes import parse_attribute
from mlirnb.ir.build import append, insert_before, make_op, operands_of
from mlirnb.ir.traverse import blocks_of, definer
from mlirnb.message import Code, Message
from mlirnb.semantics.memory import Choice, Facts, Root, Source, Storage
from mlirnb.semantics.model import Model


def yielded(op: Operation) -> list[tuple[SSAValue, ...]]:
    """The operands of each terminator that leaves one of the op's regions."""
    exits = (block.last_op for block in blocks_of(op))
    return [operands_of(last) for last in exits if last and not last.successors]


class Branching(Model):
    is_branching = True

    def source(self, value: SSAValue, facts: Facts) -> Source:
        exits = yielded(definer(value))
        if isinstance(value, OpResult) and all(len(values) > value.index for values in exits):
            return Choice([values[value.index] for values in exits])
        return Root(Storage.UNKNOWN, value)


class If(Branching):
    def condition(self, op: Operation) -> SSAValue:
        return operands_of(op)[0]


class For(Model):
    """A loop whose last operands are the first values of its last block arguments and give its results."""

    is_loop = True

    def source(self, value: SSAValue, facts: Facts) -> Source:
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
