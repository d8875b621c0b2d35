"""What every engine does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from mlirnb.engines.diagnostics import Diagnostic
from mlirnb.input.spec import PassSpec


class Output(NamedTuple):
    """What an engine gives back."""

    text: str
    log: str = ""
    """What the pass printed on the side."""
    diagnostics: tuple[Diagnostic, ...] = ()

    def noting(self, note: str) -> "Output":
        """The same output, with `note` at the start of its log."""
        return self._replace(log=f"{note}\n{self.log}".strip())


@dataclass(frozen=True)
class PassInfo:
    """What `--list-passes` says of a pass."""

    name: str
    summary: str
    options: tuple[str, ...]
    provider: str


class Engine(Protocol):
    """Exchanges one form of text: generic MLIR with locations, or LLVM IR as LLVM prints it."""

    @property
    def name(self) -> str: ...

    def read(self, source: str) -> str:
        """Parse and verify."""

    def check(self, spec: PassSpec, text: str) -> None:
        """Raise `UnknownPass`, or another error if the pass cannot run as it is written. `text` is the input."""

    def run(self, text: str, spec: PassSpec) -> Output:
        """Run one pass that has been checked."""

    def passes(self) -> Mapping[str, PassInfo]: ...


class MlirEngine(Engine, Protocol):
    """An engine that can also print custom form."""

    def print(self, text: str, inline: bool) -> str:
        """Custom form without locations, each value named after its location. `inline` avoids aliases like `#map`."""


@runtime_checkable
class MlirTracer(Engine, Protocol):
    """An MLIR that can print the IR between the passes of a pipeline."""

    def is_pipeline(self, spec: PassSpec) -> bool:
        """Whether the name stands for several passes."""

    def expanded(self, spec: PassSpec) -> str:
        """The pipeline's text, with its passes in place of its name."""

    def dump_after_all(self, text: str, spec: PassSpec) -> str:
        """The log of a run that prints the module after each pass."""


@runtime_checkable
class LlvmTracer(Engine, Protocol):
    """An LLVM that takes command-line options."""

    def is_pipeline(self, spec: PassSpec) -> bool:
        """Whether the name stands for several passes."""

    def major_version(self) -> int:
        """0 if the engine does not say."""

    def trace(self, text: str, specs: Sequence[PassSpec], options: Sequence[str]) -> str:
        """All that the passes print under these options, which do not outlast the call."""
