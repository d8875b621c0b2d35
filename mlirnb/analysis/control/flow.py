"""Control flow between the blocks of one region: order, dominance and natural loops.

A block's successors are those of its last op, and every edge is taken to be possible, so what dominates here does so
in every run. A natural loop is a header with all the blocks from which a branch back to it can be reached.

Blocks that the entry cannot reach are left out. A cycle with several ways in is no natural loop: `is_irreducible` says
that there is one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xdsl.ir import Block, BlockArgument, Operation, Region, SSAValue

from mlirnb.semantics.registry import model_of


def successors(block: Block) -> Sequence[Block]:
    last = block.last_op
    return tuple(last.successors) if last else ()


def incoming(value: SSAValue) -> Sequence[tuple[Block, SSAValue]] | None:
    """For a phi, or an argument that branches give a value: what it is when control comes from each block."""
    if isinstance(value.owner, Operation):
        return model_of(value.owner).incoming(value.owner)
    assert isinstance(value, BlockArgument)
    edges = []
    for use in value.block.uses:
        branch = use.operation
        passed = model_of(branch).successor_operands(branch, use.index)
        if passed is None or branch.parent is None:
            return None
        edges.append((branch.parent, passed[value.index]))
    return edges[::-1] or None


@dataclass(eq=False)
class NaturalLoop:
    """A cycle of blocks that is entered only at its header. A latch is a block that branches back to it."""

    header: Block
    latches: list[Block]
    blocks: dict[Block, None] = field(default_factory=dict)
    """With those of inner loops."""
    parent: "NaturalLoop | None" = None


class Flow:
    """The order, dominator tree and loops of a region's reachable blocks."""

    def __init__(self, region: Region) -> None:
        assert region.first_block
        self.order = _reverse_post_order(region.first_block)
        self.rank: dict[Block, float] = {block: rank for rank, block in enumerate(self.order)}
        self._predecessors = {block: [p for p in block.predecessors() if p in self.rank] for block in self.order}
        predecessors = [[int(self.rank[p]) for p in self._predecessors[block]] for block in self.order]
        parents = _immediate_dominators(predecessors)
        self.dominator = {self.order[node]: self.order[parent] for node, parent in parents.items() if node}
        """The immediate one of each block but the entry."""
        self._intervals = self._dominator_intervals(parents)
        self.innermost: dict[Block, NaturalLoop] = {}
        self.loops = self._find_loops()
        """Inner loops come before the loops around them."""

    def dominates(self, first: Block, second: Block) -> bool:
        """Whether every path to `second` goes through `first`. Any block dominates one that is never reached."""
        if second not in self._intervals:
            return True
        if first not in self._intervals:
            return False
        start, end = self._intervals[first]
        inner, _ = self._intervals[second]
        return start <= inner <= end

    @cached_property
    def is_irreducible(self) -> bool:
        return any(not self.dominates(target, block) for block in self.order for target in self.back_edges(block))

    @cached_property
    def _exits(self) -> list[Block]:
        """Where a path can end: at a block with no successor, or going round a cycle that has no way out."""
        last = [block for block in self.order if not successors(block)]
        can_leave = set(last)
        pending = list(last)
        for block in pending:
            pending += [earlier for earlier in self._predecessors[block] if earlier not in can_leave]
            can_leave.update(self._predecessors[block])
        return last + [block for block in self.order if block not in can_leave and self.back_edges(block)]

    def is_on_every_path(self, block: Block) -> bool:
        """Whether every path through the region runs the block."""
        return all(self.dominates(block, last) for last in self._exits)

    def back_edges(self, block: Block) -> list[Block]:
        """The block's successors that do not come after it in the order. Every cycle has such an edge."""
        return [target for target in successors(block) if self.rank[target] <= self.rank[block]]

    def add_preheader(self, loop: NaturalLoop, block: Block) -> None:
        """Take in a new block through which the loop is entered. Its half numbers spare renumbering the rest."""
        start, end = self._intervals[loop.header]
        self._intervals[block], self.rank[block] = (start - 0.5, end), self.rank[loop.header] - 0.5
        self.dominator[block], self.dominator[loop.header] = self.dominator[loop.header], block
        outer = loop.parent
        if outer:
            self.innermost[block] = outer
        while outer:
            outer.blocks[block] = None
            outer = outer.parent

    def blocks_of(self, loop: NaturalLoop) -> list[Block]:
        return sorted(loop.blocks, key=self.rank.__getitem__)

    def _dominator_intervals(self, parents: dict[int, int]) -> dict[Block, tuple[float, float]]:
        """Numbers the dominator tree in pre-order, so that a block dominates just those in its interval."""
        sizes = [1] * len(parents)
        for node in range(len(parents) - 1, 0, -1):
            sizes[parents[node]] += sizes[node]
        starts = [0] * len(parents)
        free = [1] * len(parents)  # for each node, the number that its next child gets
        for node in range(1, len(parents)):
            starts[node] = free[parents[node]]
            free[parents[node]] += sizes[node]
            free[node] = starts[node] + 1
        return {block: (s, s + size - 1) for block, s, size in zip(self.order, starts, sizes, strict=True)}

    def _find_loops(self) -> list[NaturalLoop]:
        """Later headers come first, so an inner loop claims its blocks before the loops around it can."""
        loops = []
        for header in reversed(self.order):
            latches = [p for p in self._predecessors[header] if self.dominates(header, p)]
            if not latches:
                continue
            loop, pending = NaturalLoop(header, list(dict.fromkeys(latches)), {header: None}), latches
            while pending:
                if (block := pending.pop()) not in loop.blocks:
                    loop.blocks[block] = None
                    pending += self._predecessors[block]
            for block in loop.blocks:
                inner = self.innermost.setdefault(block, loop)
                if inner is not loop and not inner.parent:
                    inner.parent = loop
            loops.append(loop)
        return loops


def _immediate_dominators(predecessors: list[list[int]]) -> dict[int, int]:
    """Each node's parent in the dominator tree, for nodes numbered in reverse post-order (Cooper, Harvey, Kennedy)."""
    parents = {0: 0}
    changed = True
    while changed:
        changed = False
        for node in range(1, len(predecessors)):
            common, *others = sorted((p for p in predecessors[node] if p in parents), reverse=True)
            for other in others:
                # Climb from both until they meet. The later node cannot dominate the earlier, so it climbs.
                while other != common:
                    if other > common:
                        other = parents[other]
                    else:
                        common = parents[common]
            if parents.get(node) != common:
                parents[node] = common
                changed = True
    return parents


def _reverse_post_order(entry: Block) -> list[Block]:
    order, seen, stack = [], {entry}, [(entry, reversed(successors(entry)))]
    while stack:
        block, rest = stack[-1]
        following = next((successor for successor in rest if successor not in seen), None)
        if following is None:
            order.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, reversed(successors(following))))
    return order[::-1]
