"""Source and passes in, stages out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from mlirnb.engines.activity import engine_at_work
from mlirnb.errors import Error
from mlirnb.input.dumps import split_log
from mlirnb.input.source import Source
from mlirnb.input.spec import PassSpec
from mlirnb.ir.collector import collect_earlier_runs, collector_paused
from mlirnb.ir.language import Language
from mlirnb.passes.base import Outcome, PassInput
from mlirnb.passes.catalog import Step, find_step
from mlirnb.passes.review import is_hoister
from mlirnb.pipeline.interior import run_in_engine
from mlirnb.pipeline.log_notes import check_types_are_known
from mlirnb.pipeline.probing import ask_engine
from mlirnb.pipeline.reading import accept_within_limits
from mlirnb.pipeline.required import RequiredAnalyses
from mlirnb.pipeline.stage import Stage

Progress = Callable[[str], None]
"""Told the name of each step as it begins."""


@dataclass(frozen=True)
class Job:
    """All that decides what the stages of a run will be."""

    language: Language
    source: Source
    passes: tuple[PassSpec, ...] = ()
    assume_noalias: bool = False


class PassError(Error):
    """A pass failed. `stages` has the input and what the passes before it made."""

    stages: tuple[Stage, ...] = ()


def run_job(job: Job, progress: Progress = lambda step: None) -> list[Stage]:
    """The input's stage, or one for each dump if it is a log, and one for each pass."""
    collect_earlier_runs()
    text = job.source.text
    try:
        progress("reading")
        stages = _log_stages(job) or [_input_stage(job)]
        steps = []
        for spec in job.passes:  # a slip in the last name must not cost the passes before it
            with _blamed_on(spec, stages):
                steps.append(find_step(spec, job.language, stages[-1].engine_text()))
        required = RequiredAnalyses()
        for number, (spec, step) in enumerate(zip(job.passes, steps, strict=True), 1):
            progress(f"{spec.name} ({number} of {len(steps)})")
            with _blamed_on(spec, stages):
                stages.append(required.run(stages[-1], step) or run_step(stages[-1], step))
    except Error as error:
        error.quote(text, job.source.file)
        raise
    return stages


def _log_stages(job: Job) -> list[Stage]:
    dumps = split_log(job.source.text)
    if not dumps:
        return []
    from mlirnb.pipeline.logs import log_stages

    return log_stages(job.language, job.source, dumps, job.assume_noalias)


def _input_stage(job: Job) -> Stage:
    accepted = accept_within_limits(job.language, job.source.text)
    stage = Stage(job.language, accepted.text, job.assume_noalias, accepted.source)
    stage.source = job.source
    return stage


def run_pass(stage: Stage, spec: PassSpec) -> Stage:
    return run_step(stage, find_step(spec, stage.language, stage.exchange_text))


@contextmanager
def _blamed_on(spec: PassSpec, stages: Sequence[Stage]) -> Iterator[None]:
    """Makes an error name the pass, and carry the stages that were finished before it."""
    try:
        yield
    except Error as error:
        failure = PassError(f"pass '{spec.name}': {error.cause}", error.line, error.column)
        failure.stages = tuple(stages)
        raise failure from error.__cause__


def run_step(stage: Stage, step: Step) -> Stage:
    """The stage that the pass makes of `stage`, which stays as it is."""
    if not step.core_pass:
        return _engine_stage(stage, step)
    given = PassInput(stage.assume_noalias, lambda: stage.module, lambda: stage.is_users_input)
    # Others' passes may leave any amount of garbage, so they keep the collector.
    with collector_paused() if step.is_own else nullcontext():
        module = stage.fresh_module()
        if step.is_own and step.core_pass.uses_effects:
            ask_engine(module, stage.language)
        outcome = step.core_pass.run(module, given)
    result = stage.followed_by(step.spec, module, outcome, step.core_pass.view)
    result.is_reviewed = not step.is_own
    if outcome.changed is None:
        result.verify()  # others' passes are checked at once, so that the error names the right one
    return result


def _engine_stage(stage: Stage, step: Step) -> Stage:
    """Text in, text out: the new stage is not parsed until someone looks at it."""
    check_types_are_known(stage)
    engine, text = stage.language.engine, stage.exchange_text
    with engine_at_work(engine.name, step.engine_spec.name):
        output, interior = run_in_engine(stage, step.engine_spec)
    if output.text == text:
        result = stage.followed_by_twin_of(stage, step.spec, Outcome(changed=False, log=output.log))
    else:
        result = stage.followed_by(step.spec, output.text, Outcome(log=output.log))
    result.interior = interior
    result.is_reviewed = is_hoister(result.name)
    return result
