"""What each stage did to the ops of one line. This parses the stages that touch a function which has the line."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.llvm.form import is_debug_record
from mlirnb.ir.origin import line_of
from mlirnb.ir.places import source_place
from mlirnb.ir.syntax import unquoted
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Remark
from mlirnb.pipeline.stage import Stage
from mlirnb.views.timeline.census import Effect


@dataclass(frozen=True)
class LineEffect:
    """What one stage did to the ops of a line."""

    count: int
    """How many it has afterwards."""
    growth: Counter[str]
    replaced: int
    """How many gave way to another op of the same name."""
    moved: int
    rewritten: int

    def __bool__(self) -> bool:
        return bool(any(self.growth.values()) or self.replaced or self.moved or self.rewritten)


class LineWatch:
    """Follows a line through the stages, in their order.

    The line is one of the source program if the first stage has such places, and otherwise one of the IR.
    """

    def __init__(self, first: Stage, line: int, symbol: str | None) -> None:
        self.line, self._symbol = line, symbol
        ops = walk(first.module)
        self.is_of_source = any(map(source_place, ops))
        self._holders: set[str] = set()
        """The functions that have or had the line."""
        self.first_ops = self._on_line(ops)

    def effect_of(self, stage: Stage, effect: Effect) -> LineEffect | None:
        # Only inlining or cloning brings a line into another function.
        if not any(
            change.is_new or change.symbol in self._holders or change.used & self._holders for change in effect.changes
        ):
            return None
        lineage = stage.lineage
        old, new = self._on_line(lineage.old), self._on_line(lineage.new)
        kept = {*(op for op in new if op in lineage.earlier), *(lineage.later[op] for op in old if op in lineage.later)}
        added = Counter(op.name for op in new if op not in lineage.earlier)
        removed = Counter(op.name for op in old if op not in lineage.later)
        replaced = (added & removed).total()
        added.subtract(removed)
        moved = kept & lineage.moved
        return LineEffect(len(new), added, replaced, len(moved), sum(map(lineage.is_rewritten, kept - moved)))

    def is_about_line(self, remark: Remark) -> bool:
        if self.is_of_source:
            return remark.source is not None and remark.source.line == self.line
        return remark.line == self.line

    def _on_line(self, ops: Iterable[Operation]) -> list[Operation]:
        found = []
        for op in ops:
            if not is_debug_record(op) and self._line_of(op) == self.line:
                holder = symbol_around(op)
                self._holders.add(holder)
                if self._symbol in (None, holder):
                    found.append(op)
        return found

    def _line_of(self, op: Operation) -> int | None:
        if not self.is_of_source:
            return line_of(op)
        place = source_place(op)
        return place.line if place and not place.is_library else None


def symbol_around(op: Operation) -> str:
    """That of the op's function, or else its own."""
    return unquoted(symbol_name(function_of(op) or op) or "")
