"""The steps of one of LLVM's pipelines.

To print the module after each pass on each function would be quadratic. So one run prints only what each pass worked
on, which tells whether it changed anything. The modules are fetched by later runs, a batch at a time.
"""

from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from mlirnb.errors import Error
from mlirnb.input.dumps import split_log
from mlirnb.input.spec import PassSpec
from mlirnb.passes.base import Outcome
from mlirnb.pipeline.interior.rerun import PassRun, Rerun
from mlirnb.pipeline.stage import Printed, Stage

MAX_CHARACTERS = 1_000_000
_CHARACTERS_PER_BATCH = 8_000_000


def llvm_steps(stage: Stage, rerun: Rerun) -> list[tuple[int, Stage]]:
    """The steps in running order, with the numbers of their passes."""
    if not rerun.can_print_modules:
        raise Error(f"{rerun.engine.name} is too old to open '{stage.name}' into steps. LLVM 22's opt can.")
    if len(rerun.text) > MAX_CHARACTERS:
        raise Error(
            f"the module is too large to open '{stage.name}' into steps: it has {len(rerun.text):,} characters, and "
            f"the limit is {MAX_CHARACTERS:,}.\nCut out the functions that matter, as with llvm-extract."
        )
    runs = _with_ends_of_call_graph_walks(_finished_runs(rerun))
    changing = [run.number for run, has_changed in runs if has_changed is not False]
    modules = _Modules(rerun, changing[:-1])
    steps = []
    assert stage.previous
    step = stage.previous
    for run, has_changed in runs:
        spec = PassSpec(run.name)
        if has_changed is False:
            step = step.left_alone_by(spec)
        elif run.number == changing[-1]:
            step = step.followed_by_twin_of(stage, spec, Outcome(changed=has_changed))
        else:
            step = step.followed_by(spec, partial(modules.after, run.number), Outcome(changed=has_changed))
        step.function, step.parent = run.function, stage
        steps.append((run.number, step))
    return steps


def _finished_runs(rerun: Rerun) -> list[tuple[PassRun, bool]]:
    """Each pass, and whether it changed the IR. One that only wraps others has no banner before the first of them."""
    runs = []
    # A loop pass may change what is outside its loop, so the whole function is compared.
    for run in rerun.passes("-print-changed", "-print-loop-func-scope"):
        if banners := [dump for dump in split_log(run.printed) if dump.when == "after"]:
            runs.append((run, banners[0].status != "unchanged"))
    return runs


def _with_ends_of_call_graph_walks(runs: list[tuple[PassRun, bool]]) -> list[tuple[PassRun, bool | None]]:
    """Adds a step `cgscc` where LLVM, without a word, erases the functions that the inliner has emptied.

    The next pass would get the blame otherwise. Whether there were any is `None`, for the modules to tell.
    """
    ends: set[int] = set()
    for _, stretch in groupby(runs, lambda entry: entry[0].is_on_module):
        walk = [(run, has_changed) for run, has_changed in stretch if run.is_on_call_graph]
        if any(has_changed for _, has_changed in walk):
            last, has_changed = walk[-1]
            if not has_changed:  # or else its own module is the one after the walk
                ends.add(last.number)
    steps: list[tuple[PassRun, bool | None]] = []
    for run, has_changed in runs:
        steps.append((run, has_changed))
        if run.number in ends:
            steps.append((PassRun(run.number, "cgscc on [module]", ""), None))
    return steps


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
