"""The pieces of LLVM's syntax that several readers need."""

import re

from mlirnb.ir.syntax import closing

NAME = r'(?:[\w$.-]+|"[^"]*")'
HOLE = "\0"
"""Stands for a local value in an instruction's text."""

SYMBOL = re.compile(rf"@({NAME})")
ENTITY = re.compile(rf"(?m)^(?:(define .*)\n((?:.*\n)*?)\}}|(declare .*)|(@({NAME}) = .*))$\n?")
STATEMENT_START = re.compile(r"\n+(?=  [^ \]]|    #|[^\s])")
LABEL = re.compile(rf"({NAME}):")
RESULT = re.compile(rf"%({NAME}) = ")
ATTACHED_METADATA = re.compile(r"(?:, ![\w.\\-]+ !\w+(?:\([^()]*\))?)+$")


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


TERMINATORS = _names("ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable")
BINARY = _names("add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor")
_NUMBER_CASTS = _names("trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp")
CASTS = _NUMBER_CASTS | _names("ptrtoint ptrtoaddr inttoptr bitcast addrspacecast")
AGGREGATE = _names("extractelement insertelement shufflevector extractvalue insertvalue")
_MEMORY = _names("alloca load store fence cmpxchg atomicrmw getelementptr")
_OTHER = _names("fneg icmp fcmp phi select freeze call va_arg landingpad catchpad cleanuppad")
OPCODES = sorted(TERMINATORS | BINARY | CASTS | AGGREGATE | _MEMORY | _OTHER)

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
    if not kind.startswith("ptr"):
        return None
    return 0 if kind == "ptr" else int(kind.removeprefix("ptr addrspace(").removesuffix(")"))
