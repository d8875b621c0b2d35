"""All analyses of one module. Each does its work when first asked."""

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
