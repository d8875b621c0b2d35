"""Makes a module that MLIR accepts out of functions that it printed before it first printed the module.

Once there has been a whole module nothing is missing, since a pass on a function may change nothing outside it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlirnb.ir.mlir.locations import without_locations
from mlirnb.ir.printed import Part, split_printed
from mlirnb.ir.printed.mlir import SYMBOL, MlirOp
from mlirnb.pipeline.logs.assembly import Assembly, undeclared_note
from mlirnb.pipeline.logs.snapshot import Item, Snapshot, opens_module, span_at

_USE = re.compile(rf'(?m)^ *(?:%[^=\n]*= )?"?(\w+)[^@\n]*@({SYMBOL})')
_NAME = rf"@(?P<name>{SYMBOL})"
_SIGNATURE = r".*? : (?P<type>\(.*?\) -> .*?) *$"
_VARIADIC = r".*? vararg\(!llvm.func<(?P<result>.*?) (?P<type>\(.*?\.\.\.\))>"
_STAND_INS = {
    rf'[ "](?:func\.)?(?:call|constant)(?:"[^@\n]*| ){_NAME}{_SIGNATURE}': "func.func private @{name}{type}",
    rf"llvm\.call [\w ]*{_NAME}{_VARIADIC}": "llvm.func @{name}{type} -> {result}",
    rf"llvm\.call [\w ]*{_NAME}{_SIGNATURE}": "llvm.func @{name}{type}",
    rf"memref\.get_global[^@\n]*{_NAME}.*? (?P<type>memref<.*>)": "memref.global @{name} : {type}",
    rf"llvm\.mlir\.addressof {_NAME} : !llvm.ptr *$": "llvm.mlir.global external @{name}() : !llvm.array<0 x i8>",
}
"""How a symbol is used, and the declaration that promises the least and still allows that use."""


def frame_for(items: Sequence[Item], later: Snapshot | None) -> tuple[Part, ...]:
    """The module that the items go in: the first whole one of the log, with only what they use or stand in."""
    if not later or not any(map(opens_module, later.parts[:2])):
        return _made_up_frame(items)
    own = {item[0].symbol for item in items}
    uses = {use for item in items for part in item for use in _USE.findall(part.text)}
    kept: list[Part] = []
    for at, part in enumerate(later.parts):
        if not isinstance(part, MlirOp) or part.depth > 1 or (part.depth and not part.name):
            continue
        item = later.parts[at : span_at(later.parts, at).stop] if part.depth else [part]
        # A later pass may have lowered a global to an op that its users here cannot refer to.
        is_used = (part.name.partition(".")[0], part.symbol) in uses and not part.name.endswith(".func")
        if not part.depth or is_used or any(inner.symbol in own for inner in item):
            kept += item
    return tuple(replace(part, text=part.self_contained) if isinstance(part, MlirOp) else part for part in kept)


def _made_up_frame(items: Sequence[Item]) -> tuple[Part, ...]:
    heads = [item[0] for item in items if isinstance(item[0], MlirOp)]
    kernels = "".join(f"    gpu.func @{head.symbol}()\n" for head in heads if head.text.startswith("gpu.func"))
    text = "module {\n}\n"
    if kernels:
        text = f"module {{\n  gpu.module @unknown {{\n{kernels}  }}\n}}\n"
    elif any("gpu.launch_func" in head.text for head in heads):
        text = "module attributes {gpu.container_module} {\n}\n"
    return tuple(replace(part, line=0) for part in split_printed("mlir", text))


def assemble_mlir(snapshot: Snapshot) -> Assembly:
    if snapshot.base:
        return Assembly(snapshot.parts)
    *parts, last_line = snapshot.parts
    stand_ins: dict[str, str] = {}
    for name, declaration in _declarations("".join(part.text for part in parts)):
        if name not in snapshot.positions:
            stand_ins.setdefault(name, declaration)
    notes = ["The log has not printed the whole module yet, so this has only the functions that it prints first."]
    if stand_ins:
        notes.append(undeclared_note(list(stand_ins)))
    return Assembly([*parts, *map(Part, stand_ins.values()), last_line], notes)


def _declarations(text: str) -> Iterator[tuple[str, str]]:
    text = without_locations(text)
    for use, declaration in _STAND_INS.items():
        for found in re.finditer(use, text, re.MULTILINE):
            yield found["name"], declaration.format(**found.groupdict()).removesuffix(" -> void") + "\n"
