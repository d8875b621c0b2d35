"""Turns the remarks of a whole pipeline into findings, leaving out copies, noise and what later passes outdate."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import filterfalse

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.control.program import Program
from mlirnb.analysis.loop_nest import loops_around
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.build import ops_in
from mlirnb.ir.llvm.form import is_llvm
from mlirnb.ir.places import place_near, source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.passes.base import Remark
from mlirnb.passes.engine_remark import EngineRemark
from mlirnb.passes.licm.journal import Replaced
from mlirnb.passes.licm.remarks import Blocked, Hoisted
from mlirnb.passes.review.remarks import Left
from mlirnb.pipeline.lookup import follow
from mlirnb.pipeline.stage import Stage
from mlirnb.views.price import price_remarks
from mlirnb.views.render.folding import FIRST_ROWS
from mlirnb.views.render.html_listing import UNFOLD_ROWS
from mlirnb.views.source.finding import Finding, in_sections
from mlirnb.views.source.lines import Instruction, instruction_of, whole_line
from mlirnb.views.source.noise import is_noise
from mlirnb.views.source.versions import Versions
from mlirnb.views.source.wording import Names

_ROWS_OF_A_NOTE = 2


class Findings:
    """The findings of all stages, or of one function of stage `at`, and counts of the remarks that are none."""

    def __init__(self, stages: Sequence[Stage], at: int, function: Operation | None, rows: int | None) -> None:
        """With `rows`, only the first functions are listed: wording a finding may take further runs of LLVM."""
        self._stages, self._at, self._function = stages, at, function
        self._twins = [_twins_of_erased(stage) for stage in stages]
        self._erased = {twin for twins in self._twins for twin in twins.values()}
        self._versions, self._depths = cache(Versions), cache(_depths_of_lines)
        self._copies: list[Finding] = []
        """The findings with all their copies, not yet worded."""
        self.unplaced = self.in_libraries = self.noise = 0
        self._own_rulings: defaultdict[Instruction, list[tuple[int, Remark]]] = defaultdict(list)
        """The remarks of our own `licm` and of its reviews, each with the position of its stage."""
        for made_at, stage in enumerate(stages):
            if stage.remarks:
                names = Names(stage, self._twins[made_at])
                for remark in (*stage.remarks, *price_remarks(stages, made_at)):
                    self._consider(remark, made_at, names)
        self.unlisted = 0
        """How many functions with findings are left out."""
        self.all = self._distinct(self._copies if rows is None else self._filling(rows))

    def _filling(self, rows: int) -> list[Finding]:
        """The copies in the first sections, which give about this many rows."""
        sections = in_sections(self._copies)
        listed: set[Finding] = set()
        unlisted: set[str | None] = set()
        filled = 0
        for section in sections:
            if filled < rows:
                listed.update(section)
                size = _ROWS_OF_A_NOTE * len({finding.identity for finding in section})
                # However long this section is, the next "Show more" must list another.
                filled = min(filled + size, max(filled + UNFOLD_ROWS, FIRST_ROWS))
            else:  # overloads share a section, and a function may have one for each file
                unlisted.update(symbol_name(function_of(finding.op)) for finding in section)
        self.unlisted = len(unlisted)
        return [finding for finding in self._copies if finding in listed]

    def _distinct(self, copies: list[Finding]) -> list[Finding]:
        """Of those on one line that read the same, the first."""
        distinct: dict[Hashable, Finding] = {}
        for finding in filterfalse(self._is_said_better, _without_copies(copies)):
            distinct.setdefault((finding.line, finding.tone, finding.words), finding)
        return list(distinct.values())

    def _is_said_better(self, finding: Finding) -> bool:
        """Whether it is from LLVM's LICM, and a remark of ours has the same move or a later word on a missed one."""
        if not isinstance(finding.remark, EngineRemark) or finding.remark.pass_name not in ("licm", "lnicm"):
            return False
        made_at, ours = self._stages.index(finding.stage), self._own_rulings[instruction_of(finding.op)]
        if finding.remark.verdict == "passed":
            return any(at == made_at and isinstance(remark, Hoisted) for at, remark in ours)
        return any(at > made_at for at, _ in ours)

    def _consider(self, remark: Remark, at: int, names: Names) -> None:
        op = names.live(remark.subject)
        home = at if op is remark.subject else at - 1
        if self._function and function_of(op) is not follow(self._function, self._stages, self._at, home):
            return
        if isinstance(remark, Hoisted | Blocked):
            self._own_rulings[instruction_of(op)].append((at, remark))
        stage = self._stages[home]
        place = remark.source or (place_near(op) if op.results else None)
        if place and place.is_library and not self._function:
            self.in_libraries += 1
        elif is_noise(remark, op, stage.analyses):
            self.noise += 1
        elif not place:
            self.unplaced += 1
        elif not (isinstance(remark, Blocked | Left) and self._is_outdated(op, home)):
            program = stage.analyses.program
            depth = len(loops_around(op, program)) + (len(remark.loops) if isinstance(remark, Hoisted) else 0)
            depth = max(depth, self._depths(function_of(op), program)[whole_line(place)])
            is_only_in_fallback = self._is_only_in_fallback(remark, program)
            self._copies.append(Finding(remark, op, stage, place, names, depth, is_only_in_fallback))

    def _is_outdated(self, blocked: Operation, home: int) -> bool:
        """Whether a later pass has removed the op, or has taken it out of its loop."""
        heir = blocked
        for stage in self._stages[home + 1 :]:
            if heir in self._erased or heir not in stage.lineage.later:
                return True
            heir = stage.lineage.later[heir]
        before = loops_around(blocked, self._stages[home].analyses.program)
        return len(loops_around(heir, self._stages[-1].analyses.program)) < len(before)

    def _is_only_in_fallback(self, remark: Remark, program: Program) -> bool:
        if not isinstance(remark, Blocked) or not remark.blocker or not is_llvm(remark.subject):
            return False
        versions = self._versions(function_of(remark.subject), program)
        return versions.is_hoisted_on_fast_path(remark.subject, remark.blocker)


class _Known(dict[Hashable, Findings]):
    """Those that were asked for of one pipeline."""


def findings_of(stages: Sequence[Stage], at: int, function: Operation | None, rows: int | None) -> Findings:
    """Kept, since each click on a line draws the view again."""
    known, key = stages[-1].remember(_Known, _Known), (*stages, at, function, rows)
    if key not in known:
        known[key] = Findings(stages, at, function, rows)
    return known[key]


def _without_copies(copies: list[Finding]) -> list[Finding]:
    """Of the copies, the one with most named indices is kept. Those of an unrolled copy often have no name."""
    found: dict[Hashable, Finding] = {}
    for finding in copies:
        known = found.setdefault(finding.identity, finding)
        is_always_fallback = known.is_only_in_fallback and finding.is_only_in_fallback
        depth = max(known.depth, finding.depth)
        if str(finding.words).count("…") < str(known.words).count("…"):
            known = found[finding.identity] = finding
        known.is_only_in_fallback, known.depth = is_always_fallback, depth
    return list(found.values())


def _twins_of_erased(stage: Stage) -> dict[Operation, Operation]:
    """For each op that the stage's pass erased and still speaks of, the same op in the stage before."""
    erased = [past for remark in stage.remarks if isinstance(remark, Replaced) for past in remark.removed]
    before = walk(stage.previous.module) if erased and stage.previous else []
    return {past.op: before[past.number] for past in erased}


def _depths_of_lines(function: Operation, program: Program) -> Counter[SourcePlace]:
    """For each line of the source, the most loops that are around any of its ops in the function."""
    depths = Counter[SourcePlace]()
    for block in (block for op in walk(function) if op.regions for block in blocks_of(op)):
        ops = ops_in(block)
        depth = len(loops_around(ops[0], program)) if ops else 0
        for place in filter(None, map(source_place, ops if depth else [])):
            depths[whole_line(place)] = max(depth, depths[whole_line(place)])
    return depths
