"""Sets `amdgpu-memory-bound` and `amdgpu-wave-limiter` as LLVM's pass of the same name does.

A function's costs, with those of its callees, are held against LLVM's thresholds; `analysis/perf/` counts them. The
hints only guide the back end's scheduling, so no verdict can change what the program computes.

The pass adds hints and never removes one. It judges the IR that it is given, while the back end judges the IR after
`amdgpu-prepare`, so the two may differ.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.perf.verdicts import PerfAnalysis, Thresholds
from mlirnb.engines.amdgpu import generation_of
from mlirnb.ir.attributes import symbol_name
from mlirnb.ir.message import Message, counted
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.semantics.amdgpu import HINTS, hints_set, set_hint


@dataclass(kw_only=True)
class PerfHintOutcome(Outcome):
    """Keeps the pass's thresholds, which the Perf view starts from."""

    thresholds: Thresholds
    added: list[tuple[str | None, str]]
    """Each hint that it set, after the symbol of its function."""


@dataclass(frozen=True)
class PerfHint(Thresholds, Pass):
    """Mark functions as memory-bound or in need of a wave limit."""

    view = "perf"

    def run(self, module: Operation, given: PassInput) -> Outcome:
        generation_of(self.cpu)  # refuses an unknown cpu
        remarks, added = [], []
        for function, hints in PerfAnalysis(module, self.cpu).hints(self).items():
            if hints.skipped:
                remarks.append(Remark(function, "skipped", Message("LLVM skips it, since {}.", hints.skipped)))
                continue
            verdicts = ((hints.memory_bound, hints.memory_reason), (hints.wave_limiter, hints.wave_reason))
            for hint, (holds, reason) in zip(HINTS, verdicts, strict=True):
                verdict = hint.removeprefix("amdgpu-")
                remarks.append(Remark(function, verdict if holds else f"not {verdict}", reason))
                if holds and hint not in hints_set(function):
                    set_hint(function, hint)
                    added.append((symbol_name(function), hint))
        return PerfHintOutcome(bool(added), counted(len(added), "hint"), remarks, thresholds=self, added=added)
