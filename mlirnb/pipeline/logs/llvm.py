"""Makes a module that LLVM accepts out of functions that it printed one at a time.

Such a print numbers its metadata and attribute groups in its own way, and defines none. The numbers would mean
something else in the module, so they are dropped. Whatever else is missing is declared so that it promises nothing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlirnb.input.source import STRING
from mlirnb.ir.llvm.syntax import NAME, split_type
from mlirnb.ir.message import first_few
from mlirnb.ir.printed import Part
from mlirnb.ir.printed.llvm import FUNCTION_ATTRIBUTES
from mlirnb.ir.syntax import closing, split_list
from mlirnb.pipeline.logs.assembly import Assembly, symbols_listed, undeclared_note
from mlirnb.pipeline.logs.snapshot import Snapshot
from mlirnb.pipeline.logs.struct_types import TYPE_DEFINITION, stand_in, types_used

_METADATA_LINE = re.compile(r"(?m)^ +(?:#dbg_|(?:tail )?call void @llvm\.dbg\.).*")
_SCOPE = re.compile(r"(?<=noalias\.scope\.decl\(metadata )!\d+")
_UNUSED_SCOPE = '!{!{!"unknown", !{!"unknown"}}}'
# In each of these the first choice keeps strings as they are.
_ATTACHMENT = re.compile(rf"({STRING})|,? ![\w.\\-]+ !(?:\d+|DI\w+\([^()]*\))")
_METADATA_OPERAND = re.compile(rf"({STRING})|(?<=metadata )!\d+")
_GROUP = re.compile(rf"({STRING})| #\d+")
_REFERENCE = re.compile(rf"{STRING}|;.*|@({NAME})")
_HEADER = re.compile(r"(?m)^(?:define|declare) .*")
_STRING_ATTRIBUTE = re.compile(rf" {STRING}(?:={STRING})?")
_GLOBAL = re.compile(rf"(?m)^@({NAME}) = ")
_TARGET = re.compile(r"(?m)^target .*\n")
_COMDAT = re.compile(rf" comdat(?:\((\${NAME})\)|(?= ))")
_CONVENTION = re.compile(r"\b(?:\w+cc|cc \d+|amdgpu_\w+|ptx_\w+|spir_\w+) ")
_RESTRICTIONS = ("convergent", "strictfp")
"""Unlike other attributes of a call, these forbid something. A call can have them only if its caller has."""


def assemble_llvm(snapshot: Snapshot, later: Snapshot | None) -> Assembly:
    """`later` is the next whole module of the log, which may have the types and the target."""
    detached = [part for part in snapshot.parts if part.is_detached]
    if not detached:
        return Assembly(snapshot.parts)
    base = snapshot.base.text if snapshot.base else ""
    parts = [_without_numbers(part, base) if part.is_detached else part for part in snapshot.parts]
    bodies = "".join(part.text for part in parts if part.is_detached)
    defined = {*snapshot.positions, *_GLOBAL.findall(base)}
    missing = [name for name in dict.fromkeys(_REFERENCE.findall(bodies)) if name and name not in defined]
    later_text = later.base.text if later and later.base else ""
    first_function = next(at for at, part in enumerate(parts) if part.symbol)
    prelude = "".join(_prelude(detached, base, later_text))
    known_types = set(TYPE_DEFINITION.findall(base + prelude))
    unknown_types = [name for name in types_used(detached) if name not in known_types]
    parts.insert(first_function, Part(prelude + "".join(stand_in(name, bodies) for name in unknown_types)))
    parts += [Part(_declaration(name, bodies)) for name in missing]
    notes = _notes(detached, missing, unknown_types, has_module=bool(base or later_text))
    return Assembly(parts, notes, unknown_types)


def _notes(detached: Sequence[Part], missing: Sequence[str], types: Sequence[str], has_module: bool) -> list[str]:
    notes = []
    if lacking := [part.symbol for part in detached if re.search(r"[!#]\d", part.text)]:
        notes.append(
            f"The log does not have the metadata of {symbols_listed(lacking)}, nor the attributes of calls there, so "
            "no type tags or source lines are known. -print-module-scope keeps them."
        )
    if unknown := [name for name in missing if not name.startswith("llvm.")]:
        notes.append(undeclared_note(unknown))
    if types:
        notes.append(
            f"The log does not define {first_few(types, 4)}, so the layout is unknown, and LLVM can neither transform "
            "nor run this IR. -print-module-scope keeps the types."
        )
    if not has_module:
        notes.append("The log does not name the target, so the default data layout is assumed.")
    return notes


def _without_numbers(function: Part, base: str) -> Part:
    """The function with no reference to metadata or attribute groups. Every line stays where it is."""
    text = _METADATA_LINE.sub("", function.text)
    text = _ATTACHMENT.sub(r"\1", text)
    text = _SCOPE.sub(_UNUSED_SCOPE, text)
    text = _METADATA_OPERAND.sub(lambda found: found[1] or "!{}", text)
    header = _HEADER.search(text)
    assert header
    comment, body = text[: header.start()], text[header.end() :]
    listed = comment.removeprefix(FUNCTION_ATTRIBUTES).strip()
    restrictions = " ".join(word for word in _RESTRICTIONS if word in listed.split())
    own = listed + _string_attributes(function.symbol, base)
    return replace(function, text=comment + _with_groups_as(own, header[0]) + _with_groups_as(restrictions, body))


def _with_groups_as(attributes: str, text: str) -> str:
    return _GROUP.sub(lambda found: found[1] or f" {attributes}".rstrip(), text)


def _string_attributes(symbol: str, base: str) -> str:
    """Those such as "target-cpu", which the comment above a function leaves out, as the last whole module had them."""
    header = re.search(rf"\n(?:define|declare) [^@\n]*@{re.escape(symbol)}\(.* (#\d+)", base)
    group = re.search(rf"\nattributes {header[1]} = (.*)", base) if header else None
    return "".join(_STRING_ATTRIBUTE.findall(group[1])) if group else ""


def _prelude(functions: Sequence[Part], base: str, later: str) -> Iterator[str]:
    """The lines that must stand above the functions, as far as `base` lacks them."""
    if not base:
        yield from _TARGET.findall(later)
    known_types = set(TYPE_DEFINITION.findall(base))
    yield from (found[0] for found in TYPE_DEFINITION.finditer(later) if found[1] not in known_types)
    comdats = {found[1] or f"${part.symbol}" for part in functions if (found := _COMDAT.search(part.text))}
    yield from (f"{name} = comdat any\n" for name in sorted(comdats) if f"\n{name} = comdat" not in base)


def _declaration(name: str, bodies: str) -> str:
    """A function with the types of its first call, or else a variable of unknown size."""
    symbol = re.escape(f"@{name}")
    if call := re.search(rf"(?m)^.*?\b(?:call|invoke) ([^@\n]*){symbol}\(", bodies):
        arguments = bodies[call.end() : closing(bodies, call.end() - 1) - 1]
        return _function_declaration(name, call[1], arguments)
    if re.search(rf"personality ptr {symbol} ", bodies):
        return f"declare i32 @{name}(...)\n"
    words = ["external"]
    if re.search(rf"@llvm\.threadlocal\.address[^\n]*{symbol}\)", bodies):
        words.append("thread_local")
    if space := re.search(rf"ptr (addrspace\(\d+\)) [^@%,\n]*{symbol}(?![\w$.-])", bodies):
        words.append(space[1])
    return f"@{name} = {' '.join(words)} global [0 x i8]\n"


def _function_declaration(name: str, before_name: str, arguments: str) -> str:
    keywords, result, after_result = split_type(before_name)
    convention = _CONVENTION.search(keywords)
    parameters = after_result.strip()  # a call spells them out if they end in `...`
    if not parameters:
        parameters = f"({', '.join(split_type(argument)[1] for argument in split_list(arguments))})"
    return f"declare {convention[0] if convention else ''}{result} @{name}{parameters}\n"
