"""Runs the pipeline again with a change, and says what that did to its memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlirnb.analysis.usage.ledger import Totals
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec
from mlirnb.ir.message import Code, ListedMessage, Message, first_few, joined, sentences
from mlirnb.passes.base import Outcome
from mlirnb.pipeline.job import run_pass
from mlirnb.pipeline.logs import DumpStage
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.advice.edits import Edit, edited
from mlirnb.questions.advice.figures import differences, summary
from mlirnb.questions.advice.overwrites import Overwrite, overwrites_in
from mlirnb.questions.memory import memory_at, stage_that_is_emitted

_MAX_NAMED = 3


@dataclass(frozen=True, eq=False)
class Change:
    """Something to try: keep the pipeline up to stage `start`, make the edits there, and run `passes`."""

    start: int
    passes: tuple[PassSpec, ...]
    title: Message | None = None
    """What to do, as a clause in lower case. Without one, the edits speak for themselves."""
    edits: tuple[Edit, ...] = ()
    caveat: Message | None = None
    simpler: "Change | None" = None
    """One that is tried earlier, and that this one must beat."""
    may_raise_peak: bool = False


class Fix:
    """A change that has been tried. `mlirnb.mlir(fix.ir, fix.passes).memory().totals` gives `after`."""

    def __init__(self, change: Change, old: Sequence[Stage], new: Sequence[Stage], function: str | None) -> None:
        self.change, self._old, self._new, self._function = change, old, new, function
        self._memory = memory_at(new, stage_that_is_emitted(new), function)
        self.after: Totals = self._memory.totals
        self.before: Totals | None = None
        """`None` if the pipeline fails without the fix."""

    @property
    def is_counted(self) -> bool:
        return not self._memory.undecided

    @property
    def ir(self) -> str:
        return self._new[self._first].ir

    @property
    def passes(self) -> list[str]:
        return [str(stage.spec) for stage in self._new[self._first + 1 :]]

    @property
    def _first(self) -> int:
        return self.change.start if self.change.edits else first_to_rerun(self._old)

    @property
    def advice(self) -> Message:
        """What to do, and what that was seen to do."""
        stage = self._old[self.change.start]
        action = self.change.title or joined([edit.words(stage) for edit in self.change.edits], "; ", None)
        figures = differences(self.before, self.after) if self.before else f"it bufferizes, with {summary(self.after)}"
        checked = Message("{} (checked: {}).", self._as_sentence(action), figures)
        return ListedMessage(sentences(checked, self.change.caveat, self._new_overwrites), lambda: stage.listing.names)

    def _as_sentence(self, action: Message) -> Message:
        stage = self._old[self.change.start]
        if self.change.edits and stage.previous:
            return Message("In the IR after {}, {}", Code(stage.name), action)
        return capitalized(action)

    @cached_property
    def overwrites(self) -> list[Overwrite]:
        """The callers' tensors that are overwritten in place with this fix."""
        return overwrites_in(self._new, self._function)

    @property
    def _new_overwrites(self) -> Message | None:
        known = {each.key for each in overwrites_in(self._old, self._function)} if self.before else set()
        new = [each for each in self.overwrites if each.key not in known]
        if not new:
            return None
        verb = "overwrites" if all(each.is_sure for each in new) else "may overwrite"
        return Message("It then {} the caller's {} in place.", verb, first_few([each.name for each in new], _MAX_NAMED))

    def __repr__(self) -> str:
        return f"<Fix: {self.advice}>"


def try_change(change: Change, stages: Sequence[Stage], function: str | None) -> Fix | None:
    """`None` if the changed pipeline fails, or leaves ops without buffers."""
    new = list(stages[: change.start + 1])
    try:
        if change.edits:
            new[-1] = _with_edits(new[-1], change.edits)
        for spec in change.passes:
            new.append(run_pass(new[-1], spec))
        fix = Fix(change, stages, new, function)
    except Error:
        return None
    return fix if fix.is_counted else None


def _with_edits(stage: Stage, edits: Sequence[Edit]) -> Stage:
    module = edited(stage.module, edits)
    if stage.previous and stage.spec:
        return stage.previous.followed_by(stage.spec, module, Outcome())
    return Stage(stage.language, module, stage.assume_noalias)


def capitalized(clause: Message) -> Message:
    first, *rest = clause.atoms()
    assert isinstance(first, str)
    return joined([first[0].upper() + first[1:], *rest], "", None)


def first_to_rerun(stages: Sequence[Stage]) -> int:
    """The input, or the last dump of a log, whose passes ran elsewhere."""
    return max((at for at, stage in enumerate(stages) if isinstance(stage, DumpStage)), default=0)
