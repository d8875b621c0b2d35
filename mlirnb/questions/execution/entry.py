"""Which function of a stage is run, and what it takes and gives."""

import re
from contextlib import suppress

from xdsl.ir import Operation

from mlirnb.errors import Error
from mlirnb.ir.attributes import attribute_text, symbol_name
from mlirnb.ir.llvm.form import form_of
from mlirnb.ir.origin import line_of, name_of
from mlirnb.ir.syntax import closing, split_list, unquoted
from mlirnb.ir.traverse import children
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.questions.execution.types import Parameter, Prototype, mlir_type

_FUNCTIONS = ("func.func", "llvm.func", "define")
_LISTED = 8


def entry_name(stage: Stage, function: str | None) -> str:
    """The symbol of the function that is named, or of `main`, or of the only public function."""
    functions = _functions(stage)
    if function is not None:
        named = find_function(stage.module, function)
        if named not in functions.values():
            raise Error(
                f"only a func.func or llvm.func of the outermost module can run, not {function}", line_of(named)
            )
        return _symbol(named)
    public = [name for name, op in functions.items() if is_public(op)]
    candidates = ["main"] if "main" in functions else public or list(functions)
    if not candidates:
        raise Error("there is no function with a body to run")
    if len(candidates) > 1:
        listed = ", ".join(candidates[:_LISTED]) + (", ..." if len(candidates) > _LISTED else "")
        raise Error(f"there is no main. Say which function to run with function= or --function: {listed}")
    return candidates[0]


def entry_op(stage: Stage, name: str) -> Operation:
    functions = _functions(stage)
    if name not in functions:
        raise Error(f"it has no function @{name}")
    return functions[name]


def _functions(stage: Stage) -> dict[str, Operation]:
    ops = children(stage.module)
    return {_symbol(op): op for op in ops if op.name in _FUNCTIONS and op.regions and op.regions[0].first_block}


def _symbol(function: Operation) -> str:
    return unquoted(symbol_name(function) or "")


def is_public(function: Operation) -> bool:
    if function.name == "define":
        stated = form_of(function).text.partition("@")[0]
    else:
        stated = f"{attribute_text(function, 'sym_visibility')} {attribute_text(function, 'linkage')}"
    return not re.search(r"\b(?:private|internal|nested)\b", stated)


def mlir_signature(stage: Stage, name: str) -> Prototype | None:
    """That of the `func.func`. Once a pass has lowered it to an `llvm.func`, that of the last stage that had it."""
    earlier: Stage | None = stage
    while earlier and name in _functions(earlier):
        function = entry_op(earlier, name)
        if function.name == "func.func":
            try:
                return _signature(function, name, stage.assume_noalias)
            except Error as error:
                raise Error(error.cause, line_of(function)) from None
        earlier = earlier.previous
    return None


def mlir_signatures(stage: Stage) -> dict[str, Prototype]:
    """Those of all `func.func`s whose types can go into a run."""
    signatures = {}
    for name, function in _functions(stage).items():
        if function.name == "func.func":
            with suppress(Error):
                signatures[name] = _signature(function, name, stage.assume_noalias)
    return signatures


def _signature(function: Operation, name: str, assume_noalias: bool) -> Prototype:
    kind = attribute_text(function, "function_type") or "() -> ()"
    end = closing(kind, 0)
    inputs, outputs = split_list(kind[1 : end - 1]), kind[end + len(" -> ") :]
    results = split_list(outputs[1:-1]) if outputs.startswith("(") else [outputs]
    attributes = split_list((attribute_text(function, "arg_attrs") or "[]")[1:-1]) or [""] * len(inputs)
    parameters = (
        Parameter(
            f"%{name_of(argument) or f'arg{argument.index}'}",
            mlir_type(text),
            assume_noalias or bool(re.search("noalias|restrict", own)),
        )
        for argument, text, own in zip(function.regions[0].blocks[0].args, inputs, attributes, strict=True)
    )
    return Prototype(name, tuple(parameters), tuple(map(mlir_type, results)))
