"""The functions `mlirnb.mlir` and `mlirnb.llvm`."""

import os
import shlex
import warnings
from collections.abc import Iterable
from pathlib import Path

from xdsl.ir import Operation

from mlirnb.engines.compilers.base import Compiler
from mlirnb.engines.compilers.choice import choose_compiler
from mlirnb.errors import Error
from mlirnb.input.source import Source, read_file
from mlirnb.input.spec import parse_pipeline
from mlirnb.ir.choice import choose_language
from mlirnb.ir.language import Language
from mlirnb.pipeline.job import Job
from mlirnb.questions.advice.explained import run_explained
from mlirnb.result import Result

Input = str | bytes | os.PathLike[str] | Operation | Result | Source
Program = str | os.PathLike[str] | None


class CompilerWarning(UserWarning):
    """What a compiler said about source that it accepted."""


def mlir(
    source: Input,
    passes: str | Iterable[str] = (),
    assume_noalias: bool = False,
    tool: Program = None,
    compile: Program = None,
) -> Result:
    """Run passes on MLIR: text, a path, an xDSL module or an earlier result. With `compile`, on Fortran."""
    job = make_job("mlir", source, passes, assume_noalias, tool, compile)
    return Result(job, run_explained(job))


def llvm(
    source: Input,
    passes: str | Iterable[str] = (),
    assume_noalias: bool = False,
    tool: Program = None,
    compile: Program = None,
) -> Result:
    """Run passes on LLVM IR: text, bitcode, a path, the module of a result, or a result in either language.

    With `compile`, such as "clang -ffast-math", the text or file is C, C++, HIP or Rust.
    """
    job = make_job("llvm", source, passes, assume_noalias, tool, compile)
    return Result(job, run_explained(job))


def make_job(
    name: str, given: object, passes: str | Iterable[str], assume_noalias: bool, tool: Program, command: Program = None
) -> Job:
    if isinstance(tool, os.PathLike):
        tool = _absolute(tool)
    if isinstance(command, os.PathLike):
        command = shlex.quote(_absolute(command))
    specs = tuple(parse_pipeline(passes))
    if command is None:
        language = choose_language(name, tool)
        return Job(language, source_of(given, language), specs, assume_noalias)
    compiler = choose_compiler(command, name)
    language = choose_language(name, tool or compiler.engine_tool())
    source = compiled(given, compiler)
    if source.compiled_from and source.compiled_from.warnings:
        warnings.warn(source.compiled_from.warnings, CompilerWarning, stacklevel=3)
    return Job(language, source, specs, assume_noalias)


def _absolute(program: os.PathLike[str]) -> str:
    return str(Path(program).expanduser().absolute())  # `Path("./my-opt")` has lost its `./`


def compiled(given: object, compiler: Compiler) -> Source:
    match given:
        case str():
            return compiler.compile_text(given)
        case bytes():
            return compiler.compile_text(Source.decode(given).text)
        case os.PathLike():
            return compiler.compile_file(os.fspath(given), read_file(Path(given)))
    raise Error(f"cannot compile a {type(given).__name__}: give source code as text, or a path")


def source_of(given: object, language: Language) -> Source:
    match given:
        case Source():
            return given
        case str():
            return Source.of(given)
        case bytes():
            return language.decode(given, None)
        case os.PathLike():
            return language.decode(read_file(Path(given)), str(given))
        case Result():
            from mlirnb.questions.continuation import continued

            return continued(given.stages[-1], given.job.source, language.name)
        case Operation():
            return Source.of(language.print(given))
    raise Error(f"cannot read IR from a {type(given).__name__}: give text, a path, an xDSL module or a Result")


def sections(source: str | os.PathLike[str]) -> list[Source]:
    """The parts of a test file between its `// -----` lines, as inputs for `mlir`."""
    return source_of(source, choose_language("mlir", None)).sections()
