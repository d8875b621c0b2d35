"""Runs all stages on the same inputs, and finds the first that differs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mlirnb.engines.runner import Cause
from mlirnb.errors import Error
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.bisection import bisect_steps
from mlirnb.questions.execution.differences import Inconclusive
from mlirnb.questions.execution.dumps import changes_only_others, check_variables, is_partial, symbols_used
from mlirnb.questions.execution.entry import entry_name, entry_op, is_public
from mlirnb.questions.execution.faults import describe
from mlirnb.questions.execution.inputs import generate
from mlirnb.questions.execution.program import Checks, Executable
from mlirnb.questions.execution.reference import ProvesNothing, Reference, Trial
from mlirnb.questions.execution.running import check_timeout, is_c_main, values_for
from mlirnb.questions.execution.shrinking import Input, shrink
from mlirnb.questions.execution.verdict import Difference, Dropped, StageVerdict, Verdict

# Effort is counted in steps and not in seconds, so that a verdict is the same on every machine.
_STEPS_PER_INPUT = 10_000_000
_STEPS_IN_ALL = 20_000_000
_PARTIAL_LOG = " The log lacks metadata and attributes, which may allow that. Print it with -print-module-scope."
# These may fit a function to the calls that the module makes of it, unless it is public.
_INTERPROCEDURAL = re.compile(
    r"default<|lto|ipsccp|^sccp|globalopt|deadargelim|argpromotion|function-attrs|attributor|remove-dead-values"
)


def compare(stages: Sequence[Stage], arguments: Sequence[object], function: str | None, timeout: float) -> Verdict:
    """Without arguments, inputs are generated."""
    check_timeout(timeout)
    entry = entry_name(stages[0], function)
    try:
        reference = Reference.of(stages[0], entry, timeout)
        signature = reference.program.signature
    except Error as error:
        return _without_reference(stages, error)
    is_given = bool(arguments) or not signature.parameters or is_c_main(signature)
    given = values_for(signature, arguments) if is_given else None
    comparison = _Comparison(reference, stages)
    try:
        if given is None:
            comparison.try_generated(generate(signature, reference.freedom))
        else:
            comparison.try_input(given, step_limit=None)
    except Error as error:
        return _without_reference(stages, error)
    return comparison.verdict(may_shrink=given is None)


def _without_reference(stages: Sequence[Stage], error: Error) -> Verdict:
    first = StageVerdict(stages[0], "skipped", _first_line(error), error.line or None)
    rest = [StageVerdict(stage, "skipped", "there is nothing to compare it with") for stage in stages[1:]]
    return Verdict("unknown", f"The first stage cannot run: {_placed(first)}.", (first, *rest))


@dataclass
class _Candidate:
    """A later stage, and what is known of it so far."""

    stage: Stage
    program: Executable | None = None
    """`None` while no pass has changed anything, and if it cannot be lowered."""
    obstacle: Error | None = None
    symbols: frozenset[str] | None = None
    """In a log: those that the entry uses."""
    difference: Difference | None = None
    arguments: Input = ()
    why_skipped: str = ""
    """Why it cannot be said to agree, though no input has shown that it differs."""

    @property
    def is_open(self) -> bool:
        """Whether another input could change its verdict."""
        return self.program is not None and not (self.difference or self.obstacle)

    @property
    def verdict(self) -> StageVerdict:
        if self.difference:
            return StageVerdict(self.stage, "differs", self.difference.text)
        if self.obstacle:
            return StageVerdict(self.stage, "skipped", _first_line(self.obstacle), self.obstacle.line or None)
        if self.why_skipped:
            return StageVerdict(self.stage, "skipped", self.why_skipped)
        return StageVerdict(self.stage, "agrees")


class _Comparison:
    """Tries inputs on the stages, and keeps track of which were of use."""

    def __init__(self, reference: Reference, stages: Sequence[Stage]) -> None:
        self.reference = reference
        self.kept: list[Input] = []
        self.dropped: list[Dropped] = []
        self.steps = 0
        self.candidates: list[_Candidate] = []
        programs: dict[Executable, Executable] = {}
        latest = _Candidate(stages[0], symbols=symbols_used(stages[0], reference.program))
        for stage in stages[1:]:
            latest = self._prepare(stage, latest)
            if latest.program:  # stages that lower to the same code run once
                latest.program = programs.setdefault(latest.program, latest.program)
            self.candidates.append(latest)

    def _prepare(self, stage: Stage, previous: _Candidate) -> _Candidate:
        is_same = not stage.changed or changes_only_others(stage, previous.symbols)
        if is_same or isinstance(previous.obstacle, _FittedToCallers):
            return _Candidate(stage, previous.program, previous.obstacle, previous.symbols)
        entry = self.reference.program.entry
        try:
            if _INTERPROCEDURAL.search(f"{stage.name} {stage.spec}") and not is_public(entry_op(stage, entry)):
                raise _FittedToCallers(f"@{entry} is not public, so {stage.name} may fit it to its callers")
            program = Executable.of(stage, entry, Checks.FAULTS)
            symbols = symbols_used(stage, program)
            check_variables(stage, program, symbols)
            return _Candidate(stage, program, symbols=symbols)
        except Error as error:
            return _Candidate(stage, obstacle=error)

    def try_generated(self, inputs: Iterable[Input]) -> None:
        unfinished = []
        for values in inputs:
            if self.try_input(values, _STEPS_PER_INPUT) is Cause.STEPS:
                unfinished.append(self.dropped[-1])
            is_settled = bool(self.kept) and not any(candidate.is_open for candidate in self.candidates)
            if is_settled or self.steps > _STEPS_IN_ALL * (1 if self.kept else 2):
                break
        if unfinished and not self.kept:  # it may just be a long computation
            self.dropped.remove(unfinished[0])
            self.try_input(unfinished[0].arguments, step_limit=None)

    def try_input(self, values: Input, step_limit: int | None) -> Cause | None:
        """Gives the cause if the first stage was cut short."""
        trial = self._trial(values, step_limit)
        if fault := trial.expected.fault:
            self.dropped.append(Dropped(values, describe(fault)))
            return fault.cause
        try:
            differences = self._differences(trial, self.candidates)
        except ProvesNothing as why:
            self.dropped.append(Dropped(values, str(why)))
            return None
        self.kept.append(values)
        for candidate, difference in differences:
            candidate.difference, candidate.arguments = difference, values
        return None

    def _trial(self, values: Input, step_limit: int | None) -> Trial:
        trial = self.reference.trial(values, step_limit)
        fault = trial.expected.fault
        self.steps += _STEPS_PER_INPUT if fault and fault.cause is Cause.TIME else trial.expected.steps
        self.steps += sum(np.size(value) for value in values if value is not None)
        return trial

    def _differences(self, trial: Trial, candidates: Sequence[_Candidate]) -> list[tuple[_Candidate, Difference]]:
        """Candidates with the same code are run and judged once."""
        groups: defaultdict[Executable, list[_Candidate]] = defaultdict(list)
        for candidate in candidates:
            if candidate.program and candidate.is_open:
                groups[candidate.program].append(candidate)
        found = []
        for program, group in groups.items():
            try:
                if difference := trial.judge(group[0].stage, trial.attempt(program)):
                    found += [(candidate, difference) for candidate in group]
            except Inconclusive as subject:
                for candidate in group:
                    candidate.why_skipped = f"{subject} is not the same, but rounding alone may move it that far"
            except Error as error:
                for candidate in group:
                    candidate.obstacle = error
        return found

    def _search_steps(self, culprit: _Candidate) -> tuple[_Candidate, list[StageVerdict]]:
        """Narrows the blame from a stage to one of its steps, on the input on which the stage differs."""
        trial = self._trial(culprit.arguments, step_limit=None)
        differing: dict[Stage, _Candidate] = {}

        def judge(step: Stage) -> StageVerdict:
            candidate = self._prepare(step, _Candidate(step))
            for _, difference in self._differences(trial, [candidate]):
                candidate.difference, candidate.arguments = difference, culprit.arguments
                differing[step] = candidate
            return candidate.verdict

        try:
            verdicts = bisect_steps(culprit.stage.steps, judge)
        except (Error, ProvesNothing):  # such as IR that is too large to open into steps
            return culprit, []
        return next((differing[one.stage] for one in verdicts if one.stage in differing), culprit), verdicts

    def _shrink(self, culprit: _Candidate) -> None:
        def still_differs(values: Input) -> bool:
            if self.steps > _STEPS_IN_ALL:
                return False
            with suppress(Error, Inconclusive, ProvesNothing):
                trial = self._trial(values, _STEPS_PER_INPUT)
                if trial.expected.run and culprit.program:
                    attempt = trial.attempt(culprit.program)
                    self.steps += attempt.steps
                    if difference := trial.judge(culprit.stage, attempt):
                        culprit.difference = difference
                        return True
            return False

        self.steps = 0
        culprit.arguments = shrink(self.reference.program.signature, culprit.arguments, still_differs)

    def verdict(self, may_shrink: bool) -> Verdict:
        culprit = next((candidate for candidate in self.candidates if candidate.difference), None)
        steps: list[StageVerdict] = []
        if culprit and culprit.stage.has_steps:
            culprit, steps = self._search_steps(culprit)
        if culprit and may_shrink:
            self._shrink(culprit)
            steps = [culprit.verdict if one.stage is culprit.stage else one for one in steps]
        stages = [StageVerdict(self.reference.stage, "agrees"), *(one.verdict for one in self.candidates)]
        if not self.kept:
            why = "no input was left to compare it on"
            stages = [one if one.outcome == "skipped" else StageVerdict(one.stage, "skipped", why) for one in stages]
        is_complete = all(one.outcome == "agrees" for one in stages)
        return Verdict(
            "differs" if culprit else "same" if is_complete else "unknown",
            self._reason(stages, steps),
            tuple(stages),
            self.reference.program.signature,
            len(self.kept) + len(self.dropped),
            tuple(self.dropped),
            culprit.stage if culprit else None,
            culprit.arguments if culprit else None,
            culprit.difference if culprit else None,
            self.kept[0] if self.kept else None,
            tuple(steps),
        )

    def _reason(self, stages: list[StageVerdict], steps: list[StageVerdict]) -> str:
        entry = f"@{self.reference.program.entry}"
        if not self.kept:
            commonest, times = Counter(one.reason for one in self.dropped).most_common(1)[0]
            share = f"on {times} of {len(self.dropped)} inputs, " if len(self.dropped) > 1 else ""
            return f"No input proves anything. Before any pass, {share}{entry} {commonest}."
        for before, one in pairwise(_with_steps(stages, steps)):
            if one.outcome == "differs":
                suspects = " or a skipped pass before it" if before.outcome == "skipped" else ""
                caveat = _PARTIAL_LOG if is_partial(self.reference.stage) else ""
                return f"{_with_place(one.stage)}{suspects} changes what {entry} does: {one.reason}.{caveat}"
        inputs = "1 input" if len(self.kept) == 1 else f"{len(self.kept)} inputs"
        if skipped := next((one for one in stages if one.outcome == "skipped"), None):
            return f"The stage after {skipped.stage.name} was skipped: {_placed(skipped)}. No stage that ran differs."
        if len(stages) == 1:
            return f"{entry} runs on {inputs}. There is no pass to compare with."
        return f"All {len(stages)} stages of {entry} agree on {inputs}."


class _FittedToCallers(Error):
    """The entry may no longer do what it did for other arguments, in this stage and all after it."""


def _with_steps(stages: list[StageVerdict], steps: list[StageVerdict]) -> Iterator[StageVerdict]:
    """Each stage, after those of its steps that were run."""
    for one in stages:
        yield from (step for step in steps if step.stage.parent is one.stage)
        yield one


def _with_place(stage: Stage) -> str:
    """The pass's name. That of a step comes with its place, since a pipeline runs a pass many times."""
    if not stage.parent:
        return stage.name
    function = f" on @{stage.function}" if stage.function else ""
    return f"{stage.name}{function} (step {stage.parent.steps.index(stage) + 1:,} of {stage.parent.name})"


def _first_line(error: Error) -> str:
    return error.cause.partition("\n")[0].rstrip(".")


def _placed(verdict: StageVerdict) -> str:
    return f"{verdict.reason} on line {verdict.line}" if verdict.line else verdict.reason
