"""A piece of a printed module, and how two modules differ in their pieces."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_REFERENCE = re.compile(r'@([\w$.-]+|"[^"\n]*")')


@dataclass(eq=False)
class Part:
    """Whole lines of a printed module: a function, a declaration, or what stands between those."""

    text: str
    line: int = 0
    """On which the text starts. 0 for text that was made up."""
    symbol: str = ""
    """As it is printed, without the `@`."""
    has_body: bool = False
    """Whether it is a function that is defined here."""
    depth: int = 0
    """How many modules are around it."""
    is_detached: bool = False
    """It was printed apart from the module that it now stands in."""

    @cached_property
    def gist(self) -> str:
        """The text less all that differs between two printings of the same IR."""
        return self.text

    @property
    def gist_of_body(self) -> str:
        """For a function, the gist less its signature and attributes."""
        return self.gist

    @cached_property
    def ops(self) -> Counter[str]:
        """How many ops it has of each name."""
        return Counter()

    @cached_property
    def loops(self) -> int:
        return 0

    @property
    def references(self) -> set[str]:
        """The symbols that it names, as they are printed."""
        return set(_REFERENCE.findall(self.text))

    def says_the_same(self, other: "Part") -> bool:
        return self.text == other.text or self.gist == other.gist


class Edit(NamedTuple):
    """The parts of one symbol, or all those without one, in two modules. A side that lacks the symbol is empty."""

    symbol: str
    before: Sequence[Part]
    after: Sequence[Part]

    @property
    def is_of_function(self) -> bool:
        return any(part.has_body for part in (*self.before, *self.after))


def edits_between(before: Sequence[Part], after: Sequence[Part]) -> list[Edit]:
    """An edit for each symbol whose text differs in more than its numbering."""
    if len(before) == len(after):
        # A module with one function replaced shares all its other parts.
        unshared = [(old, new) for old, new in zip(before, after, strict=True) if old is not new]
        before, after = [old for old, _ in unshared], [new for _, new in unshared]
    old, new = _by_symbol(before), _by_symbol(after)
    edits = (Edit(symbol, old.get(symbol, ()), new.get(symbol, ())) for symbol in new | old)
    return [edit for edit in edits if _differs(edit)]


def _by_symbol(parts: Iterable[Part]) -> dict[str, list[Part]]:
    grouped = defaultdict(list)
    for part in parts:
        grouped[part.symbol].append(part)
    return dict(grouped)


def _differs(edit: Edit) -> bool:
    if len(edit.before) == len(edit.after) == 1:
        return not edit.before[0].says_the_same(edit.after[0])
    return "".join(part.gist for part in edit.before) != "".join(part.gist for part in edit.after)


def count_cycles(successors: Mapping[str, Sequence[str]]) -> int:
    """The loops among blocks, of which the first is the entry: the blocks that a path from it comes back to."""
    if not successors:
        return 0
    entry = next(iter(successors))
    headers, seen, on_path = set(), {entry}, {entry}
    stack = [(entry, iter(successors[entry]))]
    while stack:
        block, rest = stack[-1]
        following = next(rest, None)
        if following is None:
            on_path.remove(block)
            stack.pop()
        elif following in on_path:
            headers.add(following)
        elif following not in seen:
            seen.add(following)
            on_path.add(following)
            stack.append((following, iter(successors.get(following, ()))))
    return len(headers)
