"""Generic form to xDSL objects. The text has been verified, so this checks only what it needs to go on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from mlirnb.errors import Error
from mlirnb.input.source import MAX_NESTING, STRING
from mlirnb.ir.attributes import parse_attribute, verbatim
from mlirnb.ir.build import add_argument, append, make_op, operands_of
from mlirnb.ir.dialects import cached_until_dialects_change
from mlirnb.ir.mlir import RESOURCES, UNNAMED_PROPERTY
from mlirnb.ir.mlir.locations import Locations
from mlirnb.ir.origin import NOWHERE, Origin, origin_of, set_origin
from mlirnb.ir.syntax import closing, split_list

_OP = re.compile(rf"\s*(?:(%[^=]*) = )?({STRING})\(([^)]*)\)(?: ?\[([^\]]*)\])?(.*)", re.DOTALL)
_LABEL = re.compile(r"\s*(\^[\w$.-]+)(?:\((.*)\))?:(?:\s*//.*)?", re.DOTALL)
_NEXT_ARGUMENT = re.compile(r", (?<=\), )(?=%[\w$.-]+: )")  # each argument ends in its location
_COMPLETE = re.compile(r"(?: loc\(.*\)|\(\{|\}, \{|:(?:  //.*)?)$")

Head = tuple[str | None, str, str, str | None]
"""An op's results, quoted name, operands and successors, as text."""


@dataclass
class _OpenOp:
    """An op whose regions are being read."""

    head: Head
    properties: str
    home: Block
    values_outside: int
    """How many values were in scope before its regions."""
    regions: list[Region] = field(default_factory=list)
    labels: dict[str, Block] = field(default_factory=dict)
    unlocated: list[Operation] = field(default_factory=list)
    """The parser makes up the body of an op like `linalg.matmul`, and gives it no location."""


def read_generic(text: str, source: str = "") -> Operation:
    """The module in `text`. `source` is what the engine read, if the names have yet to be taken from it."""
    text, opening, resources = text.partition("\n{-#")
    try:
        module = _Reader(Locations(source)).read(text)
    except (KeyError, IndexError, ValueError, AssertionError):
        raise Error("the engine printed IR that is not in MLIR's generic form") from None
    if resources:
        module.attributes[RESOURCES] = verbatim(f'"{(opening + resources).encode().hex()}"')
    return module


class _Reader:
    """Reads generic form line by line. A use before its definition holds a placeholder until that comes."""

    def __init__(self, locations: Locations) -> None:
        self.locations = locations
        self.values: dict[str, SSAValue] = {}
        self.early_uses: dict[str, list[tuple[Operation, int]]] = {}
        self.placeholder = Block(arg_types=[verbatim("none")]).args[0]
        self.open: list[_OpenOp] = []
        self.block: Block | None = Block()

    def read(self, text: str) -> Operation:
        top, line = self.block, ""
        for piece in text.split("\n"):
            line = f"{line}\n{piece}" if line else piece.lstrip()
            if not line:
                continue
            ends_in_location = line[-1] == ")" and " loc(" in piece
            if not ends_in_location and not _COMPLETE.search(piece):
                continue  # some attributes print over several lines
            if line[0] == "^":
                self._label(line)
            elif line[0] == "}":
                self._close_region(line)
            else:
                self._op(line)
            line = ""
        assert top and top.first_op and not (self.open or self.early_uses or line)
        return top.detach_op(top.first_op)

    def _op(self, line: str) -> None:
        found = _OP.match(line)
        assert found
        results, name, operands, successors, rest = found.groups()
        home = self.block or self._add_block(Block())
        head = (results, name, operands, successors)
        if not rest.endswith("({"):
            self._finish(head, rest, home, ())
            return
        self.open.append(_OpenOp(head, rest.removesuffix("({"), home, len(self.values), [Region()]))
        self.block = None
        if len(self.open) > MAX_NESTING + 1:
            raise Error(f"the IR is nested deeper than the limit of {MAX_NESTING} levels")

    def _close_region(self, line: str) -> None:
        """Ends the region's scope, and then begins the op's next region or finishes the op."""
        owner = self.open[-1]
        while len(self.values) > owner.values_outside:
            self.values.popitem()
        if line == "}, {":
            owner.regions.append(Region())
            owner.labels, self.block = {}, None
        else:
            self.open.pop()
            self.block = owner.home
            rest = owner.properties.rstrip() + line.removeprefix("})")
            origin = origin_of(self._finish(owner.head, rest, owner.home, owner.regions))
            if origin.line and self.locations.are_from_source:
                for inner in owner.unlocated:
                    set_origin(inner, Origin(origin.line, origin.column))

    def _finish(self, head: Head, rest: str, home: Block, regions: Sequence[Region]) -> Operation:
        """Makes the op, once its regions and the `rest` of its text are known, and adds it to the block `home`."""
        results, name, operand_text, successors = head
        signature, _, location = rest.rpartition(" loc(")
        properties, attributes, types = _parse_signature(signature)
        names = operand_text.split(", ") if operand_text else []
        operands = [self.values.get(operand, self.placeholder) for operand in names]
        origin = self.locations.of_op(location, len(types))
        op = make_op(name[1:-1], operands, types, properties, attributes, origin, regions)
        append(home, op)
        if origin is NOWHERE and self.open:
            self.open[-1].unlocated.append(op)
        if self.placeholder.first_use is not None:
            for index, operand in enumerate(operands_of(op)):
                if operand is self.placeholder:
                    self.early_uses.setdefault(names[index], []).append((op, index))
        if successors:
            op.successors = [self._block(label) for label in successors.split(", ")]
        if results and len(types) == 1:
            (result,) = op.results
            self._define(results, result)
        elif results:
            for result_name, result in zip(value_names(results), op.results, strict=True):
                self._define(result_name, result)
        return op

    def _label(self, line: str) -> None:
        found = _LABEL.fullmatch(line)
        assert found
        block = self._add_block(self._block(found[1]))
        for argument in _NEXT_ARGUMENT.split(found[2]) if found[2] else ():
            name, _, rest = argument.partition(": ")
            kind, _, location = rest.rpartition(" loc(")
            self._define(name, add_argument(block, parse_attribute(kind), self.locations.of_argument(location)))

    def _block(self, label: str) -> Block:
        labels = self.open[-1].labels
        if label not in labels:  # a branch may name a block before it begins
            labels[label] = Block()
        return labels[label]

    def _add_block(self, block: Block) -> Block:
        self.open[-1].regions[-1].add_block(block)
        self.block = block
        return block

    def _define(self, name: str, value: SSAValue) -> None:
        self.values[name] = value
        if self.early_uses:
            for op, index in self.early_uses.pop(name, ()):
                op.operands[index] = value


def value_names(results: str) -> list[str]:
    """How uses spell the results of `%a, %b:2`."""
    names = []
    for group in results.split(", "):
        name, _, size = group.partition(":")
        if size:
            names += [f"{name}#{index}" for index in range(int(size))]
        else:
            names.append(name)
    return names


@cached_until_dialects_change(maxsize=4096)
def _parse_signature(text: str) -> tuple[str, str, tuple[Attribute, ...]]:
    """The properties, attributes and result types in ` <{...}> {...} : (...) -> ...`."""
    properties = attributes = ""
    if text.startswith(" <"):
        end = closing(text, 1)
        properties, text = text[2 : end - 1], text[end:]
        properties = properties[1:-1] if properties.startswith("{") else UNNAMED_PROPERTY + properties
    if text.startswith(" {"):
        end = closing(text, 1)
        attributes, text = text[2 : end - 1], text[end:]
    results = text[closing(text, len(" : ")) + len(" -> ") :]
    types = split_list(results[1:-1]) if results.startswith("(") else [results]
    return properties, attributes, tuple(map(parse_attribute, types))
