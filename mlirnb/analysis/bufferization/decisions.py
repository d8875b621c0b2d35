"""Reads the marks that `one-shot-bufferize{test-analysis-only print-conflicts}` leaves on the IR."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.errors import Error
from mlirnb.ir.attributes import attribute_text, entry_texts
from mlirnb.ir.build import operands_of
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import blocks_of, walk
from mlirnb.semantics.shapes import is_tensor

Operand = tuple[Operation, int]

_MARK = re.compile(r"C_(\d+)\[(DEF|READ|CONFL-WRITE): (result |bbArg )?(\d+)\]")


def value_of(operand: Operand) -> SSAValue:
    return operands_of(operand[0])[operand[1]]


class ReadAfterWrite(NamedTuple):
    """In place, `write` would destroy the contents that `definition` gave before `read` needs them."""

    definition: SSAValue
    write: Operand
    read: Operand


@dataclass
class Decisions:
    """What the pass decided for a module, and the conflicts that it reported."""

    out_of_place: dict[Operand, None] = field(default_factory=dict)
    conflicts: list[ReadAfterWrite] = field(default_factory=list)
    accesses: dict[Operation, list[str]] = field(default_factory=dict)
    """For each function, the attributes of its arguments, which say whether it reads and writes them."""


def read_decisions(module: Operation, annotated: Operation) -> Decisions:
    """The marks on `annotated`, as decisions about the same ops of `module`."""
    ops, twins = walk(module), walk(annotated)
    if [op.name for op in ops] != [twin.name for twin in twins]:
        raise Error("the bufferization analysis changed the IR, so its decisions cannot be matched with it")
    decisions = Decisions()
    # The three parts of each conflict, by its number.
    definitions: dict[int, SSAValue] = {}
    writes: dict[int, Operand] = {}
    reads: dict[int, Operand] = {}
    for op, twin in zip(ops, twins, strict=True):
        marks = entry_texts(twin.attributes)
        for index, word in enumerate(split_list(marks.get("__inplace_operands_attr__", "[]")[1:-1])):
            if word == '"false"':
                decisions.out_of_place[op, index] = None
        for number, role, kind, position in (found.groups() for found in map(_MARK.fullmatch, marks) if found):
            if role == "DEF":
                definitions[int(number)] = _value(op, kind, int(position))
            elif role == "READ":
                reads[int(number)] = op, int(position)
            else:
                writes[int(number)] = op, int(position)
        if op.regions and (arguments := attribute_text(twin, "arg_attrs")):
            decisions.accesses[op] = split_list(arguments[1:-1])
    for complete in sorted(definitions.keys() & writes.keys() & reads.keys()):
        decisions.conflicts.append(ReadAfterWrite(definitions[complete], writes[complete], reads[complete]))
    return decisions


def accessed_arguments(attributes: list[str]) -> tuple[frozenset[int], frozenset[int]]:
    """The positions of the arguments that a function reads, and of those that it writes, by their attributes."""

    def having(word: str) -> frozenset[int]:
        return frozenset(at for at, text in enumerate(attributes) if f'"{word}"' in text or '"read-write"' in text)

    return having("read"), having("write")


def _value(op: Operation, kind: str, position: int) -> SSAValue:
    if kind == "result ":
        return op.results[position]
    # The mark does not say which block.
    arguments = (block.args[position] for block in blocks_of(op) if position < len(block.args))
    return next(filter(is_tensor, arguments))
