"""flang, whose IR is MLIR in the FIR dialect."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import ClassVar

from mlirnb.engines.compilers.base import STDIN, Compiler
from mlirnb.engines.compilers.diagnostics import CompilerError
from mlirnb.input.source import SourceFile

_FRONT_END = "-fc1"
_THIS_FOLDER = "/proc/self/cwd"
"""flang puts absolute paths in the strings that it gives its runtime. This name for the working folder tells nothing.

LLVM takes `$PWD` only if it is that folder (`sys::fs::current_path`), so other systems than Linux ignore it.
"""


class Flang(Compiler):
    """`flang`, or `flang-new` as it was once called."""

    language = "mlir"
    stdin_name = "standard input"
    variables: ClassVar = {"PWD": _THIS_FOLDER}

    def suffix(self) -> str:
        return ".f90"

    def arguments(self, file: SourceFile, scratch: str) -> list[str]:
        """Only the front end prints FIR, and it knows few of the driver's flags. So the driver translates them."""
        ours = ["-S", "-o", "-", "-O2", "-mmlir", "--mlir-print-debuginfo"]
        if not self.has_flag("-J", "-module-dir"):  # flang refuses a second one
            ours += ["-module-dir", scratch]
        if not file.path:
            ours += ["-x", "f95-cpp-input", "-ffree-form", "-cpp"]
        theirs = [flag for flag in self.flags if flag != _FRONT_END]
        _, plan = self.call(file, ["-###", *ours, *theirs, file.path or STDIN])
        commands = [shlex.split(line) for line in plan.splitlines() if f'"{_FRONT_END}"' in line]
        if not commands or "error: " in plan:
            raise CompilerError(f"{self.program.name} cannot compile {file.name} with these flags\n{plan}".strip())
        return ["-emit-fir" if word == "-S" else word for word in commands[0][1:]]

    def named(self, ir: str, file: SourceFile) -> str:
        """flang makes each path absolute."""
        for folder in (_THIS_FOLDER, Path.cwd()):
            absolute = Path(folder, file.path or self.stdin_name)
            ir = ir.replace(f'loc("{absolute}":', f'loc("{file.name}":').replace(f'loc("{folder}{os.sep}', 'loc("')
        return ir

    def engine_tool(self) -> str:
        """The `fir-opt` of the same build: `fir-opt-22` beside `flang-22`, or one beside the file that it links to."""
        self.check_installed()
        flang = self.program.path
        name = re.sub(r"^.*flang(?:-new)?", "fir-opt", flang.name)
        for candidate in (flang.with_name(name), flang.resolve().with_name("fir-opt")):
            if shutil.which(candidate):
                return name if shutil.which(name) == str(candidate) else str(candidate)
        raise CompilerError(f"there is no fir-opt beside {self.program.name} to read its IR. Name one with --tool.")
