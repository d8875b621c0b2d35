"""The IR at one point of a pipeline. It is held as text or as objects; the other forms are made on demand."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, TypeVar

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.lineage import Lineage
from mlirnb.input.spec import PassSpec
from mlirnb.ir.collector import collector_paused
from mlirnb.ir.copy import copy_op
from mlirnb.ir.language import Language
from mlirnb.ir.listing import Listing
from mlirnb.ir.message import ListedMessage
from mlirnb.ir.pickling import Fields, HoldsIr
from mlirnb.passes.base import Outcome, Remark

if TYPE_CHECKING:
    from mlirnb.pipeline.run import Run

Kept = TypeVar("Kept")


class Stage(HoldsIr):
    """The input, or the IR that one pass left, with what that pass said."""

    runner: ClassVar["Callable[[Stage, Sequence[object], str | None, float], Run]"]
    """Running is built on stages, so `result.py` supplies it from above."""

    def __init__(self, language: Language, content: str | Operation, assume_noalias: bool, source: str = "") -> None:
        """`content` is a module or what an engine printed; `source` is the user's text, if the engine read that."""
        self.language, self.assume_noalias = language, assume_noalias
        self._content, self._source = content, source
        self._remembered: dict[type, object] = {}
        self.previous: Stage | None = None
        self.spec: PassSpec | None = None
        self.outcome = Outcome()
        self.view = "ir"
        """The view that belongs to the pass."""

    def followed_by(self, spec: PassSpec, content: str | Operation, outcome: Outcome, view: str) -> "Stage":
        stage = Stage(self.language, content, self.assume_noalias)
        stage.previous, stage.spec, stage.outcome, stage.view = self, spec, outcome, view
        return stage

    @property
    def name(self) -> str:
        return self.spec.name if self.spec else "input"

    @cached_property
    def remarks(self) -> Sequence[Remark]:
        # Ops that an earlier pass derived from one op share its name, which only a listing tells apart.
        if self.previous and self.previous.previous:
            for remark in self.outcome.remarks:
                remark.reason = ListedMessage(remark.reason, lambda: self.listing.names)
        return self.outcome.remarks

    @cached_property
    def module(self) -> Operation:
        return self._content if isinstance(self._content, Operation) else self.fresh_module()

    @collector_paused()
    def fresh_module(self) -> Operation:
        """A module that a pass may change."""
        if isinstance(self._content, str):
            return self.language.read(self._content, self._source)
        module: Operation = copy_op(self._content)[self._content]
        return module

    @cached_property
    @collector_paused()
    def exchange_text(self) -> str:
        """What an engine takes, with the origins in it."""
        if isinstance(self._content, str) and not self._source:
            return self._content
        return self.language.write(self.module)

    @cached_property
    @collector_paused()
    def ir(self) -> str:
        return self.language.print(self.module)

    @cached_property
    @collector_paused()
    def listing(self) -> Listing:
        return self.language.listing(self.module)

    @cached_property
    def analyses(self) -> Analyses:
        return Analyses(self.module, self.assume_noalias)

    @cached_property
    @collector_paused()
    def lineage(self) -> Lineage:
        assert self.previous
        return Lineage(self.previous.module, self.module)

    def run(self, *arguments: object, function: str | None = None, timeout: float = 10) -> "Run":
        """Call a function of this stage's IR. The caller's arrays are not changed."""
        return Stage.runner(self, arguments, function, timeout)

    def remember(self, kind: type[Kept], compute: Callable[[], Kept]) -> Kept:
        """The one object of this kind that has been worked out about this stage."""
        kept = self._remembered.get(kind)
        if not isinstance(kept, kind):
            self._remembered[kind] = kept = compute()
        return kept

    def mentions(self, word: str) -> bool:
        """Whether the word may be in the name of an op."""
        if isinstance(self._content, str):
            return word in self._content
        return bool(self.previous and self.previous.mentions(word))

    @cached_property
    def changed(self) -> bool:
        if self.outcome.changed is not None or not self.previous:
            return bool(self.outcome.changed)
        return self._fingerprint != self.previous._fingerprint

    @property
    def is_users_input(self) -> bool:
        """Whether no pass so far has changed the IR."""
        stage = self
        while stage.previous and not stage.changed:
            stage = stage.previous
        return not stage.previous

    @property
    def is_idle(self) -> bool:
        """Whether its pass neither changed nor said anything."""
        return bool(self.previous) and not (self.changed or self.remarks)

    @property
    def summary(self) -> str:
        return self.outcome.summary or ("" if self.changed or not self.previous else "no change")

    def verify(self) -> None:
        self._fingerprint  # noqa: B018

    @cached_property
    def _fingerprint(self) -> int:
        text = self._content if isinstance(self._content, str) else self.language.engine.read(self.exchange_text)
        return hash(self.language.fingerprint(text))

    def lasting_fields(self) -> Fields:
        """Of all that is cached, the module stays, as remarks point into it, and the text, as it needs the engine."""
        cached = {name for name, member in vars(Stage).items() if isinstance(member, cached_property)}
        dropped = cached - {"module", "ir", "changed"}
        return {name: value for name, value in vars(self).items() if name not in dropped} | {"_remembered": {}}

    def __repr__(self) -> str:
        return f"<Stage {self.name}>"
