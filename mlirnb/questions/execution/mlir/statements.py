"""Edits MLIR's generic form line by line.

The parser takes both forms in one text, so new ops are written in custom form.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from mlirnb.ir.attributes import entries
from mlirnb.ir.syntax import closing, split_list
from mlirnb.questions.execution.types import Sizes, split_shaped
from mlirnb.semantics.shapes import DYNAMIC

_OP = re.compile(r'( *)(?:(%\S+) = )?"([\w.]+)"\(([^)]*)\)(.*)')
_LINE = re.compile(r'"-":(\d+):')


@dataclass(frozen=True)
class Statement:
    """One op, without its regions."""

    text: str
    result: str
    name: str
    operands: list[str]
    properties: Mapping[str, str]
    operand_types: list[str]
    result_type: str
    location: str

    @property
    def line(self) -> int:
        found = _LINE.search(self.location)
        return int(found[1]) if found else 0

    def integers(self, name: str) -> list[int]:
        """Those of a property such as `array<i64: 1, 2>`."""
        return [int(number) for number in re.findall(r"(?<![\w.])-?\d+", self.properties[name])]

    def reassociation(self) -> list[list[int]]:
        return [list(map(int, split_list(group[1:-1]))) for group in split_list(self.properties["reassociation"][1:-1])]

    def groups(self) -> list[list[str]]:
        """The operands, as `operandSegmentSizes` divides them."""
        operands = iter(self.operands)
        return [[next(operands) for _ in range(size)] for size in self.integers("operandSegmentSizes")]


def shape_of(kind: str) -> Sizes | None:
    """`None` for a number, and for an unranked type."""
    shaped = split_shaped(kind)
    return shaped[0] if shaped else None


def dialect_of(kind: str) -> str:
    return "tensor" if kind.startswith("tensor") else "memref"


def element_of(kind: str) -> str:
    shaped = split_shaped(kind)
    return shaped[1] if shaped else kind


def booleans_like(kind: str) -> str:
    return kind.replace(f"{element_of(kind)}>", "i1>") if shape_of(kind) is not None else "i1"


class Replacement:
    """Collects the ops that go in the place of one statement, and the declarations that all of them need."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.symbols: dict[str, str] = {}
        self.stack_marks: list[str] = []
        """The stack pointer at the start of each `memref.alloca_scope` that is open."""
        self._numbers = count()

    def add(self, text: str) -> None:
        self.lines.append(text)

    def name(self) -> str:
        return f"%mlirnb{next(self._numbers)}"

    def value(self, text: str) -> str:
        name = self.name()
        self.add(f"{name} = {text}")
        return name

    def constant(self, number: float, kind: str = "index") -> str:
        return self.value(f"arith.constant {f'dense<{number}>' if shape_of(kind) is not None else number} : {kind}")

    def mixed(self, static: Sequence[int | None], dynamic: list[str]) -> list[str]:
        """The values of a list that is partly in a property and partly in operands."""
        operands = iter(dynamic)
        return [next(operands) if number is None or number == DYNAMIC else self.constant(number) for number in static]

    def size(self, memref: str, kind: str, axis: int) -> str:
        static = (shape_of(kind) or [None] * (axis + 1))[axis]
        if static is not None:
            return self.constant(static)
        return self.value(f"{dialect_of(kind)}.dim {memref}, {self.constant(axis)} : {kind}")

    def sizes(self, memref: str, kind: str) -> list[str]:
        return [self.size(memref, kind, axis) for axis in range(len(shape_of(kind) or ()))]

    def define(self, op: Statement, values: list[str]) -> None:
        """Gives the values the names of the op's results."""
        self.add(f"{op.result} = scf.execute_region -> {op.result_type} {{")
        self.add(f"scf.yield {', '.join(values)} : {op.result_type.removeprefix('(').removesuffix(')')}")
        self.add("}")

    def layout(self, memref: str, kind: str) -> tuple[str, str, list[str]]:
        """The memref's buffer, offset and strides."""
        rank, name = len(shape_of(kind) or ()), self.name()
        types = ", ".join([f"memref<{element_of(kind)}{space_of(kind)}>", *["index"] * (1 + 2 * rank)])
        self.add(f"{name}:{2 + 2 * rank} = memref.extract_strided_metadata {memref} : {kind} -> {types}")
        return f"{name}#0", f"{name}#1", [f"{name}#{2 + rank + axis}" for axis in range(rank)]

    def call(self, function: str, arguments: Mapping[str, str], result: str = "") -> str:
        """`arguments` gives each value's type."""
        kind = f"({', '.join(arguments.values())}) -> ({result})"
        self.symbols[function] = f"func.func private @{function}{kind}"
        text = f"func.call @{function}({', '.join(arguments)}) : {kind}"
        if result:
            return self.value(text)
        self.add(text)
        return ""

    def string(self, literal: str) -> str:
        """A pointer to the text of a string literal."""
        symbol = f"mlirnb.string{next(self._numbers)}"
        self.symbols[symbol] = f'llvm.mlir.global private constant @{symbol}({literal[:-1]}\\00")'
        return self.value(f"llvm.mlir.addressof @{symbol} : !llvm.ptr")


def space_of(memref: str) -> str:
    """The memory space as a type ends in it, such as `, 1`."""
    shaped = split_shaped(memref)
    rest = shaped[2] if shaped else []
    return f", {rest[-1]}" if rest and not rest[-1].startswith(("strided", "affine_map")) else ""


Rule = Callable[[Statement, Replacement], None]


def rewrite(text: str, checks: Mapping[str, Rule], replacements: Mapping[str, Rule]) -> str:
    """`text` is as MLIR printed it. A check adds ops before a statement."""
    module, opening, resources = text.partition("\n{-#")
    lines, builder, written = module.rstrip().split("\n"), Replacement(), []
    for number, line in enumerate(lines):
        found = _OP.match(line)
        name = found[3] if found else ""
        check, replacement = checks.get(name), replacements.get(name)
        if found and (check or replacement):
            statement = _statement(found, lines, number)
            for rule in filter(None, (check, replacement)):
                rule(statement, builder)
            written += [new if new.endswith(("{", ":")) else f"{new} {statement.location}" for new in builder.lines]
            builder.lines = []
        if not replacement:
            written.append(line)
    new = [f"{own} loc(unknown)" for symbol, own in builder.symbols.items() if f'sym_name = "{symbol}"' not in module]
    return "\n".join([*written[:-1], *new, written[-1]]) + opening + resources


def _statement(found: re.Match[str], lines: list[str], number: int) -> Statement:
    indent, result, name, operands, rest = found.groups()
    properties = entries(rest[3 : closing(rest, 1) - 2]) if rest.startswith(" <{") else {}
    while not lines[number].startswith(f"{indent}}})") and rest.endswith("({"):
        number += 1  # the types follow the regions
    signature, _, location = lines[number].rpartition(" loc(")
    start = signature.rindex(" : (") + len(" : ")
    end = closing(signature, start)
    types, result_type = split_list(signature[start + 1 : end - 1]), signature[end + len(" -> ") :]
    text = found[0].rpartition(" loc(")[0]
    return Statement(text, result or "", name, split_list(operands), properties, types, result_type, f"loc({location}")
