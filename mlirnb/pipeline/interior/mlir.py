"""The inside of a stage that MLIR made: the steps of a registered pipeline, and the diagnostics of any pass."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from xdsl.ir import Operation

from mlirnb.analysis.control.calls import function_of
from mlirnb.engines.activity import engine_at_work
from mlirnb.engines.base import MlirTracer
from mlirnb.engines.diagnostics import Diagnostic, split_diagnostics
from mlirnb.errors import Error
from mlirnb.input.dumps import Dump, split_log
from mlirnb.input.spec import PassSpec
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.message import Message, joined
from mlirnb.ir.origin import place_of
from mlirnb.ir.places import source_place
from mlirnb.ir.source_place import SourcePlace
from mlirnb.ir.traverse import walk
from mlirnb.passes.base import Outcome, Remark
from mlirnb.passes.engine_remark import EngineRemark, Whereabouts
from mlirnb.pipeline.logs.inliner import INLINER, loses_calls, maybe_within_inliner
from mlirnb.pipeline.stage import Printed, Stage

MAX_PRINTED_CHARACTERS = 30_000_000
_OPTIONS = re.compile(r"\{[^{}]*\}")
_VERDICTS = {"[Passed]": "passed", "[Missed]": "missed", "[Failure]": "missed"}
_FUNCTION = re.compile(r'"[\w.]*func"\(')


@dataclass(frozen=True)
class MlirInterior:
    """`diagnostics` are those of the run that made the stage."""

    engine: MlirTracer
    spec: PassSpec
    diagnostics: tuple[Diagnostic, ...]

    @property
    def has_steps(self) -> bool:
        return self.engine.is_pipeline(self.spec)

    def steps(self, stage: Stage) -> Sequence[Stage]:
        if not self.has_steps:
            return ()
        assert stage.previous
        text = stage.previous.exchange_text
        self._check_size(stage, text)
        with engine_at_work(self.engine.name, f"{self.spec.name} again"):
            log = self.engine.dump_after_all(text, self.spec)
        dumps = split_log(log)
        changing = dict.fromkeys(self._changing(dumps, stage.previous))
        steps = []
        step, last_end = stage.previous, 0
        for dump, name in zip(dumps, _names_of(dumps, text), strict=True):
            spec = PassSpec(name)
            if dump not in changing:
                step = step.left_alone_by(spec)
            elif dump is next(reversed(changing)):
                step = step.followed_by_twin_of(stage, spec, Outcome(changed=True))
            else:
                step = step.followed_by(spec, partial(_reprinted, self.engine, dump.text), Outcome(changed=True))
            step.function, step.parent = _function_of(dump), stage
            diagnostics, _ = split_diagnostics(log[last_end : dump.start])  # a pass speaks before its banner
            step.interior = _Diagnosed(diagnostics)
            steps.append(step)
            last_end = dump.end
        return steps

    def remarks(self, stage: Stage) -> Sequence[Remark]:
        return _Diagnosed(self.diagnostics).remarks(stage)

    def _check_size(self, stage: Stage, text: str) -> None:
        """MLIR prints the module after every pass on every function or not at all, and that is quadratic."""
        steps = _count_steps(self.engine.expanded(self.spec), functions=len(_FUNCTION.findall(text)))
        characters = max(len(text), len(stage.exchange_text))
        if steps * characters > MAX_PRINTED_CHARACTERS:
            raise Error(
                f"the module is too large to open '{stage.name}' into steps: about {steps:,} steps of {characters:,} "
                f"characters are past the limit of {MAX_PRINTED_CHARACTERS:,} in all.\n"
                "Cut out the functions that matter."
            )

    def _changing(self, dumps: Sequence[Dump], start: Stage) -> list[Dump]:
        """Those whose pass changed the IR."""
        changing = [dump for before, dump in pairwise(dumps) if before.text != dump.text]
        fingerprint = start.language.fingerprint
        if dumps and fingerprint(self.engine.read(dumps[0].text)) != fingerprint(self.engine.read(start.exchange_text)):
            changing.insert(0, dumps[0])
        return changing


def _names_of(dumps: Sequence[Dump], start: str) -> Iterator[str]:
    """A dump of one of the inliner's own passes also shows what was inlined just before."""
    within_inliner, before = maybe_within_inliner(dumps), start
    for dump in dumps:
        shows_inlining = dump in within_inliner and loses_calls(before, dump.text)
        yield f"{dump.name} or {INLINER}" if shows_inlining else dump.name
        before = dump.text


def _count_steps(pipeline: str, functions: int) -> int:
    """An estimate from the pipeline's text: a pass that is nested in the module runs on each function."""
    steps = depth = 0
    for name, bracket in re.findall(r"([^(),]*)([(),])", _OPTIONS.sub("", pipeline)):
        if bracket == "(":
            depth += 1
            continue
        if name.strip():
            steps += functions if depth > 1 else 1
        if bracket == ")":
            depth -= 1
    return steps


def _reprinted(engine: MlirTracer, dump: str) -> Printed:
    """A dump has aliases for its locations and attributes, which the core does not read."""
    return Printed(engine.read(dump))


def _function_of(dump: Dump) -> str | None:
    """The banner's symbol, unless it is that of a module."""
    banner = dump.log[dump.log.rfind("\n", 0, dump.start - 1) + 1 : dump.start]
    return dump.unit.strip('"') if dump.unit and re.search(r"\('[\w.]*func' operation", banner) else None


@dataclass(frozen=True)
class _Diagnosed:
    """The inside of a single pass, which is only what it said."""

    diagnostics: tuple[Diagnostic, ...]
    has_steps = False

    def steps(self, stage: Stage) -> Sequence[Stage]:
        return ()

    def remarks(self, stage: Stage) -> Sequence[Remark]:
        return [_remark(diagnostic, stage) for diagnostic in dict.fromkeys(self.diagnostics)]


def _remark(diagnostic: Diagnostic, stage: Stage) -> EngineRemark:
    reason = joined([diagnostic.message, *(Message("note: {}", note) for note in diagnostic.notes)], "; ", None)
    assert stage.previous
    earlier = _op_at(diagnostic, stage.previous)
    function = symbol_name(function_of(earlier)) if earlier else None
    place: SourcePlace | None = source_place(earlier) if earlier else None
    whereabouts = Whereabouts(_op_at(diagnostic, stage) or stage.module, diagnostic.line or None)
    return EngineRemark(_verdict(diagnostic), reason, stage.name, function, place, lambda remark: whereabouts)


def _verdict(diagnostic: Diagnostic) -> str:
    """An optimization remark starts with its kind."""
    return _VERDICTS.get(diagnostic.message.partition(" ")[0], diagnostic.severity)


class _OpsByOrigin(dict[tuple[int, int], Operation]):
    """The first op of a stage that comes from each line and column."""


def _op_at(diagnostic: Diagnostic, stage: Stage) -> Operation | None:
    if not diagnostic.line:
        return None
    ops = stage.remember(_OpsByOrigin, lambda: _OpsByOrigin((place_of(op), op) for op in reversed(walk(stage.module))))
    return ops.get((diagnostic.line, diagnostic.column))
