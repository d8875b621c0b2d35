"""The Pipeline view's table. Text and JSON draw it as any table; HTML draws more from its entries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from mlirnb.views.report import Report, Table

if TYPE_CHECKING:  # every view's HTML loads this file
    from mlirnb.views.timeline.census import Size

_BAR_WIDTH = 8
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_FUNCTION = 28


class MemoryUse(NamedTuple):
    """What a stage copies, and its peak."""

    copies: int
    copied: str
    copied_bytes: int | None
    peak: str
    peak_bytes: int | None
    is_on_tensors: bool
    """The figures are those of bufferizing the stage as it stands."""


@dataclass
class Entry:
    """One stage or step."""

    address: str
    name: str
    before: "Size"
    after: "Size"
    change: str = ""
    """In words. Empty if nothing changed."""
    function: str = ""
    remarks: Counter[str] = field(default_factory=Counter)
    """How many there are with each verdict."""
    remark_lines: Sequence[int] = ()
    verdict: str = ""
    memory: MemoryUse | None = None
    is_step: bool = False
    has_steps: bool = False
    is_current: bool = False
    is_failure: bool = False
    is_first_dump: bool = False
    """The log has no IR from before its pass."""

    @property
    def is_idle(self) -> bool:
        return not (self.change or self.remarks)


class Gap(NamedTuple):
    """Stands for rows that are left out."""

    words: str


@dataclass
class Timeline(Table):
    """`entries` has what each of the rows is made from."""

    entries: Sequence[Entry | Gap] = ()
    never_changed: Sequence[str] = ()
    """The passes that ran, and have no row."""

    @staticmethod
    def of(title: str, entries: Sequence[Entry | Gap]) -> "Timeline":
        """A column with nothing in it is left out."""
        stages = [entry for entry in entries if isinstance(entry, Entry)]
        largest = max((entry.after.ops for entry in stages), default=0)
        cells = [_cells(entry, largest) for entry in entries]
        header = [name for name in _COLUMNS if any(row.get(name) for row in cells)]
        if not any(entry.before.loops or entry.after.loops for entry in stages) and "loops" in header:
            header.remove("loops")
        return Timeline(title, header, [[row.get(name, "") for name in header] for row in cells], entries=entries)


_COLUMNS = ("#", "pass", "function", "what changed", "ops", "size", "loops", "copies", "peak", "remarks", "run")


def _cells(entry: Entry | Gap, largest: int) -> dict[str, str]:
    if isinstance(entry, Gap):
        return {"#": "⋯", "what changed": entry.words}
    return {
        "#": entry.address,
        "pass": f"  {entry.name}" if entry.is_step else entry.name,
        "function": _shortened(entry.function),
        "what changed": _change(entry),
        "ops": transition(entry.before.ops, entry.after.ops),
        "size": _bar(entry.after.ops, largest),
        "loops": transition(entry.before.loops, entry.after.loops),
        "copies": _copies(entry.memory) if entry.memory else "",
        "peak": entry.memory.peak if entry.memory else "",
        "remarks": _remarks(entry),
        "run": entry.verdict,
    }


def _change(entry: Entry) -> str:
    if entry.change or entry.name == "input":
        return entry.change
    return "unknown: first dump" if entry.is_first_dump else "no change"


def _copies(use: MemoryUse) -> str:
    return f"{use.copies:,} ({use.copied})" if use.copies else "0"


def transition(before: int, after: int) -> str:
    return f"{after:,}" if before == after else f"{before:,} → {after:,}"


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_FUNCTION else f"…{name[1 - _LONGEST_FUNCTION :]}"


def _bar(ops: int, largest: int) -> str:
    whole, rest = divmod(round(8 * _BAR_WIDTH * ops / max(largest, 1)), 8)
    return ("█" * whole + _EIGHTHS[rest]).rstrip()


def _remarks(entry: Entry) -> str:
    words = ", ".join(f"{count:,} {verdict}" for verdict, count in entry.remarks.items())
    lines = entry.remark_lines
    if len(lines) == 1:
        return f"{words} on line {lines[0]}"
    return words


def entries_as_json(report: Report) -> list[dict[str, object]]:
    """The rows of the Pipeline view, with numbers as numbers."""
    entries = (entry for panel in report.above if isinstance(panel, Timeline) for entry in panel.entries)
    return [_as_json(entry) for entry in entries if isinstance(entry, Entry)]


def _as_json(entry: Entry) -> dict[str, object]:
    return {
        "stage": entry.address,
        "pass": entry.name,
        "function": entry.function or None,
        "change": entry.change or None,
        "ops": [entry.before.ops, entry.after.ops],
        "loops": [entry.before.loops, entry.after.loops],
        "copies": entry.memory.copies if entry.memory else None,
        "copied_bytes": entry.memory.copied_bytes if entry.memory else None,
        "peak_bytes": entry.memory.peak_bytes if entry.memory else None,
        "remarks": dict(entry.remarks),
        "run": entry.verdict or None,
    }
