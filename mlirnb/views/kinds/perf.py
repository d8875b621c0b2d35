"""The Perf view: what the AMDGPU back end gives a function, and why it calls it memory-bound or limits its waves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from xdsl.ir import Operation, SSAValue

from mlirnb.analysis.control.calls import function_of
from mlirnb.analysis.perf.costs import MemoryAccess
from mlirnb.analysis.perf.verdicts import DENSE_PERCENT, Hints, Thresholds
from mlirnb.engines.amdgpu import GENERATIONS
from mlirnb.engines.embedded import AMDGPU_PREPARE
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.function_names import source_name
from mlirnb.ir.message import Code, Message, joined, sentences
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.perf import PerfForms, PerfReport
from mlirnb.semantics.amdgpu import hints_set, is_entry_point
from mlirnb.views import resources
from mlirnb.views.render.plots import Bar, offset_plot, threshold_chart
from mlirnb.views.report import Cell, Figure, Outline, Panel, Report, Request, Setting, Table, Text, Tone
from mlirnb.views.sheet import Sheet

_SLIDERS = {
    "membound_threshold": ("Memory-bound over %", 100),
    "limit_wave_threshold": ("Wave limit over %", 200),
    "indirect_access_weight": ("Indirect weight", 2000),
    "large_stride_weight": ("Stride weight", 2000),
    "large_stride_threshold": ("Large stride over bytes", 512),
    "constant_stride": ("Constant strides count (LLVM 22)", 1),
}
_SPACES = ("flat", "global", "region", "local", "constant", "private", "constant", "buffer", "buffer", "buffer")
_MAX_FUNCTIONS = 30
_MAX_BASES = 6
_MAX_STRIDE = 1_000_000
_EXPLAINED, _AS_WRITTEN = "explained-function", "as-written"


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    forms = PerfForms.of(stages, at)
    moved: dict[str, Any] = {key: request.settings[key] for key in _SLIDERS if key in request.settings}
    thresholds = replace(forms.thresholds, **moved)
    reports, ranked = forms.reports(thresholds), _ranked(forms, request)
    if not ranked:
        return Sheet(forms.written).report("There is no function with a body.")
    chosen = (function for function in ranked if forms.numbers[function] == request.settings.get(_EXPLAINED))
    explained = next(chosen, ranked[0])
    focus = reports[explained]
    has_both_forms = bool(focus.backend) and not forms.refused
    as_written = bool(request.settings.get(_AS_WRITTEN)) or not has_both_forms
    stage = forms.backend if forms.backend and not as_written else forms.written
    sheet = Sheet(stage, request.function)
    _annotate(sheet, [each.written if as_written else each.backend for each in reports.values()])
    headline, about_resources = resources.summary(_name(explained), focus)
    report = sheet.report(headline, sentences(about_resources, _about_hints(focus, forms)))
    listed = focus.written if as_written else focus.leading
    # The function that is explained comes first.
    functions = sorted(sheet.functions(), key=lambda function: function is not listed.function)
    report.rows = [row for function in functions for row in sheet.rows_of(function)]
    if len(ranked) > 1:
        report.above.append(_overview([reports[function] for function in ranked], focus, forms))
    report.above += resources.panels(_name(explained), focus)
    report.above.append(_reasons(focus, forms))
    report.above += _figures(focus, listed, sheet)
    report.settings = _sliders(focus)
    if has_both_forms:
        report.settings.append(Setting(_AS_WRITTEN, "List the IR as written", as_written))
    report.offer = "Copy IR with hints", partial(forms.ir_with_hints, thresholds, as_written)
    return report


def _ranked(forms: PerfForms, request: Request) -> list[Operation]:
    """Kernels first, then by number of hints. The cell's thresholds decide, so that no slider reorders them."""
    if request.function:
        return [find_function(forms.written.module, request.function)]
    reports = forms.reports(forms.thresholds)

    def interest(function: Operation) -> tuple[bool, int]:
        return is_entry_point(function), len(reports[function].leading.attributes)

    return sorted(reports, key=interest, reverse=True)


def _sliders(report: PerfReport) -> list[Setting]:
    ends = {key: high for key, (_, high) in _SLIDERS.items()}
    # Long enough to pass every stride and no longer, so that a drag takes small steps.
    widest = max(report.written.widest_stride, report.leading.widest_stride)
    ends["large_stride_threshold"] = min(max(ends["large_stride_threshold"], 1 << widest.bit_length()), _MAX_STRIDE)
    thresholds = report.written.thresholds
    return [Setting(key, label, int(getattr(thresholds, key)), ends[key]) for key, (label, _) in _SLIDERS.items()]


def _name(function: Operation) -> Code:
    """As its author calls it, if the compiler has mangled that."""
    symbol = symbol_name(function) or ""
    return Code(source_name(function) if symbol.startswith("_Z") else f"@{symbol}")


def _verdict(hints: Hints) -> str:
    bound = "memory-bound" if hints.memory_bound else "not memory-bound"
    limit = "a wave limit" if hints.wave_limiter else "no wave limit"
    return f"{bound}, with {limit}"


def _in_short(hints: Hints | None) -> str:
    if not hints:
        return "no verdict"
    return ", ".join(hint.removeprefix("amdgpu-") for hint in hints.attributes) or "no hint"


def _about_hints(report: PerfReport, forms: PerfForms) -> Message:
    text = "By LLVM's scheduling heuristic, which is not a measurement, {} is {}."
    parts = [Message(text, _name(report.written.function), _verdict(report.leading)), _forms_judged(report, forms)]
    thresholds = report.written.thresholds
    if thresholds != Thresholds(cpu=thresholds.cpu, constant_stride=thresholds.constant_stride):
        parts.append(Message("The settings are not LLVM's defaults."))
    if not thresholds.constant_stride and _verdict(report.other_rule) != _verdict(report.leading):
        parts.append(Message("With LLVM 22's rule for constant memory it is {}.", _verdict(report.other_rule)))
    if own := hints_set(report.written.function):
        parts.append(Message("The input sets {} itself, and LLVM removes no hint.", joined(list(map(Code, own)))))
    return sentences(*parts)


def _forms_judged(report: PerfReport, forms: PerfForms) -> Message:
    """Says which form of the IR the headline is about, and what the other form gets."""
    if not report.backend or not forms.backend:
        return Message("That is on the IR as written.")
    last_pass = forms.backend.name
    since = Message("") if last_pass == AMDGPU_PREPARE.name else Message(", after {}", Code(last_pass))
    is_same = _verdict(report.written) == _verdict(report.backend)
    written = "gets the same" if is_same else f"is {_verdict(report.written)}"
    text = "That is on the back end's IR for {}{}; the IR as written {}."
    return Message(text, report.cpu, since, written)


def _reasons(report: PerfReport, forms: PerfForms) -> Outline:
    """The panel that explains the two hints."""
    items: list[tuple[int, Text]] = []
    for title, hints in (("The back end", report.backend), ("As written", report.written)):
        if hints:
            items += [(0, f"{title}: {_verdict(hints)}."), (1, hints.memory_reason), (1, hints.wave_reason)]
        else:
            reason = f"It {'has not compiled' if report.symbol in forms.refused else 'removes'} this function."
            items += [(0, f"{title} has no verdict for {report.cpu}."), (1, reason)]
    other, own = report.other_rule, report.leading
    if _verdict(other) != _verdict(own):
        rule = "LLVM 22, which counts" if other.thresholds.constant_stride else "The default rule, which ignores"
        flag = Code(f"constant-stride={str(bool(other.thresholds.constant_stride)).lower()}")
        items.append((0, Message("{} strides in constant memory ({}): {}.", rule, flag, _verdict(other))))
        items += [(1, other.wave_reason), (1, "Uniform constant loads go through the scalar cache.")]
    if report.cpu not in GENERATIONS:
        text = "mlirnb does not know which offsets {} can fold into an access, and takes those of {}."
        items.append((0, Message(text, report.cpu, own.thresholds.cpu)))
    return Outline("Why these hints", items)


def _bars(report: PerfReport) -> tuple[Bar, ...]:
    """A bar for each rule and each form of the IR. A hint is set exactly if one of its bars passes its threshold."""
    forms = [(title, hints) for title, hints in (("back end", report.backend), ("as written", report.written)) if hints]
    limits = report.written.thresholds
    bars = [Bar(f"memory, {title}", hints.memory_percent, limits.membound_threshold) for title, hints in forms]
    if any(hints.is_dense for _, hints in forms):
        bars += [Bar(f"densest block, {title}", hints.dense_percent, DENSE_PERCENT) for title, hints in forms]
    if is_entry_point(report.written.function):
        bars += [
            Bar(f"weighted, {title}", hints.weighted_percent, limits.limit_wave_threshold) for title, hints in forms
        ]
    return tuple(bars)


def _figures(report: PerfReport, listed: Hints, sheet: Sheet) -> list[Panel]:
    figures: list[Panel] = [Figure("Each rule against its threshold", partial(threshold_chart, _bars(report)))]
    by_base: defaultdict[SSAValue, list[tuple[int, bool]]] = defaultdict(list)
    for access in listed.inventory.accesses:
        by_base[access.base].append((access.offset, access.op in listed.strides))
    strided = {access.base for access in listed.strides.values()}
    bases = sorted(by_base, key=lambda base: (base in strided, len(by_base[base])), reverse=True)[:_MAX_BASES]
    series = tuple((sheet.listing.names[base], tuple(by_base[base])) for base in bases)
    if series:
        which = "each base pointer" if len(bases) == len(by_base) else f"{len(bases)} of {len(by_base):,} base pointers"
        title = f"Byte offsets from {which} (✕ is a large stride)"
        figures.append(Figure(title, partial(offset_plot, series)))
    return figures


def _annotate(sheet: Sheet, listed: list[Hints | None]) -> None:
    """Writes each instruction's cost in its margin."""
    skipped = {hints.function for hints in listed if hints and hints.skipped}
    for hints in listed:
        if hints:
            _annotate_function(sheet, hints, skipped)


def _annotate_function(sheet: Sheet, hints: Hints, skipped: set[Operation]) -> None:
    inventory = hints.inventory
    sheet.row(hints.function).margin = f"total {hints.costs.instructions:,}, memory {hints.costs.memory:,}"
    if hints.skipped:
        sheet.note(hints.function, "info", f"opt's amdgpu-perf-hint skips this function, since {hints.skipped}.")
    for op in inventory.others:
        sheet.row(op).margin = "cost 1"
    for op in inventory.free:
        sheet.row(op).margin = "free: LLVM expects it to fold"
    for op, callee in inventory.calls:
        if function_of(op) is callee:
            sheet.row(op).margin = "free: a call to itself"
        elif callee in skipped:
            sheet.row(op).margin = Message("free: {} is skipped", _name(callee))
        else:
            sheet.row(op).margin = Message("adds the costs of {}", _name(callee))
    for access in inventory.accesses:
        _annotate_access(sheet, access, hints.strides.get(access.op))


def _annotate_access(sheet: Sheet, access: MemoryAccess, far_from: MemoryAccess | None) -> None:
    space = _SPACES[access.space] if access.space < len(_SPACES) else "other"
    cost = f"cost {access.cost}" if access.cost else "cost 0 (no size for pointers or aggregates)"
    findings = []
    if access.indirect_from:
        text = "Indirect: its address depends on the load of {} on {}."
        findings.append(Message(text, access.indirect_from.results[0], access.indirect_from))
    if far_from:
        text = "Large stride: {} bytes from the access on {}, both from {}."
        findings.append(Message(text, abs(access.offset - far_from.offset), far_from.op, access.base))
    sheet.paint(access.op, "warn" if findings else "info", "■" if findings else "●", f"{space} memory, {cost}")
    if findings:
        sheet.note(access.op, "warn", joined(findings, " ", None))


def _overview(ranked: list[PerfReport], explained: PerfReport, forms: PerfForms) -> Table:
    """The table of functions. A click on a name makes that function the one that is explained."""
    shown = ranked[:_MAX_FUNCTIONS]
    rows: list[list[Cell | Text]] = []
    for report in shown:
        function = report.written.function
        tone: Tone = "info" if report is explained else ""
        name = Cell(_name(function), tone, "Explain this function", (_EXPLAINED, forms.numbers[function]))
        hints = _in_short(report.backend), _in_short(report.written)
        costs = [f"{cost:,}" for cost in report.leading.costs]
        rows.append([name, report.cpu, *resources.in_short(report), *hints, *costs])
    title = "Functions" if len(shown) == len(ranked) else f"{len(shown)} of {len(ranked):,} functions"
    about_hints = ["hints, back end", "hints, as written", "cost", "memory", "indirect", "large stride"]
    return Table(title, ["", "cpu", *resources.SHORT_HEADER, *about_hints], rows)
