"""Picks the dumps of a log that make one pipeline: those of one run and one language, with the final output."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mlirnb.errors import Error
from mlirnb.input.dumps import Dump, final_output, split_log
from mlirnb.input.source import PROMPT, STRING
from mlirnb.ir.message import counted

_OTHER_LANGUAGE = {
    "mlir": "this is a log of LLVM's passes: use %%llvm or mlirnb.llvm",
    "llvm": "this is a log of MLIR's passes: use %%mlir or mlirnb.mlir",
}
_INDENT = re.compile(r"[ \t]+")
_DIFF_LINE = re.compile(r"\n[+-]  \S")
_PROMPT = re.compile(rf"(?m)^{PROMPT}")
_MODULE_ID = re.compile(r"\n*; ModuleID = .*")
_COMPLAINT = re.compile(r"(?m)^.*(?:error:|ERROR:|Assertion |PLEASE submit|Segmentation fault).*")
_DEFINITION = re.compile(r"(?m)^(?:attributes )?([!#]\d+) = ")
_NUMBERED = re.compile(rf"{STRING}|;.*|([!#]\d+)")
_LONGEST_COMPLAINT = 300


def dumps_to_replay(all_dumps: list[Dump], language: str, notes: list[str]) -> list[Dump]:
    """Adds to `notes` what it leaves out."""
    all_dumps = _of_first_run(_unindented(all_dumps), notes)
    dumps = [dump for dump in all_dumps if dump.language == language]
    if not dumps:
        raise Error(_OTHER_LANGUAGE[language], all_dumps[0].line)
    if diff := next(filter(_is_diff, dumps), None):
        raise Error("this log has diffs in place of IR. Print it with plain -print-changed.", diff.line)
    if others := len(all_dumps) - len(dumps):
        notes.append(f"Skipped {counted(others, 'dump')} in another language.")
    elif output := final_output(dumps[-1]):
        dumps.append(output)
    if complaint := _COMPLAINT.search(dumps[-1].trailer):
        notes.append(f"After its last dump the log says: {complaint[0].strip()[:_LONGEST_COMPLAINT]}")
    if len(dumps) > 1 and _is_cut_between_functions(dumps[-1], dumps[:-1]):
        notes.append("Skipped the last dump, whose end is cut off.")
        dumps.pop()
    return dumps


def _unindented(dumps: list[Dump]) -> list[Dump]:
    """A log that was copied from a Markdown page may be indented as a whole."""
    first = dumps[0]
    indent = _INDENT.match(first.log, first.banner_start)
    return split_log(re.sub(f"(?m)^{indent[0]}", "", first.log)) if indent else dumps


def _of_first_run(dumps: list[Dump], notes: list[str]) -> list[Dump]:
    """Another run has another input, and no pass is to be blamed for the difference."""
    module_id = next(filter(None, map(_module_id, dumps)), None)
    for count, (earlier, dump) in enumerate(pairwise(dumps), 1):
        if dump.when == "start" or _module_id(dump) not in (None, module_id) or _ends_with_prompt(earlier):
            rest = counted(len(dumps) - count, "dump")
            notes.append(f"Skipped {rest} from line {dump.line:,} on, where another run or module starts.")
            return split_log(dump.log[: dump.banner_start])
    return dumps


def _module_id(dump: Dump) -> str | None:
    found = _MODULE_ID.match(dump.log, dump.start, dump.limit)
    # One that the log's end cuts short does not tell.
    return found[0].strip() if found and found.end() < dump.limit else None


def _ends_with_prompt(dump: Dump) -> bool:
    last_line = dump.log.rfind("\n", dump.start - 1, dump.limit - 1) + 1
    return bool(last_line and _PROMPT.match(dump.log, last_line, dump.limit))


def _is_diff(dump: Dump) -> bool:
    return dump.extent == "nothing" and bool(_DIFF_LINE.search(dump.log, dump.start, dump.limit))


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
