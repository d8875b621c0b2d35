"""The Perf view: why the AMDGPU back end calls a function memory-bound or limits its waves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from xdsl.ir import SSAValue

from mlirnb.analysis.calls import function_of
from mlirnb.analysis.perf.costs import MemoryAccess
from mlirnb.analysis.perf.verdicts import Hints, Thresholds
from mlirnb.ir.attributes import symbol_name
from mlirnb.message import Code, Message, joined
from mlirnb.perf import Comparison, PerfReport
from mlirnb.semantics.amdgpu import is_entry_point
from mlirnb.stage import Stage
from mlirnb.views.plots import offset_plot, threshold_chart
from mlirnb.views.report import Cell, Figure, Outline, Panel, Report, Request, Setting, Table, Text
from mlirnb.views.sheet import Sheet

_SLIDERS = {
    "membound_threshold": ("Memory-bound over %", 100),
    "limit_wave_threshold": ("Wave limit over %", 200),
    "indirect_access_weight": ("Indirect weight", 2000),
    "large_stride_weight": ("Stride weight", 2000),
    "large_stride_threshold": ("Large stride over bytes", 20_000),
    "constant_stride": ("Constant strides count (LLVM 22)", 1),
}
_SPACES = ("flat", "global", "region", "local", "constant", "private", "constant")
_MAX_FUNCTIONS = 30
_MAX_BASES = 6


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    comparison = Comparison.of(stages, at)
    moved: dict[str, Any] = {key: request.settings[key] for key in _SLIDERS if key in request.settings}
    thresholds = replace(comparison.thresholds, **moved)
    reports = comparison.reports(thresholds)
    if request.function:
        chosen = symbol_name(Sheet(comparison.written, request.function).root) or ""
        reports = {chosen: reports[chosen]}
    if not reports:
        return Sheet(comparison.written).report("There is no function with a body.")
    name, focus = max(reports.items(), key=lambda item: _interest(item[1]))
    as_written = request.settings.get("as-written", 0) or not focus.backend
    sheet = Sheet(comparison.written if as_written or not comparison.backend else comparison.backend, request.function)
    for each in reports.values():
        if hints := each.written if as_written else each.backend:
            _annotate(sheet, hints)
    report = sheet.report(Message("{} is {}.", Code(f"@{name}"), _verdict(focus.leading)), _detail(focus, thresholds))
    report.rows = [row for function in sheet.functions() for row in sheet.rows_of(function)]
    report.above = [
        _reasons(focus, comparison.refusal),
        *_figures(focus, focus.written if as_written else focus.leading, sheet),
    ]
    if len(reports) > 1:
        report.below = [_overview(reports)]
    report.settings = [
        Setting(key, label, int(getattr(thresholds, key)), high) for key, (label, high) in _SLIDERS.items()
    ]
    report.settings += [Setting("as-written", "List the IR as written", as_written)] * bool(focus.backend)
    return report


def _interest(report: PerfReport) -> tuple[bool, int]:
    return is_entry_point(report.written.function), report.memory_bound + report.wave_limiter


def _verdict(hints: Hints) -> str:
    bound = "memory-bound" if hints.memory_bound else "not memory-bound"
    return f"{bound}, with {'a' if hints.wave_limiter else 'no'} wave limit"


def _detail(report: PerfReport, thresholds: Thresholds) -> str:
    if not report.backend:
        return "That is on the IR as written."
    same = _verdict(report.written) == _verdict(report.backend)
    written = "gets the same" if same else f"is {_verdict(report.written)}"
    return f"So says the back end for {thresholds.cpu}; the IR as written {written}."


def _reasons(report: PerfReport, refusal: str) -> Outline:
    items: list[tuple[int, Text]] = []
    for title, hints in (("The back end", report.backend), ("As written", report.written)):
        if hints:
            items += [(0, f"{title}: {_verdict(hints)}."), (1, hints.memory_reason), (1, hints.wave_reason)]
        else:
            items += [(0, f"{title} has no verdict."), (1, refusal or "It removes this function.")]
    other, own = report.other_rule, report.leading
    if _verdict(other) != _verdict(own):
        rule = "LLVM 22, which counts" if other.thresholds.constant_stride else "The default rule, which ignores"
        flag = Code(f"constant-stride={str(bool(other.thresholds.constant_stride)).lower()}")
        items.append((0, Message("{} strides in constant memory ({}): {}.", rule, flag, _verdict(other))))
        items += [
            (1, other.wave_reason),
            (1, "Constant loads go through the scalar cache, which strides hurt far less."),
        ]
    return Outline("Why", items)


def _figures(report: PerfReport, listed: Hints, sheet: Sheet) -> list[Panel]:
    forms = [(title, hints) for title, hints in (("back end", report.backend), ("as written", report.written)) if hints]
    limits = listed.thresholds
    bars = [(f"memory, {title}", hints.memory_percent, limits.membound_threshold) for title, hints in forms]
    if is_entry_point(listed.function):
        bars += [(f"weighted, {title}", hints.weighted_percent, limits.limit_wave_threshold) for title, hints in forms]
    by_base: defaultdict[SSAValue, list[tuple[int, bool]]] = defaultdict(list)
    for access in listed.inventory.accesses:
        by_base[access.base].append((access.offset, access.op in listed.strides))
    busiest = sorted(by_base.items(), key=lambda item: -len(item[1]))[:_MAX_BASES]
    series = tuple((sheet.listing.names[base], tuple(points)) for base, points in busiest)
    offsets = Figure("Byte offsets from each base pointer (✕ is a large stride)", partial(offset_plot, series))
    return [Figure("Share of the total cost", partial(threshold_chart, tuple(bars))), *[offsets] * bool(series)]


def _annotate(sheet: Sheet, hints: Hints) -> None:
    inventory = hints.inventory
    sheet.row(hints.function).margin = f"total {hints.costs.instructions:,}, memory {hints.costs.memory:,}"
    if hints.skipped:
        sheet.note(hints.function, "info", f"opt's amdgpu-perf-hint skips this function, since {hints.skipped}.")
    for op in inventory.others:
        sheet.row(op).margin = "cost 1"
    for op in inventory.free:
        sheet.row(op).margin = "free: folds into the access"
    for op, callee in inventory.calls:
        is_own = function_of(op) is callee
        sheet.row(op).margin = "free: a call to itself" if is_own else Message("adds the costs of {}", callee)
    for access in inventory.accesses:
        _annotate_access(sheet, access, hints.strides.get(access.op))


def _annotate_access(sheet: Sheet, access: MemoryAccess, far_from: MemoryAccess | None) -> None:
    space = _SPACES[access.space] if access.space < len(_SPACES) else "other"
    cost = f"cost {access.cost}" if access.cost else "cost 0 (LLVM sizes only numbers)"
    findings = []
    if access.indirect_from:
        findings.append(
            Message(
                "Indirect: its address comes from the load of {} on {}.",
                access.indirect_from.results[0],
                access.indirect_from,
            )
        )
    if far_from:
        text = "Large stride: {} bytes from the access on {}, both from {}."
        findings.append(Message(text, abs(access.offset - far_from.offset), far_from.op, access.base))
    sheet.paint(access.op, "warn" if findings else "info", "■" if findings else "●", f"{space} memory, {cost}")
    if findings:
        sheet.note(access.op, "warn", joined(findings, " ", None))


def _overview(reports: dict[str, PerfReport]) -> Table:
    ranked = sorted(reports.items(), key=lambda item: _interest(item[1]), reverse=True)[:_MAX_FUNCTIONS]
    rows: list[list[Cell | Text]] = [
        [
            f"@{name}",
            _verdict(each.backend) if each.backend else "none",
            _verdict(each.written),
            *(f"{n:,}" for n in each.leading.costs),
        ]
        for name, each in ranked
    ]
    title = "Functions" if len(ranked) == len(reports) else f"{len(ranked)} of {len(reports):,} functions"
    return Table(title, ["", "back end", "as written", "total", "memory", "indirect", "large stride"], rows)
