"""The passes that have run without the log showing their result, and so may be behind the next change that it shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Suspect(NamedTuple):
    """A pass whose changes the log has not shown."""

    name: str
    function: str | None = None
    """The one that it ran on."""
    seen_since: frozenset[str] = frozenset()
    """For a pass on the module: the functions that have been printed since."""

    def may_have_changed(self, symbol: str) -> bool:
        return self.function in (None, symbol) and symbol not in self.seen_since


class Unseen:
    """Each method that reveals IR gives the suspects for it, the latest last, and then forgets them."""

    def __init__(self) -> None:
        self._on_function: defaultdict[str, list[str]] = defaultdict(list)
        self._on_module: dict[str, set[str]] = {}
        """For each pass, the functions that have been printed since."""

    def add(self, name: str, functions: Sequence[str]) -> None:
        """Without functions, it ran on the module."""
        if not functions:
            self._on_module.pop(name, None)
            self._on_module[name] = set()
        for function in functions:
            self._on_function[function] = [*self._on_function.pop(function, ()), name]

    def discard(self, name: str, functions: Sequence[str]) -> None:
        """Takes back the latest `add` of a pass, whose result the log has after all."""
        if not functions:
            self._on_module.pop(name, None)
        for function in functions:
            if self._on_function.get(function, [])[-1:] == [name]:
                self._on_function[function].pop()

    def reveal(self, functions: Iterable[str]) -> list[Suspect]:
        suspects = []
        for function in functions:
            for name, seen in self._on_module.items():
                if function not in seen:
                    suspects.append(Suspect(name, function))
                    seen.add(function)
            suspects += [Suspect(name, function) for name in self._on_function.pop(function, ())]
        return suspects

    def reveal_all(self) -> list[Suspect]:
        suspects = [Suspect(name, None, frozenset(seen)) for name, seen in self._on_module.items()]
        suspects += [Suspect(name, function) for function, names in self._on_function.items() for name in names]
        self._on_module.clear()
        self._on_function.clear()
        return suspects
