"""What a log leaves open, for the stages of any pipeline. One that has no log need not load `logs/` to find none."""

from collections.abc import Sequence

from mlirnb.errors import Error
from mlirnb.ir.message import first_few
from mlirnb.pipeline.stage import Stage


def notes_on_log(stages: Sequence[Stage]) -> list[str]:
    """What was skipped, if the stages start with a log's."""
    dump = stages[0].dump
    return dump.log.notes if dump else []


def notes_on(stage: Stage) -> list[str]:
    """What the log leaves open about a stage, which may be that of a pass that ran after the log."""
    if not stage.dump:
        return []
    return stage.dump.notes if stage.is_dump else list(stage.dump.assembly.notes)


def check_types_are_known(stage: Stage) -> None:
    """For a stage that LLVM is about to get. Its own complaint would not name the cause."""
    if stage.dump and (types := stage.dump.assembly.unknown_types):
        raise Error(f"the log does not define {first_few(types, 4)}. Print it with -print-module-scope.")
