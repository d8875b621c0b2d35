"""A view before it is drawn: a headline, an annotated listing, and perhaps tables and figures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.message import Message, counted
from mlirnb.ir.source_place import SourcePlace

Tone = Literal["", "good", "warn", "bad", "info", "ghost"]
Text = Message | str


class Note(NamedTuple):
    """Sentences that stand under a row."""

    tone: Tone
    lines: Sequence[Text] | Callable[[], Sequence[Text]]
    """A function, if the words take work that a folded note should not cost."""

    def texts(self) -> Sequence[Text]:
        return self.lines() if callable(self.lines) else self.lines


class Drawer(NamedTuple):
    """Rows of IR that a click on a row shows under it."""

    key: str
    """The setting that holds it open."""
    is_open: bool
    rows: "Callable[[], Sequence[Row]]"


@dataclass(slots=True, eq=False)
class Row:
    """One line of a listing, with what a view says about it."""

    text: str
    op: Operation | None = None
    """The op that starts on this row."""
    numbered: bool = True
    """Whether it shows the op's line number."""
    tone: Tone = ""
    mark: str = ""
    """One character that says what the tone says."""
    margin: Text = ""
    notes: tuple[Note, ...] = ()
    badges: Mapping[str, int] | None = None
    """For value names on this row, the numbered group that each belongs to."""
    beside: "Row | None" = None
    """What stands to its left when two listings are side by side."""
    original: "Row | None" = None
    """The row of the same report that this one repeats, to show where a moved op used to stand."""
    source: SourcePlace | None = None
    """Set if the text is a line of the user's program. Unless the row is `numbered`, it is labelled `k.c:7`."""
    drawer: Drawer | None = None
    is_metadata: bool = False
    is_caption: bool = False
    """The text is words about the listing, not code."""

    @property
    def sides(self) -> "tuple[Row, ...]":
        return (self.beside, self) if self.beside else (self,)


class Cell(NamedTuple):
    """A cell of a table that has a colour, a tooltip or a click."""

    text: Text
    tone: Tone = ""
    hint: Text = ""
    choice: tuple[str, int] | None = None
    """The setting that a click changes, and its new value."""


@dataclass
class Table:
    """A panel of rows and columns. A grid is drawn as a matrix."""

    title: Text
    header: Sequence[Text]
    rows: Sequence[Sequence[Cell | Text]]
    is_grid: bool = False


@dataclass
class Outline:
    """A panel of indented sentences."""

    title: Text
    items: Sequence[tuple[int, Text]]
    """Each with its depth."""


@dataclass
class Figure:
    """A panel with a picture."""

    title: str
    svg: Callable[[], str]
    """Not called for the text form."""


Panel = Table | Outline | Figure


class Setting(NamedTuple):
    """A switch, or a slider if it has a `high` end above 1."""

    key: str
    label: str
    value: int
    high: int = 1

    @property
    def is_switch(self) -> bool:
        return self.high == 1


class Unlisted(NamedTuple):
    """How many functions an abridged listing leaves out, and how many of those have findings."""

    functions: int
    with_findings: int

    def __str__(self) -> str:
        words = counted(self.functions, "more function")
        if self.with_findings == self.functions:
            return f"{words} with findings"
        return f"{words}, {self.with_findings:,} of them with findings" if self.with_findings else words


@dataclass
class Report:
    """All that one view says about one stage. Text, HTML, JSON and the widget are drawn from it."""

    headline: Text
    detail: Text = ""
    rows: list[Row] = field(default_factory=list)
    names: Mapping[SSAValue, str] = field(default_factory=dict)
    arrows: list[tuple[Row, Row]] = field(default_factory=list)
    """Each from an op's old row to its new one."""
    above: list[Panel] = field(default_factory=list)
    below: list[Panel] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    focus: Operation | None = None
    """The function whose values the panels name."""
    offer: tuple[str, Callable[[], str]] | None = None
    """A button's label and the edited IR that it copies."""
    quotes_code: bool = False
    """In plain text, code stands in backticks. A name such as `a` has no `%` to tell it from a word."""
    unlisted: Unlisted | None = None


def unavailable(cause: str) -> Report:
    """What stands in for a view that cannot be built at some stage."""
    return Report("This view is not available here.", cause)


@dataclass(frozen=True)
class Request:
    """What the reader has asked of a view."""

    function: str | None = None
    op: Operation | None = None
    value: SSAValue | None = None
    """The very op or value that was clicked. On a row of the stage before, it is of that stage."""
    settings: Mapping[str, int] = field(default_factory=dict)
    line: int | None = None
    """For the Pipeline view: a line of the source program, or of the IR if that has no source places."""
    rows: int | None = None
    """About how many rows will be shown, if not all. A view may then leave out the functions that would be folded."""
