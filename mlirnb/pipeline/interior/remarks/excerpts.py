"""Stands a function's excerpt in for its module, so that a cause or a trial costs only the function's size.

LLVM may treat a function otherwise when the rest of its module is gone. So an excerpt is used only if LLVM says the
very same of the function in it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mlirnb.errors import Error
from mlirnb.ir.printed.excerpt import Cutter
from mlirnb.pipeline.interior.remarks.statements import Statement, read_statements
from mlirnb.pipeline.interior.rerun import Rerun

MAX_CHARACTERS = 8_000_000
"""Of all the excerpts for one stage together."""
_LEAST_CHARGE = 80_000
"""For each, since its runs take time to start however small it is."""


class Excerpt(NamedTuple):
    """The passes on a part of the module."""

    rerun: Rerun
    numbers: dict[int, int]
    """For each pass that spoke of the function in the whole module, its number here."""


class Excerpts:
    """Each is made when first asked for, so the budget goes to the functions that are shown."""

    def __init__(self, whole: Rerun, statements: Sequence[Statement]) -> None:
        self._whole = whole
        self._not_inlined = {said.callee for said in statements if said.callee and said.verdict == "missed"}
        self._said_of: defaultdict[str | None, list[Statement]] = defaultdict(list)
        for said in statements:
            self._said_of[said.function].append(said)
        self._made: dict[str | None, Excerpt | None] = {}
        self._budget = MAX_CHARACTERS

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self._whole.text, self._not_inlined)

    def of(self, symbol: str | None) -> Excerpt | None:
        """`None` where the whole module has to serve."""
        if symbol not in self._made:
            self._made[symbol] = self._make(symbol) if symbol and self._budget > 0 else None
        return self._made[symbol]

    def _make(self, symbol: str) -> Excerpt | None:
        text = self._cutter.excerpt(symbol)
        if not text:
            return None
        if 2 * len(text) > len(self._whole.text):
            self._budget -= len(text) // 10  # the cut alone, which costs about a tenth of the runs
            return None
        rerun = replace(self._whole, text=text)
        try:
            here = [said for said in read_statements(rerun) if said.function == symbol]
        except Error:
            here = []
        self._budget -= max(len(text), _LEAST_CHARGE)  # only now, so that an interrupt costs nothing
        in_whole = self._said_of[symbol]
        if list(map(_gist, in_whole)) != list(map(_gist, here)):
            return None
        return Excerpt(rerun, {said.number: own.number for said, own in zip(in_whole, here, strict=True)})


def _gist(said: Statement) -> Statement:
    """Without what depends on the other functions: the pass's number, and the cost of inlining."""
    return replace(said, text=said.text_without_cost, number=0, sweep=0)
