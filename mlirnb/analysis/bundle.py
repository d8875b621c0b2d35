"""All analyses of one module. Each does its work when first asked."""

from xdsl.ir import Operation

from mlirnb.analysis.aliases import Aliases
from mlirnb.analysis.effects import Effects
from mlirnb.analysis.places import Places
from mlirnb.analysis.program import Program
from mlirnb.analysis.runs import RunCounts


class Analyses:
    def __init__(self, module: Operation, assume_noalias: bool = False) -> None:
        self.program = Program(module)
        self.places = Places(self.program)
        self.aliases = Aliases(self.places, assume_noalias)
        self.effects = Effects(self.aliases)
        self.runs = RunCounts(self.effects)
