"""Goes through a log's dumps in order, and makes a stage of each that shows IR. It compares text and parses none."""

from collections import Counter
from collections.abc import Sequence

from mlirnb.errors import Error
from mlirnb.input.dumps import Dump
from mlirnb.input.pass_names import opt_name
from mlirnb.input.spec import PassSpec
from mlirnb.ir.message import counted, first_few
from mlirnb.ir.syntax import unquoted
from mlirnb.passes.base import Pass
from mlirnb.pipeline.logs.inliner import maybe_within_inliner
from mlirnb.pipeline.logs.mlir import frame_for
from mlirnb.pipeline.logs.snapshot import Item, Snapshot, items_of, opens_module
from mlirnb.pipeline.logs.stage import EARLIER_PASSES, DumpStage, Log
from mlirnb.pipeline.logs.unseen import Suspect, Unseen

FIRST_DUMP = "first dump"
"""The summary of a stage for which the log has no earlier IR, so that nobody knows what its pass changed."""
FAILED = "failed"

_CHANGES_CALLERS = "argpromotion"
_MANAGERS = ("PassManager", "PassAdaptor")
_MOST_PRINTED = 20_000


class Replay:
    """Fills `stages`, and the log's notes."""

    def __init__(self, log: Log, dumps: Sequence[Dump]) -> None:
        self.log = log
        self.stages: list[DumpStage] = []
        self._unseen = Unseen()
        self._skipped: Counter[str] = Counter()
        self._never_shown: set[str] = set()
        self._snapshot = self._first_snapshot(dumps)
        self._has_results = any(dump.when == "after" for dump in dumps)
        self._has_inputs = any(dump.when == "before" for dump in dumps)
        # Whoever prints around one pass has most likely picked it from many.
        self._is_selective = len({dump.name for dump in dumps if dump.when != "output"}) == 1 and len(dumps) > 2
        self._latest_functions: Sequence[str] = ()
        self._in_machine_code: set[str] = set()
        self._may_be_behind = False
        self._within_inliner = maybe_within_inliner(dumps)
        first = dumps[0]
        self._printed = first.log[: first.banner_start].strip("\n") if first.status == "failed" else ""
        for dump in dumps:
            self._take(dump)
            self._printed = dump.trailer.strip("\n") if dump.extent not in ("loop", "machine", "fragment") else ""
        self._note_what_is_missing()

    def _first_snapshot(self, dumps: Sequence[Dump]) -> Snapshot:
        """If the log starts with single functions, each is as it is first printed. So no pass seems to add one."""
        firsts: dict[str, Item] = {}
        later = None
        for dump in dumps:
            if dump.extent == "module":
                later = Snapshot(dump)
                break
            if dump.extent == "function":
                for item in items_of(dump):
                    firsts.setdefault(item[0].symbol, item)
        self._never_shown = set(firsts)
        frame = frame_for(list(firsts.values()), later) if self.log.language.name == "mlir" else ()
        snapshot = Snapshot(None, frame)
        for item in firsts.values():
            snapshot = snapshot.with_item(item)
        return snapshot

    def _take(self, dump: Dump) -> None:
        name = opt_name(dump.name) if dump.language == "llvm" and dump.when in ("before", "after") else dump.name
        if dump.extent == "machine":
            self._skipped["machine"] += 1
            self._in_machine_code.update(dump.functions)
        elif dump.status == "unchanged":
            self._take_idle(dump, name)
        elif dump.extent in ("module", "function"):
            self._take_printed(dump, name)
        elif not any(word in dump.name for word in _MANAGERS):
            self._skipped[dump.extent] += 1
            # A loop's banner may not name its function, but it follows one that does.
            functions = dump.functions or (() if dump.unit else self._latest_functions)
            self._unseen.add(name, functions)
        if dump.language == "llvm" and (dump.extent == "function" or dump.unit.startswith("(")):
            self._may_be_behind = True

    def _take_idle(self, dump: Dump, name: str) -> None:
        self._latest_functions = dump.functions
        if self.stages and self._in_machine_code.isdisjoint(dump.functions):
            self._add_stage(dump, name, dump.functions, ())

    def _take_printed(self, dump: Dump, name: str) -> None:
        before = self._snapshot
        is_whole = dump.extent == "module" and not self._is_inner_module(dump)
        items = [] if is_whole else items_of(dump)
        if not is_whole and not items:
            self._skipped["other"] += 1
            self._unseen.add(name, ())
            return
        shown = [unquoted(item[0].symbol) for item in items]
        functions = self._latest_functions = dump.functions or shown
        if dump.when == "after":
            self._unseen.discard(name, functions)
        suspects = self._unseen.reveal_all() if is_whole else self._unseen.reveal(_symbols_in(items))
        self._advance(dump, items)
        is_first = not self.stages or not self._never_shown.isdisjoint(item[0].symbol for item in items)
        self._never_shown.difference_update(item[0].symbol for item in items)
        if dump.when == "after":
            self._add_result(dump, name, functions, suspects, is_first)
        else:
            self._add_state(dump, name, suspects, shown)
        if dump.when == "before":
            self._unseen.add(name, functions)
        elif name == _CHANGES_CALLERS and not is_whole and self._snapshot is not before:
            self._unseen.add(name, ())
        if is_whole:
            self._may_be_behind = False

    def _is_inner_module(self, dump: Dump) -> bool:
        """Without module scope, a module that a pass ran on is printed just like the outermost."""
        base = self._snapshot.base
        if dump.language != "mlir" or dump.has_module_scope or dump.when == "output" or not base:
            return False
        if not any(base.log.find(f"  {word}", base.start, base.end) >= 0 for word in ("module ", '"builtin.module"')):
            return False
        items = items_of(dump)
        span = self._snapshot.place_of(items[0]) if items else range(0)
        return bool(span) and self._snapshot.parts[span.start].depth > 0

    def _advance(self, dump: Dump, items: Sequence[Item]) -> None:
        """Brings the snapshot up to the dump, which is of the whole module if there are no items."""
        before = self._snapshot
        for item in items:
            self._snapshot = self._snapshot.with_item(item)
        if not items and not (before.is_whole and before.base and before.base.text == dump.text):
            self._snapshot = Snapshot(dump)
            self.log.next_whole[before.base.line if before.base else 0] = self._snapshot
        if dump.status == "failed" and self.stages:
            try:
                self.log.accept(self._snapshot)
            except Error as error:
                self._snapshot = before
                cause = error.cause.partition("\n")[0]
                self.log.notes.append(
                    f"What {dump.name} left when it failed is not valid, so its stage has the IR from before it. "
                    f"Line {error.line or dump.line}: {cause}"
                )

    def _add_result(
        self, dump: Dump, name: str, functions: Sequence[str], suspects: Sequence[Suspect], is_first: bool
    ) -> None:
        """The stage of a dump after a pass."""
        if self._is_selective and not self._has_inputs:
            suspects = [Suspect(EARLIER_PASSES), *suspects]
        stage = self._add_stage(dump, name, functions, suspects)
        if dump.status == "failed":
            stage.outcome.summary = FAILED
        elif is_first:
            stage.outcome.summary = FIRST_DUMP

    def _add_state(self, dump: Dump, name: str, suspects: Sequence[Suspect], shown: Sequence[str]) -> None:
        """The stage of a dump that follows no pass of its own. It belongs to the last pass whose result is unseen."""
        if not self.stages or dump.when == "start":
            self._add_stage(dump, "input", (), ())
            return
        if suspects and not self._is_selective:
            name = suspects[-1].name
        elif dump.when == "before":
            name = f"before {name}"
        ran_on = {one.function for one in suspects}
        functions = shown or [function for function in ran_on if function and len(ran_on) == 1]
        stage = self._add_stage(dump, name, functions, suspects)
        stage.may_be_behind = stage.may_be_behind and bool(suspects)  # otherwise its name blames no pass
        is_repeat = self._has_results or not suspects
        if is_repeat and not stage.changed and (dump.when == "before" or stage.earlier_snapshot.is_whole):
            self.stages.pop()
            self._snapshot = stage.earlier_snapshot

    def _add_stage(self, dump: Dump, name: str, functions: Sequence[str], suspects: Sequence[Suspect]) -> DumpStage:
        stage = DumpStage(self.log, self._snapshot, dump.line, self.stages[-1] if self.stages else None)
        if self.stages or name != "input":
            stage.spec = PassSpec(name)
        if self.stages:
            stage.view = Pass.view
        stage.function = functions[0] if len(functions) == 1 else None
        stage.is_local = dump.when == "after" and bool(stage.function) and not dump.unit.startswith("(")
        stage.suspects = suspects
        stage.may_be_within_inliner = dump in self._within_inliner
        stage.may_be_behind = self._may_be_behind and self._snapshot.is_whole
        if dump.when == "after":  # a pass prints its warnings before its dump
            stage.outcome.log = self._printed[:_MOST_PRINTED]
        self.stages.append(stage)
        return stage

    def _note_what_is_missing(self) -> None:
        notes, skipped = self.log.notes, self._skipped
        if skipped["loop"]:
            notes.append(
                f"Skipped {counted(skipped['loop'], 'dump')} of a single loop, which is not IR that can be read. "
                "What loop passes did shows in the next dump of their function. -print-module-scope gives each a stage."
            )
        if skipped["machine"]:
            notes.append(f"Skipped {counted(skipped['machine'], 'dump')} of machine code.")
        if skipped["fragment"]:
            notes.append(f"Skipped {counted(skipped['fragment'], 'dump')} whose end is cut off.")
        if skipped["other"]:
            notes.append(f"Skipped {counted(skipped['other'], 'dump')} of an op without a name to place it by.")
        if names := list(dict.fromkeys(one.name for one in self._unseen.reveal_all() if not one.seen_since)):
            notes.append(f"The log ends before it shows the result of {first_few(names, 4)}.")


def _symbols_in(items: Sequence[Item]) -> list[str]:
    return [unquoted(part.symbol) for item in items for part in item if part.symbol or opens_module(part)]
