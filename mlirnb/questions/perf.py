"""The AMDGPU back end's verdicts beside those on the IR as written."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

from xdsl.ir import Operation

from mlirnb.analysis.perf.verdicts import Hints, PerfAnalysis, Thresholds
from mlirnb.engines.amdgpu import DEFAULT_CPU
from mlirnb.engines.embedded import AMDGPU_PREPARE
from mlirnb.errors import Error
from mlirnb.input.spec import PassSpec
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.copy import copy_op
from mlirnb.ir.message import first_few
from mlirnb.passes.perf_hint import PerfHintOutcome
from mlirnb.pipeline.job import run_pass
from mlirnb.pipeline.lookup import find_function, functions_in
from mlirnb.pipeline.stage import Stage
from mlirnb.semantics.amdgpu import has_hint, hints_set, is_entry_point, set_hint, target_cpu


@dataclass(frozen=True)
class PerfReport:
    """The verdicts on one function, as written and as the back end sees it."""

    written: Hints
    backend: Hints | None
    """`None` if the back end refuses the module or removes the function."""
    other_rule: Hints
    """The leading verdict under the other setting of `constant-stride`."""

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


class PerfForms:
    """The two forms of the IR for a stage, with their inventories. It is kept, so new thresholds rerun nothing."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self.thresholds = _thresholds_of(stages)
        stages = _without_hint_passes(stages)
        prepared = next((stage for stage in stages if stage.name == AMDGPU_PREPARE.name), None)
        self._input = stages[0]
        self.written = stages[-1]
        self.backend: Stage | None = None
        self.refusal = ""
        if prepared and prepared.previous:
            self.written, self.backend = prepared.previous, stages[-1]
            return
        try:
            self.backend = run_pass(self.written, PassSpec(AMDGPU_PREPARE.name, f"cpu={self.thresholds.cpu}"))
        except Error as error:
            self.refusal = error.cause[:300]

    @staticmethod
    def of(stages: Sequence[Stage], at: int) -> "PerfForms":
        return stages[at].remember(PerfForms, lambda: PerfForms(stages[: at + 1]))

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
        return {written[name]: function for function in kept if (name := symbol_name(function)) in written}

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
            function: PerfReport(written, backend.get(function), other_rule[function])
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
                if not has_hint(twins[hints.function], hint):
                    set_hint(twins[hints.function], hint)
        return stage.language.print(twins[stage.module])


def _is_hint_pass(stage: Stage) -> bool:
    return isinstance(stage.outcome, PerfHintOutcome)


def _thresholds_of(stages: Sequence[Stage]) -> Thresholds:
    """Those of the last hint pass, for the processor that the IR was prepared for."""
    outcomes = [stage.outcome for stage in stages if isinstance(stage.outcome, PerfHintOutcome)]
    given = outcomes[-1].thresholds if outcomes else Thresholds()
    thresholds = Thresholds(**{field.name: getattr(given, field.name) for field in fields(Thresholds)})
    for stage in stages:
        if stage.spec and stage.name == AMDGPU_PREPARE.name:
            return replace(thresholds, cpu=stage.spec.options.get("cpu", DEFAULT_CPU))
    return thresholds


def _without_hint_passes(stages: Sequence[Stage]) -> list[Stage]:
    """The pipeline as if it had set no hints, since a hint that is there changes what LLVM does with a function."""
    kept = [stages[0]]
    for stage in stages[1:]:
        if stage.spec and not _is_hint_pass(stage):
            kept.append(stage if stage.previous is kept[-1] else run_pass(kept[-1], stage.spec))
    return kept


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
