"""The Pipeline view: a row for each stage or step, with what it changed and how the size of the IR went."""

from collections.abc import Sequence
from functools import partial

from mlirnb.errors import Error
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.demangle import demangled
from mlirnb.ir.message import counted, first_few
from mlirnb.ir.syntax import unquoted
from mlirnb.pipeline.address import closed
from mlirnb.pipeline.log_notes import notes_on_log
from mlirnb.pipeline.logs import DumpStage
from mlirnb.pipeline.lookup import find_function, locate_function
from mlirnb.pipeline.stage import Stage
from mlirnb.views.render.plots import size_chart
from mlirnb.views.report import Figure, Outline, Panel, Report, Request, Setting
from mlirnb.views.timeline.census import Census
from mlirnb.views.timeline.entries import Entries
from mlirnb.views.timeline.line import LineWatch
from mlirnb.views.timeline.memory import add_memory
from mlirnb.views.timeline.panel import Entry, Gap, Timeline, transition

IDLE = "idle"
"""The setting that unfolds the passes which did nothing."""

_FEW = 12
"""A pipeline with no more stages than this has no chart, and folds none of them."""
_BOOKKEEPING = ("require<", "invalidate<")


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    current, stages = stages[at], closed(stages)
    symbol = _symbol(stages, request.function)
    watch = _watch(stages, request.line, symbol)
    entries = Entries(stages, looks_inside=True, symbol=symbol, watch=watch)
    if current is not stages[-1]:  # where the view opens, nothing has been picked yet
        entries.by_stage[current].is_current = True
    memory_notes = [] if watch else add_memory(entries.by_stage, stages, request.function)
    shows_idle = request.settings.get(IDLE, 0)
    folded = _folded(entries, is_filtered=bool(symbol or watch))
    elsewhere = {stage for stage in folded if symbol and stage.function not in (None, symbol)}
    passes = {stage: entry for stage, entry in entries.passes.items() if stage not in elsewhere}
    hidden = elsewhere if shows_idle else folded
    table = Timeline.of("", [entry for stage, entry in entries.by_stage.items() if stage not in hidden])
    if not (symbol or watch):
        table.never_changed = _never_changed(folded, passes)
    report = Report(_headline(passes, symbol, watch), _sizes(entries, stages))
    if any(entry.memory and entry.memory.is_on_tensors for entry in entries.by_stage.values()):
        report.detail = f"{report.detail} A stage on tensors has the copies and peak of bufferizing it as it stands."
    report.above = [*_chart(list(passes.values())), table]
    report.below = _notes([*notes_on_log(stages), *entries.notes, *memory_notes, *_unknown_firsts(passes)])
    if folded:
        report.settings = [Setting(IDLE, "Idle passes", shows_idle)]
    return report


def summary(stages: Sequence[Stage]) -> Report:
    """The short form that text output opens with. It makes no steps and runs no pass again."""
    entries = Entries(stages, looks_inside=False)
    folded = _folded(entries, is_filtered=False)
    rows: list[Entry | Gap] = [entry for stage, entry in entries.by_stage.items() if stage not in folded]
    if len(rows) > 2 * _FEW:
        rows[_FEW:-_FEW] = [Gap(f"{len(rows) - 2 * _FEW:,} more: see --show pipeline")]
    return Report(_headline(entries.passes, None, None), _sizes(entries, stages), above=[Timeline.of("", rows)])


def _symbol(stages: Sequence[Stage], name: str | None) -> str | None:
    if not name:
        return None
    census, bare = Census(), name.removeprefix("@")
    if any(change.is_function for stage in stages for change in census.effect_of(stage).within(bare).changes):
        return bare
    # It is not a symbol, so it takes a parse to tell. Passes rarely make a function that has a name in the source.
    found = locate_function(stages[-1:], 0, name)
    function = found[1] if found else find_function(stages[0].module, name)
    return unquoted(symbol_name(function) or "")


def _watch(stages: Sequence[Stage], line: int | None, symbol: str | None) -> LineWatch | None:
    if not line:
        return None
    first = stages[0]
    watch = LineWatch(first, line, symbol)
    is_partial = any(isinstance(stage, DumpStage) and not stage.snapshot.is_whole for stage in stages)
    if isinstance(first, DumpStage) and (is_partial or not watch.is_of_source):
        raise Error(
            "a line can be followed through a log only if that has debug info and module scope. "
            "Pick a function, or click an op for its history."
        )
    return watch


def _folded(entries: Entries, is_filtered: bool) -> set[Stage]:
    """The idle stages. Those of a short pipeline that the user wrote stay, unless a function or line was picked."""
    keeps_named = not is_filtered and sum(not stage.parent for stage in entries.by_stage) <= _FEW
    return {
        stage
        for stage, entry in entries.by_stage.items()
        if entry.is_idle and stage.previous and (stage.parent or not keeps_named) and entry.verdict != "differs"
    }


def _headline(passes: dict[Stage, Entry], symbol: str | None, watch: LineWatch | None) -> str:
    if not passes:
        return "No pass has run."
    subjects = [f"line {watch.line}"] if watch else []
    if symbol:
        subjects.append(demangled(symbol))
    changing = sum(bool(entry.change) for entry in passes.values())
    if watch and not watch.first_ops and not changing:
        return f"No op comes from {' in '.join(subjects)}."
    return f"{changing:,} of {counted(len(passes), 'pass', 'passes')} changed {' in '.join(subjects) or 'the IR'}."


def _sizes(entries: Entries, stages: Sequence[Stage]) -> str:
    first, last = entries.by_stage[stages[0]].after, entries.by_stage[stages[-1]].after
    ops = f"Ops: {transition(first.ops, last.ops)}."
    return f"{ops} Loops: {transition(first.loops, last.loops)}." if first.loops or last.loops else ops


def _chart(passes: Sequence[Entry]) -> list[Panel]:
    changing = [entry for entry in passes if entry.change]
    if len(changing) <= _FEW:
        return []
    points = (("", changing[0].before.ops), *((f"{entry.address} {entry.name}", entry.after.ops) for entry in changing))
    return [Figure("Ops after each pass that changed them", partial(size_chart, points))]


def _never_changed(folded: set[Stage], passes: dict[Stage, Entry]) -> list[str]:
    """Names the passes that have no row, unless a log leaves open what they did."""
    at_work = {stage.spec.name for stage in passes if stage.spec and stage not in folded}
    at_work.update(entry.name for entry in passes.values() if entry.is_first_dump)
    at_work.update(one.name for stage in passes if isinstance(stage, DumpStage) for one in stage.suspects)
    return sorted({stage.name for stage in folded if not stage.name.startswith(_BOOKKEEPING)} - at_work)


def _unknown_firsts(passes: dict[Stage, Entry]) -> list[str]:
    names = list(dict.fromkeys(entry.name for entry in passes.values() if entry.is_first_dump))
    if not names:
        return []
    return [f"What {first_few(names, 4)} changed in a first dump is unknown, since the log has no IR from before it."]


def _notes(notes: Sequence[str]) -> list[Panel]:
    return [Outline("Not shown", [(0, note) for note in notes])] if notes else []
