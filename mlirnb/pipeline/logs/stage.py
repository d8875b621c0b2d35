"""The stage of one dump. It is put together and parsed only when it is shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from xdsl.ir import BlockArgument, Operation

from mlirnb.analysis.lineage import Lineage
from mlirnb.analysis.resemblance import Resemblance
from mlirnb.errors import Error
from mlirnb.input.source import Source
from mlirnb.ir.collector import collector_paused
from mlirnb.ir.language import Language
from mlirnb.ir.message import counted, joined
from mlirnb.ir.origin import origin_of, set_origin
from mlirnb.ir.pickling import Fields
from mlirnb.ir.printed import Edit, edits_between
from mlirnb.ir.syntax import unquoted
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.pipeline.logs.assembly import Assembly
from mlirnb.pipeline.logs.inliner import INLINER, erases_emptied_function, may_be_inlining
from mlirnb.pipeline.logs.llvm import assemble_llvm
from mlirnb.pipeline.logs.mlir import assemble_mlir
from mlirnb.pipeline.logs.snapshot import Snapshot
from mlirnb.pipeline.logs.struct_types import made_opaque
from mlirnb.pipeline.logs.unseen import Suspect
from mlirnb.pipeline.reading import accept_within_limits
from mlirnb.pipeline.stage import Printed, Stage

EARLIER_PASSES = "earlier passes"

_MOST_NAMES = 3
_NUMBERED_LINE = re.compile(r"(?m)^(?:!|attributes ).*")


@dataclass(eq=False)
class Log:
    """What all the stages of one log share."""

    language: Language
    source: Source
    assume_noalias: bool
    notes: list[str] = field(default_factory=list)
    """What was skipped."""
    next_whole: dict[int, Snapshot] = field(default_factory=dict)
    """For the line of each dump of the whole module, and for 0, the next such dump."""

    def assemble(self, snapshot: Snapshot) -> Assembly:
        if self.language.name == "mlir":
            return assemble_mlir(snapshot)
        return assemble_llvm(snapshot, self.next_whole.get(snapshot.base.line if snapshot.base else 0))

    def accept(self, snapshot: Snapshot) -> Printed:
        """Has the engine parse and verify the snapshot. An error points into the log."""
        assembly = self.assemble(snapshot)
        try:
            accepted = accept_within_limits(self.language, assembly.text)
        except Error as error:
            error.line = assembly.log_line(error.line or 0) or None
            if not error.line and snapshot.parts:  # the newest part is the likeliest cause
                error.line, error.column = max(part.line for part in snapshot.parts), 1
            if assembly.notes:
                option = "--mlir-print-ir-module-scope" if self.language.name == "mlir" else "-print-module-scope"
                error.cause += f"\nThe log shows only a part of the module here. Print it with {option}."
            error.quote(self.source.text, self.source.file)
            raise
        return accepted._replace(text=made_opaque(accepted.text, assembly.unknown_types))


class DumpStage(Stage):
    """Its ops have the lines of the log on which they were last printed with a change."""

    def __init__(self, log: Log, snapshot: Snapshot, line: int, previous: "DumpStage | None") -> None:
        super().__init__(log.language, partial(log.accept, snapshot), log.assume_noalias)
        self.log, self.snapshot, self.source = log, snapshot, log.source
        self.line = line
        """That of the dump's banner."""
        self.previous, self.dump = previous, self
        self.earlier_snapshot = previous.snapshot if previous else snapshot
        self.suspects: Sequence[Suspect] = ()
        self.is_local = False
        """Whether its pass may change no function but `function`."""
        self.may_be_behind = False
        """Whether passes on functions may have added or dropped symbols, which no dump of theirs would show."""
        self.may_be_within_inliner = False
        """Whether MLIR's inliner may have been at work since the dump before."""
        if previous and previous.snapshot is snapshot:
            self._twin = previous._twin or previous

    @property
    def name(self) -> str:
        """Where the log leaves open which pass made the changes, this names all that may have."""
        own, others = super().name, self.other_culprits
        if len(others) >= _MOST_NAMES:
            return f"{own} or {counted(len(others), 'other pass', 'other passes')}"
        return str(joined([own, *others], last=" or "))

    @cached_property
    def other_culprits(self) -> list[str]:
        """The passes besides its own that may have made the changes, the latest first."""
        names = [INLINER] if self._shows_inlining() else []
        if self.suspects or self.may_be_behind or (self.is_local and self.snapshot.is_whole):
            symbols = [unquoted(edit.symbol) for edit in self.edits]
            names += [one.name for one in reversed(self.suspects) if any(map(one.may_have_changed, symbols))]
            if any(map(self._is_out_of_reach, self.edits)):
                names.append(EARLIER_PASSES)
        own = super().name
        return [name for name in dict.fromkeys(names) if name != own]

    def _shows_inlining(self) -> bool:
        if self.language.name == "mlir":
            return self.may_be_within_inliner and any(map(may_be_inlining, self.edits))
        return self.snapshot.is_whole and any(map(erases_emptied_function, self.edits))

    def _is_out_of_reach(self, edit: Edit) -> bool:
        """Whether the log gives cause to doubt that any of the passes that it names made the edit."""
        if not (edit.is_of_function and edit.before and edit.after):
            return self.may_be_behind
        symbol = unquoted(edit.symbol)
        if not (self.is_local and self.function) or any(one.may_have_changed(symbol) for one in self.suspects):
            return False
        # In MLIR the pass may have run on an inner module.
        ran_on = self.snapshot.positions.get(self.function, ())
        return symbol != self.function and all(self.snapshot.parts[at].has_body for at in ran_on)

    @cached_property
    def edits(self) -> list[Edit]:
        if self.snapshot is self.earlier_snapshot:
            return []
        return edits_between(self.earlier_snapshot.parts, self.snapshot.parts)

    @cached_property
    def changed(self) -> bool:
        old, new = self.earlier_snapshot, self.snapshot
        if old is new:
            return False
        return bool(self.edits) or (old.is_whole and new.is_whole and _numbered_lines(old) != _numbered_lines(new))

    @cached_property
    def assembly(self) -> Assembly:
        return self.log.assemble(self.snapshot)

    @property
    def notes(self) -> list[str]:
        """What the log leaves open about this stage."""
        if not self.other_culprits:
            return list(self.assembly.notes)
        others = joined(self.other_culprits, last=" or ")
        return [f"The log does not show what {others} did, so those changes are among these.", *self.assembly.notes]

    @collector_paused()
    def fresh_module(self) -> Operation:
        if self._twin:
            return self._twin.fresh_module()
        module = super().fresh_module()
        for op in walk(module):
            self._point_into_log(op)
            for block in blocks_of(op):
                for argument in block.args:
                    self._point_into_log(argument)
        return module

    def _point_into_log(self, node: Operation | BlockArgument) -> None:
        if (origin := origin_of(node)).line:
            set_origin(node, replace(origin, line=self.assembly.log_line(origin.line)))

    @cached_property
    def exchange_text(self) -> str:
        return self._twin.exchange_text if self._twin else self.language.write(self.module)

    @cached_property
    @collector_paused()
    def lineage(self) -> Lineage:
        assert self.previous
        if self._twin:
            return super().lineage
        has_all_metadata = self.snapshot.is_whole and self.earlier_snapshot.is_whole
        return Resemblance(self.previous.module, self.module, has_all_metadata)

    def verify(self) -> None:
        self.engine_text()

    def mentions(self, word: str) -> bool:
        return any(word in part.text for part in self.snapshot.parts)

    def lasting_fields(self) -> Fields:
        return {name: value for name, value in super().lasting_fields().items() if name not in ("assembly", "edits")}


def _numbered_lines(snapshot: Snapshot) -> list[str]:
    """LLVM's metadata and attribute groups, without their numbers."""
    if not snapshot.base or snapshot.base.language != "llvm":
        return []
    return sorted(re.sub(r"[!#]\d+", "", line) for line in _NUMBERED_LINE.findall(snapshot.base.text))
