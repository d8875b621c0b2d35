"""From MLIR to LLVM IR, with the passes of the iree-base-compiler wheel."""

import re
from typing import Any

from iree.compiler import ir
from iree.compiler.dialects import llvm

from mlirnb.engines.native import mlir
from mlirnb.errors import Error

_TO_LLVM_DIALECT = "builtin.module(iree-convert-to-llvm,reconcile-unrealized-casts)"
_FUNCTIONS = ("func.func", "llvm.func")
# The conversion calls these by itself. Only if they are declared beforehand does it leave those calls alone.
_CALLED_BY_CONVERSION = {"malloc": "(i64) -> !llvm.ptr", "free": "(!llvm.ptr)"}
_NOT_LLVM = re.compile(r'(?m)^ +(?:%\S+ = )?"((?!llvm\.|builtin\.unrealized)[\w.]+)"\(.*')
_CAST = re.compile(r'"builtin\.unrealized_conversion_cast"\(.*?: \((.*)\) -> (.*) loc.*')


def reduce_to(text: str, entry: str | None, pipeline: str) -> str:
    """Runs the pipeline on the entry function and all that it uses. Without an entry, it does so on all functions."""
    return mlir.generic(_reduced(text, entry, pipeline))


def translate(text: str, entry: str | None, pipeline: str, file: str) -> str:
    """As `reduce_to`, then on to LLVM IR. Its debug info has the lines of the MLIR, in `file`."""
    module = _reduced(text, entry, pipeline)
    with module.context, ir.Location.unknown():
        _use_c_convention(module)
        mlir.apply(module, _TO_LLVM_DIALECT)
        _check_all_converted(module)
        _add_debug_scopes(module, file)
    translated: str = llvm.translate_module_to_llvmir(module)
    return translated


def _reduced(text: str, entry: str | None, pipeline: str) -> Any:
    module = mlir.parse(text)
    if entry is not None:
        _hide_all_but(module, entry)
        mlir.apply(module, "builtin.module(symbol-dce)")
    mlir.apply(module, pipeline)
    return module


def _hide_all_but(module: Any, entry: str) -> None:
    """Global variables stay as they are: a comparison looks at the public ones."""
    for op in [op.operation for op in module.regions[0].blocks[0]]:
        if "sym_name" not in op.attributes:
            if op.name == "builtin.module":
                op.erase()  # nothing can refer to it
        elif "global" not in op.name:
            visibility = "public" if op.attributes["sym_name"].value == entry else "private"
            op.attributes["sym_visibility"] = ir.StringAttr.get(visibility, module.context)


def _functions(module: Any) -> list[Any]:
    return [op.operation for op in module.regions[0].blocks[0] if op.operation.name in _FUNCTIONS]


def _has_body(function: Any) -> bool:
    return len(function.regions[0].blocks) > 0


def _use_c_convention(module: Any) -> None:
    """IREE gives public functions a calling convention of its own, and calls declared ones through a table."""
    declared = {function.attributes["sym_name"].value for function in _functions(module)}
    for name, kind in _CALLED_BY_CONVERSION.items():
        if name not in declared:
            holder = ir.Module.parse(f"llvm.func @{name}{kind} loc(unknown)")
            module.regions[0].blocks[0].append(holder.body.operations[0])
    for function in _functions(module):
        function.attributes["sym_visibility"] = ir.StringAttr.get("private")
        if not _has_body(function):
            function.attributes["hal.import.static"] = ir.UnitAttr.get()


def _check_all_converted(module: Any) -> None:
    """The translation crashes on whatever is left."""
    text = mlir.generic(module)
    if op := _NOT_LLVM.search(text):
        raise _error_at(f"mlirnb cannot lower '{op[1]}'", mlir.PLACE.search(text, op.start()))
    if cast := _CAST.search(text):
        raise _error_at(f"mlirnb cannot lower a cast from {cast[1]} to {cast[2]}", mlir.PLACE.search(cast[0]))


def _error_at(cause: str, place: re.Match[str] | None) -> Error:
    return Error(cause, int(place[1]), int(place[2])) if place else Error(cause)


def _add_debug_scopes(module: Any, file: str) -> None:
    """The translation keeps the locations only in functions that have a `DISubprogram`."""
    source = f'#llvm.di_file<{ir.StringAttr.get(file)} in "">'
    unit = (
        f"#llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = {source}, "
        "isOptimized = false, emissionKind = LineTablesOnly>"
    )
    functions = list(filter(_has_body, _functions(module)))
    scopes = []
    for number, function in enumerate(functions, 1):
        place = mlir.PLACE.search(str(function.location))
        scopes.append(
            f"#llvm.di_subprogram<id = distinct[{number}]<>, compileUnit = {unit}, "
            f"name = {function.attributes['sym_name']}, file = {source}, line = {place[1] if place else 0}, "
            "subprogramFlags = Definition, type = #llvm.di_subroutine_type<>>"
        )
    for function, scope in zip(functions, ir.Attribute.parse(f"[{', '.join(scopes)}]"), strict=True):
        function.location = ir.Location.fused([function.location], scope)
