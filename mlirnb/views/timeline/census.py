"""Counts what each stage did to each function. It reads printed text, since parsing every step would be slow."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from mlirnb.ir.build import make_op
from mlirnb.ir.mlir.language import Mlir
from mlirnb.ir.printed import Edit, Part, edits_between, split_printed
from mlirnb.ir.syntax import unquoted
from mlirnb.pipeline.logs import DumpStage
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.registry import model_of

_LOCAL_NAME = re.compile(r"(?m)%[\w$.-]+|^[\w$.-]+:")
_METADATA = re.compile(r", ![\w.]+ (?=,|\n)|\n +#dbg_.*")
"""As a gist has it, without numbers."""


class Size(NamedTuple):
    """Of a module or a function. Debug records are no ops."""

    ops: int = 0
    loops: int = 0

    def plus(self, other: "Size") -> "Size":
        return Size(self.ops + other.ops, self.loops + other.loops)


@dataclass(frozen=True)
class SymbolChange:
    """What a pass did to one function, or to some other part of the module."""

    symbol: str
    is_function: bool
    growth: dict[str, int]
    """By how many the ops of each name have grown or shrunk."""
    size: Size
    """By how much it has grown."""
    used: frozenset[str]
    """The symbols that it referred to before."""
    is_new: bool
    manner: str
    """In words, how it changed if it has as many ops of each name as before."""


@dataclass(frozen=True)
class Effect:
    """What one stage changed. The first stage has made all there is."""

    changes: Sequence[SymbolChange]

    def within(self, symbol: str | None) -> "Effect":
        if symbol is None:
            return self
        return Effect([change for change in self.changes if change.symbol == symbol])

    @property
    def growth(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for change in self.changes:
            total.update(change.growth)
        return total

    def applied_to(self, size: Size) -> Size:
        for change in self.changes:
            size = size.plus(change.size)
        return size


class Census:
    """Asked about stages in their order, it cuts each text into parts only once."""

    def __init__(self) -> None:
        self._latest: tuple[Stage, Sequence[Part]] | None = None

    def effect_of(self, stage: Stage) -> Effect:
        return stage.remember(Effect, lambda: Effect([_change(edit) for edit in self._edits(stage)]))

    def _edits(self, stage: Stage) -> Sequence[Edit]:
        if not stage.previous:
            return edits_between((), self._parts(stage))
        if isinstance(stage, DumpStage):
            return stage.edits
        if stage.outcome.changed is False:
            return ()
        return edits_between(self._parts(stage.previous), self._parts(stage))

    def _parts(self, stage: Stage) -> Sequence[Part]:
        if isinstance(stage, DumpStage) and not stage.previous:
            return stage.snapshot.parts
        while stage.previous and stage.outcome.changed is False:
            stage = stage.previous
        if not self._latest or self._latest[0] is not stage:
            self._latest = stage, split_printed(stage.language.name, _printed(stage))
        return self._latest[1]


def _printed(stage: Stage) -> str:
    """MLIR is counted in custom form, as the other views list it."""
    text = stage.engine_text()
    if isinstance(stage.language, Mlir):
        return stage.language.engine.print(text, inline=True)
    return text


def _change(edit: Edit) -> SymbolChange:
    growth = _ops(edit.after)
    growth.subtract(_ops(edit.before))
    branch_loops = sum(part.loops for part in edit.after) - sum(part.loops for part in edit.before)
    structured_loops = sum(count for name, count in growth.items() if _is_loop(name))
    return SymbolChange(
        unquoted(edit.symbol),
        edit.is_of_function,
        {name: count for name, count in growth.items() if count},
        Size(growth.total(), branch_loops + structured_loops),
        frozenset(unquoted(symbol) for part in edit.before for symbol in part.references),
        is_new=not edit.before,
        manner="" if any(growth.values()) else _manner(edit),
    )


def _manner(edit: Edit) -> str:
    old, new = ("\n".join(part.gist_of_body for part in parts) for parts in (edit.before, edit.after))
    if old == new:
        return "attributes or signature"
    old, new = _METADATA.sub("", old), _METADATA.sub("", new)
    if old == new:
        return "debug info or metadata"
    old_lines, new_lines = (_LOCAL_NAME.sub("%", text).split("\n") for text in (old, new))
    if old_lines == new_lines:
        return "operands or order"
    return "ops moved" if Counter(old_lines) == Counter(new_lines) else "ops rewritten"


def _ops(parts: Iterable[Part]) -> Counter[str]:
    total: Counter[str] = Counter()
    for part in parts:
        total.update(part.ops)
    return total


@cache
def _is_loop(name: str) -> bool:
    return model_of(make_op(name)).is_loop
