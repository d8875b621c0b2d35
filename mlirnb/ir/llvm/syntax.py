"""The pieces of LLVM's syntax that several readers need."""

import re

from mlirnb.ir.syntax import closing

NAME = r'(?:[\w$.-]+|"[^"]*")'
HOLE = "\0"
OPCODES = [
    "ret",
    "br",
    "switch",
    "indirectbr",
    "invoke",
    "callbr",
    "resume",
    "catchswitch",
    "catchret",
    "cleanupret",
    "unreachable",
    "fneg",
    "add",
    "fadd",
    "sub",
    "fsub",
    "mul",
    "fmul",
    "udiv",
    "sdiv",
    "fdiv",
    "urem",
    "srem",
    "frem",
    "shl",
    "lshr",
    "ashr",
    "and",
    "or",
    "xor",
    "extractelement",
    "insertelement",
    "shufflevector",
    "extractvalue",
    "insertvalue",
    "alloca",
    "load",
    "store",
    "fence",
    "cmpxchg",
    "atomicrmw",
    "getelementptr",
    "trunc",
    "zext",
    "sext",
    "fptrunc",
    "fpext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "bitcast",
    "addrspacecast",
    "icmp",
    "fcmp",
    "phi",
    "select",
    "freeze",
    "call",
    "va_arg",
    "landingpad",
    "catchpad",
    "cleanuppad",
]
BINARY = frozenset(OPCODES[OPCODES.index("add") : OPCODES.index("xor") + 1])
CASTS = frozenset(OPCODES[OPCODES.index("trunc") : OPCODES.index("addrspacecast") + 1])

_WORD = rf"i\d+|ptr(?: addrspace\(\d+\))?|void|half|bfloat|float|double|\w*fp\d+|x86_amx|label|token|metadata|%{NAME}"
_TYPE_START = re.compile(rf'(?:{_WORD})(?![\w.])|(target\(|[<\[{{])|[\w-]+(\()?|"[^"]*"|.', re.DOTALL)
_TYPE = re.compile(rf"(?:{_WORD})")


def split_type(text: str) -> tuple[str, str, str]:
    """The first type in the text, with the keywords and attributes before it and all that comes after."""
    at = 0
    while found := _TYPE_START.match(text, at):
        if found[1] or _TYPE.fullmatch(found[0]):
            end = closing(text, found.end() - 1) if found[1] else found.end()
            return text[:at], text[at:end], text[end:].lstrip(" ")
        at = closing(text, found.end() - 1) if found[2] else found.end()
    return text, "", ""


def address_space(kind: str) -> int | None:
    """`None` if the type is no pointer."""
    return (int(kind[14:-1]) if len(kind) > 3 else 0) if kind.startswith("ptr") else None
