"""The registers, memory and occupancy that the AMDGPU back end gives the functions of a stage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from mlirnb.analysis.perf.occupancy import Occupancy, Resource
from mlirnb.engines.amdgpu_assembly import Resources
from mlirnb.engines.amdgpu_backend import Compiled, Module, Refusal, explained
from mlirnb.engines.embedded import AMDGPU_PREPARE
from mlirnb.errors import Error
from mlirnb.ir.syntax import unquoted
from mlirnb.passes.perf_hint import PerfHintOutcome
from mlirnb.pipeline.stage import Stage


@dataclass(frozen=True)
class Usage:
    """One function's resources, with the rules that explain its occupancy."""

    resources: Resources
    rules: Occupancy | None
    """`None` unless they give the very occupancy that the back end gives."""

    @property
    def limits(self) -> list[Resource]:
        return self.rules.limits if self.rules else []


class Compilation:
    """The back end's work on one stage. It runs when first asked, and once."""

    def __init__(self, stage: Stage, default_cpu: str) -> None:
        self.stage, self._default_cpu = stage, default_cpu
        self._runs: dict[str, Compiled | Refusal] = {}
        self._explanations: dict[str, str] = {}

    @staticmethod
    def of(stage: Stage, default_cpu: str) -> "Compilation":
        """Stages that a pass left as they were share one."""
        while stage.previous and not stage.changed:
            stage = stage.previous
        by_cpu = stage.remember(_ByCpu, _ByCpu)
        return by_cpu.setdefault(default_cpu, Compilation(stage, default_cpu))

    @cached_property
    def _unchanged_by_hints(self) -> set[str]:
        """If the stage's pass only gave hints to kernels: the functions whose code is that of the stage before.

        The back end sets hints by itself before it schedules, and nothing depends on a kernel, since nothing calls it.
        """
        outcome = self.stage.outcome
        if not isinstance(outcome, PerfHintOutcome) or not (compiled := self._earlier.compiled):
            return set()
        added = {(unquoted(symbol or ""), hint) for symbol, hint in outcome.added}
        kernels = {name for name, used in compiled.resources.items() if used.lds_bytes is not None}
        if not all(name in kernels for name, _ in added):
            return set()
        return compiled.resources.keys() - {name for name, _ in added.difference(compiled.hints)}

    @property
    def _earlier(self) -> "Compilation":
        assert self.stage.previous
        return Compilation.of(self.stage.previous, self._default_cpu)

    @cached_property
    def _module(self) -> Module:
        return Module(self.stage.exchange_text)

    @cached_property
    def _main_cpu(self) -> str:
        return self._module.main_cpu(self._default_cpu)

    @cached_property
    def refusals(self) -> dict[str, Refusal]:
        return self._module.refusals(self._main_cpu, self._module.functions)

    @property
    def compiled(self) -> Compiled | None:
        """The module, with the functions that are refused left empty."""
        outcome = self._run(self._main_cpu)
        return outcome if isinstance(outcome, Compiled) else None

    def _cpu_of(self, symbol: str) -> str:
        return self._module.own_cpu(symbol) or self._default_cpu

    def _run(self, cpu: str) -> Compiled | Refusal:
        """A function for another processor than the module's needs its own run, or its SGPRs would be wrong."""
        if cpu not in self._runs:
            symbols = [symbol for symbol in self._module.functions if symbol not in self.refusals]
            if cpu != self._main_cpu:
                symbols = [symbol for symbol in symbols if self._cpu_of(symbol) == cpu]
            self._runs[cpu] = self._module.compile(cpu, symbols)
        return self._runs[cpu]

    def find(self, symbol: str) -> Usage | None:
        """`None` if there are no figures for the function."""
        if unquoted(symbol) in self._unchanged_by_hints:
            return self._earlier.find(symbol)
        if symbol not in self._module.headers or symbol in self.refusals:
            return None
        cpu = self._cpu_of(symbol)
        run = self._run(cpu)
        if isinstance(run, Refusal) or not run.knows(cpu):
            return None
        resources = run.resources.get(unquoted(symbol))
        return _usage(resources, cpu, self._module.headers[symbol]) if resources else None

    def usage(self, symbol: str) -> Usage:
        usage = self.find(symbol)
        if not usage:
            raise Error(self.why_not(symbol))
        return usage

    def why_not(self, symbol: str) -> str:
        """Why the function has no figures. Looking for a processor that suits it takes more runs."""
        if symbol not in self._explanations:
            self._explanations[symbol] = self._explain(symbol)
        return self._explanations[symbol]

    def _explain(self, symbol: str) -> str:
        if symbol not in self._module.headers:
            return f"there is no function @{symbol} at the stage '{self.stage.name}'."
        cpu = self._cpu_of(symbol)
        outcome = self.refusals.get(symbol) or self._run(cpu)
        if isinstance(outcome, Refusal):
            return explained(self._module, symbol, self._default_cpu, outcome, "amdgpu-perf-hint")
        if not outcome.knows(cpu):
            return f"the target-cpu of @{symbol}, {cpu}, is not a recognized processor, and comes before cpu=."
        return f"the back end gives no figures for @{symbol}: it emits no code of that name, or leaves them open."


class _ByCpu(dict[str, Compilation]):
    """What a stage remembers."""


def _usage(resources: Resources, cpu: str, header: str) -> Usage:
    rules = Occupancy.of(resources, cpu, header)
    if rules and resources.occupancy is None:  # the back end printed a formula, which the rules work out
        return Usage(replace(resources, occupancy=rules.waves), rules)
    return Usage(resources, rules if rules and rules.waves == resources.occupancy else None)


class Compilations(NamedTuple):
    """Those of the input, of the stage that is shown, and of the last."""

    first: Compilation
    shown: Compilation
    last: Compilation

    @staticmethod
    def of(stages: Sequence[Stage], at: int, cpu: str) -> "Compilations":
        stages = before_preparing(stages)
        shown = stages[min(at, len(stages) - 1)]
        return Compilations(*(Compilation.of(stage, cpu) for stage in (stages[0], shown, stages[-1])))


def before_preparing(stages: Sequence[Stage]) -> list[Stage]:
    """The stages before `amdgpu-prepare`. What it leaves is half compiled, and no input for the back end."""
    return list(takewhile(lambda stage: stage.name != AMDGPU_PREPARE.name, stages))
