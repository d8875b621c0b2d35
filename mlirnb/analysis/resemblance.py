"""Matches the ops of two dumps of a log, which have no origins in common, by what they are and what they use.

Within each function, ops that are one of a kind in both dumps are paired first. Pairs then spread to like ops beside,
around and upstream of them, as in Heckel's diff. Names and numbers of values play no part, so renumbering is no change.
It is a guess where several ops are alike, and like `Lineage` it only decides what views show.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache

from xdsl.ir import BlockArgument, Operation, OpResult, SSAValue

from mlirnb.analysis.lineage import Lineage
from mlirnb.ir.attributes import symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.content import bare_content_of, content_of
from mlirnb.ir.llvm.form import is_debug_record, is_label
from mlirnb.ir.origin import line_of, place_of
from mlirnb.ir.traverse import definer

Key = Callable[[Operation], Hashable]

_DEPTH = 3
"""How far an op's signature follows its operands."""


class Resemblance(Lineage):
    """The `Lineage` of two dumps. Without `knows_metadata`, LLVM's metadata and attribute groups do not count."""

    def __init__(self, before: Operation, after: Operation, knows_metadata: bool) -> None:
        self.knows_metadata = knows_metadata
        self._bare = cache(bare_content_of)
        self._signatures: dict[tuple[Operation, int], int] = {}
        super().__init__(before, after)

    def _pair_ops(self) -> None:
        # A function that was not printed again is still on the same lines of the log.
        self._match(lambda op: (place_of(op), op.name) if line_of(op) else None)
        self._match_symbols()
        self._spread(self._match_unique(self._at_home(lambda op: self._signature(op, _DEPTH))), self._bare)
        self._spread(self._match_unique(self._at_home(self._bare_with_users)), self._bare)
        self._match(self._at_home(lambda op: None if is_label(op) else self._signature(op, _DEPTH)))
        self._spread(self._open_pairs(), self._bare)
        self._match(self._at_home(lambda op: None if is_label(op) else self._signature(op, 1)))
        self._match_unique(self._at_home(lambda op: self._bare(op) if op.operands else None))
        self._match_in_order(self._at_home(lambda op: self._bare(op) if op.operands else None))
        self._spread(self._open_pairs(), _kind)
        self._match(self._at_home(lambda op: op.name if op.regions or is_label(op) else None))

    def _match_symbols(self) -> None:
        """From the outside in, since an inner symbol is known by the module that it is in."""
        count = 0
        while count < len(self.later):
            count = len(self.later)
            self._match(lambda op: (self._home(op), symbol_name(op)) if _is_symbol(op) else None)

    def _at_home(self, key: Key) -> Key:
        """The key, for ops of the same function only."""

        def key_at_home(op: Operation) -> Hashable:
            own = None if _is_symbol(op) else key(op)
            return None if own is None else (self._home(op), own)

        return key_at_home

    def _signature(self, op: Operation, depth: int) -> int:
        """A hash of the op and of what computes its operands, this many ops back."""
        if (op, depth) not in self._signatures:
            operands = [self._value_signature(value, depth - 1) for value in operands_of(op)] if depth else []
            self._signatures[op, depth] = hash((self._bare(op), *operands))
        return self._signatures[op, depth]

    def _value_signature(self, value: SSAValue, depth: int) -> Hashable:
        if isinstance(value, BlockArgument):
            return value.index, definer(value).name
        assert isinstance(value, OpResult)
        return value.index, self._signature(value.op, depth)

    def _bare_with_users(self, op: Operation) -> Hashable:
        users = (hash(self._bare(use.operation)) for result in op.results for use in result.uses)
        return self._signature(op, 1), *sorted(users)

    def _match_unique(self, key: Key) -> list[Operation]:
        """Pairs the ops whose key no other single op has, and gives the old op of each pair."""
        old = {op: key(op) for op in self.old if op not in self.later}
        new = {op: key(op) for op in self.new if op not in self.earlier}
        in_old, in_new = Counter(old.values()), Counter(new.values())
        keys = {op: own for op, own in (old | new).items() if in_old[own] == 1 and in_new[own] == 1}
        self._match(keys.get)
        return [op for op in old if op in self.later]

    def _match_in_order(self, key: Key) -> None:
        """Pairs like ops in their order, where as many are left in one dump as in the other."""
        in_old = Counter(key(op) for op in self.old if op not in self.later)
        in_new = Counter(key(op) for op in self.new if op not in self.earlier)
        self._match(lambda op: own if in_old[own := key(op)] == in_new[own] else None)

    def _open_pairs(self) -> list[Operation]:
        """The old op of each pair that has a single op for a neighbour."""
        paired = (op for op in self.old if op in self.later)
        return [op for op in paired if any(old not in self.later for old, _ in _neighbours(op, self.later[op]))]

    def _spread(self, pending: list[Operation], key: Key) -> None:
        """Pairs the like neighbours of these old ops and of their partners, and then theirs."""
        for op in pending:
            for old, new in _neighbours(op, self.later[op]):
                if old not in self.later and new not in self.earlier and not _is_symbol(old) and key(old) == key(new):
                    self._pair(old, new)
                    pending.append(old)

    def _content(self, op: Operation) -> Hashable:
        return content_of(op) if self.knows_metadata else self._bare(op)

    def _is_successor(self, old: Operation | None, new: Operation) -> bool:
        """Where a new op stands around what a lost one held, it is taken to be that one, lowered."""
        if old is not None and old not in self.later and new not in self.earlier:
            return True
        return super()._is_successor(old, new)

    def _is_same(self, old: SSAValue, new: SSAValue) -> bool:
        """Likewise an operand stays the same if the op that gave it was replaced."""
        was_replaced = definer(old) not in self.later and definer(new) not in self.earlier
        if was_replaced and isinstance(old, BlockArgument) and isinstance(new, BlockArgument):
            return old.index == new.index
        # Another constant is another value.
        if was_replaced and isinstance(old, OpResult) and isinstance(new, OpResult) and new.op.operands:
            return bool(old.op.operands) and old.index == new.index
        return super()._is_same(old, new)


def _is_symbol(op: Operation) -> bool:
    return bool(symbol_name(op))


def _kind(op: Operation) -> Hashable:
    """Two ops of one kind in the same spot are one op that was rewritten. Two constants are not."""
    if not op.operands and not op.regions and not is_label(op):
        return op
    return op.name, *(text_of(result.type) for result in op.results if not op.regions)


def _neighbours(old: Operation, new: Operation) -> Iterator[tuple[Operation, Operation]]:
    """The ops that stand in the same relation to the two: as an operand's maker, as the parent, or as the next."""
    if is_debug_record(old):
        return
    yield from zip(map(definer, operands_of(old)), map(definer, operands_of(new)), strict=False)
    for relative in (Operation.parent_op, _op_before, _op_after):
        first, second = relative(old), relative(new)
        if first is not None and second is not None:
            yield first, second


def _op_before(op: Operation) -> Operation | None:
    """Debug records do not count, since one of the two dumps may lack them."""
    other = op.prev_op
    while other is not None and is_debug_record(other):
        other = other.prev_op
    return other


def _op_after(op: Operation) -> Operation | None:
    other = op.next_op
    while other is not None and is_debug_record(other):
        other = other.next_op
    return other
