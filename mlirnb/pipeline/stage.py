"""The IR at one point of a pipeline. It is held as text or as objects; the other forms are made on demand."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, TypeVar

from xdsl.ir import Operation

from mlirnb.analysis.bundle import Analyses
from mlirnb.analysis.lineage import Lineage
from mlirnb.input.source import Source
from mlirnb.input.spec import PassSpec
from mlirnb.ir.collector import collector_paused
from mlirnb.ir.copy import copy_op
from mlirnb.ir.language import Language
from mlirnb.ir.listing import Listing
from mlirnb.ir.message import ListedMessage
from mlirnb.ir.pickling import Fields, HoldsIr
from mlirnb.passes.base import Outcome, Pass, Remark
from mlirnb.passes.licm.outcome import LicmOutcome
from mlirnb.passes.review import has_moved_ops, is_hoister, review
from mlirnb.pipeline.probing import ask_engine

if TYPE_CHECKING:
    from mlirnb.pipeline.logs import DumpStage
    from mlirnb.pipeline.run import Run

Kept = TypeVar("Kept")


class Printed(NamedTuple):
    """What an engine printed. `source` is the user's text, if the engine read that; origins then come from it."""

    text: str
    source: str = ""


Deferred = Callable[[], Printed]
"""Gives a stage's text when that is first needed. It must pickle."""


class Interior(Protocol):
    """What went on inside a stage that an engine made. Finding it out may take another run."""

    @property
    def has_steps(self) -> bool: ...

    def steps(self, stage: "Stage") -> Sequence["Stage"]: ...

    def remarks(self, stage: "Stage") -> Sequence[Remark]: ...


class Stage(HoldsIr):
    """The input, or the IR that one pass left, with what that pass said."""

    runner: ClassVar["Callable[[Stage, Sequence[object], str | None, float], Run]"]
    """Running is built on stages, so `result.py` supplies it from above."""

    def __init__(
        self, language: Language, content: str | Operation | Deferred, assume_noalias: bool, source: str = ""
    ) -> None:
        """`content` is a module or what an engine printed; `source` is the user's text, if the engine read that."""
        self.language, self.assume_noalias = language, assume_noalias
        self._held = Printed(content, source) if isinstance(content, str) else content
        self._twin: Stage | None = None
        """Another stage with the same IR, whose forms this one shares."""
        self._remembered: dict[type, object] = {}
        self.source = Source("")
        """The job's input, which leads to the text of the program that it was compiled from."""
        self.previous: Stage | None = None
        self.dump: DumpStage | None = None
        """The latest dump of a log, among this stage and those before it."""
        self.spec: PassSpec | None = None
        self.outcome = Outcome()
        self.view = "ir"
        """The view that belongs to the pass."""
        self.function: str | None = None
        """The symbol of the one function that the pass ran on, without its `@`."""
        self.parent: Stage | None = None
        """The stage that this is a step of."""
        self.interior: Interior | None = None
        self.is_reviewed = False
        """Whether `remarks` has those of `hoisting` too. That parses two stages, so most passes wait to be asked."""

    def followed_by(
        self, spec: PassSpec, content: str | Operation | Deferred, outcome: Outcome, view: str = Pass.view
    ) -> "Stage":
        stage = Stage(self.language, content, self.assume_noalias)
        stage.previous, stage.spec, stage.outcome, stage.view = self, spec, outcome, view
        stage.source, stage.dump = self.source, self.dump
        if is_hoister(spec.name):
            stage.view = "hoisting"
        return stage

    def left_alone_by(self, spec: PassSpec) -> "Stage":
        """The stage of a pass that changed nothing. It shares this one's module, so it costs no parse."""
        return self.followed_by_twin_of(self, spec, Outcome(changed=False))

    def followed_by_twin_of(self, other: "Stage", spec: PassSpec, outcome: Outcome) -> "Stage":
        """The stage of a pass that leaves the IR of `other`, whose ops it shares."""
        twin = other._twin or other
        stage = self.followed_by(spec, twin._printed, outcome)
        stage._twin = twin
        return stage

    def _printed(self) -> Printed:
        return Printed(self.exchange_text)

    @property
    def _content(self) -> Printed | Operation:
        if not isinstance(self._held, Printed | Operation):
            self._held = self._held()
        return self._held

    @property
    def name(self) -> str:
        return self.spec.name if self.spec else "input"

    @property
    def is_dump(self) -> bool:
        return self.dump is self

    @property
    def has_steps(self) -> bool:
        """Whether the pass is a built-in pipeline. Asking costs no run."""
        return self.interior is not None and self.interior.has_steps

    @cached_property
    def steps(self) -> Sequence["Stage"]:
        """A stage for each pass that a built-in pipeline ran, idle ones included. The first follows `previous`."""
        return self.interior.steps(self) if self.interior else ()

    @cached_property
    def remarks(self) -> Sequence[Remark]:
        if self.is_reviewed and self.hoisting:
            return [*self._own_remarks(), *self.hoisting.remarks]
        return self._own_remarks()

    @cached_property
    @collector_paused()
    def hoisting(self) -> LicmOutcome | None:
        """What the pass took out of loops: by its own account if it is ours, and else by `licm`'s review of it."""
        if isinstance(self.outcome, LicmOutcome):
            return self.outcome
        if not self.previous or self.has_steps or not (is_hoister(self.name) or has_moved_ops(self.lineage)):
            return None
        return review(self.name, self.lineage, self.previous.analyses, self.analyses)

    def _own_remarks(self) -> Sequence[Remark]:
        if self.interior:
            return self.interior.remarks(self)
        # Ops that an earlier pass derived from one op share its name, which only a listing tells apart.
        if self.previous and self.previous.previous:
            for remark in self.outcome.remarks:
                remark.reason = ListedMessage(remark.reason, lambda: self.listing.names)
        return self.outcome.remarks

    @cached_property
    def module(self) -> Operation:
        if self._twin:
            return self._twin.module
        return self._content if isinstance(self._content, Operation) else self.fresh_module()

    @collector_paused()
    def fresh_module(self) -> Operation:
        """A module that a pass may change."""
        if self._twin:
            return self._twin.fresh_module()
        if isinstance(self._content, Printed):
            return self.language.read(self._content.text, self._content.source)
        module: Operation = copy_op(self._content)[self._content]
        return module

    @cached_property
    @collector_paused()
    def exchange_text(self) -> str:
        """What an engine takes, with the origins in it."""
        if isinstance(self._content, Printed) and not self._content.source:
            return self._content.text
        return self.language.write(self.module)

    def engine_text(self) -> str:
        """A text that the engine reads. Unlike `exchange_text` it may lack origins, and so costs no parse."""
        if self._twin:
            return self._twin.engine_text()
        return self._content.text if isinstance(self._content, Printed) else self.exchange_text

    @cached_property
    @collector_paused()
    def ir(self) -> str:
        return self._twin.ir if self._twin else self.language.print(self.module)

    @cached_property
    @collector_paused()
    def listing(self) -> Listing:
        return self._twin.listing if self._twin else self.language.listing(self.module)

    @cached_property
    def analyses(self) -> Analyses:
        if self._twin:
            return self._twin.analyses
        ask_engine(self.module, self.language)
        return Analyses(self.module, self.assume_noalias)

    @cached_property
    @collector_paused()
    def lineage(self) -> Lineage:
        assert self.previous
        if self._twin and self.previous.module is self.module:  # all the idle steps after one stage share this
            return self._twin.remember(Lineage, lambda: Lineage(self.module, self.module))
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
        if isinstance(self._content, Printed):
            return word in self._content.text
        return bool(self.previous and self.previous.mentions(word))

    @cached_property
    def changed(self) -> bool:
        if self.outcome.changed is not None or not self.previous:
            return bool(self.outcome.changed)
        if self.language.name == "llvm":
            from mlirnb.ir.printed.llvm import count_body_lines

            # A fingerprint of LLVM IR takes a parse, and most passes that change anything change this count.
            if count_body_lines(self.engine_text()) != count_body_lines(self.previous.engine_text()):
                return True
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
        if self._twin:
            return self._twin._fingerprint
        content = self._content
        text = content.text if isinstance(content, Printed) else self.language.engine.read(self.exchange_text)
        return hash(self.language.fingerprint(text))

    def lasting_fields(self) -> Fields:
        """Of all that is cached, the module stays, as remarks point into it, and the text, as it needs the engine."""
        cached = {name for name, member in vars(Stage).items() if isinstance(member, cached_property)}
        dropped = cached - {"module", "ir", "changed"}
        return {name: value for name, value in vars(self).items() if name not in dropped} | {"_remembered": {}}

    def __repr__(self) -> str:
        return f"<Stage {self.name}>"
