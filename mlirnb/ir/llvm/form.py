"""An instruction's text with holes for its local values, and what can be read off it."""

import re
from typing import Any, NamedTuple

from xdsl.ir import BuiltinAttribute, Operation
from xdsl.printer import Printer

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
        found = _OPCODE.match(text) if is_instruction else None
        opcode = found[1].removeprefix("#") if found else ""
        fields = _parse(opcode, text[found.end() :], context) if found else {}
        slots = fields.get("slots", [])
        slots += [Slot("", HOLE)] * (text.count(HOLE) - sum(slot.value == HOLE for slot in slots))
        defaults = {"keywords": "", "subject": "", "result": "token", "tail": ""}
        vars(self).update(defaults | fields, text=text, context=context, opcode=opcode, slots=slots)

    def print_builtin(self, printer: Printer) -> None:
        printer.print_string_literal(self.text.replace(HOLE, "%"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


def form_of(op: Operation) -> Form:
    form = op.properties["form"]
    assert isinstance(form, Form)
    return form


def _typed(item: str) -> Slot:
    _, kind, rest = split_type(item)
    return Slot(kind, _ORDERING.sub("", rest))


def _argument(item: str) -> Slot:
    _, kind, rest = split_type(item)
    if kind == "metadata":
        return Slot(kind, "!")  # the values in it are no arguments
    at = 0
    while found := _ATTRIBUTE.match(rest, at):
        at = closing(rest, found.end() - 1) + 1 if found[0].endswith("(") else found.end()
    return Slot(kind, rest[at:], rest[:at])


def _parse(opcode: str, text: str, context: ModuleContext) -> dict[str, Any]:
    keywords, first, rest = split_type(text)
    fields: dict[str, Any] = {"keywords": keywords, "result": first}
    if opcode in ("call", "invoke", "callbr"):
        return fields | _call(rest)
    if opcode == "phi":
        pairs = [split_list(pair[1:-1]) for pair in split_list(rest)]
        return fields | {
            "slots": [slot for value, label in pairs for slot in (Slot(first, value), Slot("label", label))]
        }
    items = [item for item in split_list(f"{first} {rest}") if not item.startswith(("align ", "addrspace("))]
    if opcode in BINARY or opcode in ("icmp", "fcmp"):
        result = first if opcode in BINARY else re.sub(r"(?<=x )(?!\d+ x ).*(?=>)|^[^<].*", "i1", first)
        return fields | {"slots": [_typed(items[0]), Slot(first, items[1])], "result": result}
    if opcode in CASTS:
        value, _, result = rest.rpartition(" to ")
        return fields | {"slots": [Slot(first, value)], "result": result}
    if opcode in ("load", "alloca", "getelementptr"):
        slots = list(map(_typed, items[1:]))
        if opcode == "alloca":
            fields["result"] = "ptr" + "".join(re.findall(r",( addrspace\(\d+\))$", rest))
        elif opcode == "getelementptr":
            lanes = next((slot.type.rpartition(" x ")[0] for slot in slots[1:] if slot.type[0] == "<"), "")
            fields["result"] = f"{lanes} x {slots[0].type}>" if lanes and slots[0].type[0] != "<" else slots[0].type
        return fields | {"slots": slots, "subject": first}
    if opcode == "extractvalue":
        for index in items[1:]:
            fields["result"] = context.layout.member(fields["result"], int(index))
        return fields | {"slots": [_typed(items[0])]}
    if opcode in _SIMPLE and first != "void":
        slots = list(map(_typed, items))
        results = {
            "select": slots[-1].type,
            "atomicrmw": slots[-1].type,
            "cmpxchg": f"{{ {slots[-1].type}, i1 }}",
            "extractelement": first.rpartition(" x ")[2][:-1],
        }
        return fields | {"slots": slots, "result": results.get(opcode, first)}
    if opcode == "br":
        return {"slots": list(map(_typed, items))}
    if opcode == "shufflevector":
        return {"result": f"{split_type(items[2])[1].rpartition(' x ')[0]} x {first.rpartition(' x ')[2]}"}
    return {
        "result": items[-1] if opcode == "va_arg" else first if opcode in ("insertvalue", "landingpad") else "token"
    }


def _call(rest: str) -> dict[str, Any]:
    """The operands are the callee, then the arguments."""
    if rest.startswith("("):  # the parameters of a function type
        rest = rest[closing(rest, 0) + 1 :]
    callee = _CALLEE.match(rest)
    if not callee:
        return {"slots": [Slot("ptr", "poison")], "tail": rest}
    end = closing(rest, callee.end())
    arguments = map(_argument, split_list(rest[callee.end() + 1 : end - 1]))
    return {"slots": [Slot("ptr", callee[0]), *arguments], "tail": rest[end:]}
