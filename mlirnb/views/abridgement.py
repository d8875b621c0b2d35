"""Chooses the functions that a folded view lists, so that a large module is not printed to show a few rows of it."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from xdsl.ir import Block, Operation

from mlirnb.ir.listing import Listing
from mlirnb.ir.traverse import ancestors, definer, walk
from mlirnb.pipeline.lookup import functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.views.render.folding import ROWS_OF_A_FINDING
from mlirnb.views.report import Request

_SLACK = 2
"""A module with up to this many ops for each row that is shown is listed whole."""


class Functions:
    """The outermost functions of a module, which are what a listing can leave out."""

    def __init__(self, module: Operation) -> None:
        self.all = dict.fromkeys(functions_in(module).values())
        self._around_block: dict[Block | None, Operation | None] = {}

    def around(self, op: Operation) -> Operation | None:
        if op.regions and op in self.all:
            return op
        if op.parent not in self._around_block:
            self._around_block[op.parent] = next((outer for outer in ancestors(op) if outer in self.all), None)
        return self._around_block[op.parent]

    def without(self, ops: Iterable[Operation]) -> set[Operation]:
        """Those that hold none of the ops."""
        return self.all.keys() - map(self.around, ops)


class Abridgement:
    """The functions to leave out. `findings` are the ops that the view marks, the most pressing first.

    What was clicked is always listed, and so is the `focus`, the function whose values the view's panels name.
    """

    def __init__(
        self, module: Operation, request: Request, findings: Iterable[Operation], focus: Operation | None = None
    ) -> None:
        self.functions = Functions(module)
        self.omitted: set[Operation] = set()
        self.findings: Counter[Operation] = Counter()
        """How many each function has."""
        if request.rows is not None and not request.function and self._has_more_ops(_SLACK * request.rows):
            self.findings.update(filter(None, map(self.functions.around, findings)))
            clicked = definer(request.value) if request.value else request.op
            self.omitted = self.functions.without(filter(None, [*self._filling(request.rows), clicked, focus]))

    def _has_more_ops(self, limit: int) -> bool:
        for function in self.functions.all:
            limit -= len(walk(function))
            if limit < 0:
                return True
        return False

    def _filling(self, rows: int) -> set[Operation]:
        """The first functions with findings, and then the first without, that give about this many rows."""
        listed: set[Operation] = set()
        for function in chain(self.findings, self.functions.all):
            if rows <= 0:
                break
            if function not in listed:
                listed.add(function)
                size, findings = len(walk(function)), self.findings[function]
                rows -= min(size, findings * ROWS_OF_A_FINDING) if findings else size
        return listed


class _Latest(dict[frozenset[Operation], Listing]):
    """The one abridged listing that a stage was last asked for. Most clicks ask for it again."""


def listing_without(omitted: set[Operation], stage: Stage) -> Listing:
    if not omitted:
        return stage.listing
    latest, key = stage.remember(_Latest, _Latest), frozenset(omitted)
    if (listing := latest.get(key)) is None:
        latest.clear()
        latest[key] = listing = stage.language.listing(stage.module, omitted)
    return listing
