"""Picks the compiler that a command names."""

import shlex
from pathlib import Path

from mlirnb.engines.compilers.base import Compiler, installed_versions
from mlirnb.engines.compilers.clang import Clang
from mlirnb.engines.compilers.diagnostics import CompilerError
from mlirnb.engines.compilers.flang import Flang
from mlirnb.engines.compilers.rustc import Rustc
from mlirnb.engines.tool import Tool

COMPILERS: dict[str, type[Compiler]] = {
    "flang": Flang,
    "clang": Clang,
    "clang++": Clang,
    "hipcc": Clang,
    "rustc": Rustc,
}
"""By a word in the program's name."""


def installed_compilers(language: str) -> list[str]:
    """The compilers on the PATH that make this language's IR. None of them is run."""
    programs = [program for program, kind in COMPILERS.items() if kind.language == language]
    return [name for program in programs for name in installed_versions(program)]


def choose_compiler(command: str, language: str | None = None) -> Compiler:
    """`command` is split as a shell would split it. `language` is that of the IR which is wanted, if any is."""
    try:
        program, *flags = shlex.split(command) or [""]
    except ValueError as error:
        raise CompilerError(f"cannot read the compiler's command: {str(error).lower()}") from None
    kind = next((kind for word, kind in COMPILERS.items() if word in Path(program).name), None)
    if not kind:
        raise CompilerError(
            f"'{program}' is not a compiler that makes IR for mlirnb. "
            "Name clang, clang++, hipcc, rustc or flang, with any version or path, as in clang-22."
        )
    if language and language != kind.language:
        made = "MLIR" if kind.language == "mlir" else "LLVM IR"
        raise CompilerError(f"{program} makes {made}: use it with %%{kind.language} or mlirnb.{kind.language}")
    return kind(Tool(program), tuple(flags))
