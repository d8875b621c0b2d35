"""The functions `mlirnb.mlir` and `mlirnb.llvm`."""

import os
from collections.abc import Iterable
from pathlib import Path

from xdsl.ir import Operation

from mlirnb.errors import Error
from mlirnb.input.source import Source, read_file
from mlirnb.input.spec import parse_pipeline
from mlirnb.ir.choice import choose_language
from mlirnb.ir.language import Language
from mlirnb.pipeline.job import Job, run_job
from mlirnb.result import Result

Input = str | bytes | os.PathLike[str] | Operation | Result | Source
ToolName = str | os.PathLike[str] | None


def mlir(
    source: Input, passes: str | Iterable[str] = (), assume_noalias: bool = False, tool: ToolName = None
) -> Result:
    """Run passes on MLIR: text, a path, an xDSL module or an earlier result."""
    job = make_job("mlir", source, passes, assume_noalias, tool)
    return Result(job, run_job(job))


def llvm(
    source: Input, passes: str | Iterable[str] = (), assume_noalias: bool = False, tool: ToolName = None
) -> Result:
    """Run passes on LLVM IR: text, bitcode, a path, the module of a result, or a result in either language."""
    job = make_job("llvm", source, passes, assume_noalias, tool)
    return Result(job, run_job(job))


def make_job(name: str, source: object, passes: str | Iterable[str], assume_noalias: bool, tool: ToolName) -> Job:
    if isinstance(tool, os.PathLike):
        tool = str(Path(tool).expanduser().absolute())  # `Path("./my-opt")` has lost its `./`
    language = choose_language(name, tool)
    return Job(language, source_of(source, language), tuple(parse_pipeline(passes)), assume_noalias)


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
        case Result() if (given.job.language.name, language.name) == ("mlir", "llvm"):
            from mlirnb.questions.execution.mlir.lowering import continued_in_llvm

            return continued_in_llvm(given.stages[-1], given.job.source)
        case Result():
            return Source.of(given.ir)
        case Operation():
            return Source.of(language.print(given))
    raise Error(f"cannot read IR from a {type(given).__name__}: give text, a path, an xDSL module or a Result")


def sections(source: str | os.PathLike[str]) -> list[Source]:
    """The parts of a test file between its `// -----` lines, as inputs for `mlir`."""
    return source_of(source, choose_language("mlir", None)).sections()
