"""The two kinds of loop behind one face: what is in it, what is sure to run, and where hoisted ops go."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from mlirnb.analysis.control.conditions import Conditions
from mlirnb.analysis.control.first_trip import FirstTripValues
from mlirnb.analysis.control.flow import Flow, NaturalLoop, incoming, successors
from mlirnb.analysis.control.program import Program
from mlirnb.analysis.control.trips import always_ends, must_end, surely_runs, trip_count
from mlirnb.analysis.memory.separation import DeclaredScopes
from mlirnb.ir.build import blocks_in, ops_in
from mlirnb.ir.message import Message, Role, Term, mention
from mlirnb.ir.origin import line_of, name_of
from mlirnb.ir.terms import loop_name
from mlirnb.ir.traverse import block_of, blocks_of, walk
from mlirnb.semantics.linear import Linear
from mlirnb.semantics.registry import model_of


class NotSureToRun(NamedTuple):
    """Why an op may not run on the loop's first trip."""

    reason: Message
    blocker: Operation | None = None
    unguarded: Operation | None = None
    """The loop, if the only question is whether it runs at all."""


def skipped_by(branch: Operation) -> NotSureToRun:
    return NotSureToRun(Message("{} may skip it", mention(branch)), branch)


class LoopBlock(NamedTuple):
    """A block of a loop, as the first trip meets it."""

    block: Block
    not_sure_to_run: NotSureToRun | None
    """`None` if the first trip is sure to reach the block, provided that the ops before it return."""
    in_inner_loop: bool = False


class Loop:
    """What `licm` asks of a loop, whether it is structured or built from branches."""

    program: Program
    name: Message
    entry: Operation
    """Where it starts: its op, its outermost wrapper, or the first op of its header."""
    ops: list[Operation]
    """All that is in it, at any depth, in an order in which a trip can run it."""
    opt_out: Operation | None
    """The op whose annotation switches LICM off for this loop."""
    unchanged: Mapping[SSAValue, SSAValue] = MappingProxyType({})
    """The values that it only hands on, each with the one from outside that an op uses instead once it has left."""

    @cached_property
    def blocks(self) -> set[Block | None]:
        return {op.parent for op in self.ops}

    @cached_property
    def declared_scopes(self) -> DeclaredScopes:
        return {scope: op for op in self.ops for scope in model_of(op).declared_scopes(op)}

    @cached_property
    def on_entry(self) -> Conditions:
        return Conditions(self.entry, self.program)

    @cached_property
    def first_values(self) -> FirstTripValues:
        return FirstTripValues(self.blocks, self.start_of, self.on_entry)

    def start_of(self, value: SSAValue) -> SSAValue | Linear | None:
        """For the loop's counter, or a value that it carries: what that is on the first trip."""
        raise NotImplementedError

    def first_trip(self) -> Iterator[LoopBlock]:
        """The loop's blocks in order, without those in the regions of its ops.

        A block that the first trip is sure to reach need not run on any other.
        """
        raise NotImplementedError

    def can_have_preheader(self) -> bool:
        """Whether there is, or can be, a place that runs just before the loop and only then."""
        raise NotImplementedError

    def preheader_end(self) -> Operation:
        """The op before which hoisted ops go. This adds a preheader to a loop that has none."""
        raise NotImplementedError


class StructuredLoop(Loop):
    """An op whose regions repeat, such as `scf.for`."""

    def __init__(self, op: Operation, program: Program) -> None:
        self.op, self.program, self.ops = op, program, walk(op)[1:]
        self.wrappers = model_of(op).wrappers(op)
        self.unchanged = model_of(op).handed_on_unchanged(op)
        self.entry = self.wrappers[-1] if self.wrappers else op
        self.opt_out = op if model_of(op).disables_licm(op) else None
        arguments = op.regions[0].blocks[0].args
        if arguments and program.bounds(op) is not None and name_of(arguments[0]):
            self.name = Term(Role.LOOP, op, "the {} loop", arguments[0])
        else:
            self.name = loop_name(op, Message("the loop on {}", op))

    @cached_property
    def blocks(self) -> set[Block | None]:
        """What a wrapper defines counts as defined in the loop."""
        return {op.parent for op in self.ops} | {block for wrapper in self.wrappers for block in blocks_of(wrapper)}

    def start_of(self, value: SSAValue) -> Linear | None:
        if not model_of(self.op).counts_upwards:
            return None
        for bounds in self.program.bounds(self.op) or ():
            if bounds.variable is value and len(bounds.lower) == 1:
                return bounds.lower[0]
        return None

    def first_trip(self) -> Iterator[LoopBlock]:
        first, *others = blocks_of(self.op)
        if surely_runs(self.op, self.program):
            yield LoopBlock(first, None)
        elif trip_count(self.op, self.program) == 0:
            yield LoopBlock(first, NotSureToRun(Message("{} never runs", self.name)))
        else:
            yield LoopBlock(first, NotSureToRun(Message("{} may run zero times", self.name), unguarded=self.op))
        for block in others:
            yield LoopBlock(block, NotSureToRun(Message("the body of {} may run zero times", self.name)))

    def can_have_preheader(self) -> bool:
        return True

    def preheader_end(self) -> Operation:
        return self.entry


class BranchLoop(Loop):
    """A natural loop of blocks and branches."""

    def __init__(self, loop: NaturalLoop, flow: Flow, program: Program) -> None:
        self.loop, self.flow, self.program = loop, flow, program
        self.order = flow.blocks_of(loop)
        self.ops = [inner for block in self.order for op in ops_in(block) for inner in walk(op)]
        self.entry = self.ops[0]
        branches = [latch.last_op for latch in loop.latches if latch.last_op]
        self.opt_out = next((branch for branch in branches if model_of(branch).disables_licm(branch)), None)
        self.name = loop_name(branches[0], Message("the loop on {}", next(filter(line_of, self.ops), self.ops[0])))

    def start_of(self, value: SSAValue) -> SSAValue | None:
        edges = incoming(value) if block_of(value) is self.loop.header else None
        starts = {start for source, start in edges or () if source not in self.loop.blocks}
        return starts.pop() if len(starts) == 1 else None

    def first_trip(self) -> Iterator[LoopBlock]:
        """A block is sure to run if every branch so far leads to it, and none has left the loop or gone round."""
        # Blocks further on that some branch has jumped to, each with the branch that chose that way.
        jumped_to: dict[Block, Operation] = {}
        # Those behind a way that the first trip does not take, each with the branch that goes the other way.
        avoided: dict[Block, Operation] = {}
        all_later: NotSureToRun | None = None
        for block in self.order:
            branch, in_inner_loop = block.last_op, self.flow.innermost[block] is not self.loop
            assert branch
            if block in avoided and block not in jumped_to:
                avoided |= dict.fromkeys(successors(block), avoided[block])
                yield LoopBlock(block, all_later or skipped_by(avoided[block]), in_inner_loop)
                continue
            jumped_to.pop(block, None)
            fork = next(iter(jumped_to.values()), None)
            own = skipped_by(fork) if fork else None
            yield LoopBlock(block, all_later or own, in_inner_loop)
            is_last = block is self.order[-1]
            targets = successors(block) if in_inner_loop or all_later or is_last else self._ways_on(block)
            if len(targets) < len(branch.successors):
                avoided |= dict.fromkeys(successors(block), branch)
            for target in targets:
                if target in self.loop.blocks and self.flow.rank[target] > self.flow.rank[block]:
                    jumped_to.setdefault(target, fork if fork and len(targets) == 1 else branch)
                elif not all_later:
                    all_later = self._may_end_trip(block, branch, target)

    def _ways_on(self, block: Block) -> Sequence[Block]:
        """The successors that the first trip may take from a block that it runs at most once."""
        assert block.last_op
        way = None if self.flow.is_irreducible else self.first_values.way_taken(block.last_op)
        return successors(block) if way is None else [successors(block)[way]]

    def _may_end_trip(self, block: Block, branch: Operation, target: Block) -> NotSureToRun | None:
        """Why no later block is sure to run, given an edge that leaves the loop or goes back."""
        if target is self.loop.header:
            return skipped_by(branch)
        if target not in self.loop.blocks:
            if self._passes_first_test(block):
                return None
            return NotSureToRun(Message("{} may leave the loop first", mention(branch)), branch)
        if always_ends(block, self.program) or must_end(block, self.program):
            return None
        return NotSureToRun(Message("the inner cycle through {} may never end", branch), branch)

    def _passes_first_test(self, block: Block) -> bool:
        counter = self.program.counter(self.loop)
        return counter is not None and counter.test is block and counter.exact and counter.passes > 0

    @cached_property
    def _entering(self) -> list[Operation]:
        """The branches that lead into the loop."""
        users = (use.operation for use in self.loop.header.uses)
        return list(dict.fromkeys(user for user in users if user.parent not in self.loop.blocks))[::-1]

    def _has_preheader(self) -> bool:
        return len(self._entering) == 1 and model_of(self._entering[0]).is_jump(self._entering[0])

    def can_have_preheader(self) -> bool:
        if self._has_preheader():
            return True
        header = self.loop.header
        return bool(self._entering) and all(model_of(branch).can_retarget(branch, header) for branch in self._entering)

    def preheader_end(self) -> Operation:
        if not self._has_preheader():
            preheader = model_of(self._entering[0]).make_preheader(self.loop.header, self._entering)
            self.flow.add_preheader(self.loop, preheader)
            assert preheader.last_op
            self._entering = [preheader.last_op]
        return self._entering[0]


def loops_inside_out(op: Operation, program: Program) -> Iterator[Loop]:
    """The loops in an op, each after those inside it, and made only then, so that it sees what they have hoisted."""
    for region in op.regions:
        blocks = blocks_in(region)
        for block in blocks:
            for child in ops_in(block):
                if not model_of(child).is_function and child.regions:  # asking for them may read a function
                    yield from loops_inside_out(child, program)
        if len(blocks) > 1:
            flow = program.flow(region)
            for loop in flow.loops:
                yield BranchLoop(loop, flow, program)
    if model_of(op).is_loop:
        yield StructuredLoop(op, program)
