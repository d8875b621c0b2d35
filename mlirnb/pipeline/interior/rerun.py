"""Runs LLVM's passes again, with options that make it tell what each pass does."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mlirnb.engines.activity import engine_at_work
from mlirnb.engines.base import LlvmTracer
from mlirnb.engines.processes import scratch_folder
from mlirnb.errors import Error
from mlirnb.input.dumps import Dump, split_log
from mlirnb.input.pass_names import opt_name
from mlirnb.input.spec import PassSpec
from mlirnb.ir.collector import collector_paused

NUMBER_PASSES = "-print-pass-numbers"
_RUNNING = re.compile(r"(?m)^ Running pass (\d+) (.*)\n")


@dataclass(frozen=True)
class PassRun:
    """One pass on one module, function or loop. Its number is the same in every run of the same pipeline."""

    number: int
    title: str
    """As in `SROAPass on f`."""
    printed: str
    """All that LLVM printed from the start of this pass to the start of the next."""

    @property
    def _banner(self) -> Dump:
        return _banner_of(self.title)

    @property
    def name(self) -> str:
        return opt_name(self._banner.name)

    @property
    def is_on_module(self) -> bool:
        return self._banner.unit == "[module]"

    @property
    def is_on_call_graph(self) -> bool:
        """Whether it ran on a strongly connected component, as the inliner does."""
        return self._banner.unit.startswith("(")

    @property
    def function(self) -> str | None:
        """The symbol of the function that it ran on, if that was just one."""
        functions = self._banner.functions
        return functions[0] if len(functions) == 1 else None


@lru_cache(maxsize=1024)  # loop passes and trials repeat the same titles
def _banner_of(title: str) -> Dump:
    return split_log(f"*** IR Dump After {title} ***")[0]


@collector_paused()
def split_by_pass(log: str) -> tuple[str, list[PassRun]]:
    """What LLVM printed under `NUMBER_PASSES` before the first pass, and then for each."""
    pieces = _RUNNING.split(log)
    runs = zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    return pieces[0], [PassRun(int(number), title, printed) for number, title, printed in runs]


@dataclass(frozen=True)
class Rerun:
    """Some passes and the text that they start from."""

    engine: LlvmTracer
    text: str
    specs: tuple[PassSpec, ...]

    @property
    def can_number_passes(self) -> bool:
        return self.engine.major_version() >= 19

    @property
    def can_print_modules(self) -> bool:
        """Before LLVM 22, `-print-before-pass-number` took only one number."""
        return self.engine.major_version() >= 22

    def passes(self, *options: str) -> list[PassRun]:
        """Each pass that runs, with what it prints under these options of LLVM's."""
        return split_by_pass(self._trace(NUMBER_PASSES, *options))[1]

    def modules_before(self, numbers: Collection[int]) -> dict[int, str]:
        """The text of the whole module, as each of these passes got it."""
        options = [f"-print-before-pass-number={number}" for number in numbers]
        modules = {}
        # LLVM buffers what it writes to files, but writes to stderr a word at a time.
        with scratch_folder() as folder:
            self._trace("-print-module-scope", f"-ir-dump-directory={folder}", *options)
            for file in Path(folder).iterdir():
                number = int(file.name.partition("-")[0])
                modules[number] = split_log(file.read_text(errors="replace"))[0].text
        if modules.keys() != set(numbers):
            raise Error(f"{self.engine.name} did not run the same passes when it was run again")
        return modules

    def _trace(self, *options: str) -> str:
        with engine_at_work(self.engine.name, f"{self.specs[-1].name} again"):
            return self.engine.trace(self.text, self.specs, options)
