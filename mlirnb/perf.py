"""The AMDGPU back end's verdicts beside those on the IR as written."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from mlirnb.analysis.perf.verdicts import Hints, PerfAnalysis, Thresholds
from mlirnb.engines.embedded import AMDGPU_PREPARE
from mlirnb.errors import Error
from mlirnb.ir.attributes import symbol_name
from mlirnb.lookup import find_function
from mlirnb.pipeline import run_pass
from mlirnb.semantics.amdgpu import is_entry_point
from mlirnb.spec import PassSpec
from mlirnb.stage import Stage


@dataclass(frozen=True)
class PerfReport:
    """For one function."""

    written: Hints
    backend: Hints | None
    """`None` if the back end refuses the module or removes the function."""
    other_rule: Hints
    """The leading verdict under the other setting of `constant-stride`."""

    @property
    def leading(self) -> Hints:
        return self.backend or self.written

    @property
    def memory_bound(self) -> bool:
        return self.leading.memory_bound

    @property
    def wave_limiter(self) -> bool:
        return self.leading.wave_limiter


class Comparison:
    """The two forms of the IR for a stage, with their inventories. It is kept, so new thresholds rerun nothing."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        prepared = next((stage for stage in stages if stage.name == AMDGPU_PREPARE.name), None)
        given = next((stage.outcome.findings for stage in reversed(stages) if stage.view == "perf"), None)
        self.thresholds = Thresholds(
            **{field.name: getattr(given or Thresholds(), field.name) for field in fields(Thresholds)}
        )
        if prepared and prepared.spec and not given:
            self.thresholds = replace(self.thresholds, cpu=prepared.spec.options.get("cpu", self.thresholds.cpu))
        self.written = prepared.previous if prepared and prepared.previous else stages[-1]
        self.backend, self.refusal = stages[-1] if prepared else None, ""
        try:
            self.backend = self.backend or run_pass(
                self.written, PassSpec(AMDGPU_PREPARE.name, f"cpu={self.thresholds.cpu}")
            )
        except Error as error:
            self.refusal = error.cause[:300]
        self._analyses = [
            PerfAnalysis(stage.module, self.thresholds.cpu) for stage in (self.written, self.backend) if stage
        ]

    @staticmethod
    def of(stages: Sequence[Stage], at: int) -> "Comparison":
        return stages[at].remember("perf", lambda: Comparison(stages[: at + 1]))

    def reports(self, thresholds: Thresholds) -> dict[str, PerfReport]:
        flipped = replace(thresholds, constant_stride=not thresholds.constant_stride)
        own, other = (
            [{symbol_name(f) or "": hints for f, hints in analysis.hints(rule).items()} for analysis in self._analyses]
            for rule in (thresholds, flipped)
        )
        backend = own[1] if self.backend else {}
        return {
            name: PerfReport(hints, backend.get(name), other[name in backend][name]) for name, hints in own[0].items()
        }


def perf_of(stages: Sequence[Stage], at: int, function: str | None) -> PerfReport:
    comparison = Comparison.of(stages, at)
    reports = comparison.reports(comparison.thresholds)
    if function:
        return reports[symbol_name(find_function(comparison.written.module, function)) or ""]
    kernels = [name for name, report in reports.items() if is_entry_point(report.written.function)] or list(reports)
    if len(kernels) != 1:
        raise Error(
            f"say which function with function=: {', '.join(kernels[:8])}" if kernels else "there is no function"
        )
    return reports[kernels[0]]
