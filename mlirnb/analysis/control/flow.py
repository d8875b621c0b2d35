"""Control flow between the blocks of one region: order, dominance and natural loops."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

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
    header: Block
    latches: list[Block]
    blocks: dict[Block, None] = field(default_factory=dict)
    """With those of inner loops."""
    parent: "NaturalLoop | None" = None


class Flow:
    """Blocks that the entry cannot reach are left out. So are irreducible cycles: they are no natural loops."""

    def __init__(self, region: Region) -> None:
        assert region.first_block
        self.order = _reverse_post_order(region.first_block)
        self.rank: dict[Block, float] = {block: rank for rank, block in enumerate(self.order)}
        self._predecessors = {block: [p for p in block.predecessors() if p in self.rank] for block in self.order}
        self._intervals = self._dominator_intervals()
        self.innermost: dict[Block, NaturalLoop] = {}
        self.loops = self._find_loops()
        """Inner loops come before the loops around them."""

    def dominates(self, first: Block, second: Block) -> bool:
        """Every block dominates one that is never reached."""
        if first not in self._intervals or second not in self._intervals:
            return second not in self._intervals
        (start, end), (inner, _) = self._intervals[first], self._intervals[second]
        return start <= inner <= end

    @cached_property
    def is_irreducible(self) -> bool:
        return any(not self.dominates(target, block) for block in self.order for target in self.back_edges(block))

    @cached_property
    def _exits(self) -> list[Block]:
        return [block for block in self.order if not successors(block)]

    def is_on_every_path(self, block: Block) -> bool:
        return all(self.dominates(block, last) for last in self._exits)

    def back_edges(self, block: Block) -> list[Block]:
        return [target for target in successors(block) if self.rank[target] <= self.rank[block]]

    def add_preheader(self, loop: NaturalLoop, block: Block) -> None:
        start, end = self._intervals[loop.header]
        self._intervals[block], self.rank[block] = (start - 0.5, end), self.rank[loop.header] - 0.5
        outer = loop.parent
        if outer:
            self.innermost[block] = outer
        while outer:
            outer.blocks[block] = None
            outer = outer.parent

    def blocks_of(self, loop: NaturalLoop) -> list[Block]:
        return sorted(loop.blocks, key=self.rank.__getitem__)

    def _dominator_intervals(self) -> dict[Block, tuple[float, float]]:
        """Cooper, Harvey and Kennedy's iteration, then a numbering of the tree that makes each query O(1)."""
        predecessors = [[int(self.rank[p]) for p in self._predecessors[block]] for block in self.order]
        parents: list[Any] = [0] + [None] * (len(self.order) - 1)
        changed = True
        while changed:
            changed = False
            for node in range(1, len(parents)):
                common, *others = sorted((p for p in predecessors[node] if parents[p] is not None), reverse=True)
                for other in others:
                    while other != common:
                        other, common = (parents[other], common) if other > common else (other, parents[common])
                changed |= parents[node] != common
                parents[node] = common
        sizes = [1] * len(parents)
        for node in range(len(parents) - 1, 0, -1):
            sizes[parents[node]] += sizes[node]
        starts, free = [0] * len(parents), [1] * len(parents)
        for node in range(1, len(parents)):
            starts[node] = free[parents[node]]
            free[parents[node]] += sizes[node]
            free[node] = starts[node] + 1
        return {block: (s, s + size - 1) for block, s, size in zip(self.order, starts, sizes, strict=True)}

    def _find_loops(self) -> list[NaturalLoop]:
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
