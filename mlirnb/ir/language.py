"""What the pipeline needs from a language."""

from typing import Protocol

from xdsl.ir import Operation

from mlirnb.engines.base import Engine
from mlirnb.input.source import Source
from mlirnb.ir.listing import Listing


class Language(Protocol):
    """`text` is always the form that the engine exchanges, with the origins in it."""

    @property
    def name(self) -> str: ...

    @property
    def engine(self) -> Engine: ...

    def decode(self, content: bytes, file: str | None) -> Source: ...

    def accept(self, source: str) -> str:
        """Have the engine parse and verify the user's source."""

    def read(self, text: str, source: str = "") -> Operation:
        """`source` is given for text that comes straight from `accept`: the origins are taken from it."""

    def write(self, module: Operation) -> str: ...

    def listing(self, module: Operation) -> Listing:
        """For views."""

    def print(self, module: Operation) -> str:
        """For the language's own tools."""

    def fingerprint(self, text: str) -> str:
        """What an engine printed, without the origins."""
