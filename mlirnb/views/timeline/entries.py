"""Makes the entry of each stage and step, for the whole module or for the function or line that was picked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mlirnb.errors import Error
from mlirnb.ir.demangle import demangled
from mlirnb.ir.message import counted
from mlirnb.passes.base import Remark
from mlirnb.passes.engine_remark import EngineRemark
from mlirnb.pipeline.logs.replay import FAILED, FIRST_DUMP
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import record_of
from mlirnb.views.timeline.census import Census, Effect, Size
from mlirnb.views.timeline.line import LineWatch, symbol_around
from mlirnb.views.timeline.panel import Entry

_MOST_KINDS = 3
_LONGEST_CHANGE = 44


class Entries:
    """With `looks_inside`, built-in pipelines open and engines give their remarks, both of which cost further runs."""

    def __init__(
        self, stages: Sequence[Stage], looks_inside: bool, symbol: str | None = None, watch: LineWatch | None = None
    ) -> None:
        self._looks_inside, self._symbol, self._watch = looks_inside, symbol, watch
        self._census = Census()
        self._verdict = record_of(stages).verdict
        self.notes: list[str] = []
        self.by_stage: dict[Stage, Entry] = {}
        self.passes: dict[Stage, Entry] = {}
        """Of those, the ones that are single passes: not the input, nor a pipeline whose steps are there."""
        size = Size()
        for number, stage in enumerate(stages):
            steps = self._steps_of(stage)
            entry = self.by_stage[stage] = self._entry(stage, str(number), size, has_steps=bool(steps))
            if stage.spec and not steps:
                self.passes[stage] = entry
            for position, step in enumerate(steps, 1):
                self.by_stage[step] = self.passes[step] = self._entry(step, f"{number}.{position}", size)
                size = self.by_stage[step].after
            size = entry.after

    def _steps_of(self, stage: Stage) -> Sequence[Stage]:
        try:
            return stage.steps if self._looks_inside else ()
        except Error as error:
            self.notes.append(f"The steps of {stage.name} are not shown: {error.cause}")
            return ()

    def _entry(self, stage: Stage, address: str, before: Size, has_steps: bool = False) -> Entry:
        whole = self._census.effect_of(stage)
        effect = whole.within(self._symbol)
        if self._watch:
            after, change = _on_line(self._watch, stage, whole, before)
        else:
            after, change = effect.applied_to(before), self._change(stage, effect)
        entry = Entry(address, stage.name, before if stage.previous else after, after, is_step=bool(stage.parent))
        entry.has_steps = has_steps
        entry.is_failure = stage.outcome.summary == FAILED
        entry.is_first_dump = stage.outcome.summary == FIRST_DUMP
        if stage.previous:
            entry.change = change
        if stage.previous and not self._symbol:
            # A pass on the module changes functions that do not have the picked line, too.
            entry.function = _functions(stage, Effect(()) if self._watch else effect)
        if entry.is_failure:
            entry.change = ", ".join(filter(None, (FAILED, entry.change)))
        if not has_steps:  # or else they have its remarks
            remarks = list(self._remarks(stage))
            entry.remarks = Counter(remark.verdict for remark in remarks)
            if self._looks_inside:
                entry.remark_lines = sorted({remark.source.line for remark in remarks if remark.source})
        if self._verdict and (one := self._verdict.of(stage)):
            entry.verdict = "runs" if one.outcome == "agrees" and not stage.previous else one.outcome
        return entry

    def _change(self, stage: Stage, effect: Effect) -> str:
        if effect.changes:
            manners = dict.fromkeys(change.manner or "ops moved between functions" for change in effect.changes)
            return _growth(effect.growth) or ", ".join(manners)
        if self._symbol is None and stage.changed:
            return "attributes or metadata"
        return ""

    def _remarks(self, stage: Stage) -> Iterator[Remark]:
        for remark in stage.remarks if self._looks_inside else stage.outcome.remarks:
            if self._symbol and self._symbol != _symbol_of(remark):
                continue
            if not self._watch or self._watch.is_about_line(remark):
                yield remark


def _symbol_of(remark: Remark) -> str | None:
    return remark.function if isinstance(remark, EngineRemark) else symbol_around(remark.subject)


def _functions(stage: Stage, effect: Effect) -> str:
    """Those that changed, or else the one that the pass ran on."""
    symbols = [change.symbol for change in effect.changes if change.is_function]
    if len(symbols) > 1:
        return counted(len(symbols), "function")
    symbol = symbols[0] if symbols else stage.function
    return demangled(symbol) if symbol else ""


def _growth(growth: Mapping[str, int]) -> str:
    """As in "+9 load, +2 phi, …": the largest first, as many as fit."""
    kinds = sorted((name for name in growth if growth[name]), key=lambda name: (-abs(growth[name]), growth[name], name))
    words = [f"{growth[name]:+,} {name}".replace("-", "−", 1) for name in kinds[:_MOST_KINDS]]
    while len(words) > 1 and len(", ".join(words)) > _LONGEST_CHANGE:
        words.pop()
    if len(kinds) > len(words):
        words.append("…")
    return ", ".join(words)


def _on_line(watch: LineWatch, stage: Stage, whole: Effect, before: Size) -> tuple[Size, str]:
    """How many ops the line has after the stage, and what happened to them."""
    if not stage.previous:
        return Size(len(watch.first_ops)), ""
    effect = watch.effect_of(stage, whole)
    if not effect:
        return before, ""
    counts = {"replaced": effect.replaced, "moved": effect.moved, "rewritten": effect.rewritten}
    words = [_growth(effect.growth), *(f"{count:,} {kind}" for kind, count in counts.items() if count)]
    return Size(effect.count), ", ".join(filter(None, words))
