"""All analyses of one module. Each does its work when first asked."""

from collections.abc import Iterator
from contextlib import contextmanager

from xdsl.ir import Operation

from mlirnb.analysis.control.program import Program
from mlirnb.analysis.memory.aliases import Aliases
from mlirnb.analysis.memory.effects import Effects
from mlirnb.analysis.memory.places import Places
from mlirnb.analysis.runs import RunCounts


class Analyses:
    """The analyses of one module, which build on each other and share one set of caches."""

    def __init__(self, module: Operation, assume_noalias: bool = False) -> None:
        self.program = Program(module)
        self.places = Places(self.program)
        self.aliases = Aliases(self.places, assume_noalias)
        self.effects = Effects(self.aliases)
        self.runs = RunCounts(self.effects)

    def invalidate(self, function: Operation) -> None:
        """Forget what is known of a function that was edited, and of its callers. The rest is kept.

        Given the module, it forgets the code outside functions.

        The module must still have the same symbols. An object that was made from answers, such as a `Validity` or an
        `AccessIndex`, is not updated: make a new one.
        """
        caches = self.program.caches
        caches.invalidate(caches.function_of_op(function))

    @contextmanager
    def standing_in(self, copy: Operation, function: Operation) -> Iterator[None]:
        """For a trial on a new copy of a function, which is in no module and is used up afterwards.

        The copy shares the real one's symbols and callers, and all that is known of its callees.
        """
        originals = self.aliases.passed.callers.originals
        originals[copy] = function
        try:
            yield
        finally:
            del originals[copy]
            self.invalidate(copy)
            copy.drop_all_references()  # it uses the module's globals and constants
