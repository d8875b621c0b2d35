"""One thing that happens to a line of the program."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.loop_nest import EnclosingLoop, loops_around
from mlirnb.ir.message import Message, Reworded
from mlirnb.ir.places import frames_of, loop_place, source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.terms import ExclusiveAdvice, ReadableAdvice
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.remarks import Blocked, Hoisted
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Tone
from mlirnb.views.source.lines import whole_line
from mlirnb.views.source.rotation import advice_once_rotated, is_freed_by_rotation
from mlirnb.views.source.wording import Names, Wording, Words

_TONES: dict[str, Tone] = {
    **dict.fromkeys(("hoisted", "promoted", "sunk", "removed", "passed"), "good"),
    **dict.fromkeys(("blocked", "left", "missed", "warning", "costly"), "warn"),
    "unproven": "bad",
    "remark": "info",
}
"""The verdicts that a remark's own sentence conveys. Any other is said before it."""


@dataclass(eq=False)
class Finding:
    """A remark that stands for all its copies."""

    remark: Remark
    op: Operation
    """The remark's subject, or if the pass erased that, its twin in the stage before."""
    stage: Stage
    """The one that has `op`."""
    place: SourcePlace
    names: Names
    depth: int
    """How many loops are around its line."""
    is_only_in_fallback: bool
    """The loop is versioned, and its fast path has the op hoisted."""

    @cached_property
    def line(self) -> SourcePlace:
        return whole_line(self.place)

    @property
    def function(self) -> str:
        """As the source calls it."""
        return self.names.of(self.op).function(function_of(self.op))

    @property
    def loops(self) -> list[EnclosingLoop]:
        return loops_around(self.op, self.stage.analyses.program)

    @property
    def tone(self) -> Tone:
        return "info" if self.is_only_in_fallback else _TONES.get(self.remark.verdict, "info")

    @cached_property
    def identity(self) -> Hashable:
        """What the copies of a finding share, whether they were unrolled, inlined or versioned."""
        frames = frames_of(self.op)
        if isinstance(self.remark, Hoisted | Blocked) and frames and frames[0].column:
            name = str(self.subject).partition("[")[0]  # unrolling changes the index
            return self.place, frames[0], self.remark.verdict, self.op.name, name
        return self.line, self.words

    @cached_property
    def _wording(self) -> Wording:
        loops = self.loops
        is_conditional = bool(loops) and loops[0].may_skip(self.op, self.stage.analyses.program)
        return Wording(self.names, self.place, self.op, is_nested=self.depth > 1, is_conditional=is_conditional)

    @cached_property
    def words(self) -> Words:
        verdict, reason = self.remark.verdict, self.remark.reason
        return self._wording.words(reason if verdict in _TONES else Message("{}. {}", verdict, reason))

    @cached_property
    def subject(self) -> Words:
        """What the op loads, calls or computes."""
        subject, _ = self._wording.action(self.op)
        return self._wording.words(subject)

    @property
    def predicate(self) -> str:
        """Its words without the subject, if they start with that."""
        return str(self.words).removeprefix(str(self.subject))

    @cached_property
    def _advice(self) -> Message | None:
        """A fix with no wording for the source is an edit of the IR, which the author cannot make."""
        fix = self.remark.fix
        if isinstance(fix, Reworded | ExclusiveAdvice):
            return fix
        # A compiler rotates the loop, which may make the promise of readable memory needless.
        once_rotated = advice_once_rotated(self.remark, self.stage)
        if isinstance(fix, ReadableAdvice) and not once_rotated and not is_freed_by_rotation(self.remark, self.stage):
            return fix
        return once_rotated

    @cached_property
    def fix(self) -> Words:
        return self._wording.words(self._advice or "")

    @cached_property
    def edit(self) -> Words:
        """The fix without what it brings about, which findings of several kinds may share."""
        fix = self._advice
        if isinstance(fix, ExclusiveAdvice):
            return self._wording.words(ExclusiveAdvice(fix, "", *fix.arguments))
        return self.fix

    @property
    def effect(self) -> str | Message:
        """What the edit brings about, if the fix says."""
        fix = self._advice
        return fix.effect if isinstance(fix, ExclusiveAdvice) else ""

    @property
    def context(self) -> list[SourcePlace]:
        """The lines that it takes to follow the finding: its function's first, its loops' and those that it names."""
        loops = [loop_place(loop.anchor) for loop in self.loops]
        return [place for place in (source_place(function_of(self.op)), *loops, *self.words.cited) if place]


def in_sections(findings: Sequence[Finding]) -> list[list[Finding]]:
    """By file and function, the deepest nests first. A line that was inlined into several goes with the first."""
    owners: dict[SourcePlace, str] = {}
    sections: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.line not in owners:
            owners[finding.line] = finding.function
        sections[finding.line.path, owners[finding.line]].append(finding)
    return sorted(sections.values(), key=_rank)


def _rank(section: list[Finding]) -> tuple[int, SourcePlace]:
    return -max(finding.depth for finding in section), min(finding.line for finding in section)
