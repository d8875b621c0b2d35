"""What the Perf view says of a function's registers, memory and occupancy."""

from collections.abc import Callable
from typing import NamedTuple

from mlirnb.analysis.perf.occupancy import Gain, Occupancy, Resource
from mlirnb.analysis.usage.amounts import bytes_text
from mlirnb.engines.amdgpu_assembly import Resources
from mlirnb.ir.message import Code, Message, counted, joined, sentences
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.perf import PerfReport
from mlirnb.questions.resources import Compilation, Usage
from mlirnb.views.report import Cell, Outline, Panel, Table, Text, Tone

SHORT_HEADER = ("occupancy", "limited by", "VGPRs")


def _size(count: int) -> str:
    """Never rounded, since one byte can decide a wave."""
    return bytes_text(count) if count % 512 == 0 and count < 2**20 else f"{count:,} B"


class _Measure(NamedTuple):
    """A row of the table."""

    label: str
    of: Callable[[Resources], int | None]
    spell: Callable[[int], str] = str
    resource: Resource | None = None
    is_shown_if_zero: bool = True

    def text(self, usage: Usage | None) -> str:
        value = self.of(usage.resources) if usage else None
        return "–" if value is None else self.spell(value)


_OCCUPANCY = _Measure("occupancy", lambda used: used.occupancy)
_VGPRS = _Measure("VGPRs", lambda used: used.vgprs, resource=Resource.VGPRS)
_MEASURES = (
    _VGPRS,
    _Measure("AGPRs", lambda used: used.agprs, resource=Resource.VGPRS, is_shown_if_zero=False),
    _Measure("SGPRs", lambda used: used.sgprs, resource=Resource.SGPRS),
    _Measure("LDS", lambda used: used.lds_bytes, _size, Resource.LDS),
    _Measure("scratch", lambda used: used.scratch_bytes, _size),
    _Measure("spilled VGPRs", lambda used: used.spilled_vgprs, is_shown_if_zero=False),
    _Measure("spilled SGPRs", lambda used: used.spilled_sgprs, is_shown_if_zero=False),
    _OCCUPANCY,
)


def summary(name: Code, report: PerfReport) -> tuple[Message, Message]:
    """The headline, and the sentences that follow it."""
    first, shown, last = report.compilations
    usage = shown.find(report.symbol)
    if not usage:
        reason = shown.why_not(report.symbol)
        return Message("There are no figures for {}.", name), Message("{}", reason[0].upper() + reason[1:])
    so_far = _change("The passes take" if shown is last else "The passes so far take", first.find(report.symbol), usage)
    later = _change("The later passes take", usage, last.find(report.symbol))
    detail = sentences(_advice(usage), _spills(usage), so_far, later, _warning(last.stage))
    return _headline(name, usage, report.cpu), detail


def _warning(stage: Stage) -> Message | None:
    """`--compile` gives the front end's IR, whose figures are not those of a real build."""
    if not stage.source.compiled_from:
        return None
    while stage.previous:
        if "default<O" in str((stage.parent or stage).spec):
            return None
        stage = stage.previous
    return Message("A real build optimizes first: for its figures, add `--pass default<O2>`.")


def _headline(name: Code, usage: Usage, cpu: str) -> Message:
    used, rules = usage.resources, usage.rules
    if used.occupancy is None:
        return Message("{} uses {} and {} on {}.", name, counted(used.vgprs, "VGPR"), counted(used.sgprs, "SGPR"), cpu)
    if not rules:
        return Message("{} has an occupancy of {} per SIMD on {}.", name, counted(used.occupancy, "wave"), cpu)
    if not rules.limits:
        return Message("{} has full occupancy on {}, {} waves per SIMD.", name, cpu, used.occupancy)
    text = "{} has an occupancy of {} of {} waves per SIMD on {}, limited by {}."
    amounts = joined([_amount(resource, usage.resources, rules) for resource in rules.limits])
    return Message(text, name, used.occupancy, rules.processor.max_waves, cpu, amounts)


def _amount(resource: Resource, used: Resources, rules: Occupancy) -> Text:
    """What the kernel has of a resource that limits it."""
    match resource:
        case Resource.VGPRS:
            return f"its {rules.demand.vgprs} {_vector_registers(used, rules)}"
        case Resource.SGPRS:
            return f"its {used.sgprs} SGPRs"
        case Resource.LDS:
            return f"its {_size(rules.demand.lds_bytes)} of LDS"
        case Resource.GROUP_SIZE:
            return f"its work-group size of {_span(rules.group_sizes)}"
        case Resource.REQUEST:
            return Message("its `amdgpu-waves-per-eu` of {}", _span(rules.requested_waves))


def _vector_registers(used: Resources, rules: Occupancy) -> str:
    if used.agprs and rules.processor.has_unified_registers:
        return "VGPRs and AGPRs together"
    return "AGPRs" if used.agprs > used.vgprs else "VGPRs"


def _span(bounds: tuple[int, int]) -> str:
    least, most = bounds
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"


def _advice(usage: Usage) -> Message | None:
    """How much less would gain a wave."""
    rules = usage.rules
    if not rules:
        return Message("mlirnb cannot tell what limits it.") if usage.resources.occupancy else None
    if not rules.limits:
        return None
    if not (gain := rules.gain):
        return Message("Fewer registers or less LDS would gain no wave.")
    savings = [_saving(resource, usage.resources, rules, gain) for resource in rules.limits]
    return Message("With {} it would have {}.", joined(savings), gain.occupancy)


def _spills(usage: Usage) -> Message | None:
    spilled, rules = usage.resources.spilled_vgprs, usage.rules
    if not spilled:
        return None
    if rules and rules.is_capped_by_group_size:
        text = "It already spills {}, since a work-group of {} leaves it only {}."
        return Message(text, counted(spilled, "VGPR"), rules.group_sizes[1], rules.demand.vgprs)
    return Message("It already spills {}.", counted(spilled, "VGPR"))


def _saving(resource: Resource, used: Resources, rules: Occupancy, gain: Gain) -> str:
    now, then = rules.demand, gain.demand
    if resource is Resource.LDS:
        return f"{_size(then.lds_bytes)} of LDS ({_size(now.lds_bytes - then.lds_bytes)} less)"
    if resource is Resource.SGPRS:
        return _fewer("SGPRs", now.sgprs, then.sgprs)
    are_both_over = min(used.vgprs, used.agprs) > then.vgprs
    if are_both_over and not rules.processor.has_unified_registers:
        return f"{_fewer('VGPRs', used.vgprs, then.vgprs)} and {_fewer('AGPRs', used.agprs, then.vgprs)}"
    return _fewer(_vector_registers(used, rules), now.vgprs, then.vgprs)


def _fewer(registers: str, now: int, then: int) -> str:
    return f"{then} {registers} ({now - then} fewer)"


def _change(subject: str, before: Usage | None, after: Usage | None) -> Message | None:
    if not before or not after:
        return None
    changes = [
        f"{measure.label} from {measure.text(before)} to {measure.text(after)}"
        for measure in _MEASURES
        if measure.of(before.resources) != measure.of(after.resources)
    ]
    return Message("{} {}.", subject, joined(changes)) if changes else None


def panels(name: Code, report: PerfReport) -> list[Panel]:
    """The figures at each stage that has other IR, and what they leave out."""
    first, shown, _ = report.compilations
    usages = {compilation: compilation.find(report.symbol) for compilation in report.compilations}
    known = [usage.resources for usage in usages.values() if usage]
    if not known:
        return []
    usage = usages[shown]
    header = ["", *(_column_title(compilation, first) for compilation in usages)]
    rows: list[list[Cell | Text]] = []
    for measure in _MEASURES:
        values = [measure.of(used) for used in known]
        if any(values) or (measure.is_shown_if_zero and 0 in values):
            rows.append([measure.label, *map(measure.text, usages.values()), *_ceiling(measure.resource, usage)])
    if usage and usage.rules:
        header.append("waves that it allows")
        rows[-1:-1] = _attribute_rows(usage, usage.rules, len(usages))
    table = Table(Message("Resources of {}", name), header, rows)
    caveats = _caveats(usage) if usage else []
    return [table, Outline("What the figures assume", [(0, line) for line in caveats])] if caveats else [table]


def _column_title(compilation: Compilation, first: Compilation) -> str:
    return "input" if compilation is first else f"after {compilation.stage.name}"


def _ceiling(resource: Resource | None, usage: Usage | None) -> list[Cell]:
    """The cell in the last column, if there is such a column."""
    if not usage or not usage.rules:
        return []
    if not resource or (resource is Resource.LDS and not usage.resources.lds_bytes):
        return [Cell("")]
    waves = str(usage.rules.ceilings[resource])
    return [Cell(f"{waves}, the limit", "warn") if resource in usage.limits else Cell(waves)]


def _attribute_rows(usage: Usage, rules: Occupancy, columns: int) -> list[list[Cell | Text]]:
    """For the attributes that would allow less than full occupancy."""
    attributes = (
        ("work-group size", Resource.GROUP_SIZE, rules.group_sizes),
        ("amdgpu-waves-per-eu", Resource.REQUEST, rules.requested_waves),
    )
    return [
        [f"{label} {_span(bounds)}", *[""] * columns, *_ceiling(resource, usage)]
        for label, resource, bounds in attributes
        if rules.ceilings[resource] < rules.processor.max_waves
    ]


def _caveats(usage: Usage) -> list[Text]:
    used, rules = usage.resources, usage.rules
    lines: list[Text] = []
    if rules and used.lds_bytes and rules.group_sizes[0] < rules.group_sizes[1]:
        text = "The work-group has the best size from {}. `amdgpu-flat-work-group-size` sets that range."
        lines.append(Message(text, _span(rules.group_sizes)))
    if used.has_unknown_callees:
        lines.append("Code that it calls through a pointer, or outside the module, needs no more registers than these.")
    if used.has_dynamic_stack:
        lines.append("Scratch is only the part of the stack whose size is known when it is compiled.")
    return lines


def in_short(report: PerfReport) -> list[Cell | Text]:
    """The cells under `SHORT_HEADER`."""
    first, shown, _ = report.compilations
    before, usage = first.find(report.symbol), shown.find(report.symbol)
    if not usage and report.symbol in shown.refusals:
        return [Cell("not compiled", "bad"), "", ""]
    limits = ", ".join(resource.value for resource in usage.limits) if usage else ""
    return [Cell(_trend(_OCCUPANCY, before, usage), _tone(before, usage)), limits, _trend(_VGPRS, before, usage)]


def _trend(measure: _Measure, before: Usage | None, after: Usage | None) -> str:
    old, new = measure.text(before), measure.text(after)
    return f"{old} → {new}" if before and old != new else new


def _tone(before: Usage | None, after: Usage | None) -> Tone:
    old, new = (usage.resources.occupancy if usage else None for usage in (before, after))
    if old is None or new is None or old == new:
        return ""
    return "good" if new > old else "bad"
