"""An instruction's text with holes for its local values, and what can be read off it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import BuiltinAttribute, Operation
from xdsl.printer import Printer

from mlirnb.ir.attributes import attribute_text
from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.syntax import BINARY, CASTS, HOLE, NAME, split_type
from mlirnb.ir.syntax import closing, split_list

_OPCODE = re.compile(r"(?:(?:tail|musttail|notail) )?(#dbg|\w+)")
_ORDERING = re.compile(r'(?: syncscope\("[^"]*"\))?(?: (?:unordered|monotonic|acquire|release|acq_rel|seq_cst))+$')
_ATTRIBUTE = re.compile(
    r'align \d+ |"[^"]*"(?:="[^"]*")? |(?!blockaddress)\w+\(|(?!getelementptr|dso_local_equiv|no_cfi)\w+ (?!\()'
)
_CALLEE = re.compile(rf'(?:{HOLE}|@{NAME}|asm (?:\w+ )*"[^"]*", "[^"]*"|null|undef|poison|(?:\w+ )+\(.*?\)+)(?=\()')
_SIMPLE = {"ret", "store", "select", "freeze", "fneg", "cmpxchg", "atomicrmw", "extractelement", "insertelement"}


class Slot(NamedTuple):
    """One operand."""

    type: str
    value: str
    """A hole, or the text of a constant."""
    attributes: str = ""


class _Parts(NamedTuple):
    """What follows an opcode. The fields are those of `Form`."""

    keywords: str = ""
    result: str = "token"
    slots: Sequence[Slot] = ()
    subject: str = ""
    tail: str = ""


class Form(BuiltinAttribute):
    """Instructions that differ only in their local values share one form."""

    text: str
    context: ModuleContext
    opcode: str
    keywords: str
    """Those between the opcode and the first type."""
    subject: str
    """The type that it loads, allocates or indexes into."""
    result: str
    slots: list[Slot]
    """The op's operands: those that its opcode gives a meaning, in order, then any other holes."""
    tail: str
    """For a call, what follows its arguments."""

    def __init__(self, text: str, context: ModuleContext, is_instruction: bool = True) -> None:
        self.text, self.context, self.opcode = text, context, ""
        parts = _Parts()
        if is_instruction and (found := _OPCODE.match(text)):
            self.opcode = found[1].removeprefix("#")
            parts = _parse(self.opcode, text[found.end() :], context)
        self.keywords, self.result, self.subject, self.tail = parts.keywords, parts.result, parts.subject, parts.tail
        other_holes = text.count(HOLE) - sum(slot.value == HOLE for slot in parts.slots)
        self.slots = [*parts.slots, *[Slot("", HOLE)] * other_holes]

    def print_builtin(self, printer: Printer) -> None:
        printer.print_string_literal(self.text.replace(HOLE, "%"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


def instruction_form(text: str, context: ModuleContext) -> Form:
    """The module's one form with this text."""
    if text not in context.forms:
        context.forms[text] = Form(text, context)
    return context.forms[text]


def is_llvm(op: Operation) -> bool:
    """Whether the op is a piece of LLVM IR. The names of MLIR's ops have a dialect and a dot."""
    return "." not in op.name and "form" in op.properties


def is_label(op: Operation) -> bool:
    return op.name == "label"


def is_debug_record(op: Operation) -> bool:
    return op.name == "dbg"


def statement_text(op: Operation) -> str:
    """Its form's text, with the metadata at its end."""
    return form_of(op).text + (attribute_text(op, "metadata") or "")


def form_of(op: Operation) -> Form:
    form = op.properties["form"]
    assert isinstance(form, Form)
    return form


def _typed(item: str) -> Slot:
    """An operand written as its type and value."""
    _, kind, rest = split_type(item)
    return Slot(kind, _ORDERING.sub("", rest))


def _argument(item: str) -> Slot:
    """An operand of a call, which may have attributes between its type and value."""
    _, kind, rest = split_type(item)
    if kind == "metadata":
        return Slot(kind, "!")  # the values in it are no arguments
    at = 0
    while found := _ATTRIBUTE.match(rest, at):
        at = closing(rest, found.end() - 1) + 1 if found[0].endswith("(") else found.end()
    return Slot(kind, rest[at:], rest[:at])


def _parse(opcode: str, text: str, context: ModuleContext) -> _Parts:
    """Reads the text after the opcode. Of an opcode that no model looks into, only the result's type is read."""
    if opcode == "dbg":
        return _Parts()
    keywords, first, rest = split_type(text)
    if opcode in ("call", "invoke", "callbr"):
        return _call(keywords, first, rest)
    if opcode == "phi":
        return _Parts(keywords, first, _phi_slots(first, rest))
    if opcode in CASTS:
        value, _, result = rest.rpartition(" to ")
        return _Parts(keywords, result, [Slot(first, value)])
    items = [item for item in split_list(f"{first} {rest}") if not item.startswith(("align ", "addrspace("))]
    if opcode in BINARY or opcode in ("icmp", "fcmp"):
        result = first if opcode in BINARY else _in_lanes_of(first, "i1")
        return _Parts(keywords, result, [_typed(items[0]), Slot(first, items[1])])
    if opcode in ("load", "alloca", "getelementptr"):
        slots = list(map(_typed, items[1:]))
        return _Parts(keywords, _memory_result(opcode, first, rest, slots), slots, subject=first)
    if opcode == "extractvalue":
        result = first
        for index in items[1:]:
            result = context.layout.member(result, int(index))
        return _Parts(keywords, result, [_typed(items[0])])
    if opcode in _SIMPLE and first != "void":
        slots = list(map(_typed, items))
        return _Parts(keywords, _simple_result(opcode, slots), slots)
    if opcode == "br":
        return _Parts(slots=list(map(_typed, items)))
    if opcode == "shufflevector":
        return _Parts(result=_in_lanes_of(_typed(items[2]).type, _lane_of(first)))
    if opcode == "va_arg":
        return _Parts(result=items[-1])
    if opcode in ("insertvalue", "landingpad"):
        return _Parts(result=first)
    return _Parts()


def _in_lanes_of(shape: str, lane: str) -> str:
    """The type `lane`, or a vector of as many of it as the vector type `shape` has."""
    return f"{shape.rpartition(' x ')[0]} x {lane}>" if shape.startswith("<") else lane


def _lane_of(vector: str) -> str:
    return vector.rpartition(" x ")[2].removesuffix(">")


def _phi_slots(kind: str, edges: str) -> list[Slot]:
    """Each value, followed by the label of the block that it comes from."""
    slots = []
    for edge in split_list(edges):
        value, label = split_list(edge[1:-1])
        slots += [Slot(kind, value), Slot("label", label)]
    return slots


def _memory_result(opcode: str, subject: str, rest: str, slots: list[Slot]) -> str:
    if opcode == "load":
        return subject
    if opcode == "alloca":
        space = re.search(r", (addrspace\(\d+\))$", rest)
        return f"ptr {space[1]}" if space else "ptr"
    base = slots[0].type
    vector = next((slot.type for slot in slots if slot.type.startswith("<")), base)
    # A `getelementptr` with a vector of indices gives a vector of pointers.
    return base if vector == base else _in_lanes_of(vector, base)


def _simple_result(opcode: str, slots: list[Slot]) -> str:
    if opcode in ("select", "atomicrmw"):
        return slots[-1].type
    if opcode == "cmpxchg":
        return f"{{ {slots[-1].type}, i1 }}"
    if opcode == "extractelement":
        return _lane_of(slots[0].type)
    return slots[0].type


def _call(keywords: str, result: str, rest: str) -> _Parts:
    """The operands are the callee, then the arguments."""
    if rest.startswith("("):  # the parameters of a function type
        rest = rest[closing(rest, 0) + 1 :]
    callee = _CALLEE.match(rest)
    if not callee:
        return _Parts(keywords, result, [Slot("ptr", "poison")], tail=rest)
    end = closing(rest, callee.end())
    arguments = map(_argument, split_list(rest[callee.end() + 1 : end - 1]))
    return _Parts(keywords, result, [Slot("ptr", callee[0]), *arguments], tail=rest[end:])
