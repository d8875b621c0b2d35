"""Source and passes in, stages out."""

from collections.abc import Callable
from dataclasses import dataclass

from mlirnb.catalog import first_choice, last_choice
from mlirnb.collector import collect_earlier_runs, collector_paused
from mlirnb.errors import Error, UnknownPass
from mlirnb.languages.base import Language
from mlirnb.passes.base import Outcome, Pass
from mlirnb.source import Source, check_nesting
from mlirnb.spec import PassSpec, check_options
from mlirnb.stage import Stage

Progress = Callable[[str], None]
"""Told the name of each step as it begins."""


@dataclass(frozen=True)
class Job:
    language: Language
    source: Source
    passes: tuple[PassSpec, ...] = ()
    assume_noalias: bool = False


class PassError(Error):
    """A pass failed. `stages` has the input and what the passes before it made."""

    stages: tuple[Stage, ...] = ()


@collector_paused()
def run_job(job: Job, progress: Progress = lambda step: None) -> list[Stage]:
    collect_earlier_runs()
    text = job.source.text
    try:
        progress("reading")
        check_nesting(text)
        stages = [Stage(job.language, job.language.accept(text), job.assume_noalias, text or " ")]
        for number, spec in enumerate(job.passes, 1):
            progress(f"{spec.name} ({number} of {len(job.passes)})")
            try:
                stages.append(run_pass(stages[-1], spec))
            except Error as error:
                failure = PassError(f"pass '{spec.name}': {error.cause}", error.line, error.column)
                failure.stages = tuple(stages)
                raise failure from error.__cause__
    except Error as error:
        error.quote(text, job.source.file)
        raise
    return stages


def run_pass(stage: Stage, spec: PassSpec) -> Stage:
    language = stage.language
    chosen = first_choice(spec, language)
    if not chosen:
        try:
            output = language.engine.run(stage.exchange_text, spec)
        except UnknownPass:
            chosen = last_choice(spec, language)
        except Error as error:
            if "no such option" in error.cause and (info := language.engine.passes().get(spec.name)):
                check_options(spec.options, info.options)
            raise
        else:
            return stage.followed_by(spec, output.text, Outcome(log=output.log), Pass.view)
    module = stage.fresh_module()
    result = stage.followed_by(spec, module, chosen.run(module, stage.assume_noalias), chosen.view)
    if result.outcome.changed is None:
        result.verify()  # others' passes are checked at once, so that the error names the right one
    return result
