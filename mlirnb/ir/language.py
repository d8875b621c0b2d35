"""What the pipeline needs from a language."""

from collections.abc import Set
from typing import Protocol

from xdsl.ir import Operation

from mlirnb.engines.base import Engine
from mlirnb.input.source import Source
from mlirnb.ir.listing import Listing


class Language(Protocol):
    """An engine joined to a reader and a writer. `text` is always the engine's form, with the origins in it."""

    @property
    def name(self) -> str: ...

    @property
    def engine(self) -> Engine: ...

    def decode(self, content: bytes, file: str | None) -> Source: ...

    def accept(self, source: str) -> str:
        """Have the engine parse and verify the user's source."""

    def read(self, text: str, source: str = "") -> Operation:
        """The core IR for `text`. If that comes straight from `accept`, give the `source` to take origins from."""

    def write(self, module: Operation) -> str: ...

    def listing(self, module: Operation, omitted: Set[Operation] = frozenset()) -> Listing:
        """The module as views show it. Of the `omitted` functions, it has only those that it cannot do without."""

    def print(self, module: Operation) -> str:
        """The module as the language's own tools read it."""

    def print_with_places(self, module: Operation) -> str:
        """As `print`, on the same lines, and saying where in the user's program each op comes from."""

    def fingerprint(self, text: str) -> str:
        """What an engine printed, without the origins."""
