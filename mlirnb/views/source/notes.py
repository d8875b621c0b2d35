"""The sentences under one line of the program."""

from collections import Counter, defaultdict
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
        advised: set[Words] = set()
        for fix, groups in alike.items():
            lines += map(_sentence, groups.values())
            if fix.pieces:
                finding = next(iter(groups.values()))[0]
                lines.append(self._advice(finding, is_just_above=finding.edit in advised))
                advised.add(finding.edit)
        return lines

    def _advice(self, finding: Finding, is_just_above: bool) -> Message:
        """An edit is spelt out once in each function, unless its line has others that it could be taken for."""
        first = self._first_lines[finding.edit]
        if not is_just_above and (first == finding.place.line or self._edits_under[first] > 1):
            return finding.fix.as_sentences()
        edit = "That edit" if is_just_above else f"The edit under line {first}"
        if finding.effect:
            return Message("{} helps here too: {} (checked).", edit, finding.effect)
        return Message("{} helps here too (checked).", edit)

    @cached_property
    def _first_lines(self) -> dict[Words, int]:
        return {finding.edit: finding.place.line for finding in reversed(self._findings)}

    @cached_property
    def _edits_under(self) -> Counter[int]:
        return Counter(line for edit, line in self._first_lines.items() if edit.pieces)


def _sentence(alike: list[Finding]) -> Message:
    _, *others = dict.fromkeys(finding.subject for finding in alike)
    others.sort(key=lambda subject: len(subject.pieces))  # "`a` and the descriptor of `a`" reads right, the reverse not
    names = first_few([other.message() for other in others], _MAX_OTHERS)
    return sentences(alike[0].words.as_sentences(), Message("The same goes for {}.", names) if others else None)
