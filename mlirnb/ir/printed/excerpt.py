"""Cuts one function out of a printed LLVM module, with all that it needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from mlirnb.ir.llvm.syntax import NAME
from mlirnb.ir.printed.llvm import split_llvm

_DEFINED = re.compile(rf"([@%$]{NAME}|!\d+) = ")
_USED = re.compile(rf"[@%$]{NAME}|!\d+")
_UNIT_LIST = re.compile(r", (?:enums|retainedTypes|globals|imports|macros): !\d+")
_DISCARDABLE = re.compile(r"(?m)^define (?:internal|private|linkonce|available_externally)")


class Cutter:
    """Indexes the module once, so that each excerpt costs only its own size."""

    def __init__(self, text: str) -> None:
        self._pieces: list[str] = []
        self._positions: dict[str, int] = {}
        self._shared: list[int] = []
        """The pieces that define no name, such as the target, which every excerpt has."""
        self._callers: defaultdict[int, list[int]] = defaultdict(list)
        """Only of functions that LLVM drops when nothing calls them."""
        functions = []
        for part in split_llvm(text, 1):
            if part.symbol:
                functions.append(len(self._pieces))
                self._add(f"@{part.symbol}", part.text)
            else:
                self._add_lines(part.text)
        discardable = {at for at in functions if _DISCARDABLE.search(self._pieces[at])}
        for caller in functions:
            for callee in discardable.intersection(self._used_by(caller)):
                self._callers[callee].append(caller)

    def _add_lines(self, text: str) -> None:
        for line in filter(None, text.split("\n")):
            if "!DICompileUnit(" in line:  # its lists lead to nearly all other debug info
                line = _UNIT_LIST.sub("", line)
            defined = _DEFINED.match(line)
            self._add(defined[1] if defined else None, f"{line}\n")

    def _add(self, name: str | None, piece: str) -> None:
        if name:
            self._positions[name] = len(self._pieces)
        else:
            self._shared.append(len(self._pieces))
        self._pieces.append(piece)

    def excerpt(self, symbol: str) -> str | None:
        """A module with the function, what it refers to, and the callers that keep it alive."""
        at = self._positions.get(f"@{symbol}", self._positions.get(f'@"{symbol}"'))
        if at is None:
            return None
        roots = _closure([at], self._callers.__getitem__)
        return "".join(self._pieces[kept] for kept in sorted(_closure([*roots, *self._shared], self._used_by)))

    def _used_by(self, at: int) -> list[int]:
        names = _USED.findall(self._pieces[at])
        names += [f"${name[1:]}" for name in names if name.startswith("@")]  # a bare `comdat` is its owner's namesake
        return [self._positions[name] for name in names if name in self._positions]


def _closure(start: Iterable[int], following: Callable[[int], Iterable[int]]) -> set[int]:
    reached = set(start)
    pending = list(reached)
    while pending:
        found = set(following(pending.pop())) - reached
        reached |= found
        pending += found
    return reached
