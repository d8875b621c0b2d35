"""What is special about running the stages of a log: there are very many, and a dump may leave things out."""

from mlirnb.errors import Error
from mlirnb.ir.llvm.syntax import SYMBOL
from mlirnb.ir.syntax import unquoted
from mlirnb.pipeline.logs import DumpStage
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.llvm.module import plain_body
from mlirnb.questions.execution.mlir.lowering import used_by
from mlirnb.questions.execution.program import Executable

_STAND_IN = "[0 x i8]"
"""The type that a variable gets if the log does not define it."""


def is_partial(stage: Stage) -> bool:
    """Whether it is pieced together from dumps of single functions of LLVM IR, which lack their metadata."""
    return isinstance(stage, DumpStage) and stage.language.name == "llvm" and not stage.snapshot.is_whole


def symbols_used(stage: Stage, program: Executable) -> frozenset[str] | None:
    """Those that the entry may depend on. `None` unless the stage is a log's."""
    if not isinstance(stage, DumpStage):
        return None
    if stage.language.name == "llvm":
        module = program.module
        lines = [line for function in module.functions for line in (function.header, *plain_body(function))]
        text = "\n".join([*lines, *(variable.initializer for variable in module.variables)])
    else:
        text = used_by(stage.exchange_text, program.entry)
    return frozenset([program.entry, *map(unquoted, SYMBOL.findall(text))])


def changes_only_others(stage: Stage, used: frozenset[str] | None) -> bool:
    """Whether a dump differs from the one before only in functions that the entry does not use. It needs no parse."""
    if used is None or not isinstance(stage, DumpStage):
        return False
    return all(edit.is_of_function and unquoted(edit.symbol) not in used for edit in stage.edits)


def check_variables(stage: Stage, program: Executable, used: frozenset[str] | None) -> None:
    """A pass on one function may add a variable, such as a table for a `switch`, which its dump does not show."""
    if not is_partial(stage) or used is None:
        return
    for variable in program.module.variables:
        if variable.type == _STAND_IN and unquoted(variable.name[1:]) in used:
            raise Error(f"the log does not define {variable.name}. Print it with -print-module-scope")
