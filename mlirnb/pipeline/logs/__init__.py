"""Reads what `-print-after-all`, `--mlir-print-ir-after-all` and their kin print as a pipeline that has already run."""

import re

from mlirnb.errors import Error
from mlirnb.input.dumps import Dump, final_output
from mlirnb.input.source import Source
from mlirnb.ir.language import Language
from mlirnb.pipeline.logs.replay import Replay
from mlirnb.pipeline.logs.selection import dumps_to_replay
from mlirnb.pipeline.logs.stage import DumpStage, Log
from mlirnb.pipeline.stage import Stage

__all__ = ["DumpStage", "log_stages"]

_DEFINITION = re.compile(r"(?m)^(?:attributes )?[!#]\d+ = ")


def log_stages(language: Language, source: Source, dumps: list[Dump], assume_noalias: bool) -> list[Stage]:
    """A stage for each dump, or none if the source is not a log. Only the last is parsed, to be sure that it can be."""
    if _is_plain_ir(dumps, language, source):
        return []
    log = Log(language, source, assume_noalias)
    dumps = dumps_to_replay(dumps, language.name, log.notes)
    stages = Replay(log, dumps).stages
    if not stages:
        raise Error(
            f"no dump of this log has a whole function or module. {' '.join(log.notes)}".rstrip(),
            dumps[0].line,
        )
    stages[-1].verify()
    return list(stages)


def _is_plain_ir(dumps: list[Dump], language: Language, source: Source) -> bool:
    """Whether the one banner is just a comment in a file that someone has made out of a dump."""
    if len(dumps) > 1 or final_output(dumps[0]):
        return False
    (dump,) = dumps
    is_alone = source.text[: dump.start].strip().count("\n") == 0 and not dump.trailer.strip()
    if is_alone and dump.extent != "nothing" and not (dump.extent == "function" and _DEFINITION.search(dump.text)):
        return False
    try:
        language.accept(source.text)
    except Error:
        return False
    return True
