"""What one of LLVM's or MLIR's own passes said."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation

from mlirnb.ir.message import Message
from mlirnb.ir.source_place import SourcePlace
from mlirnb.passes.base import Remark


class Whereabouts(NamedTuple):
    """Where in the IR a remark belongs."""

    subject: Operation
    """The op in the stage's IR. If the passes removed that op, it is the function, or else the module."""
    line: int | None
    """That of the op in the input."""


class EngineRemark(Remark):
    """A remark of an engine's pass. LLVM's verdicts are "passed" and "missed", MLIR's "remark" and "warning"."""

    def __init__(
        self,
        verdict: str,
        reason: Message,
        pass_name: str,
        function: str | None,
        source: SourcePlace | None,
        locate: Callable[["EngineRemark"], Whereabouts],
        confirm: Callable[["EngineRemark"], Message | None] | None = None,
    ) -> None:
        self.verdict, self.reason, self.pass_name = verdict, reason, pass_name
        self.function = function
        """The symbol of the function that the pass was working on."""
        self._source, self._locate, self._confirm = source, locate, confirm

    @cached_property
    def _whereabouts(self) -> Whereabouts:
        return self._locate(self)

    @property
    def subject(self) -> Operation:  # type: ignore[override]  # found on demand, since that parses the stage
        return self._whereabouts.subject

    @property
    def line(self) -> int | None:
        return self._whereabouts.line

    @property
    def source(self) -> SourcePlace | None:
        return self._source

    @property
    def fix(self) -> Message | None:
        return self._confirm(self) if self._confirm else None

    def details(self) -> Mapping[str, object]:
        return {"pass": self.pass_name}
