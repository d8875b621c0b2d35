"""The two kinds of loop behind one face: what is in it, what surely runs, and where hoisted ops go."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Block, Operation

from mlirnb.analysis.flow import Flow, NaturalLoop, successors
from mlirnb.analysis.program import Program
from mlirnb.analysis.trips import always_ends, surely_runs, trip_count
from mlirnb.ir.build import ops_in
from mlirnb.ir.origin import line_of, name_of
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.message import Message, mention
from mlirnb.semantics.registry import model_of


class Doubt(NamedTuple):
    """Why an op may not run on the loop's first trip."""

    reason: Message
    blocker: Operation | None = None
    unguarded: Operation | None = None
    """The loop, if the doubt is only whether it runs at all."""


class Loop:
    name: Message
    ops: list[Operation]
    """All that was in it at first, at any depth, in an order in which a trip can run it."""

    opt_out: Operation | None
    """The op whose annotation switches LICM off for this loop."""

    @cached_property
    def blocks(self) -> set[Block | None]:
        return {op.parent for op in self.ops}

    def sections(self) -> Iterator[tuple[Block, Doubt | None, bool]]:
        """Each block, any doubt that control gets there, and whether it is outside all inner loops."""
        raise NotImplementedError

    def entrance(self) -> Operation | None:
        """The op before which hoisted ops go; `None` if there can be no such place."""
        raise NotImplementedError


class StructuredLoop(Loop):
    def __init__(self, op: Operation, program: Program) -> None:
        self.op, self.program, self.ops = op, program, walk(op)[1:]
        self.opt_out = op if model_of(op).disables_licm(op) else None
        arguments = op.regions[0].blocks[0].args
        counted = arguments and program.bounds(op) is not None and name_of(arguments[0])
        self.name = Message("the {} loop", arguments[0]) if counted else Message("the loop on {}", op)

    def sections(self) -> Iterator[tuple[Block, Doubt | None, bool]]:
        first, *others = blocks_of(self.op)
        if surely_runs(self.op, self.program):
            yield first, None, True
        elif trip_count(self.op, self.program) == 0:
            yield first, Doubt(Message("{} never runs", self.name)), True
        else:
            yield first, Doubt(Message("{} may run zero times", self.name), unguarded=self.op), True
        for block in others:
            yield block, Doubt(Message("the body of {} may run zero times", self.name)), True

    def entrance(self) -> Operation:
        return self.op


class BranchLoop(Loop):
    def __init__(self, loop: NaturalLoop, flow: Flow, program: Program) -> None:
        self.loop, self.flow, self.program = loop, flow, program
        self.order = flow.blocks_of(loop)
        self.ops = [inner for block in self.order for op in ops_in(block) for inner in walk(op)]
        branches = (latch.last_op for latch in loop.latches if latch.last_op)
        self.opt_out = next((branch for branch in branches if model_of(branch).disables_licm(branch)), None)
        self.name = Message("the loop on {}", next(filter(line_of, self.ops), self.ops[0]))

    def sections(self) -> Iterator[tuple[Block, Doubt | None, bool]]:
        """A block surely runs if every branch so far leads to it, and none has left or gone round."""
        waiting: dict[Block, Operation] = {}
        final: Doubt | None = None
        for block in self.order:
            waiting.pop(block, None)
            fork = next(iter(waiting.values()), None)
            doubt = final or (Doubt(Message("{} may skip it", mention(fork)), fork) if fork else None)
            yield block, doubt, self.flow.innermost[block] is self.loop
            branch = block.last_op
            assert branch
            for target in successors(block):
                if target not in self.loop.blocks:
                    if not self._passes_first_test(block):
                        final = final or Doubt(Message("{} may leave the loop first", mention(branch)), branch)
                elif target is self.loop.header:
                    final = final or Doubt(Message("{} may skip it", mention(branch)), branch)
                elif self.flow.rank[target] > self.flow.rank[block]:
                    waiting.setdefault(target, branch if len(branch.successors) > 1 else fork or branch)
                elif not always_ends(block, self.program):
                    final = final or Doubt(Message("the inner cycle through {} may never end", branch), branch)

    def _passes_first_test(self, block: Block) -> bool:
        counter = self.program.counter(self.loop)
        return bool(counter and counter.test is block and counter.exact and counter.passes)

    def entrance(self) -> Operation | None:
        return self._entrance

    @cached_property
    def _entrance(self) -> Operation | None:
        header = self.loop.header
        uses = (use.operation for use in header.uses if use.operation.parent not in self.loop.blocks)
        entering: list[Operation] = list(dict.fromkeys(uses))[::-1]
        if len(entering) == 1 and model_of(entering[0]).is_jump(entering[0]):
            return entering[0]
        if not entering or not all(model_of(branch).can_retarget(branch, header) for branch in entering):
            return None
        preheader = model_of(entering[0]).make_preheader(header, entering)
        self.flow.add_preheader(self.loop, preheader)
        return preheader.last_op
