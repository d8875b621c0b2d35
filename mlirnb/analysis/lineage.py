"""Matches the ops of two stages by origin, so that renumbering and reprinting are no change.

Every op keeps the line and column that it came from through a pass. Ops are paired in rounds, from the surest sign
to the weakest: the same place and content, the same place and name, the same symbol, and last, for a new op with no
place, the same content in the same function. Each op is paired at most once, and equals are paired in source order.

The result only decides what views show as kept, moved or rewritten; no pass relies on it. It leaves out an op that
became another kind of op, which counts as removed and added, and all but the first copy of a duplicated op.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from functools import cached_property

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import blocks_in, operands_of, ops_in
from mlirnb.ir.content import content_of
from mlirnb.ir.origin import origin_of, place_of
from mlirnb.ir.traverse import ancestors, children, definer, walk
from mlirnb.semantics.registry import model_of


def _has_place(op: Operation) -> bool:
    return origin_of(op).line != 0


def _by_place_and_name(ops: list[Operation]) -> dict[Hashable, list[Operation]]:
    groups: defaultdict[Hashable, list[Operation]] = defaultdict(list)
    for op in filter(_has_place, ops):
        groups[place_of(op), op.name].append(op)
    return groups


class Lineage:
    """`later` gives each old op that survives its new self, and `earlier` the reverse."""

    knows_metadata = True
    """Whether both stages have all their metadata, so that a difference in it is the pass's doing."""

    def __init__(self, before: Operation, after: Operation) -> None:
        self.later: dict[Operation, Operation] = {before: after}
        self.earlier: dict[Operation, Operation] = {after: before}
        self.old, self.new = walk(before), walk(after)
        self._pair_ops()

    def _pair_ops(self) -> None:
        self._match_by_place()
        self._match(self._symbol)
        # Folders drop the locations of the constants that they keep.
        unplaced = [op for op in self.new if not _has_place(op)]
        self._match_among(lambda op: (self._home(op), content_of(op)), self.old, unplaced)

    def _match_by_place(self) -> None:
        """Contents are costly to compare, and matter only where there is a choice."""
        namesakes = _by_place_and_name(self.old[1:])
        for key, new in _by_place_and_name(self.new[1:]).items():
            old = namesakes.get(key, [])
            if len(old) == len(new) == 1:
                self._pair(old[0], new[0])
            elif old:
                self._match_among(content_of, old, new)
                self._match_among(lambda op: op.name, old, new)

    def _symbol(self, op: Operation) -> Hashable:
        name = symbol_name(op) if op.regions else None
        return (self._home(op), name) if name else None

    def _home(self, op: Operation) -> Operation | None:
        """The function or module around the op, as it is after the pass. Its name would not do: two may share one."""
        for outer in ancestors(op):
            if symbol_name(outer) or model_of(outer).is_symbol_table(outer):
                return self.later.get(outer, outer)
        return None

    def _match(self, key: Callable[[Operation], Hashable]) -> None:
        self._match_among(key, self.old, self.new)

    def _match_among(self, key: Callable[[Operation], Hashable], old: list[Operation], new: list[Operation]) -> None:
        """Pair the ops that are still single and have equal keys. A key of `None` matches nothing."""
        singles = [op for op in new if op not in self.earlier]
        if not singles:
            return
        waiting: defaultdict[Hashable, deque[Operation]] = defaultdict(deque)
        for op in old:
            if op not in self.later and (name := key(op)):
                waiting[name].append(op)
        for op in singles:
            if queue := waiting.get(key(op)):
                self._pair(queue.popleft(), op)

    def _pair(self, old: Operation, new: Operation) -> None:
        self.later[old], self.earlier[new] = new, old

    def _content(self, op: Operation) -> Hashable:
        return content_of(op)

    def is_rewritten(self, op: Operation) -> bool:
        """Whether a new op differs from its old self, which it must have, in its content or its operands."""
        old = self.earlier[op]
        if self._content(op) != self._content(old) or len(op.operands) != len(old.operands):
            return True
        return not all(map(self._is_same, operands_of(old), operands_of(op)))

    def _is_same(self, old: SSAValue, new: SSAValue) -> bool:
        """Whether the new value is what became of the old one."""
        assert isinstance(old, OpResult | BlockArgument) and isinstance(new, OpResult | BlockArgument)
        if type(old) is not type(new) or old.index != new.index:
            return False
        maker, heir = definer(old), definer(new)
        if isinstance(old, BlockArgument) and origin_of(old).line and origin_of(old) == origin_of(new):
            return True
        if maker in self.later:
            return self.later[maker] is heir
        # An op that was lowered in place still gives the same value.
        return heir not in self.earlier and place_of(maker) == place_of(heir)

    @cached_property
    def moved(self) -> set[Operation]:
        """New ops that are under another op than before, or out of order with most of their siblings."""
        moved: set[Operation] = set()
        for parent in self.new:
            if not parent.regions:
                continue
            kept = [op for op in children(parent) if op in self.earlier]
            # Where a pass replaced the parent, as in lowering a loop, its body has not moved.
            stayed = [op for op in kept if self._is_successor(self.earlier[op].parent_op(), parent)]
            order = [self._positions[self.earlier[op]] for op in stayed]
            in_order = {stayed[at] for at in _longest_rising(order)}
            moved.update(op for op in kept if op not in in_order)
            for region in parent.regions:
                if region.first_block is not region.last_block:
                    moved.update(op for block in blocks_in(region) for op in self._came_from_other_blocks(block))
        return moved

    def _is_successor(self, old: Operation | None, new: Operation) -> bool:
        """Whether `new` is what became of `old`, or, if that is gone, of the ops around it."""
        if old is None:
            return False
        if old in self.later:
            return self.later[old] is new
        return place_of(old) == place_of(new) or self._is_successor(old.parent_op(), new)

    def _came_from_other_blocks(self, block: Block) -> list[Operation]:
        """The block's ops that were in another block which still exists. A block is known by its terminator."""
        if block.last_op is None or block.last_op not in self.earlier:
            return []
        old_block = self.earlier[block.last_op].parent
        strays = []
        for op in ops_in(block):
            home = self.earlier[op].parent if op in self.earlier else None
            if home is not None and home is not old_block and home.last_op in self.later:
                strays.append(op)
        return strays

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.old)}


def _longest_rising(numbers: list[int]) -> list[int]:
    """The positions of a longest rising subsequence, last first, by patience sorting."""
    # For each length, where the subsequence with the least last number ends.
    ends: list[int] = []
    previous: list[int | None] = []
    for at, number in enumerate(numbers):
        length = bisect_left(ends, number, key=numbers.__getitem__)
        previous.append(ends[length - 1] if length else None)
        if length == len(ends):
            ends.append(at)
        else:
            ends[length] = at
    chain = []
    last = ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = previous[last]
    return chain
