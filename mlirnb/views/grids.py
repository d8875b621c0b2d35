"""What the grids of buffers share: pages of rows and columns, and headings that tell namesakes apart."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from xdsl.ir import SSAValue

from mlirnb.ir.message import Message
from mlirnb.ir.traverse import definer
from mlirnb.views.report import Request, Setting

Item = TypeVar("Item")
Other = TypeVar("Other")


class Page(Generic[Item]):
    """The rows or columns that are shown, with the setting that turns to the others."""

    def __init__(self, items: Sequence[Item], size: int, grid: str, noun: str, request: Request) -> None:
        self.items, self.total, self.noun = list(items), len(items), noun
        self.skipped = 0
        self.settings: list[Setting] = []
        # A setting that ends at 1 would be a switch, so one item too many is simply shown.
        if len(items) > size + 1:
            key, most = f"{grid}-{noun}", len(items) - size
            self.skipped = min(request.settings.get(key, 0), most)
            self.items = self.items[self.skipped : self.skipped + size]
            self.settings = [Setting(key, f"Skip {noun} of the {grid}", self.skipped, most)]

    def __str__(self) -> str:
        return f"{self.noun} {self.skipped + 1:,} to {self.skipped + len(self.items):,} of {self.total:,}"


def describe_pages(rows: Page[Item], columns: Page[Other]) -> str:
    """To follow a grid's title; empty if nothing is left out."""
    parts = [str(page) for page in (rows, columns) if page.settings]
    return f" ({', '.join(parts)})" if parts else ""


def headings(values: Sequence[SSAValue], names: Mapping[SSAValue, str]) -> dict[SSAValue, Message]:
    """Each value's name, with its line if another has that name too."""
    uses = Counter(names.get(value) for value in values)
    return {
        value: Message("{} ({})", value, definer(value)) if uses[names.get(value)] > 1 else Message("{}", value)
        for value in values
    }
