"""Turns the remarks of a whole pipeline into findings: one for each thing that happens to a line of the program."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.control.program import Program
from mlirnb.analysis.loop_nest import loops_around
from mlirnb.ir.build import ops_in
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.places import frames_of, loop_place, place_near, source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.passes.base import Remark
from mlirnb.passes.licm.remarks import Blocked, Hoisted
from mlirnb.pipeline.lookup import follow
from mlirnb.pipeline.stage import Stage
from mlirnb.views.report import Tone
from mlirnb.views.source.lines import whole_line
from mlirnb.views.source.noise import is_noise
from mlirnb.views.source.versions import Versions
from mlirnb.views.source.wording import Names, Wording, Words

_TONES: dict[str, Tone] = {
    "blocked": "warn",
    "missed": "warn",
    "warning": "warn",
    "unproven": "bad",
    "remark": "info",
    "note": "info",
}


@dataclass
class Finding:
    """A remark that stands for all its copies."""

    remark: Remark
    stage: Stage
    place: SourcePlace
    function: str
    """As the source calls it."""
    depth: int
    """How many loops are around its line."""
    wording: Wording
    is_only_in_fallback: bool
    """The loop is versioned, and its fast path has the op hoisted."""

    @property
    def tone(self) -> Tone:
        return "info" if self.is_only_in_fallback else _TONES.get(self.remark.verdict, "good")

    @cached_property
    def words(self) -> Words:
        return self.wording.words(self.remark.reason)

    @cached_property
    def subject(self) -> Words:
        """What the op loads, calls or computes."""
        subject, _ = self.wording.action(self.remark.subject)
        return self.wording.words(subject)

    @property
    def predicate(self) -> str:
        """Its words without the subject, if they start with that."""
        return str(self.words).removeprefix(str(self.subject))

    @property
    def cited(self) -> set[SourcePlace]:
        """The places that its words name."""
        self.wording.words(self.remark.reason)
        return self.wording.cited

    @property
    def loop_places(self) -> list[SourcePlace | None]:
        return [loop_place(loop.anchor) for loop in loops_around(self.remark.subject, self.stage.analyses.program)]


class Findings:
    """The findings of all stages, or of one function of stage `at`, and counts of the remarks that are none."""

    def __init__(self, stages: Sequence[Stage], at: int, function: Operation | None) -> None:
        self._stages, self._is_for_one_function = stages, function is not None
        self._found: dict[Hashable, Finding] = {}
        self._versions: dict[Operation, Versions] = {}
        self._depths: dict[Operation, Counter[SourcePlace]] = {}
        self.unplaced = self.in_libraries = self.noise = 0
        for home, stage in enumerate(stages):
            remarks = stage.remarks
            if function and remarks:
                twin = follow(function, stages, at, home)
                remarks = [remark for remark in remarks if function_of(remark.subject) is twin]
            if remarks:
                self._add_stage(home, remarks)

    @cached_property
    def all(self) -> list[Finding]:
        """Of those on one line that read the same, the first."""
        distinct: dict[Hashable, Finding] = {}
        for finding in self._found.values():
            distinct.setdefault((whole_line(finding.place), finding.tone, finding.words), finding)
        return list(distinct.values())

    def _add_stage(self, home: int, remarks: Sequence[Remark]) -> None:
        stage = self._stages[home]
        names = Names(stage)
        for remark in remarks:
            op = remark.subject
            place = remark.source or (place_near(op) if op.results else None)
            if is_noise(remark, stage.analyses):
                self.noise += 1
            elif not place:
                self.unplaced += 1
            elif place.is_library and not self._is_for_one_function:
                self.in_libraries += 1
            elif not self._is_outdated(remark, home):
                depth = self._depth(remark, place, stage)
                function = names.of(op).function(function_of(op))
                wording = Wording(names, place, op, is_nested=depth > 1)
                is_fallback = self._is_only_in_fallback(remark, stage)
                self._add(Finding(remark, stage, place, function, depth, wording, is_fallback))

    def _depth(self, remark: Remark, place: SourcePlace, stage: Stage) -> int:
        program, function = stage.analyses.program, function_of(remark.subject)
        if function not in self._depths:
            self._depths[function] = _depths_of_lines(function, program)
        left = len(remark.loops) if isinstance(remark, Hoisted) else 0
        return max(self._depths[function][whole_line(place)], len(loops_around(remark.subject, program)) + left)

    def _add(self, finding: Finding) -> None:
        key = _identity(finding)
        known = self._found.setdefault(key, finding)
        is_always_fallback = known.is_only_in_fallback and finding.is_only_in_fallback
        depth = max(known.depth, finding.depth)
        if _vagueness(finding) < _vagueness(known):
            known = self._found[key] = finding
        known.is_only_in_fallback, known.depth = is_always_fallback, depth

    def _is_outdated(self, remark: Remark, home: int) -> bool:
        """Whether a later pass has removed an op that was blocked, or has taken it out of its loop."""
        last = len(self._stages) - 1
        if not isinstance(remark, Blocked) or home == last:
            return False
        heir = follow(remark.subject, self._stages, home, last)
        if not heir:
            return True
        before = loops_around(remark.subject, self._stages[home].analyses.program)
        return len(loops_around(heir, self._stages[last].analyses.program)) < len(before)

    def _is_only_in_fallback(self, remark: Remark, stage: Stage) -> bool:
        if not isinstance(remark, Blocked) or not remark.blocker or not is_llvm(remark.subject):
            return False
        function = function_of(remark.subject)
        if function not in self._versions:
            self._versions[function] = Versions(function, stage.analyses.program)
        return self._versions[function].is_hoisted_on_fast_path(remark.subject, remark.blocker)


def _identity(finding: Finding) -> Hashable:
    """What the copies of a finding share, whether they were unrolled, inlined or versioned."""
    remark = finding.remark
    frames = frames_of(remark.subject)
    if isinstance(remark, Hoisted | Blocked) and frames and frames[0].column:
        name = str(finding.subject).partition("[")[0]  # unrolling changes the index
        return finding.place, frames[0], remark.verdict, remark.subject.name, name
    return whole_line(finding.place), finding.words


def _vagueness(finding: Finding) -> int:
    """How many indices have no name. Those of an unrolled copy often have none."""
    return str(finding.words).count("…")


def _depths_of_lines(function: Operation, program: Program) -> Counter[SourcePlace]:
    """For each line of the source, the most loops that are around any of its ops in the function."""
    depths = Counter[SourcePlace]()
    for block in (block for op in walk(function) if op.regions for block in blocks_of(op)):
        ops = ops_in(block)
        depth = len(loops_around(ops[0], program)) if ops else 0
        for place in filter(None, map(source_place, ops if depth else [])):
            depths[whole_line(place)] = max(depth, depths[whole_line(place)])
    return depths
