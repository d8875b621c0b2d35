"""The sentences under one line of the program."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from mlirnb.ir.message import Message, first_few, sentences
from mlirnb.views.source.finding import Finding
from mlirnb.views.source.wording import Words

_MAX_OTHERS = 4
_VERSIONED = Message(
    "LLVM versioned this loop: the fast path, taken when a test finds no overlap, has the load hoisted. "
    "Only the fallback keeps it."
)


class Notes:
    """Words the findings of one function, given in the order of their lines. A fix is checked only once it is read."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings

    def sentences(self, findings: Sequence[Finding]) -> list[Message]:
        """For some findings of one line. Those that differ only in their subject share a sentence and a fix."""
        alike: defaultdict[Words, defaultdict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
        for finding in findings:
            alike[finding.fix][finding.predicate].append(finding)
        lines = [_VERSIONED] if findings[0].is_only_in_fallback else []
        for fix, groups in alike.items():
            lines += map(_sentence, groups.values())
            if fix.pieces:
                lines.append(self._said_once(fix, findings[0].place.line))
        return lines

    def _said_once(self, fix: Words, line: int) -> Message:
        first = self._first_lines[fix]
        return (
            fix.as_sentences() if first == line else Message("The edit under line {} is the fix here too.", str(first))
        )

    @cached_property
    def _first_lines(self) -> dict[Words, int]:
        return {finding.fix: finding.place.line for finding in reversed(self._findings)}


def _sentence(alike: list[Finding]) -> Message:
    _, *others = dict.fromkeys(finding.subject for finding in alike)
    names = first_few([other.message() for other in others], _MAX_OTHERS)
    return sentences(alike[0].words.as_sentences(), Message("The same goes for {}.", names) if others else None)
