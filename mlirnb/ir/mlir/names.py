"""Gives every value a name that MLIR's parser accepts, the user's own wherever it is free."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import count

from xdsl.ir import Operation, Region, SSAValue

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.build import blocks_in, ops_in
from mlirnb.ir.origin import name_of, origin_of
from mlirnb.ir.traverse import values_of, walk

_SMALL_INTEGER = re.compile(r"(-?\d{1,20}) : (?:index|(i\d+))|(true|false)")


def choose_names(module: Operation, omitted: Set[Operation] = frozenset()) -> dict[SSAValue, str]:
    namer = _Namer(module, omitted)
    for region in module.regions:
        namer.region(region)
    return namer.names


def results_text(names: Sequence[str]) -> str:
    """`%a, %b:2` for the results `%a`, `%b#0` and `%b#1`."""
    groups = {}
    for name in names:
        stem, _, index = name.partition("#")
        groups[stem] = f"{stem}:{int(index) + 1}" if index else stem  # the last result of a group gives its size
    return ", ".join(groups.values())


class _FreshNames:
    """Numbered names that the user has not used within one function."""

    def __init__(self, function: Operation) -> None:
        self.function = function
        self.numbers: defaultdict[str, Iterator[int]] = defaultdict(count)

    @cached_property
    def taken(self) -> set[str]:
        return {(name_of(value) or "").partition("#")[0] for op in walk(self.function) for value in values_of(op)}

    def next(self, stem: str) -> str:
        while True:
            name = f"{stem}{next(self.numbers[stem])}"
            if name not in self.taken:
                return name


class _Namer:
    """Walks a module in source order, and keeps the names that are in scope as a stack."""

    def __init__(self, module: Operation, omitted: Set[Operation]) -> None:
        self.omitted = omitted
        self.names: dict[SSAValue, str] = {}
        self.in_scope: dict[str, None] = {}
        self.fresh = _FreshNames(module)

    def region(self, region: Region) -> None:
        """Names the values in the region. Their names are free again after it."""
        if region.parent in self.omitted:
            return
        outside, fresh = len(self.in_scope), self.fresh
        if not outside and region.parent:  # with no name in scope, as in a function, the numbers start again
            self.fresh = _FreshNames(region.parent)
        blocks = blocks_in(region)
        # A name is in scope from its definition on, except that branches let a use come before it.
        postponed: list[Region] = []
        for block in blocks:
            for argument in block.args:
                self.names[argument] = "%" + self._claim(name_of(argument), "arg")
            for op in ops_in(block):
                for inner in op.regions:
                    if len(blocks) > 1:
                        postponed.append(inner)
                    else:
                        self.region(inner)
                if op.results:
                    self._results(op)
        for inner in postponed:
            self.region(inner)
        while len(self.in_scope) > outside:
            self.in_scope.popitem()
        self.fresh = fresh

    def _results(self, op: Operation) -> None:
        wanted: Sequence[str | None] = origin_of(op).names
        if len(wanted) != len(op.results):
            wanted = [result.name_hint for result in op.results]
        if len(wanted) == 1:
            (result,) = op.results
            self.names[result] = "%" + self._claim(wanted[0] or _constant_name(op), "")
            return
        if not any(wanted):
            wanted = [f"#{result.index}" for result in op.results]  # one group, with a fresh name
        stem = ""
        for result, name in zip(op.results, wanted, strict=True):
            own, hash_sign, number = (name or "").partition("#")
            if number in ("", "0"):
                stem = self._claim(own, "")
            self.names[result] = f"%{stem}{hash_sign}{number}"

    def _claim(self, wanted: str | None, default_stem: str) -> str:
        """Brings the wanted name into scope, or a numbered one if that is in use or there is none."""
        name = wanted
        while not name or name in self.in_scope:
            name = self.fresh.next(_stem_for(wanted) if wanted else default_stem)
        self.in_scope[name] = None
        return name


def _stem_for(name: str) -> str:
    """In MLIR a name that starts with a digit may hold only digits."""
    return f"_{name}_" if name[0].isdigit() else f"{name}_"


def _constant_name(op: Operation) -> str | None:
    """A name such as MLIR gives a constant. Folding drops a constant's location, and with it the user's name."""
    if not op.name.endswith(".constant"):
        return None
    found = _SMALL_INTEGER.fullmatch(attribute_text(op, "value") or "")
    if not found:
        return "cst"
    number, integer_type, boolean = found.groups()
    if boolean:
        return boolean
    return f"c{number}_{integer_type}" if integer_type else f"c{number}"
