"""All that an op does besides computing its results: the one place where passes and views ask.

`Accesses` answers for memory, and `Speculation` for the rest.
"""

from mlirnb.analysis.memory.accesses import Access, Accesses
from mlirnb.analysis.memory.aliases import Aliases
from mlirnb.analysis.speculation import Finding, Speculation

__all__ = ["Access", "Effects", "Finding"]


class Effects:
    """The questions about an op's side effects, which take in the functions that it calls."""

    def __init__(self, aliases: Aliases) -> None:
        self.aliases, self.places, self.program = aliases, aliases.places, aliases.places.program

        accesses = Accesses(aliases)
        self.own = accesses.own
        self.within = accesses.within
        self.changes_within = accesses.changes_within

        speculation = Speculation(accesses)
        self.may_not_return = speculation.may_not_return
        self.may_unwind = speculation.may_unwind
        self.may_trap = speculation.may_trap
        self.must_not_move = speculation.must_not_move
        self.depends_on_thread = speculation.depends_on_thread
