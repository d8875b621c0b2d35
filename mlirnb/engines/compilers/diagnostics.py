"""Turns what a compiler says into errors and warnings on the user's own lines."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from mlirnb.engines.processes import exit_reason
from mlirnb.errors import Error
from mlirnb.input.source import SourceFile

# clang, flang and `rustc --error-format=short` agree on this form.
_PLACED = re.compile(
    r"(?P<file>\S.*?):(?P<line>\d+):(?P<column>\d+): "
    r"(?:(?:fatal )?(?P<severity>error|warning|portability|remark|note|because)(?:\[\w+\])?: )?(?P<text>.*)"
)
_INCLUDED = re.compile(r"In file included from (?P<file>.*):(?P<line>\d+):")
_TALLY = re.compile(r"\d+ (?:warning|error)s? .*generated.*|warning: \d+ warnings? emitted")
_MAX_ERRORS = 10
_MAX_NOTES = 5
_LOG_LIMIT = 3_000


class CompilerError(Error):
    """The compiler is missing, or refused its flags or the source."""


@dataclass(frozen=True)
class _Remark:
    """One line that a compiler printed about a place."""

    file: str
    line: int
    column: int
    text: str


@dataclass
class _Fault:
    """An error, with the `#include` lines that led to it and the notes that follow it."""

    error: _Remark
    includes: list[_Remark]
    notes: list[_Remark] = field(default_factory=list)


@dataclass(frozen=True)
class Diagnostics:
    """A compiler's standard error about one file. `stdin_name` is what it calls a file that has no path."""

    log: str
    file: SourceFile
    stdin_name: str

    def as_warnings(self) -> str:
        lines = (line for line in self.log.splitlines() if not _TALLY.fullmatch(line))
        return "\n".join(lines).replace(f"{self.stdin_name}:", f"{self.file.name}:").strip()

    def as_error(self, program: str, status: int) -> CompilerError:
        """One error that lists the first few, each with its line quoted."""
        faults = self._faults()
        if status < 0 or not faults:
            verb = "crashed" if status < 0 else "failed"
            return CompilerError(f"{program} {verb} ({exit_reason(status)})\n{self.as_warnings()[:_LOG_LIMIT]}".strip())
        first, *others = (self._placed(fault, program) for fault in faults[:_MAX_ERRORS])
        first.cause += "".join(f"\n\n{error}" for error in others)
        if len(faults) > _MAX_ERRORS:
            first.cause += f"\n\nand {len(faults) - _MAX_ERRORS} more"
        return first

    def _faults(self) -> list[_Fault]:
        faults: list[_Fault] = []
        includes: list[_Remark] = []
        is_in_error = False
        for line in self.log.splitlines():
            if included := _INCLUDED.fullmatch(line):
                includes.append(_Remark(included["file"], int(included["line"]), 1, ""))
            elif found := _PLACED.fullmatch(line):
                remark = _Remark(found["file"], int(found["line"]), int(found["column"]), found["text"])
                if found["severity"] == "error" and remark.text != "included here":  # flang's note
                    faults.append(_Fault(remark, includes))
                    is_in_error = True
                elif found["severity"] in ("warning", "portability", "remark"):
                    is_in_error = False
                elif is_in_error:
                    faults[-1].notes.append(remark)
                includes = []
        return faults

    def _placed(self, fault: _Fault, program: str) -> CompilerError:
        """An error in a header stands at the line of the user's file that led there."""
        cause = fault.error.text if self._is_own(fault.error) else self._told(fault.error)
        # Of the chain of templates that led to an error, only the user's own line tells something.
        notes = [note for note in fault.notes if self._is_own(note) or not note.text.startswith("in instantiation")]
        cause += "".join(f"\n  {self._told(note)}" for note in notes[:_MAX_NOTES])
        own = next(filter(self._is_own, [fault.error, *fault.notes, *fault.includes]), None)
        if not own:
            return CompilerError(f"{program}: {cause}")
        error = CompilerError(f"{program}: {cause}", own.line, own.column)
        if not self.file.name.endswith(".rs"):  # rustc alone counts characters
            error.count_in_characters(self.file.text)
        error.quote(self.file.text, self.file.path, _width_at(self.file.text, own.line, error.column))
        return error

    def _is_own(self, remark: _Remark) -> bool:
        if self.file.path:
            return os.path.abspath(remark.file) == os.path.abspath(self.file.path)  # noqa: PTH100  # this folds `..`
        return remark.file == self.stdin_name

    def _told(self, remark: _Remark) -> str:
        place = f"line {remark.line}" if self._is_own(remark) else f"{Path(remark.file).name}:{remark.line}"
        return f"{place}: {remark.text}"


def _width_at(text: str, line: int, column: int) -> int:
    """The length of the name or number that starts there, or 1."""
    written = "".join(text.split("\n")[line - 1 : line])
    word = re.match(r"\w+", written[column - 1 :])
    return len(word[0]) if word else 1
