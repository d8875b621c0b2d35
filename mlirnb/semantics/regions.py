"""Models that several dialects build their structured control flow from."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Block, BlockArgument, Operation, OpResult, Region, SSAValue

from mlirnb.ir.attributes import entry_texts, parse_attribute
from mlirnb.ir.build import add_argument, append, insert_before, make_op, operands_of
from mlirnb.ir.dialects import op_name
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import blocks_of, definer
from mlirnb.semantics.editing import append_operand, append_result, unnamed_origin
from mlirnb.semantics.linear import Linear, signed_range
from mlirnb.semantics.memory import Choice, Facts, Provenance, Root, Storage
from mlirnb.semantics.model import Bounds, Carried, Model
from mlirnb.semantics.shapes import integer_width, is_modest

LOOP_ANNOTATIONS = ("loop_annotation", "loopAnnotation")
_LICM_DISABLED = re.compile(r"#llvm\.loop_annotation<.*\blicm = [^<]*<[^>]*\bdisable = true")


def annotation_disables_licm(op: Operation) -> bool:
    """Whether the op has an `#llvm.loop_annotation` that switches LICM off."""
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
    """An op that runs at most one of its regions, and whose results are what that region yields."""

    is_branching = True

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        return None

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        exits = yielded(definer(value))
        if isinstance(value, OpResult) and all(len(values) > value.index for values in exits):
            return Choice([values[value.index] for values in exits])
        return Root(Storage.UNKNOWN, value)

    def add_result(self, op: Operation, values: Sequence[SSAValue]) -> SSAValue:
        first_end = op.regions[0].block.last_op
        assert first_end
        for region, value in zip(op.regions, values, strict=True):
            if region.first_block is None:  # an `else` that was left out
                region.add_block(Block())
                append(region.block, make_op(op_name(first_end), origin=unnamed_origin(op)))
            assert region.block.last_op
            append_operand(region.block.last_op, value)
        return append_result(op, values[0].type, "chosen")


class If(Branching):
    """Its first operand chooses between two regions."""

    def condition(self, op: Operation) -> SSAValue:
        return operands_of(op)[0]


class Loop(Carrier):
    """An op whose regions repeat."""

    is_loop = True
    considered = Model.considered | set(LOOP_ANNOTATIONS)

    def disables_licm(self, op: Operation) -> bool:
        return annotation_disables_licm(op)


class CarryingLoop(Loop):
    """A loop whose carried values come last among its operands, results, block arguments and yielded values."""

    def can_carry(self, op: Operation, header: Block) -> bool:
        return True

    def add_carried_value(self, op: Operation, header: Block, initial: SSAValue) -> Carried:
        append_operand(op, initial)
        starts = []
        for block in blocks_of(op):
            start = add_argument(block, initial.type, unnamed_origin(op))
            assert block.last_op
            append_operand(block.last_op, start)
            starts.append(start)
        return Carried(starts, append_result(op, initial.type, "carried"))

    def set_next_value(self, op: Operation, start: SSAValue, value: SSAValue) -> None:
        assert isinstance(start, BlockArgument)
        terminator = start.block.last_op
        assert terminator
        terminator.operands[len(terminator.operands) + _index_from_end(start)] = value

    def captures(self, op: Operation) -> Sequence[SSAValue]:
        return ()


def _index_from_end(value: SSAValue) -> int:
    """-1 for the last result of an op or the last argument of a block, -2 for the one before, and so on."""
    if isinstance(value, OpResult):
        return value.index - len(value.op.results)
    assert isinstance(value, BlockArgument)
    return value.index - len(value.block.args)


class CountedLoop(Loop):
    """A loop that adds a step to each induction variable until that reaches its upper bound."""

    def may_trap(self, op: Operation, facts: Facts) -> Message | None:
        all_bounds = self.bounds(op, facts) or ()
        for bounds in all_bounds:
            if bounds.step.low <= 0:
                return Message("may never end, since its step may not be positive")
            if may_wrap(bounds):
                return Message("may never end, since its step may take {} past the greatest integer", bounds.variable)
        return may_run_long(all_bounds)

    def poison_sources(self, value: SSAValue, facts: Facts) -> Sequence[SSAValue] | None:
        if any(bounds.variable is value for bounds in self.bounds(definer(value), facts) or ()):
            return ()
        return super().poison_sources(value, facts)


def may_run_long(all_bounds: Sequence[Bounds]) -> Message | None:
    """A loop that is sure to end may still take years."""
    lengths = []
    for bounds in all_bounds:
        distances = [upper - lower for lower in bounds.lower for upper in bounds.upper]
        every_value = Linear(2 ** (integer_width(bounds.variable) or 64))
        lengths.append(min(distances, key=lambda distance: distance.high, default=every_value))
    return None if is_modest(*lengths) else Message("may run for very long")


def may_wrap(bounds: Bounds) -> bool:
    """Whether the last step can overflow, so that the variable passes the test again."""
    if bounds.step.high <= 1:
        return False
    if not bounds.upper:
        return True
    greatest = signed_range(integer_width(bounds.variable) or 64)[1]
    return min(upper.high for upper in bounds.upper) - 1 + bounds.step.high > greatest


class For(CountedLoop, CarryingLoop):
    """A counted loop with one induction variable, whose other block arguments are carried values."""

    def undefined_if_poison(self, op: Operation, facts: Facts) -> Sequence[SSAValue]:
        carried = len(op.regions[0].block.args) - 1
        return operands_of(op)[: len(op.operands) - carried]

    def source(self, value: SSAValue, facts: Facts) -> Provenance:
        is_induction_variable = isinstance(value, BlockArgument) and value.index == 0
        if is_induction_variable:
            return Root(Storage.UNKNOWN, value)
        op, index = definer(value), _index_from_end(value)
        return Choice([operands_of(op)[index], yielded(op)[0][index]])


class Guard(NamedTuple):
    """The ops with which a dialect skips a loop, and how the loop's lower bound compares with its upper if it runs."""

    branch: str
    terminator: str
    relation: str
    called: str


SCF_GUARD = Guard("scf.if", "scf.yield", "<", "an `scf.if`")
_SIGNED_PREDICATES = {"<": 2, "<=": 3}


def guard_loop(loop: Operation, lower: SSAValue | int, upper: SSAValue | int, guard: Guard = SCF_GUARD) -> Message:
    """Put a `For` inside an `if` on its bounds, and say so."""
    origin = unnamed_origin(loop)

    def value(bound: SSAValue | int) -> SSAValue:
        if isinstance(bound, SSAValue):
            return bound
        constant = make_op("arith.constant", (), [parse_attribute("index")], f"value = {bound} : index", origin=origin)
        insert_before(constant, loop)
        return constant.results[0]

    predicate = f"predicate = {_SIGNED_PREDICATES[guard.relation]} : i64"
    bounds = [value(lower), value(upper)]
    test = make_op("arith.cmpi", bounds, [parse_attribute("i1")], predicate, origin=origin)
    taken, skipped = Region(Block()), Region()
    branch = make_op(guard.branch, test.results, loop.result_types, origin=origin, regions=[taken, skipped])
    insert_before(test, loop)
    insert_before(branch, loop)
    for old, new in zip(loop.results, branch.results, strict=True):
        old.replace_all_uses_with(new)
    loop.detach()
    append(taken.block, loop)
    append(taken.block, make_op(guard.terminator, loop.results, origin=origin))
    if loop.results:
        skipped.add_block(Block())
        append(skipped.block, make_op(guard.terminator, _results_of_no_trips(loop, bounds[0]), origin=origin))
    shown = [Code(bound) if isinstance(bound, int) else bound for bound in (lower, upper)]
    return Message("Put the loop in {} on {} {} {}", Message(guard.called), shown[0], guard.relation, shown[1])


def _results_of_no_trips(loop: Operation, lower: SSAValue) -> list[SSAValue]:
    """The initial values. Before them, a loop may have one more result: the last value of its variable."""
    carried = len(loop.regions[0].block.args) - 1
    initial_values = list(operands_of(loop)[len(loop.operands) - carried :])
    return [lower, *initial_values] if len(loop.results) > carried else initial_values
