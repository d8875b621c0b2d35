"""The bar of stages above a view, and under it the steps of the stage that is open. It parses no IR."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from html import escape
from itertools import groupby

from mlirnb.ir.demangle import demangled
from mlirnb.pipeline.address import closed
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.record import culprit_of, record_of

PIPELINE_VIEW = "pipeline"
"""The view that lists all stages, and so is not that of any one."""
_LONG = 24
"""A row with more stages than this has only its ends and the current stage's neighbours."""
_NEIGHBOURS = 2


class Mode(Enum):
    """What a click on the bar can reach."""

    STATIC = auto()
    PAGE = auto()
    KERNEL = auto()


def stage_bar(stages: Sequence[Stage], at: int, mode: Mode) -> str:
    """`stages` has steps in place of their parent if `stages[at]` is a step. The first that differs is marked."""
    shown, outer = stages[at], closed(stages)
    verdict = record_of(outer).verdict
    culprits = {culprit_of(outer), verdict.culprit if verdict else None}
    current = outer.index(shown.parent or shown)
    rows = [_Row(outer, current, "", shown, culprits, mode)]
    if shown.parent:
        steps = shown.parent.steps
        rows.append(_Row(steps, steps.index(shown), f"{current}.", shown, culprits, mode))
    return "".join(row.html() for row in rows)


@dataclass(frozen=True)
class _Row:
    """The stages of a pipeline, or the steps of one of them. `prefix` is what a step's address starts with."""

    stages: Sequence[Stage]
    current: int
    prefix: str
    shown: Stage
    culprits: set[Stage | None]
    mode: Mode

    def html(self) -> str:
        if self.prefix:
            return f'<div class="stages steps" style="flex-basis:100%">↳ {self._excerpt()}</div>'
        chips = self._excerpt() if len(self.stages) > _LONG else self._whole()
        return f'<div class="stages">{chips}</div>'

    def _whole(self) -> str:
        """Runs of stages that change nothing are folded."""
        pieces = []
        for idle, group in groupby(range(len(self.stages)), lambda at: self.stages[at].is_idle and at != self.current):
            run = [self._chip(at) for at in group]
            if idle and len(run) > 1:
                pieces.append(f"<details><summary>{len(run)} with no change</summary>{' › '.join(run)}</details>")
            else:
                pieces += run
        return " › ".join(pieces)

    def _excerpt(self) -> str:
        """Of those that change the IR: the first, the last and those around the current one. A list has the rest."""
        busy = [at for at, stage in enumerate(self.stages) if stage.changed or not stage.previous or at == self.current]
        here = busy.index(self.current)

        def is_drawn(place: int) -> bool:
            is_at_an_end = place in (0, len(busy) - 1)
            return is_at_an_end or abs(place - here) <= _NEIGHBOURS or self.stages[busy[place]] in self.culprits

        pieces = []
        for drawn, group in groupby(range(len(busy)), is_drawn):
            places = list(group)
            if drawn:
                pieces += [self._chip(busy[place]) for place in places]
            else:
                pieces.append(f"<i>{len(places):,} more</i>")
        return f"{' › '.join(pieces)} {self._list(busy)}"

    def _list(self, busy: list[int]) -> str:
        noun = "step" if self.prefix else "stage"
        changing = sum(self.stages[at].changed for at in busy)
        passes = len(self.stages) if self.prefix else len(self.stages) - 1
        count = f"{changing:,} of {passes:,} {noun}s change the IR"
        if self.mode is not Mode.KERNEL:
            return f"<i>({count})</i>"
        # The address comes last, so that typing a pass's name in the list finds it.
        options = "".join(
            f'<option value="{self._address(at)}"{" selected" if at == self.current else ""}>'
            f"{escape(_title(self.stages[at]))} ({self._address(at)})</option>"
            for at in busy
        )
        return (
            f'<select data-action="stage" data-key="{noun}s" aria-label="Go to {noun}" title="{count}">'
            f"{options}</select>"
        )

    def _address(self, at: int) -> str:
        return f"{self.prefix}{at + 1}" if self.prefix else str(at)

    def _chip(self, at: int) -> str:
        stage = self.stages[at]
        label = escape(" · ".join(filter(None, (stage.name, stage.summary))))
        if stage in self.culprits:
            label = f'<b style="color:var(--red,#cf222e)">✕ {label} · differs</b>'
        state = ' aria-current="true"' if at == self.current else ""
        if self.mode is Mode.STATIC:
            return f'<span{state} class="current">{label}</span>' if state else f"<span>{label}</span>"
        tip = f' title="{escape(_title(stage))}"' if stage.function else ""
        chip = f'<button data-action="stage" data-value="{self._address(at)}"{state}{tip}>{label}</button>'
        return chip + self._opener(at)

    def _opener(self, at: int) -> str:
        """The button that opens a built-in pipeline into its steps, or closes it."""
        stage = self.stages[at]
        if self.mode is not Mode.KERNEL or not stage.has_steps:
            return ""
        state, arrow = ("true", "▾") if self.shown.parent is stage else ("false", "▸")
        return (
            f'<button data-action="steps" data-key="{at}" aria-expanded="{state}" '
            f'aria-label="Steps of {escape(stage.name)}">steps {arrow}</button>'
        )


def _title(stage: Stage) -> str:
    return f"{stage.name} on {demangled(stage.function)}" if stage.function else stage.name
