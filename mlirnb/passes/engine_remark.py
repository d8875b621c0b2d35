"""What one of LLVM's or MLIR's own passes said."""

from collections.abc import Callable, Mapping
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.ir.message import Message
from mlirnb.passes.base import Remark


class EngineRemark(Remark):
    """A remark of an engine's pass. LLVM's verdicts are "passed" and "missed", MLIR's "remark" and "warning".

    Its subject is the op in the stage's IR. If the passes removed that op, it is the function, or else the module.
    """

    def __init__(
        self,
        verdict: str,
        reason: Message,
        pass_name: str,
        function: str | None,
        line: int | None,
        find_subject: Callable[["EngineRemark"], Operation],
        confirm: Callable[["EngineRemark"], Message | None] | None = None,
    ) -> None:
        self.verdict, self.reason, self.pass_name = verdict, reason, pass_name
        self.function = function
        """The symbol of the function that the pass was working on."""
        self._line = line
        self._find_subject, self._confirm = find_subject, confirm

    @cached_property
    def subject(self) -> Operation:  # type: ignore[override]  # found on demand, since that parses the stage
        return self._find_subject(self)

    @property
    def line(self) -> int | None:
        return self._line

    @property
    def fix(self) -> Message | None:
        return self._confirm(self) if self._confirm else None

    def details(self) -> Mapping[str, object]:
        return {"pass": self.pass_name}
