"""Where the analyses keep their answers, so that those about one function can be dropped.

Each entry is filed under the function that its key is in when the entry is made. So an op that is erased later is
still found, and dropping a function costs only as much as was known of it. An analysis needs no code of its own for
this: it only has to get its tables from `Caches`.

A function learns about another only by looking up its symbol, and each such look-up is recorded. That is how the
callers are found. A caller loses all its entries, not only those that came from the callee.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar, cast

from xdsl.ir import Block, Operation, Region, SSAValue

from mlirnb.ir.traverse import block_of
from mlirnb.semantics.registry import model_of

Key = TypeVar("Key")
Value = TypeVar("Value")


class Cache(dict[Key, Value]):
    """A dict that files what is assigned to it. `update` and `setdefault` would go round that, so do not use them."""

    def __init__(self, caches: "Caches", function_of: Callable[[Key], Operation | None]) -> None:
        self._caches, self._function_of = caches, function_of

    def __setitem__(self, key: Key, value: Value) -> None:
        self._caches.store(self, key, value, self._function_of(key))


class Caches:
    """Makes the tables of one module's analyses, and knows which of their entries belong to which function."""

    def __init__(self) -> None:
        self._entries: defaultdict[Operation | None, list[tuple[dict[object, object], object]]] = defaultdict(list)
        self._functions: dict[Block, Operation | None] = {}
        self._users: defaultdict[Operation, dict[Operation | None, None]] = defaultdict(dict)
        self.observers: list[Callable[[Operation | None], None]] = []
        """Each is told of every edited function. They keep what a function knows of its callers."""

    def by_op(self) -> Cache[Operation, Value]:
        return Cache(self, self.function_of_op)

    def by_value(self) -> Cache[SSAValue, Value]:
        return Cache(self, self.function_of_value)

    def by_block(self) -> Cache[Block, Value]:
        return Cache(self, self._function_of_block)

    def by_region(self) -> Cache[Region, Value]:
        return Cache(self, lambda region: self._function_of_block(region.first_block))

    def store(self, table: dict[Key, Value], key: Key, value: Value, function: Operation | None) -> None:
        """Put an entry in a table until the function is invalidated. `None` stands for the code outside functions."""
        dict.__setitem__(table, key, value)
        self._entries[function].append((cast("dict[object, object]", table), key))

    def record_use(self, user: Operation, definition: Operation) -> None:
        """Note that what is known of the function around `user` may depend on a symbol's definition."""
        function, users = self.function_of_op(user), self._users[definition]
        if function not in users:
            self.store(users, function, None, function)

    def invalidate(self, function: Operation | None) -> None:
        """Drop the entries of the function, and of each function that uses or contains it, however indirectly."""
        for observer in self.observers:
            observer(function)
        pending: list[Operation | None] = [function]
        seen = set(pending)
        for stale in pending:
            if stale is not None:
                dependents = set(self._users.get(stale, ()))
                if enclosing := self._function_of_block(stale.parent):
                    dependents.add(enclosing)
                pending += dependents - seen
                seen |= dependents
        for stale in pending:
            for table, key in self._entries.pop(stale, ()):
                table.pop(key, None)

    def function_of_op(self, op: Operation) -> Operation | None:
        return op if model_of(op).is_function else self._function_of_block(op.parent)

    def function_of_value(self, value: SSAValue) -> Operation | None:
        return self._function_of_block(block_of(value))

    def _function_of_block(self, block: Block | None) -> Operation | None:
        """Climbs only as far as a block whose function is known, so that a deep nest is climbed once."""
        if block and (known := self._functions.get(block)):
            return known
        function, climbed = None, []
        while block is not None:
            if block in self._functions:
                function = self._functions[block]
                break
            climbed.append(block)
            owner = block.parent_op()
            if owner is None or model_of(owner).is_function:
                function = owner
                break
            block = owner.parent
        for inner in climbed:
            self.store(self._functions, inner, function, function)
        return function
