"""Runs the embedded AMDGPU back end on a module, or on as much of it as will compile."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mlirnb.engines.activity import engine_at_work
from mlirnb.engines.amdgpu import GRAPHICS_SHADER, cpu_in
from mlirnb.engines.amdgpu_assembly import Resources, read_hints, read_resources
from mlirnb.engines.worker import WORKER
from mlirnb.errors import Error

_NAME = r'@("[^"]*"|[\w$.-]+)'
_DEFINITION = re.compile(rf"^(define [^@\n]*{_NAME}.*\{{\n)((?:.*\n)*?)\}}$", re.MULTILINE)
_ATTRIBUTE_GROUP = re.compile(r"^attributes (#\d+) = (.*)$", re.MULTILINE)
_UNKNOWN_CPU = re.compile(r"('[^']*' is not a recognized processor)")
_MAX_TRIALS = 64
_MAX_REASON = 300
# One for each set of instructions that the default processor lacks, oldest first.
_NEWER_CPUS = ("gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1200")


@dataclass(frozen=True)
class Compiled:
    """What one run of the back end gives."""

    prepared: str
    """The IR as the back end sees it when it sets its hints, without them."""
    resources: Mapping[str, Resources]
    """By the function's name, with no escapes in it."""
    hints: Collection[tuple[str, str]]
    """Each such name with each hint that the function had in the end."""
    log: str

    def knows(self, cpu: str) -> bool:
        """For a processor that it does not know, LLVM only warns, and compiles for a made-up one."""
        return not any(warning.startswith(f"'{cpu}'") for warning in _UNKNOWN_CPU.findall(self.log))


@dataclass(frozen=True)
class Refusal:
    """The back end's own words for a failure."""

    reason: str
    among: int = 1
    """The number of functions of which at least one is at fault."""


class Module:
    """LLVM IR as LLVM prints it. Functions go by their symbols as they are spelt, without `@` and quotes."""

    def __init__(self, text: str) -> None:
        self.text = text
        groups = dict(_ATTRIBUTE_GROUP.findall(text))
        self.headers: dict[str, str] = {}
        """Each function's first line, followed by its attribute groups."""
        self._mentions: dict[str, set[str]] = {}
        for header, symbol, body in _DEFINITION.findall(text):
            function = symbol.strip('"')
            self.headers[function] = " ".join([header, *(groups.get(name, "") for name in re.findall(r"#\d+", header))])
            self._mentions[function] = {name.strip('"') for name in re.findall(_NAME, body)}

    @property
    def functions(self) -> list[str]:
        return list(self.headers)

    def own_cpu(self, function: str) -> str | None:
        return cpu_in(self.headers[function])

    def main_cpu(self, default: str) -> str:
        """The processor of all the functions if they agree, and otherwise that of those which name none.

        A function's code follows its own attribute, but the SGPRs that are reserved for it follow this one.
        """
        cpus = {self.own_cpu(function) or default for function in self.functions}
        return cpus.pop() if len(cpus) == 1 else default

    def compile(self, cpu: str, functions: Collection[str]) -> Compiled | Refusal:
        """Compiles these functions and all that they mention. The others are left empty."""
        kept = self._reached_from(functions)

        def definition(found: re.Match[str]) -> str:
            if found[2].strip('"') in kept:
                return found[0]
            header = GRAPHICS_SHADER.sub(" ", found[1])  # HSA refuses even an empty one
            return f"{header}  unreachable\n}}"

        return _compile(_DEFINITION.sub(definition, self.text), cpu)

    def _reached_from(self, functions: Collection[str]) -> set[str]:
        reached, pending = set(functions), list(functions)
        while pending:
            new = self._mentions.get(pending.pop(), set()) - reached
            reached |= new
            pending += new
        return reached

    def refusals(self, cpu: str, functions: Sequence[str]) -> dict[str, Refusal]:
        """Those that do not compile. LLVM stops at the first and seldom names it, so they are found by halving."""
        together = self.compile(cpu, functions)
        if isinstance(together, Compiled):
            return {}
        refused: dict[str, Refusal] = {}
        if isinstance(self.compile(cpu, ()), Compiled):  # or else the fault is in no function
            refused = self._refusals_by_halving(cpu, functions)
        return refused or dict.fromkeys(functions, Refusal(together.reason, len(functions)))

    def _refusals_by_halving(self, cpu: str, functions: Sequence[str]) -> dict[str, Refusal]:
        refused: dict[str, Refusal] = {}
        groups = [functions]
        for group in groups:
            outcome = self.compile(cpu, group)
            if isinstance(outcome, Compiled):
                continue
            if len(group) > 1 and len(groups) < _MAX_TRIALS:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
            else:
                refused |= dict.fromkeys(group, Refusal(outcome.reason, len(group)))
        return refused


def prepare(text: str, default_cpu: str) -> Compiled:
    """The whole module, or an error that names the first function at fault."""
    module = Module(text)
    cpu = module.main_cpu(default_cpu)
    outcome = module.compile(cpu, module.functions)
    if isinstance(outcome, Compiled):
        return outcome
    if not module.functions:
        raise Error(f"the back end cannot compile the module for {cpu}: {outcome.reason}")
    function, refusal = next(iter(module.refusals(cpu, module.functions).items()))
    raise Error(explained(module, function, default_cpu, refusal, "amdgpu-prepare"))


def explained(module: Module, function: str, default_cpu: str, refusal: Refusal, option_of: str) -> str:
    """What failed, and what to do. `option_of` is the pass that should be given the processor."""
    own = module.own_cpu(function)
    failure = f"the back end cannot compile @{function} for {own or default_cpu}: "
    if refusal.among > 1:
        alone = module.compile(own or default_cpu, [function])
        if isinstance(alone, Compiled):
            return f"@{function} is one of {refusal.among} functions on which the back end fails: {refusal.reason}."
        refusal = alone
    failure += f"{refusal.reason}."
    if own:
        return f"{failure} Its target-cpu attribute, which --offload-arch sets, comes before the option cpu=."
    for cpu in _NEWER_CPUS:
        if isinstance(module.compile(cpu, [function]), Compiled):
            return f"{failure} It compiles for {cpu}. Name your processor, as in --pass '{option_of}{{cpu={cpu}}}'."
    return f"{failure} The option cpu= names another processor, but the {len(_NEWER_CPUS)} that were tried fail too."


@lru_cache(maxsize=16)
def _compile(text: str, cpu: str) -> Compiled | Refusal:
    """Kept, since `amdgpu-prepare` and the Perf view ask for the same run."""
    try:
        with engine_at_work("embedded LLVM", "the AMDGPU back end"):
            output = WORKER.call("llvm.amdgpu_compile", text, cpu, doing="running the AMDGPU back end")
    except Error as error:
        return Refusal(_reason(error.cause))
    prepared, assembly, log = json.loads(output.text)
    return Compiled(prepared, read_resources(assembly), read_hints(assembly), log.strip())


def _reason(printed: str) -> str:
    """LLVM's first error, or else the last thing that is known."""
    found = _UNKNOWN_CPU.search(printed) or re.search(r"(?:LLVM ERROR|error): (?:<unknown>:0:0: )?(.*)", printed)
    reason = found[1] if found else " ".join(printed.split())
    # The nodes of a selection DAG are named by their addresses.
    return re.sub(r"0x[0-9a-f]{8,}(?:: )?", "", reason)[:_MAX_REASON].rstrip(" .,")
