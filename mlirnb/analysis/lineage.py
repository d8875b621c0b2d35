"""Matches the ops of two stages by origin, so that renumbering and reprinting are no change."""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from functools import cached_property

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.ir.attributes import entry_texts, symbol_name, text_of
from mlirnb.ir.build import operands_of, ops_in
from mlirnb.ir.origin import origin_of, place_of
from mlirnb.ir.traverse import ancestors, blocks_of, children, definer, walk

_NUMBERED = re.compile(r"(?<=[#!])\d+")


def _content(op: Operation) -> Hashable:
    texts = {**entry_texts(op.properties), **entry_texts(op.attributes)}
    types = tuple(text_of(value.type) for value in (*op.results, *(a for b in blocks_of(op)[:1] for a in b.args)))
    # LLVM renumbers attribute groups and metadata as it prints.
    return (
        op.name,
        frozenset((k, _NUMBERED.sub("", v) if k in ("form", "metadata") else v) for k, v in texts.items()),
        types,
    )


class Lineage:
    """`later` gives each old op that survives its new self, and `earlier` the reverse."""

    def __init__(self, before: Operation, after: Operation) -> None:
        self.later: dict[Operation, Operation] = {before: after}
        self.earlier: dict[Operation, Operation] = {after: before}
        self.old, self.new = walk(before), walk(after)
        self._match(lambda op: place_of(op)[0] and (place_of(op), _content(op)))
        self._match(lambda op: place_of(op)[0] and (place_of(op), op.name))
        self._match(self._symbol)
        # Folders drop the locations of the constants that they keep.
        self._match(lambda op: (self._home(op), _content(op)), only_unplaced=True)

    def _symbol(self, op: Operation) -> Hashable:
        name = symbol_name(op) if op.regions else None
        return (self._home(op), name) if name else None

    def _home(self, op: Operation) -> Operation | None:
        """The function or module around the op, as it is after the pass. Its name would not do: two may share one."""
        for outer in ancestors(op):
            if symbol_name(outer) or outer.name == "builtin.module":
                return self.later.get(outer, outer)
        return None

    def _match(self, key: Callable[[Operation], Hashable], only_unplaced: bool = False) -> None:
        waiting: defaultdict[Hashable, deque[Operation]] = defaultdict(deque)
        for op in self.old:
            if op not in self.later and (name := key(op)):
                waiting[name].append(op)
        for op in self.new:
            if op not in self.earlier and not (only_unplaced and place_of(op)[0]) and (queue := waiting.get(key(op))):
                old = queue.popleft()
                self.later[old], self.earlier[op] = op, old

    def is_rewritten(self, op: Operation) -> bool:
        """For a new op that has an old self."""
        old = self.earlier[op]
        if _content(op) != _content(old) or len(op.operands) != len(old.operands):
            return True
        return not all(map(self._is_same, operands_of(old), operands_of(op)))

    def _is_same(self, old: SSAValue, new: SSAValue) -> bool:
        assert isinstance(old, OpResult | BlockArgument) and isinstance(new, OpResult | BlockArgument)
        if type(old) is not type(new) or old.index != new.index:
            return False
        maker, heir = definer(old), definer(new)
        if isinstance(old, BlockArgument) and origin_of(old).line and origin_of(old) == origin_of(new):
            return True
        # An op that was lowered in place still gives the same value.
        return (
            self.later[maker] is heir
            if maker in self.later
            else heir not in self.earlier and place_of(maker) == place_of(heir)
        )

    @cached_property
    def moved(self) -> set[Operation]:
        """New ops that are under another op than before, or out of order with most of their siblings."""
        moved: set[Operation] = set()
        for parent in self.new:
            if not parent.regions:
                continue
            kept = [op for op in children(parent) if op in self.earlier]
            homes = [self.earlier[op].parent_op() for op in kept]
            # Where a pass replaced the parent, as in lowering a loop, its body has not moved.
            stayed = [op for op, home in zip(kept, homes, strict=True) if self._is_successor(home, parent)]
            order = [self._positions[self.earlier[op]] for op in stayed]
            moved.update(set(kept) - {stayed[at] for at in _longest_rising(order)})
            moved.update(self._changed_block(parent))
        return moved

    def _is_successor(self, old: Operation | None, new: Operation) -> bool:
        if old is None or old in self.later:
            return old is not None and self.later[old] is new
        return place_of(old) == place_of(new) or self._is_successor(old.parent_op(), new)

    def _changed_block(self, parent: Operation) -> list[Operation]:
        """Ops that now come before another surviving terminator than they did."""
        strays = []
        for block in blocks_of(parent):
            home = block.last_op and self.earlier.get(block.last_op)
            for op in (
                ops_in(block)
                if home and block.parent and block.parent.first_block is not block.parent.last_block
                else ()
            ):
                old = self.earlier.get(op)
                if home and old and old.parent and old.parent is not home.parent and old.parent.last_op in self.later:
                    strays.append(op)
        return strays

    @cached_property
    def _positions(self) -> dict[Operation, int]:
        return {op: position for position, op in enumerate(self.old)}


def _longest_rising(numbers: list[int]) -> list[int]:
    """The positions of a longest rising subsequence."""
    tails: list[int] = []
    ends: list[int] = []
    previous: list[int | None] = []
    for at, number in enumerate(numbers):
        length = bisect_left(tails, number)
        previous.append(ends[length - 1] if length else None)
        tails[length : length + 1], ends[length : length + 1] = [number], [at]
    chain, last = [], ends[-1] if ends else None
    while last is not None:
        chain.append(last)
        last = previous[last]
    return chain
