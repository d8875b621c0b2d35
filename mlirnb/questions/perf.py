"""The AMDGPU back end's verdicts beside those on the IR as written."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.perf.verdicts import Hints, PerfAnalysis, Thresholds
from mlirnb.engines.amdgpu import DEFAULT_CPU
from mlirnb.engines.amdgpu_assembly import Resources
from mlirnb.engines.embedded import AMDGPU_PREPARE
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.copy import copy_op
from mlirnb.ir.message import first_few
from mlirnb.ir.syntax import unquoted
from mlirnb.ir.traverse import children
from mlirnb.passes.base import Outcome
from mlirnb.passes.perf_hint import PerfHintOutcome
from mlirnb.pipeline.lookup import current_name, find_function, functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.resources import Compilation, Compilations, before_preparing
from mlirnb.semantics.amdgpu import HINTS, hints_set, is_entry_point, remove_hint, set_hint, target_cpu


@dataclass(frozen=True)
class PerfReport:
    """The verdicts on one function, as written and as the back end sees it, and what the back end gives it."""

    written: Hints
    backend: Hints | None
    """`None` if the back end refuses the function or removes it."""
    other_rule: Hints = field(repr=False)
    """The leading verdict under the other setting of `constant-stride`."""
    compilations: Compilations = field(repr=False, compare=False)

    @property
    def symbol(self) -> str:
        return symbol_name(self.written.function) or ""

    @property
    def leading(self) -> Hints:
        return self.backend or self.written

    @property
    def cpu(self) -> str:
        return target_cpu(self.written.function) or self.written.thresholds.cpu

    @property
    def memory_bound(self) -> bool:
        return self.leading.memory_bound

    @property
    def wave_limiter(self) -> bool:
        return self.leading.wave_limiter

    @property
    def resources(self) -> Resources:
        """After all the passes. It is an error if the back end cannot compile the function."""
        return self.compilations.last.usage(self.symbol).resources

    @property
    def resources_before(self) -> Resources:
        """Those of the input."""
        return self.compilations.first.usage(self.symbol).resources

    @property
    def limited_by(self) -> list[str]:
        """What holds the occupancy down after all the passes."""
        return [resource.value for resource in self.compilations.last.usage(self.symbol).limits]


class PerfForms:
    """The two forms of the IR for a stage, with their inventories. It is kept, so new thresholds rerun nothing."""

    def __init__(self, stages: Sequence[Stage], at: int) -> None:
        self.thresholds = _thresholds_of(stages, at)
        self.compilations = Compilations.of(stages, at, self.thresholds.cpu)
        self._input = stages[0]
        self.backend: Stage | None = None
        self.refused: Collection[str] = ()
        """The symbols of the functions that the back end cannot compile. They are empty in its form."""
        stages = stages[: at + 1]
        unprepared = before_preparing(stages)
        self.written = _without_added_hints(unprepared)
        if len(unprepared) < len(stages):
            self.backend = _without_added_hints(stages)
            return
        compilation = Compilation.of(self.written, self.thresholds.cpu)
        self.refused = compilation.refusals
        if compiled := compilation.compiled:
            spec = PassSpec(AMDGPU_PREPARE.name, f"cpu={self.thresholds.cpu}")
            self.backend = self.written.followed_by(spec, compiled.prepared, Outcome())

    @staticmethod
    def of(stages: Sequence[Stage], at: int) -> "PerfForms":
        return stages[at].remember(PerfForms, lambda: PerfForms(stages, at))

    @cached_property
    def _written_analysis(self) -> PerfAnalysis:
        return PerfAnalysis(self.written.module, self.thresholds.cpu)

    @cached_property
    def _backend_analysis(self) -> PerfAnalysis | None:
        return PerfAnalysis(self.backend.module, self.thresholds.cpu) if self.backend else None

    @cached_property
    def _prepared_forms(self) -> dict[Operation, Operation]:
        """For each function that the back end keeps, what it makes of it. An LLVM module has one scope for symbols."""
        kept = self._backend_analysis.functions if self._backend_analysis else []
        written = {symbol_name(function): function for function in self._written_analysis.functions}
        compiled = written.keys() - set(self.refused)
        return {written[name]: function for function in kept if (name := symbol_name(function)) in compiled}

    @cached_property
    def numbers(self) -> dict[Operation, int]:
        """A number for each function as written, which stays the same when passes remove others."""
        functions = self._written_analysis.functions
        symbols = dict.fromkeys(map(symbol_name, (*functions_in(self._input.module).values(), *functions)))
        positions = {symbol: position for position, symbol in enumerate(symbols, 1)}
        return {function: positions[symbol_name(function)] for function in functions}

    def reports(self, thresholds: Thresholds) -> dict[Operation, PerfReport]:
        """For each function as written."""
        flipped = replace(thresholds, constant_stride=not thresholds.constant_stride)
        backend = self._backend_hints(thresholds)
        other_rule = self._written_analysis.hints(flipped) | self._backend_hints(flipped)
        return {
            function: PerfReport(written, backend.get(function), other_rule[function], self.compilations)
            for function, written in self._written_analysis.hints(thresholds).items()
        }

    def _backend_hints(self, thresholds: Thresholds) -> dict[Operation, Hints]:
        hints = self._backend_analysis.hints(thresholds) if self._backend_analysis else {}
        return {written: hints[prepared] for written, prepared in self._prepared_forms.items()}

    def ir_with_hints(self, thresholds: Thresholds, as_written: bool) -> str:
        """One of the two forms, with the hints that it gets under these thresholds and those that the input has."""
        stage = self.written if as_written or not self.backend else self.backend
        twins = copy_op(stage.module)
        for report in self.reports(thresholds).values():
            hints = report.written if stage is self.written else report.backend
            if not hints:
                continue
            earned = [] if hints.skipped else hints.attributes
            for hint in (*hints_set(report.written.function), *earned):
                if hint not in hints_set(twins[hints.function]):
                    set_hint(twins[hints.function], hint)
        return stage.language.print(twins[stage.module])


def _hint_outcomes(stages: Sequence[Stage]) -> list[PerfHintOutcome]:
    return [stage.outcome for stage in stages if isinstance(stage.outcome, PerfHintOutcome)]


def _thresholds_of(stages: Sequence[Stage], at: int) -> Thresholds:
    """Those of the last hint pass so far, or else of the next, for the processor that the IR is prepared for."""
    earlier, later = _hint_outcomes(stages[: at + 1]), _hint_outcomes(stages[at + 1 :])
    given = next((outcome.thresholds for outcome in (*reversed(earlier), *later)), Thresholds())
    thresholds = Thresholds(**{option.name: getattr(given, option.name) for option in fields(Thresholds)})
    for stage in stages:
        if stage.spec and stage.name == AMDGPU_PREPARE.name:
            return replace(thresholds, cpu=stage.spec.options.get("cpu", DEFAULT_CPU))
    return thresholds


def _without_added_hints(stages: Sequence[Stage]) -> Stage:
    """The last stage as if no pass had set a hint, since LLVM does not judge a function that has both."""
    while isinstance(stages[-1].outcome, PerfHintOutcome):
        stages = stages[:-1]
    last = stages[-1]
    added = {hint for outcome in _hint_outcomes(stages) for hint in outcome.added}
    if not added or not last.previous or not last.spec:
        return last
    module = last.fresh_module()
    for function in children(module):
        for hint in HINTS:
            if (symbol_name(function), hint) in added:
                remove_hint(function, hint)
    return last.previous.followed_by(last.spec, module, Outcome())


def perf_of(stages: Sequence[Stage], at: int, function: str | None) -> PerfReport:
    comparison = PerfForms.of(stages, at)
    reports, module = comparison.reports(comparison.thresholds), comparison.written.module
    if function:
        return reports[find_function(module, function)]
    functions = functions_in(module)
    names = [name for name, op in functions.items() if is_entry_point(op)] or list(functions)
    if not names:
        raise Error("there is no function")
    if len(names) > 1:
        raise Error(f"say which function with function=: {first_few(names, 8, last=', ')}")
    return reports[functions[names[0]]]


def resources_as_json(stages: Sequence[Stage], at: int, function: str | None) -> list[dict[str, object]]:
    """For each function, or for the one that is named: its figures in the input and after all the passes."""
    forms = PerfForms.of(stages, at)
    reports = forms.reports(forms.thresholds)
    if function:
        return [_as_json(reports[find_function(forms.written.module, current_name(stages, at, function))])]
    return list(map(_as_json, reports.values()))


def _as_json(report: PerfReport) -> dict[str, object]:
    before, after = report.compilations.first.find(report.symbol), report.compilations.last.find(report.symbol)
    return {
        "function": unquoted(report.symbol),
        "cpu": report.cpu,
        "before": asdict(before.resources) if before else None,
        "after": asdict(after.resources) if after else None,
        "limited_by": report.limited_by if after else [],
    }
