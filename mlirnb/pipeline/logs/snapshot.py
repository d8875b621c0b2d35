"""The module at one point of a log: the last one that was printed whole, with the functions printed since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from mlirnb.input.dumps import Dump
from mlirnb.ir.printed import Part, split_printed
from mlirnb.ir.printed.mlir import MlirOp

Item = Sequence[Part]
"""What a pass can run on: one function, or all the parts of one of MLIR's inner modules."""


class Snapshot:
    """Text only. `base` is the dump of the whole module, if the log has had one."""

    def __init__(self, base: Dump | None, parts: tuple[Part, ...] | None = None) -> None:
        self.base = base
        self.is_whole = parts is None
        """Whether it is just what `base` shows."""
        if parts is not None:
            self.parts = parts

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        assert self.base
        return parts_of(self.base)

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """Where the parts with each symbol are."""
        positions = defaultdict(list)
        for at, part in enumerate(self.parts):
            if part.symbol or opens_module(part):
                positions[part.symbol].append(at)
        return dict(positions)

    def with_item(self, item: Item) -> "Snapshot":
        """The snapshot with the item in place of its earlier self. If that says the same, it is this very snapshot."""
        span = self.place_of(item)
        old = self.parts[span.start : span.stop]
        if len(old) == len(item) and all(part.says_the_same(new) for part, new in zip(old, item, strict=True)):
            return self
        depth = old[0].depth if old else self._top_depth
        placed = [replace(part, depth=part.depth + depth, is_detached=True) for part in item]
        patched = Snapshot(self.base, (*self.parts[: span.start], *placed, *self.parts[span.stop :]))
        if len(old) == len(item) == 1:
            patched.positions = self.positions
        return patched

    def place_of(self, item: Item) -> range:
        """The parts that it replaces: of several namesakes, the most alike. A new item goes after the last function."""
        spans = [span_at(self.parts, at) for at in self.positions.get(item[0].symbol, ())]
        if not spans:
            end = self._end_of_items
            return range(end, end)
        if len(spans) == 1:
            return spans[0]
        return max(spans, key=lambda span: _likeness(item, self.parts[span.start : span.stop]))

    @property
    def _top_depth(self) -> int:
        return 1 if any(map(opens_module, self.parts[:2])) else 0

    @property
    def _end_of_items(self) -> int:
        for at in reversed(range(len(self.parts))):
            part = self.parts[at]
            if isinstance(part, MlirOp):
                return at  # the module's last line
            if part.symbol:
                return at + 1
        return len(self.parts)


def parts_of(dump: Dump) -> tuple[Part, ...]:
    text = dump.text
    return split_printed(dump.language, text if text.endswith("\n") else f"{text}\n", dump.line + 1)


def items_of(dump: Dump) -> list[Item]:
    """What a dump of less than the whole module shows. LLVM prints all the functions of a call-graph cycle at once."""
    parts = parts_of(dump)
    starts = [at for at, part in enumerate(parts) if not part.depth and (part.symbol or opens_module(part))]
    return [parts[at : span_at(parts, at).stop] for at in starts]


def opens_module(part: Part) -> bool:
    return isinstance(part, MlirOp) and part.opens_module


def span_at(parts: Sequence[Part], start: int) -> range:
    """The item that starts here."""
    if opens_module(parts[start]):
        for at in range(start + 1, len(parts)):
            if parts[at].depth == parts[start].depth:
                return range(start, at + 1)
    return range(start, start + 1)


def _likeness(item: Item, other: Item) -> tuple[float, float]:
    """The share of symbols that both have, and then the share of lines."""
    symbols = _overlap({part.symbol for part in item}, {part.symbol for part in other})
    return symbols, _overlap(_lines(item), _lines(other))


def _lines(item: Item) -> set[str]:
    return {line.strip() for part in item for line in part.text.split("\n")}


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)
