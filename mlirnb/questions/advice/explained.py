"""Runs a job so that a pass's error says what is behind it, where another run can find that out."""

from mlirnb.pipeline.job import Job, PassError, Progress, run_job
from mlirnb.pipeline.stage import Stage


class LoopNotBufferized(PassError):
    """One-Shot Bufferize refuses a loop. The Buffers view of the last of `stages` shows why."""

    job: Job


def run_explained(job: Job, progress: Progress = lambda step: None) -> list[Stage]:
    try:
        return run_job(job, progress)
    except PassError as error:
        from mlirnb.questions.advice.failure import explanation_of  # a job that succeeds need not load it

        explanation = explanation_of(error, job)
        if not explanation:
            raise
        explained = LoopNotBufferized(f"{error.cause}\n{explanation}", error.line, error.column)
        explained.job, explained.stages = job, error.stages
        explained.quote(job.source.text, job.source.file)
        raise explained from None
