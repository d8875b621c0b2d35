"""The `llvm` dialect's types, data layouts, TBAA tags and alias scopes, spelt as in LLVM IR."""

import re
from functools import lru_cache

from mlirnb.input.source import STRING
from mlirnb.ir.attributes import entries
from mlirnb.ir.llvm.layout import Layout
from mlirnb.ir.llvm.target import UnknownLayout, default_or_target_layout, effective_layout
from mlirnb.ir.syntax import split_list
from mlirnb.semantics.llvm.tbaa import Member, TypeTag
from mlirnb.semantics.scopes import Scope

UNKNOWN_TYPE = "opaque"
"""It has no size, and nor has any type that holds it."""

_NAMED = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "f128": "fp128",
    "ppc_fp128": "ppc_fp128",
    "ptr": "ptr",
    "void": "void",
    "token": "token",
}
_INTEGER = re.compile(r"i[1-9]\d*")
_POINTER = re.compile(r"ptr<(\d+)>")
_ARRAY = re.compile(r"array<(\d+) x (.*)>")
_VECTOR = re.compile(r"vector<(?:(\d+)|\[(\d+)\])x(?![\d[])(.*)>")
_STRUCT = re.compile(rf"struct<(?:{STRING}, )?(?P<packed>packed )?\((?P<fields>.*)\)>")
_LAYOUT_ENTRY = re.compile(
    r"(?:(?P<scalar>[if]\d+)|!llvm\.ptr(?:<(?P<space>\d+)>)?) = "
    r"dense<\[?(?P<bits>[\d, ]+)\]?> : vector<(?P<count>\d)xi\d+>"
)
_IGNORED_LAYOUT_ENTRY = re.compile(r'(?:index|"dlti\.\w+") = ')


@lru_cache(maxsize=4096)
def llvm_type(text: str) -> str:
    """Inside one of the dialect's types, the others may go without their `!llvm.`."""
    text = text.removeprefix("!llvm.")
    if _INTEGER.fullmatch(text):
        return text
    if pointer := _POINTER.fullmatch(text):
        return f"ptr addrspace({pointer[1]})"
    if array := _ARRAY.fullmatch(text):
        return f"[{array[1]} x {llvm_type(array[2])}]"
    if vector := _VECTOR.fullmatch(text):
        count = vector[1] or f"vscale x {vector[2]}"
        return f"<{count} x {llvm_type(vector[3])}>"
    if struct := _STRUCT.fullmatch(text):
        fields = ", ".join(map(llvm_type, split_list(struct["fields"])))
        return f"<{{ {fields} }}>" if struct["packed"] else f"{{ {fields} }}"
    return _NAMED.get(text, UNKNOWN_TYPE)


def inside(attribute: str) -> str:
    """What is between the outer angle brackets: `a, b` of `#llvm.name<a, b>`."""
    return attribute.partition("<")[2][:-1]


@lru_cache(maxsize=64)
def module_layout(text: str, specification: str, triple: str) -> Layout:
    """From a module's `llvm.data_layout`, `dlti.dl_spec` and `llvm.target_triple`. Any may be empty."""
    if text or not specification:
        return effective_layout(text, triple, {})
    rules = _layout_rules(specification)
    if rules is None:
        return UnknownLayout({})
    stated = Layout(rules, {})
    # Importing a module that has no layout writes LLVM's defaults, which code generation then replaces.
    return default_or_target_layout(triple, {}) if stated.is_default else stated


def _layout_rules(specification: str) -> str | None:
    """`None` if an entry is not understood."""
    rules = []
    for entry in split_list(inside(specification)):
        if _IGNORED_LAYOUT_ENTRY.match(entry):
            continue
        found = _LAYOUT_ENTRY.fullmatch(entry)
        if not found:
            return None
        bits = found["bits"].split(", ")
        if len(bits) == 1:
            bits *= int(found["count"])
        rules.append(":".join([found["scalar"] or f"p{found['space'] or ''}", *bits]))
    return "-".join(rules)


class _AttributeTypes:
    """TBAA's types, known by the parameters of their attributes: `id = "int", members = {<#parent<...>, 0>}`."""

    def name(self, node: str) -> str:
        return entries(node).get("id", '""')

    def members(self, node: str) -> list[Member]:
        return _members(node)


_TYPES = _AttributeTypes()


@lru_cache(maxsize=4096)
def _members(node: str) -> list[Member]:
    listed = split_list(entries(node).get("members", "{}")[1:-1])
    pairs = (split_list(inside(member)) for member in listed)
    return [Member(inside(kind), int(offset)) for kind, offset in pairs]


@lru_cache(maxsize=4096)
def type_tag(tags: str) -> TypeTag | None:
    """From a `tbaa` attribute. LLVM IR has room for only one tag, so a list of several says nothing."""
    listed = split_list(tags[1:-1])
    if len(listed) != 1 or not listed[0].startswith("#llvm.tbaa_tag<"):
        return None
    tag = entries(inside(listed[0]))
    base, access = inside(tag["base_type"]), inside(tag["access_type"])
    return TypeTag(_TYPES, base, access, int(tag["offset"]), is_immutable=tag.get("constant") == "true")


@lru_cache(maxsize=4096)
def scopes_in(listed: str) -> tuple[Scope, ...]:
    """From a list of `#llvm.alias_scope<id = ..., domain = <...>>`."""
    scopes = (entries(inside(scope)) for scope in split_list(listed[1:-1]))
    return tuple(Scope(scope["id"], entries(inside(scope["domain"]))["id"]) for scope in scopes)
