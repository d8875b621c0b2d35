"""The function that a reader has picked, in each stage of a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.ir.origin import line_of
from mlirnb.pipeline.lookup import follow, function_name, functions_in, locate_function
from mlirnb.pipeline.stage import Stage


def _can_follow(stages: Sequence[Stage]) -> bool:
    """Following an op parses each stage on the way. Steps and dumps are many, so there a function goes by its name."""
    return not any(stage.parent or stage.is_dump for stage in stages)


@dataclass(frozen=True)
class FunctionChoice:
    """A function of `stages[home]`. It is held as an op, since a pass may give its name to another function."""

    stages: Sequence[Stage]
    home: int
    function: Operation
    name: str
    """What the stage `home` calls it."""

    @staticmethod
    def named(name: str | None, stages: Sequence[Stage], at: int) -> "FunctionChoice | None":
        """The function that has this name at stage `at`, or had it before."""
        found = locate_function(stages, at, name) if name else None
        if not found:
            return None
        home, function = found
        own_name = function_name(stages[home].module, function)
        assert own_name
        return FunctionChoice(stages, home, function, own_name)

    def name_at(self, stages: Sequence[Stage], at: int) -> str | None:
        """What a stage calls it, if the stage has it."""
        if self._goes_by_name(stages):
            return self.name if self.name in functions_in(stages[at].module) else None
        if stages is not self.stages:
            return None
        twin = follow(self.function, stages, self.home, at)
        return function_name(stages[at].module, twin) if twin else None

    def _goes_by_name(self, stages: Sequence[Stage]) -> bool:
        return not (_can_follow(stages) and _can_follow(self.stages))

    def in_other_run(self, stages: Sequence[Stage]) -> "FunctionChoice":
        """The same function among the stages of another pipeline on the same input. If they lack it, this choice."""
        if name := self.name_at(self.stages, 0):
            return FunctionChoice(stages, 0, functions_in(stages[0].module)[name], name)
        if self._goes_by_name(stages):
            return self
        # A pass made it, so only its name can tell.
        for at, stage in enumerate(stages):
            function = functions_in(stage.module).get(self.name)
            if function and not follow(function, stages, at, 0):
                return FunctionChoice(stages, at, function, self.name)
        return self

    def label(self, stage: Stage) -> str:
        """Its name for a stage that lacks it, with its line if another function has that name there."""
        line = line_of(self.function)
        if line and self.name in functions_in(stage.module):
            return f"{self.name} of line {line}"
        return self.name

    def absence(self, stages: Sequence[Stage], at: int) -> str:
        """Says that a stage lacks it and, where it can be followed, after which pass it is gone."""
        label = self.label(stages[at])
        if not self._goes_by_name(stages):
            for earlier in reversed(range(at)):
                if self.name_at(stages, earlier):
                    return f"@{label} is gone after {stages[earlier + 1].name}"
        return f"@{label} is not in this stage"
