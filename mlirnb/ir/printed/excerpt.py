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
_LOCAL_FUNCTION = re.compile(r"(?m)^define (?:internal|private) ")
_RETURNS_NOTHING = re.compile(r"(?m)^define [^@\n]*\bvoid @")
_LOCAL_VARIABLE = re.compile(rf"@{NAME} = (?:internal|private) (?:[\w()]+ )*?global ")


class Cutter:
    """Indexes the module once, so that each excerpt costs only its own size."""

    def __init__(self, text: str, not_inlined: Iterable[str]) -> None:
        """`not_inlined` are the symbols of the functions to which LLVM leaves a call."""
        self._pieces: list[str] = []
        self._positions: dict[str, int] = {}
        self._shared: list[int] = []
        """The pieces that define no name, such as the target, which every excerpt has."""
        self._functions: dict[int, str] = {}
        """The name of each, by its position."""
        for part in split_llvm(text, 1):
            if part.symbol:
                self._functions[len(self._pieces)] = f"@{part.symbol}"
                self._add(f"@{part.symbol}", part.text)
            else:
                self._add_lines(part.text)
        symbols = {at for name, at in self._positions.items() if name.startswith("@")}
        self._users: defaultdict[int, set[int]] = defaultdict(set)
        for user in symbols:
            for used in symbols.intersection(self._used_by(user)):
                self._users[used].add(user)
        self._discardable = {at for at in self._functions if _DISCARDABLE.search(self._pieces[at])}
        self._local_functions = {at for at in self._discardable if _LOCAL_FUNCTION.search(self._pieces[at])}
        still_called = self._local_functions.intersection(map(self._position_of, not_inlined))
        self._set_by_users = {at for at in symbols if _LOCAL_VARIABLE.match(self._pieces[at])}
        """Local variables, and local functions with a result. LLVM infers their values from all their uses."""
        self._set_by_users |= {at for at in still_called if not _RETURNS_NOTHING.search(self._pieces[at])}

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
        """A module with the function, what it refers to, and all from which LLVM learns about those."""
        at = self._position_of(symbol)
        if at is None:
            return None
        kept = _closure([*_closure([at], self._keepers), *self._shared], self._needed_by)
        return "".join(self._pieces[position] for position in sorted(kept)) + self._other_uses(kept)

    def _position_of(self, symbol: str) -> int | None:
        return self._positions.get(f"@{symbol}", self._positions.get(f'@"{symbol}"'))

    def _keepers(self, at: int) -> list[int]:
        """The callers of a function that LLVM drops when nothing calls it."""
        return [user for user in self._users[at] if user in self._functions] if at in self._discardable else []

    def _needed_by(self, at: int) -> list[int]:
        """Without some user, LLVM might take a value for a constant that is none, or miss that it is one."""
        users = _closure(self._users[at], self._keepers) if at in self._set_by_users else ()
        return [*self._used_by(at), *users]

    def _other_uses(self, kept: set[int]) -> str:
        """Stands for the users that were left out. LLVM would otherwise fit a local function to its remaining calls."""
        shared = [at for at in sorted(kept & self._local_functions) if not self._users[at] <= kept]
        if not shared:
            return ""
        pointers = ", ".join(f"ptr {self._functions[at]}" for at in shared)
        return f'@llvm.compiler.used = appending global [{len(shared)} x ptr] [{pointers}], section "llvm.metadata"\n'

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
