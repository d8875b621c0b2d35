"""The places that control reaches just after a loop, where sunk ops go."""

from collections import defaultdict

from xdsl.ir import Block, Operation

from mlirnb.ir.build import ops_in
from mlirnb.passes.licm.loops import BranchLoop, Loop, StructuredLoop
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of


class Exit:
    """One way out of a loop."""

    def can_take_ops(self) -> bool:
        """Whether there is, or can be, a place that runs just after the loop is left this way, and only then."""
        raise NotImplementedError

    def start(self) -> Operation:
        """The op before which sunk ops go. This adds a block to an exit that has none of its own."""
        raise NotImplementedError


class StructuredExit(Exit):
    """The end of a structured loop."""

    def __init__(self, loop: Operation) -> None:
        self.loop = loop

    def can_take_ops(self) -> bool:
        return self.loop.next_op is not None

    def start(self) -> Operation:
        assert self.loop.next_op
        return self.loop.next_op


class BranchExit(Exit):
    """The edges from a loop of branches to one block outside it."""

    def __init__(self, branches: list[Operation], target: Block) -> None:
        self.branches = branches
        self._index = list(branches[0].successors).index(target)

    @property
    def target(self) -> Block:
        """Read anew each time, since the next loop may have put its preheader on these edges."""
        return self.branches[0].successors[self._index]

    def is_dedicated(self) -> bool:
        """Whether nothing but these edges leads to the target."""
        own = set(self.branches)
        return all(edge.operation in own for edge in self.target.uses)

    def can_take_ops(self) -> bool:
        if self.is_dedicated() and model_of(_first_free_op(self.target)) is not UNDESCRIBED:
            return True  # an op that nobody described, such as a `cleanuppad`, may have to stay first
        return all(model_of(branch).can_retarget(branch, self.target) for branch in self.branches)

    def start(self) -> Operation:
        if not self.is_dedicated():
            model_of(self.branches[0]).make_preheader(self.target, self.branches, "exit")
        return _first_free_op(self.target)


def _first_free_op(block: Block) -> Operation:
    """The first op after the block's label, phis and the like."""
    return next(op for op in ops_in(block) if not model_of(op).fixed or op is block.last_op)


def exits_of(loop: Loop) -> list[Exit]:
    if isinstance(loop, StructuredLoop):
        return [StructuredExit(loop.op)]
    assert isinstance(loop, BranchLoop)
    return list(branch_exits_of(loop))


def branch_exits_of(loop: BranchLoop) -> list[BranchExit]:
    leaving: defaultdict[Block, list[Operation]] = defaultdict(list)
    for block in loop.order:
        branch = block.last_op
        assert branch
        for target in dict.fromkeys(branch.successors):
            if target not in loop.loop.blocks:
                leaving[target].append(branch)
    return [BranchExit(branches, target) for target, branches in leaving.items()]
