"""The conversions that come with mlirnb, as passes."""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.passes.base import Outcome, Pass, PassInput
from mlirnb.passes.conversion.definition import convert
from mlirnb.passes.conversion.tuples import TUPLES
from mlirnb.passes.conversion.wide_ints import WIDE_INTS


@dataclass(frozen=True)
class DecomposeTuples(Pass):
    """Replace each tuple by its elements."""

    view = "mapping"
    uses_effects = False
    split_wide_ints: bool = False
    partial: bool = True

    def run(self, module: Operation, given: PassInput) -> Outcome:
        rules = TUPLES.rules + WIDE_INTS.rules if self.split_wide_ints else TUPLES.rules
        return convert(module, rules, self.partial)


@dataclass(frozen=True)
class SplitWideInts(Pass):
    """Replace each i64 by two i32."""

    view = "mapping"
    uses_effects = False
    partial: bool = True

    def run(self, module: Operation, given: PassInput) -> Outcome:
        return convert(module, WIDE_INTS.rules, self.partial)
