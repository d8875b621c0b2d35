"""Reads what `-print-after-all`, `--mlir-print-ir-after-all` and their kin print as a pipeline that has already run."""

import re
from collections.abc import Sequence

from mlirnb.errors import Error
from mlirnb.input.dumps import Dump, final_output, split_log
from mlirnb.input.source import STRING, Source
from mlirnb.ir.language import Language
from mlirnb.ir.message import counted
from mlirnb.pipeline.logs.replay import Replay
from mlirnb.pipeline.logs.stage import DumpStage, Log, notes_on
from mlirnb.pipeline.stage import Stage

__all__ = ["DumpStage", "log_stages", "notes_on", "notes_on_log"]

_OTHER_LANGUAGE = {
    "mlir": "this is a log of LLVM's passes: use %%llvm or mlirnb.llvm",
    "llvm": "this is a log of MLIR's passes: use %%mlir or mlirnb.mlir",
}
_COMPLAINT = re.compile(r"(?m)^.*(?:error:|ERROR:|Assertion |PLEASE submit|Segmentation fault).*")
_DEFINITION = re.compile(r"(?m)^(?:attributes )?([!#]\d+) = ")
_NUMBERED = re.compile(rf"{STRING}|;.*|([!#]\d+)")


def log_stages(language: Language, source: Source, assume_noalias: bool) -> list[Stage]:
    """A stage for each dump, or none if the source is not a log. Only the last is parsed, to be sure that it can be."""
    all_dumps = split_log(source.text)
    if not all_dumps or _is_plain_ir(all_dumps, language, source):
        return []
    dumps = [dump for dump in all_dumps if dump.language == language.name]
    if not dumps:
        raise Error(_OTHER_LANGUAGE[language.name], all_dumps[0].line)
    log = Log(language, source, assume_noalias)
    if others := len(all_dumps) - len(dumps):
        log.notes.append(f"Skipped {counted(others, 'dump')} in another language.")
    elif output := final_output(dumps[-1]):
        dumps.append(output)
    last = dumps[-1]
    if len(dumps) > 1 and _is_cut_between_functions(last, dumps[:-1]):
        log.notes.append("Skipped the last dump, whose end is cut off.")
        dumps.pop()
    if complaint := _COMPLAINT.search(last.trailer):
        log.notes.append(f"After its last dump the log says: {complaint[0].strip()[:300]}")
    stages = Replay(log, dumps).stages
    if not stages:
        raise Error(
            f"no dump of this log has a whole function or module. {' '.join(log.notes)}".rstrip(),
            dumps[0].line,
        )
    stages[-1].verify()
    return list(stages)


def notes_on_log(stages: Sequence[Stage]) -> list[str]:
    """What was skipped, if the stages start with a log's."""
    first = stages[0]
    return first.log.notes if isinstance(first, DumpStage) else []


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


def _is_cut_between_functions(dump: Dump, earlier: Sequence[Dump]) -> bool:
    """LLVM's modules have no closing brace, so only what is missing shows that the log's last one is cut off."""
    if dump.language != "llvm" or dump.extent != "module":
        return False
    text = dump.text.rstrip()
    whole = next((other.text.rstrip() for other in reversed(earlier) if other.extent == "module"), "")
    if len(whole) > len(text) and whole.startswith(text) and not dump.trailer.strip():
        return True
    used = set(_NUMBERED.findall(text)) - {""}
    ends_in_mid_line = not dump.text.endswith("\n") and not text.endswith(("}", ")"))
    return ends_in_mid_line or not used <= set(_DEFINITION.findall(text))
