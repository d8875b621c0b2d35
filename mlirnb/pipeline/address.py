"""How a reader names a stage or a step: by a number such as `3` or `3.12`, or by its pass."""

import re
from collections.abc import Iterator, Sequence

from mlirnb.errors import Error, suggestion
from mlirnb.input.pass_names import opt_name
from mlirnb.ir.message import counted, first_few
from mlirnb.pipeline.stage import Stage

Address = str | int

_LISTED = 8
_NUMBERS = re.compile(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?")
_NTH_RUN = re.compile(r"(.+)#([0-9]{1,9})")


def find_stage(stages: Sequence[Stage], address: Address) -> Stage:
    """A name means a stage if one has it, or else a step. `sroa#2` is that pass's second run."""
    text = str(address).strip()
    if numbers := _NUMBERS.fullmatch(text):
        return _numbered(stages, int(numbers[1]), numbers[2])
    nth = _NTH_RUN.fullmatch(text)
    name = nth[1] if nth else text
    runs = _runs_of(name, stages) or _runs_of(name, list(_all_steps(stages)))
    if not runs:
        known = {_pass_name(stage) for stage in (*stages, *_all_steps(stages))}
        raise Error(f"there is no stage '{name}'.{suggestion(name, known)} --show pipeline lists them.")
    if not nth:
        return _only_run(name, runs, stages)
    if not 1 <= int(nth[2]) <= len(runs):
        raise Error(f"there is no stage '{text}': {name} ran {counted(len(runs), 'time')}")
    return runs[int(nth[2]) - 1]


def address_of(stages: Sequence[Stage], stage: Stage) -> str:
    """Stages count from 0, which is the input, and the steps of each from 1."""
    if stage.parent:
        return f"{stages.index(stage.parent)}.{stage.parent.steps.index(stage) + 1}"
    return str(stages.index(stage))


def stages_to(stages: Sequence[Stage], stage: Stage) -> Sequence[Stage]:
    """The pipeline as views take it in order to show the stage: for a step, its parent gives way to its steps."""
    if not stage.parent:
        return stages
    at = stages.index(stage.parent)
    return [*stages[:at], *stage.parent.steps, *stages[at + 1 :]]


def closed(stages: Sequence[Stage]) -> list[Stage]:
    """The reverse of `stages_to`: steps give way to their parent."""
    return list(dict.fromkeys(stage.parent or stage for stage in stages))


def _only_run(name: str, runs: Sequence[Stage], stages: Sequence[Stage]) -> Stage:
    """Of a pass's runs, those that changed nothing count only if none did."""
    meant = [stage for stage in runs if stage.changed] or runs
    if len(meant) > 1:
        choices = first_few([address_of(stages, stage) for stage in meant], _LISTED, last=" or ")
        raise Error(f"'{name}' ran {counted(len(runs), 'time')}. Say which: {choices}, or {name}#2 for its second run")
    return meant[0]


def _numbered(stages: Sequence[Stage], number: int, step: str | None) -> Stage:
    if number >= len(stages):
        raise Error(f"there is no stage {number}: the last is {len(stages) - 1}")
    stage = stages[number]
    if step is None:
        return stage
    if not stage.steps:
        raise Error(f"there is no step {number}.{step}: {stage.name} has no steps")
    if not 1 <= int(step) <= len(stage.steps):
        raise Error(f"there is no step {number}.{step}: they go from {number}.1 to {number}.{len(stage.steps)}")
    return stage.steps[int(step) - 1]


def _all_steps(stages: Sequence[Stage]) -> Iterator[Stage]:
    for stage in stages:
        yield from stage.steps


def _pass_name(stage: Stage) -> str:
    return stage.spec.name if stage.spec else stage.name


def _runs_of(name: str, stages: Sequence[Stage]) -> list[Stage]:
    """LLVM's logs give a pass's class, as in `SROAPass`, so that will do too."""
    spellings = {name, opt_name(name)}
    return [stage for stage in stages if _pass_name(stage) in spellings or str(stage.spec or "input") == name]
