"""The accesses of one loop, ready to be searched for conflicts."""

from functools import cached_property

from mlirnb.analysis.memory.conflicts import AccessIndex
from mlirnb.analysis.memory.effects import Access, Effects
from mlirnb.passes.licm.loops import Loop
from mlirnb.semantics.memory import Kind


class LoopAccesses:
    """Each index is made when it is first needed."""

    def __init__(self, loop: Loop, effects: Effects) -> None:
        self.loop, self.effects = loop, effects

    @cached_property
    def writers(self) -> AccessIndex:
        """With the ops that free."""
        return self._index([access for access in self._all if access.kind in (Kind.WRITE, Kind.FREE)])

    @cached_property
    def readers(self) -> AccessIndex:
        return self._index([access for access in self._all if access.kind is Kind.READ])

    @cached_property
    def _all(self) -> list[Access]:
        return self.effects.within(self.loop.ops)

    def _index(self, accesses: list[Access]) -> AccessIndex:
        has_scopes = any(access.scopes for access in accesses)
        return AccessIndex(accesses, self.effects.aliases, self.loop.declared_scopes if has_scopes else None)
