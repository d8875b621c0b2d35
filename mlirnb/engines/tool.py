"""An outside `*-opt` program as the engine: one process a call, and never a shell."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mlirnb.engines.base import Output, PassInfo
from mlirnb.engines.embedded import AMDGPU_PREPARE, EmbeddedLlvm
from mlirnb.engines.help_text import passes_in_help
from mlirnb.engines.worker import exit_reason
from mlirnb.errors import Error, UnknownPass
from mlirnb.spec import PassSpec, check_options

_DIAGNOSTIC = re.compile(r"(?m)(?:<stdin>|^-):(\d+):(\d+): error: (.*)")
_GENERIC = ("--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")
_MESSAGE_LIMIT = 3_000


@dataclass(frozen=True)
class Tool:
    name: str

    @property
    def path(self) -> str:
        found = shutil.which(Path(self.name).expanduser())
        if not found:
            raise Error(f"cannot run the tool '{self.name}': there is no such program on the PATH or at that path")
        return found

    def call(self, text: str, *arguments: str) -> Output:
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen([self.path, *arguments], stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise Error(f"cannot run the tool '{self.name}': {error.strerror}") from None
        with process:
            try:
                streams = process.communicate(text.encode(errors="replace"))
            finally:  # an interrupt ends the tool too
                process.kill()
                status = process.wait()
        output, log = (stream.decode(errors="replace") for stream in streams)
        if not status:
            return Output(output, log.strip()[:_MESSAGE_LIMIT])
        if status > 0 and (found := _DIAGNOSTIC.search(log)):
            raise Error(f"{self.name}: {found[3]}", int(found[1]), int(found[2]))
        verb = "crashed" if status < 0 else "failed"
        raise Error(f"{self.name} {verb} ({exit_reason(status)})\n{log[:_MESSAGE_LIMIT]}".strip())

    def ask(self, flag: str) -> str:
        """Remembered until the program is rebuilt."""
        return _ask(self, flag, Path(self.path).stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _ask(tool: Tool, flag: str, modified: int) -> str:
    return tool.call("", flag).text


class MlirTool(Tool):
    def read(self, source: str) -> str:
        return self._generic(source).text

    def run(self, text: str, spec: PassSpec) -> Output:
        if spec.name not in self.passes():
            raise UnknownPass(spec.name)
        # A pass given as a flag nests by itself.
        flag = f"--pass-pipeline=builtin.module({spec})" if spec.anchors else f"--{spec.name}={spec.arguments}"
        return self._generic(text, flag.removesuffix("="))

    def print(self, text: str, inline: bool) -> str:
        flags = ["--mlir-use-nameloc-as-prefix", *["--mlir-print-local-scope"] * inline]
        return self.call(text, "--allow-unregistered-dialect", *flags).text

    def passes(self) -> Mapping[str, PassInfo]:
        return passes_in_help(self.ask("--help"), self.name)

    def _generic(self, text: str, *flags: str) -> Output:
        output = self.call(text, "--allow-unregistered-dialect", *flags, *_GENERIC)
        report, start, module = output.text.partition('"builtin.module"(')
        if not start:
            raise Error(f"{self.name} printed no MLIR. Is it an MLIR *-opt program?")
        resources = "".join(text.partition("\n{-#")[1:])  # a print in local scope leaves them out
        return Output(start + module + resources, f"{report}{output.log}".strip())


class LlvmTool(Tool):
    def read(self, source: str) -> str:
        return self.call(source, "-S").text

    def run(self, text: str, spec: PassSpec) -> Output:
        if spec.name == AMDGPU_PREPARE.name:
            return EmbeddedLlvm().run(text, spec)
        if spec.name not in self.passes() and spec.name.partition("<")[0] not in self.passes():
            raise UnknownPass(spec.name)
        check_options(spec.options, ())
        return self.call(text, "-S", f"-passes={spec}")

    def passes(self) -> Mapping[str, PassInfo]:
        sections = re.findall(r"(?m)^(?!Machine)\w[^\n]* passes[^\n]*:\n((?:  .*\n)*)", self.ask("--print-passes"))
        names = [*re.findall(r"(?m)^  ([\w-]+)", "".join(sections)), *(f"default<O{level}>" for level in "0123sz")]
        return {AMDGPU_PREPARE.name: AMDGPU_PREPARE} | {name: PassInfo(name, "", (), self.name) for name in names}
