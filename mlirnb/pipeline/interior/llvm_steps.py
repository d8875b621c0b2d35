"""The steps of one of LLVM's pipelines.

To print the module after each pass on each function would be quadratic. So one run prints only what each pass worked
on, which tells whether it changed anything. The modules are fetched by later runs, a batch at a time.
"""

from dataclasses import dataclass, field
from functools import partial

from mlirnb.errors import Error
from mlirnb.input.dumps import split_log
from mlirnb.input.spec import PassSpec
from mlirnb.passes.base import Outcome
from mlirnb.pipeline.interior.rerun import PassRun, Rerun
from mlirnb.pipeline.stage import Printed, Stage

MAX_CHARACTERS = 1_000_000
_CHARACTERS_PER_BATCH = 8_000_000


def llvm_steps(stage: Stage, rerun: Rerun) -> dict[int, Stage]:
    """The steps in running order, by the numbers of their passes."""
    if not rerun.can_print_modules:
        raise Error(f"{rerun.engine.name} is too old to open '{stage.name}' into steps. LLVM 22's opt can.")
    if len(rerun.text) > MAX_CHARACTERS:
        raise Error(
            f"the module is too large to open '{stage.name}' into steps: it has {len(rerun.text):,} characters, and "
            f"the limit is {MAX_CHARACTERS:,}.\nCut out the functions that matter, as with llvm-extract."
        )
    runs = _finished_runs(rerun)
    changing = [run.number for run, has_changed in runs if has_changed]
    modules = _Modules(rerun, changing[:-1])
    steps = {}
    assert stage.previous
    step = stage.previous
    for run, has_changed in runs:
        spec = PassSpec(run.name)
        if not has_changed:
            step = step.left_alone_by(spec)
        elif run.number == changing[-1]:
            step = step.followed_by_twin_of(stage, spec, Outcome(changed=True))
        else:
            step = step.followed_by(spec, partial(modules.after, run.number), Outcome(changed=True))
        step.function, step.parent = run.function, stage
        steps[run.number] = step
    return steps


def _finished_runs(rerun: Rerun) -> list[tuple[PassRun, bool]]:
    """Each pass, and whether it changed the IR. One that only wraps others has no banner before the first of them."""
    runs = []
    # A loop pass may change what is outside its loop, so the whole function is compared.
    for run in rerun.passes("-print-changed", "-print-loop-func-scope"):
        if banners := [dump for dump in split_log(run.printed) if dump.when == "after"]:
            runs.append((run, banners[0].status != "unchanged"))
    return runs


@dataclass
class _Modules:
    """Fetches the module after a pass, and with it those after its neighbours, which are likely to be next."""

    rerun: Rerun
    numbers: list[int]
    _fetched: dict[int, str] = field(default_factory=dict)

    def after(self, number: int) -> Printed:
        # A pass may delete what it ran on, so LLVM is asked for what the next pass gets.
        if number + 1 not in self._fetched:
            size = max(2, _CHARACTERS_PER_BATCH // len(self.rerun.text))
            start = self.numbers.index(number) // size * size
            self._fetched = self.rerun.modules_before([other + 1 for other in self.numbers[start : start + size]])
        return Printed(self._fetched[number + 1])

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_fetched": {}}
