"""MLIR's `AnalysisState`, under snake_case names.

Which operands are in place is never decided here: those are One-Shot Bufferize's own decisions. All else follows from
them and from the models in `semantics/bufferizable`. An op with no model may read, write and alias all its tensors.
"""

from collections.abc import Mapping

from xdsl.ir import Operation

from mlirnb.analysis.bufferization.copies import Copy, explain_copies
from mlirnb.analysis.bufferization.decisions import Decisions
from mlirnb.analysis.bufferization.propagation import propagate
from mlirnb.analysis.bufferization.queries import Queries, TraversalConfig

__all__ = ["AnalysisState", "TraversalConfig"]


class AnalysisState(Queries):
    """The queries with their alias sets filled in, and the reason for each operand that is not in place."""

    def __init__(self, module: Operation, options: Mapping[str, str], decisions: Decisions) -> None:
        super().__init__(module, options, decisions)
        self._copies: list[Copy] | None = None
        propagate(self)
        self.reset_cache()  # its answers are from before the alias sets were complete

    def reset_cache(self) -> None:
        super().reset_cache()
        self._copies = None

    @property
    def copies(self) -> list[Copy]:
        """One for each operand that is not in place."""
        if self._copies is None:
            self._copies = explain_copies(self)
        return self._copies
