"""All analyses of one module. Each does its work when first asked."""

from xdsl.ir import Operation

from mlirnb.analysis.control.program import Program
from mlirnb.analysis.memory.aliases import Aliases
from mlirnb.analysis.memory.effects import Effects
from mlirnb.analysis.memory.places import Places
from mlirnb.analysis.runs import RunCounts


class Analyses:
    def __init__(self, module: Operation, assume_noalias: bool = False) -> None:
        self.program = Program(module)
        self.places = Places(self.program)
        self.aliases = Aliases(self.places, assume_noalias)
        self.effects = Effects(self.aliases)
        self.runs = RunCounts(self.effects)
