"""Sets `amdgpu-memory-bound` and `amdgpu-wave-limiter` as LLVM's pass of the same name does.

It judges the IR that it is given. The back end judges the IR after `amdgpu-prepare`.
"""

from dataclasses import dataclass

from xdsl.ir import Operation

from mlirnb.analysis.perf.verdicts import PerfAnalysis, Thresholds
from mlirnb.engines.amdgpu import generation_of
from mlirnb.ir.message import Message, counted
from mlirnb.passes.base import Outcome, Pass, PassInput, Remark
from mlirnb.semantics.amdgpu import HINTS, has_hint, set_hint


@dataclass(kw_only=True)
class PerfHintOutcome(Outcome):
    thresholds: Thresholds


@dataclass(frozen=True)
class PerfHint(Thresholds, Pass):
    """Mark functions as memory-bound or in need of a wave limit."""

    view = "perf"

    def run(self, module: Operation, given: PassInput) -> Outcome:
        generation_of(self.cpu)
        remarks, added = [], 0
        for function, hints in PerfAnalysis(module, self.cpu).hints(self).items():
            if hints.skipped:
                remarks.append(Remark(function, "skipped", Message("LLVM skips it, since {}.", hints.skipped)))
                continue
            verdicts = ((hints.memory_bound, hints.memory_reason), (hints.wave_limiter, hints.wave_reason))
            for hint, (holds, reason) in zip(HINTS, verdicts, strict=True):
                remarks.append(Remark(function, hint.replace("amdgpu-", "" if holds else "not "), reason))
                if holds and not has_hint(function, hint):
                    set_hint(function, hint)
                    added += 1
        return PerfHintOutcome(bool(added), counted(added, "hint"), remarks, thresholds=self)
