"""What all compilers share: source text in, unoptimized IR with debug info out."""

import glob
import os
import re
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from mlirnb.engines.compilers.diagnostics import CompilerError, Diagnostics
from mlirnb.engines.processes import run_to_end, scratch_folder
from mlirnb.engines.tool import Tool
from mlirnb.errors import Error
from mlirnb.input.slips import explain_compiler_slip
from mlirnb.input.source import Source, SourceFile, check_size

STDIN = "-"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MODULE = re.compile(r'(?m)^(?:; ModuleID = |module\b|"builtin\.module")')
_DEFINITION = re.compile(r"(?m)^define |^ *func\.func .*\{$")
_NO_FUNCTION = "no function has IR. One that is static, inline, a template or generic has it only where it is used."


@dataclass(frozen=True)
class Compiler(ABC):
    """A compiler with the user's flags. It runs in the working folder, and writes nothing there."""

    program: Tool
    flags: tuple[str, ...]

    language: ClassVar[str]
    """That of its IR: "llvm" or "mlir"."""
    stdin_name: ClassVar[str]
    """What it calls its standard input."""
    variables: ClassVar[dict[str, str]] = {}
    """What it needs in its environment."""

    @abstractmethod
    def suffix(self) -> str:
        """That of a file in the language that it takes text for."""

    @abstractmethod
    def arguments(self, file: SourceFile, scratch: str) -> list[str]:
        """Those that make it print the file's IR. The user's flags come last. Other output goes to `scratch`."""

    @abstractmethod
    def named(self, ir: str, file: SourceFile) -> str:
        """The IR with the file under its `name` in the debug info."""

    def engine_tool(self) -> str | None:
        """The tool that reads its IR, if the embedded engine cannot."""
        return None

    def compile_text(self, text: str) -> Source:
        return self._compile(SourceFile(f"cell{self.suffix()}", Source.of(text).text))

    def compile_file(self, path: str, content: bytes) -> Source:
        text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        path = os.path.expanduser(path)  # noqa: PTH111  # a Path would drop a leading `./`
        if not Path(path).is_file():  # a pipe cannot be read twice
            return self.compile_text(text)
        name = os.path.normpath(path)
        return self._compile(SourceFile(name, text, f"./{name}" if name.startswith("-") else name))

    def _compile(self, file: SourceFile) -> Source:
        with scratch_folder() as scratch:
            ir, log = self.call(file, self.arguments(file, scratch))
        check_size(len(ir))
        if not _MODULE.search(ir):
            cause = f"{self.program.name} printed no IR. Remove any flag that chooses its output, such as -o or -E."
            raise CompilerError(f"{cause}\n{log}".strip())
        if not _DEFINITION.search(ir):
            log += f"{file.name}: warning: {_NO_FUNCTION}"
        file = replace(file, warnings=Diagnostics(log, file, self.stdin_name).as_warnings())
        return Source(self.named(ir, file), f"{file.name} (as IR)", file)

    def call(self, file: SourceFile, arguments: list[str]) -> tuple[str, str]:
        """What it prints to standard output and to standard error."""
        self.check_installed()
        command, text = [str(self.program.path), *arguments], "" if file.path else file.text
        try:
            status, output, log = run_to_end(command, text, os.environ | self.variables)
        except OSError as error:
            raise CompilerError(f"cannot run the compiler '{self.program.name}': {error.strerror}") from None
        log = _COLOUR.sub("", log)
        if status:
            failure = Diagnostics(log, file, self.stdin_name).as_error(self.program.name, status)
            explain_compiler_slip(failure, file.text)
            raise failure
        return output, log

    def check_installed(self) -> None:
        try:
            self.program.path  # noqa: B018
        except Error as error:
            cause = error.cause.replace("the tool", "the compiler", 1)
            raise CompilerError(cause + _other_versions(self.program.name)) from None

    def has_flag(self, *starts: str) -> bool:
        return any(flag.startswith(starts) for flag in self.flags)


def with_file_name(ir: str, old: str, new: str) -> str:
    """Renames a file in LLVM's debug info."""
    return ir.replace(f'!DIFile(filename: "{old}"', f'!DIFile(filename: "{new}"')


def installed_versions(program: str) -> list[str]:
    """The names under which the PATH has a program, with or without a version."""
    versioned = re.compile(rf"{re.escape(program)}(?:-\d+)?")
    names = {path.name for folder in os.get_exec_path() for path in Path(folder).glob(f"{glob.escape(program)}*")}
    return sorted(name for name in names if versioned.fullmatch(name) and shutil.which(name))


def _other_versions(name: str) -> str:
    """A sentence that names the same compiler as it is installed, such as `clang-22` for `clang`."""
    installed = installed_versions(re.sub(r"-\d+$", "", Path(name).name))
    return f". The PATH has {' and '.join(installed)}." if installed else ""
