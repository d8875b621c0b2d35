"""An outside `*-opt` program as the engine: one process a call, and no shell reads its arguments."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from mlirnb.engines.base import Output, PassInfo
from mlirnb.engines.diagnostics import split_diagnostics, without_llvm_remarks
from mlirnb.engines.embedded import AMDGPU_PREPARE, EmbeddedLlvm
from mlirnb.engines.help_text import passes_in_help, pipelines_in_help
from mlirnb.engines.nesting import Placement, find_placement
from mlirnb.engines.processes import exit_reason, run_to_end, was_killed
from mlirnb.errors import Error, UnknownPass
from mlirnb.input.spec import OptPipeline, PassSpec, check_options

_DIAGNOSTIC = re.compile(r"(?m)(?:<stdin>|^-):(\d+):(\d+): error: (.*)")
_LENIENT = ("--allow-unregistered-dialect", "--mlir-print-op-on-diagnostic=false")
_WITH_LOCATIONS = ("--mlir-print-op-generic", "--mlir-print-debuginfo")
_GENERIC_START = re.compile(r'(?m)^"builtin\.module"\(')
_CUSTOM_START = re.compile(r'(?m)^"?(?:builtin\.)?module\b')
_LLVM_START = re.compile(r"(?m)^; ModuleID = ")
_TRIPLE = re.compile(r"(?m)^target triple = .*")
_LLVM_PIPELINE = re.compile(r"(?:default|(?:thin|fat)?lto(?:-pre-link)?)<")
_MESSAGE_LIMIT = 3_000
_EXCERPT_LIMIT = 200


@dataclass(frozen=True)
class Tool:
    """An outside program, by the name or path that the user gave."""

    name: str

    @cached_property
    def path(self) -> Path:
        """The program's file. It is found once, so that a later change of directory does not change it."""
        found = shutil.which(os.path.expanduser(self.name))  # noqa: PTH111  # a Path would drop a leading `./`
        if found:
            return Path(found).absolute()
        if not os.path.isfile(self.name):  # noqa: PTH113  # this never raises
            reason = "there is no such program on the PATH or at that path"
        elif os.sep in self.name:
            reason = "the file is not executable"
        else:
            reason = f"there is no such program on the PATH. For the file in this folder, write ./{self.name}"
        raise Error(f"cannot run the tool '{self.name}': {reason}")

    def call(self, text: str, *arguments: str) -> Output:
        """Runs the program with `text` as its input. A failure raises an error, with the place if it names one."""
        command = [str(self.path), *arguments]
        try:
            status, output, log = run_to_end(command, text)
            if was_killed(status):  # callers would remember the error as the tool's answer
                status, output, log = run_to_end(command, text)
        except OSError as error:
            raise Error(f"cannot run the tool '{self.name}': {error.strerror}") from None
        if not status:
            return Output(output, log)
        if status > 0 and (found := _DIAGNOSTIC.search(log)):
            raise Error(f"{self.name}: {found[3]}", int(found[1]), int(found[2]))
        verb = "crashed" if status < 0 else "failed"
        raise Error(f"{self.name} {verb} ({exit_reason(status)})\n{log[:_MESSAGE_LIMIT]}".strip())

    def ask(self, text: str, *arguments: str) -> str:
        """A call whose answer is remembered until the program is rebuilt."""
        return _ask(self, self._build(), text, arguments)

    def _build(self) -> tuple[Path, int]:
        """Tells one build of the program from the next, as a key for caches."""
        try:
            return self.path, self.path.stat().st_mtime_ns
        except OSError as error:
            raise Error(f"cannot run the tool '{self.name}': {error.strerror}") from None

    def _module_in(self, output: Output, start: re.Pattern[str], language: str, program: str) -> Output:
        """Cuts the module out of the output. What comes before it is a pass's report, and joins the log."""
        found = start.search(output.text)
        if not found:
            printed = output.text.strip()[:_EXCERPT_LIMIT]
            shown = f"It printed: {printed}" if printed else "It printed nothing."
            log = output.log[:_MESSAGE_LIMIT]
            raise Error(f"{self.name} printed no {language}. Is it {program}?\n{shown}\n{log}".strip())
        report, module = output.text[: found.start()], output.text[found.start() :]
        return Output(module, f"{report}{output.log[:_MESSAGE_LIMIT]}".strip())


@lru_cache(maxsize=256)
def _ask(tool: Tool, build: tuple[Path, int], text: str, arguments: tuple[str, ...]) -> str:
    return tool.call(text, *arguments).text


class MlirTool(Tool):
    """`mlir-opt`, or a program like it."""

    def read(self, source: str) -> str:
        return self._generic(source).text

    def check(self, spec: PassSpec, text: str) -> None:
        _placement(self, self._build(), spec)

    def run(self, text: str, spec: PassSpec) -> Output:
        placement = _placement(self, self._build(), spec)
        output = self._generic(text, self._flag_for(spec, text), *self._remark_flags())
        return output.noting(placement.omissions(text)) if placement else output

    def is_pipeline(self, spec: PassSpec) -> bool:
        return spec.name in pipelines_in_help(self.ask("", "--help"))

    def expanded(self, spec: PassSpec) -> str:
        return self.call("", "--dump-pass-pipeline", self._flag_for(spec, "")).log

    def dump_after_all(self, text: str, spec: PassSpec) -> str:
        flags = ("--mlir-disable-threading", "--mlir-print-ir-after-all", "--mlir-print-ir-module-scope")
        return self.call(
            text, *_LENIENT, *_WITH_LOCATIONS, *flags, *self._remark_flags(), self._flag_for(spec, text)
        ).log

    def _remark_flags(self) -> tuple[str, ...]:
        """Since LLVM 22, a pass may make optimization remarks, which are off unless they are asked for."""
        return ("--remarks-filter=.*",) if "--remarks-filter=" in self.ask("", "--help") else ()

    def _flag_for(self, spec: PassSpec, text: str) -> str:
        if placement := _placement(self, self._build(), spec):
            return f"--pass-pipeline={placement.pipeline(spec, text)}"
        return f"--{spec.name}={spec.arguments}" if spec.arguments else f"--{spec.name}"

    def print(self, text: str, inline: bool) -> str:
        flags = ["--allow-unregistered-dialect", "--mlir-use-nameloc-as-prefix"]
        if inline:
            flags.append("--mlir-print-local-scope")
        output = self.call(text, *flags)
        self._mlir_in(output, _CUSTOM_START)
        return output.text  # with the aliases that stand before the module

    def passes(self) -> Mapping[str, PassInfo]:
        return passes_in_help(self.ask("", "--help"), self.name)

    def _generic(self, text: str, *flags: str) -> Output:
        printed = self.call(text, *_LENIENT, *flags, *_WITH_LOCATIONS, "--mlir-print-local-scope")
        diagnostics, log = split_diagnostics(printed.log)
        output = self._mlir_in(Output(printed.text, log), _GENERIC_START)
        _, opening, resources = text.partition("\n{-#")  # a print in local scope leaves them out
        return Output(output.text + opening + resources, output.log, diagnostics)

    def _mlir_in(self, output: Output, start: re.Pattern[str]) -> Output:
        return self._module_in(output, start, "MLIR", "an MLIR *-opt program")


@lru_cache(maxsize=256)
def _placement(tool: MlirTool, build: tuple[Path, int], spec: PassSpec) -> Placement | None:
    """Where the pass runs, or `None` for a pipeline that nests its passes only when it is given as a flag."""
    placement = find_placement(spec, lambda pipeline: tool.call("", f"--pass-pipeline={pipeline}"))
    if not placement.on_module and spec.name in pipelines_in_help(tool.ask("", "--help")):
        return None
    return placement


class LlvmTool(Tool):
    """LLVM's `opt`."""

    def read(self, source: str) -> str:
        return self._llvm(source).text

    def check(self, spec: PassSpec, text: str) -> None:
        if spec.name == AMDGPU_PREPARE.name:
            EmbeddedLlvm().check(spec, text)
            return
        triple = _TRIPLE.search(text)  # a target brings passes of its own
        flags = (f"-passes={replace(spec, arguments='')}", "-print-pipeline-passes", "-disable-verify")
        try:
            self.ask(triple[0] if triple else "", *flags, "-disable-output")
        except Error as error:
            is_unlisted = not isinstance(spec, OptPipeline) and spec.name.partition("<")[0] not in self.passes()
            if is_unlisted and re.search(r"unknown (?:\w+ )?pass ", error.cause):
                raise UnknownPass(spec.name) from None
            raise
        check_options(spec.options, ())

    def run(self, text: str, spec: PassSpec) -> Output:
        if spec.name == AMDGPU_PREPARE.name:
            return EmbeddedLlvm().run(text, spec)
        return self.run_together(text, [spec])

    def run_together(self, text: str, specs: Sequence[PassSpec]) -> Output:
        """Runs the passes in one process, where they share their analyses."""
        output = self._llvm(text, _passes_flag(specs))
        return Output(output.text, without_llvm_remarks(output.log))

    def is_pipeline(self, spec: PassSpec) -> bool:
        return isinstance(spec, OptPipeline) or bool(_LLVM_PIPELINE.match(spec.name))

    def major_version(self) -> int:
        found = re.search(r"LLVM version (\d+)", self.ask("", "--version"))
        return int(found[1]) if found else 0

    def trace(self, text: str, specs: Sequence[PassSpec], options: Sequence[str]) -> str:
        return self.call(text, "-disable-output", _passes_flag(specs), *options).log

    def passes(self) -> Mapping[str, PassInfo]:
        listed = self.ask("", "--print-passes")
        sections = re.findall(r"(?m)^(?!Machine)\w[^\n]* passes[^\n]*:\n((?:  .*\n)*)", listed)
        names = [*re.findall(r"(?m)^  ([\w-]+)", "".join(sections)), *(f"default<O{level}>" for level in "0123sz")]
        return {AMDGPU_PREPARE.name: AMDGPU_PREPARE} | {name: PassInfo(name, "", (), self.name) for name in names}

    def _llvm(self, text: str, *flags: str) -> Output:
        return self._module_in(self.call(text, "-S", *flags), _LLVM_START, "LLVM IR", "LLVM's opt")


def _passes_flag(specs: Sequence[PassSpec]) -> str:
    return f"-passes={','.join(map(str, specs))}"
