"""LLVM's print of a module to xDSL objects.

LLVM has already parsed and verified the text, so this only cuts it up: into functions, statements and local names.
"""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from xdsl.ir import Block, Operation, Region, SSAValue

from mlirnb.ir.attributes import verbatim
from mlirnb.ir.build import add_argument, append, make_op, operands_of
from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.deferred import Define
from mlirnb.ir.llvm.form import Form, Slot, instruction_form
from mlirnb.ir.llvm.lines import Lines
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import ATTACHED_METADATA, ENTITY, HOLE, LABEL, NAME, RESULT, STATEMENT_START
from mlirnb.ir.origin import Origin
from mlirnb.ir.syntax import unquoted

_LOCAL = re.compile(rf'(blockaddress\([^)]*\)|%{NAME}|"[^"]*")')
_RECORD_METADATA = re.compile(r', ![^%"]*+$')
_BEFORE_TYPE = re.compile(
    r"(?:\b(?:load|alloca|getelementptr|inbounds|nuw|nusw|volatile|atomic|inalloca|landingpad|x|to) |\(|\{[^}]*)$"
)
_AFTER_TYPE = re.compile(r" (?!to |\]|unwind|syncscope|unordered|monotonic|acq|release|seq_cst|\[label)")
_EXPRESSION = re.compile(r"(getelementptr|addrspacecast)((?: \w+)*)(?: inrange\([^)]*\))? \((.*)\)")


def read_llvm(text: str, lines: Mapping[str, Lines]) -> Operation:
    return _Reader(text, lines).module


def statement_op(name: str, form: Form, operands: Sequence[SSAValue], result: str | None, origin: Origin) -> Operation:
    op = make_op(name, operands, [verbatim(result)] if result else (), origin=origin)
    op.properties = {"form": form}
    return op


class _Pattern(NamedTuple):
    """What the statements with one text in one function share."""

    form: Form
    operands: list[str | SSAValue]
    """A local value's name, or a constant."""


def _cut(statement: str) -> tuple[str | None, str, str]:
    """The name that a statement defines, its text, and the metadata at its end, which is left unread."""
    defines = None
    if statement[0] == "#":
        attached = _RECORD_METADATA.search(statement)
    else:
        head = (RESULT if statement[0] == "%" else LABEL).match(statement)
        if head and statement[0] != "%":
            return head[1], "label", ""
        if head:
            defines, statement = head[1], statement[head.end() :]
        attached = ATTACHED_METADATA.search(statement) if ", !" in statement else None
    if not attached:
        return defines, statement, ""
    return defines, statement[: attached.start()], attached[0]


class _Reader:
    """Builds `module` from the text, and a function's body when that is first looked at."""

    def __init__(self, text: str, lines: Mapping[str, Lines]) -> None:
        self.context, self.lines = ModuleContext(text), lines
        self.constants: dict[tuple[str, str], SSAValue] = {}
        self.pool, body = Block(), Block()
        self.placeholder = Block(arg_types=[verbatim("void")]).args[0]
        done = 0
        metadata = text.find("\n!")  # LLVM prints it last
        for found in ENTITY.finditer(text, 0, len(text) if metadata < 0 else metadata + 1):
            if found.start() > done:
                append(body, self._verbatim("text", text[done : found.start() - 1], None))
            if found[4]:
                append(body, self._verbatim("global", found[4], found[5].strip('"')))
            else:
                append(body, self._function(found[1] or found[3], found[2]))
            done = found.end()
        if done < len(text):
            append(body, self._verbatim("text", text[done:].removesuffix("\n"), None))
        constants = self._verbatim("constants", "", None)
        constants.add_region(Region(self.pool))
        append(body, constants)
        self.module = make_op("builtin.module", regions=[Region(body)])

    def _verbatim(self, kind: str, text: str, name: str | None) -> Operation:
        """An op whose text is kept as it is, with no operands."""
        origin = Origin(self._lines_of(name or "").line, 1)
        op = statement_op(kind, Form(text, self.context, is_instruction=False), (), None, origin)
        if name:
            op.properties["sym_name"] = verbatim(f'"{name}"')
        return op

    def _lines_of(self, symbol: str) -> Lines:
        return self.lines.get(unquoted(symbol)) or Lines()

    def _function(self, header: str, body: str | None) -> Operation:
        signature = Signature.of(header)
        self.context.signatures[signature.name] = header
        if body is None:
            return self._verbatim("declare", header, signature.name)
        shell = self._verbatim("define", signature.with_holes(), signature.name)
        return Define(shell, partial(self._region, signature, body), body)

    def _region(self, signature: Signature, body: str) -> Region:
        region, entry, lines = Region(), Block(), self._lines_of(signature.name)
        values: dict[str, SSAValue] = {}
        for parameter in signature.parameters:
            values[parameter.value] = add_argument(
                entry, verbatim(parameter.type), Origin(lines.line, 1, (parameter.value[1:],))
            )
        statements = [text.lstrip(" ") for text in STATEMENT_START.split(body.rstrip("\n"))]
        if body.startswith(" "):  # LLVM leaves out the label of an unnamed entry block
            statements.insert(0, f"{sum(name[1:].isdigit() for name in values)}:")
        self._body(statements, lines, region, entry, values)
        return region

    def _body(
        self, statements: list[str], lines: Lines, region: Region, entry: Block, values: dict[str, SSAValue]
    ) -> None:
        """Fill the region. A use that comes before its definition holds a placeholder until the end."""
        pieces = list(map(_cut, statements))
        known = {*values, *(f"%{defines}" for defines, _, _ in pieces if defines)}
        patterns = {text: self._pattern(text, known) for text in dict.fromkeys(text for _, text, _ in pieces)}
        marks = lines.of([patterns[text].form.opcode for _, text, _ in pieces])
        early: list[tuple[Operation, list[str | SSAValue]]] = []
        block, placeholder = entry, self.placeholder
        for (defines, text, metadata), (line, source) in zip(pieces, marks, strict=True):
            form, wanted = patterns[text]
            column, result = 2, form.result
            if form.opcode == "label":
                column, result = 1, "label"
                block = Block() if region.first_block else entry
                region.add_block(block)
            operands = [values.get(use, placeholder) if isinstance(use, str) else use for use in wanted]
            if defines:
                op = statement_op(form.opcode, form, operands, result, Origin(line, column, (defines,), source))
                (values[f"%{defines}"],) = op.results
            else:
                op = statement_op(form.opcode, form, operands, None, Origin(line, column, (), source))
            if metadata:
                op.properties["metadata"] = verbatim(metadata)
            append(block, op)
            if placeholder.first_use and placeholder.first_use.operation is op:
                early.append((op, wanted))
        for op, wanted in early:
            op.operands = [values[use] if isinstance(use, str) else use for use in wanted]
        for block in region.blocks:
            link_successors(block.last_op)

    def _pattern(self, text: str, known: set[str]) -> _Pattern:
        """Put a hole in place of each of the function's `known` names."""
        pieces = _LOCAL.split(text)
        names = []
        for at in range(1, len(pieces), 2):
            if pieces[at] in known and not (pieces[at] in self.context.types and _is_type(pieces, at)):
                names.append(pieces[at])
                pieces[at] = HOLE
        form, remaining = instruction_form("".join(pieces), self.context), iter(names)
        return _Pattern(form, [next(remaining) if slot.value == HOLE else self._constant(slot) for slot in form.slots])

    def _constant(self, slot: Slot) -> SSAValue:
        """The one op for this constant. An address expression is an instruction, so that analyses see through it."""
        key = (slot.type, slot.value)
        if key not in self.constants:
            origin = Origin(0, 0, (slot.value,) if slot.value[0] == "@" else ())
            if expression := _EXPRESSION.fullmatch(slot.value):
                form = instruction_form("{}{} {}".format(*expression.groups()), self.context)
                op = statement_op(form.opcode, form, list(map(self._constant, form.slots)), slot.type, origin)
            else:
                op = statement_op(
                    "constant", Form(slot.value, self.context, is_instruction=False), (), slot.type, origin
                )
            op.properties["spelling"] = verbatim(slot.value)
            append(self.pool, op)
            (self.constants[key],) = op.results
        return self.constants[key]


def link_successors(branch: Operation | None) -> None:
    """A terminator's successors are the blocks whose labels it names."""
    assert branch
    owners = (operand.owner for operand in operands_of(branch))
    branch.successors = [op.parent for op in owners if isinstance(op, Operation) and op.name == "label" and op.parent]


def _is_type(pieces: list[str], at: int) -> bool:
    """Whether the name at `at`, which both a type and a local value have, means the type here."""
    before = "".join(pieces[:at])
    return bool(_BEFORE_TYPE.search(before) or _AFTER_TYPE.match(pieces[at + 1]) or re.search(r"^va_arg .*, $", before))
