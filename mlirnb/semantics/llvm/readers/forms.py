"""Reads LLVM IR, where all that an instruction says is in its `Form` and its metadata.

The text is always that of LLVM's own printer, so each thing has one spelling.
"""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.edit import respell
from mlirnb.ir.llvm.form import Form, form_of
from mlirnb.ir.llvm.layout import Layout
from mlirnb.ir.llvm.metadata import Metadata
from mlirnb.ir.llvm.signature import Signature
from mlirnb.ir.llvm.syntax import NAME, split_type
from mlirnb.semantics.llvm.attributes import CallSite, Header, Passed, alignment_in, is_block_intrinsic
from mlirnb.semantics.llvm.instruction import Atomicity, Literal, Variable
from mlirnb.semantics.llvm.tbaa import Member, TypeTag
from mlirnb.semantics.scopes import Scope, Scopes

_ORDERING = re.compile(r" (unordered|monotonic|acquire|release|acq_rel|seq_cst)\b")
_CONVENTION = re.compile(r"\b(?:\w+cc|cc ?\d+|(?:amdgpu|spir|ptx)_\w+)\b")
_INTEGER = re.compile(r"-?\d{1,98}")
_DECIMAL = re.compile(r"-?\d+\.\d+e[-+]\d+")
_DOUBLE_BITS = re.compile(r"0x([\dA-F]{1,16})")
_ATTACHMENT = re.compile(r", !([\w.]+) (!\d+)")
_SYMBOL = re.compile(rf"@({NAME})")
# An expression counts too, since it may have flags.
_MAY_BE_POISON = re.compile(r"undef|poison|(?<!splat) \(")
# These make a wrong value poison at worst. All other metadata may make it undefined behaviour.
_HARMLESS_METADATA = re.compile(r", !(?:dbg|annotation|range|nonnull|align|fpmath) !\d+")
_STRING_OR_PROMISE = re.compile(r'("[^"]*")| (?:noundef|dereferenceable(?:_or_null)?\(\d+\))(?= )')


class _MetadataTypes:
    """TBAA's types, known by references such as `!3`. Each is `!{name, member, offset, member, offset, ...}`."""

    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        self._members: dict[str, list[Member]] = {}
        self._tags: dict[str, TypeTag | None] = {}

    def name(self, node: str) -> str:
        return self.metadata.operands(node)[0].removeprefix("!")

    def members(self, node: str) -> list[Member]:
        if node not in self._members:
            operands = self.metadata.operands(node)
            offsets = [_number_in(operand) for operand in operands[2::2]] or [0]
            self._members[node] = list(map(Member, operands[1::2], offsets))
        return self._members[node]

    def tag(self, reference: str) -> TypeTag | None:
        if reference not in self._tags:
            self._tags[reference] = self._read_tag(self.metadata.operands(reference))
        return self._tags[reference]

    def _read_tag(self, operands: list[str]) -> TypeTag | None:
        if len(operands) < 3:
            return None
        base, access, offset, *immutable = operands
        for node in map(self.metadata.operands, (base, access)):
            if not node or not node[0].startswith('!"'):
                return None  # the newer format, with sizes
        is_immutable = any(_number_in(flag) == 1 for flag in immutable)
        return TypeTag(self, base, access, _number_in(offset), is_immutable)


@dataclass
class _Known:
    """What has been read in one module, by the text that it was read from."""

    types: _MetadataTypes
    headers: dict[str, Header] = field(default_factory=dict)
    call_sites: dict[str, CallSite] = field(default_factory=dict)
    scope_lists: dict[str, tuple[Scope, ...]] = field(default_factory=dict)


class FormReader:
    """The `Reader` of LLVM IR."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[ModuleContext, _Known] = WeakKeyDictionary()

    def layout(self, op: Operation) -> Layout:
        return form_of(op).context.effective_layout

    def operand_type(self, op: Operation, index: int) -> str:
        return form_of(op).slots[index].type

    def result_type(self, op: Operation) -> str:
        return form_of(op).result

    def element_type(self, op: Operation) -> str:
        form = form_of(op)
        return form.subject or form.slots[0 if op.name == "store" else 1].type

    def flags(self, op: Operation) -> set[str]:
        return set(form_of(op).keywords.split())

    def predicate(self, op: Operation) -> str:
        return form_of(op).keywords.split()[-1]

    def literal(self, op: Operation) -> Literal | None:
        if op.name != "constant":
            return None
        text = form_of(op).text
        if text in ("true", "false"):
            return Literal(integer=int(text == "true"))
        if _INTEGER.fullmatch(text):
            return Literal(integer=int(text))
        if text == "null":
            return Literal(integer=0)
        if (real := _real(text)) is not None:
            return Literal(real=real)
        symbols = tuple(name.strip('"') for name in _SYMBOL.findall(text))
        if text.startswith("@"):
            return Literal(address_of=text[1:].strip('"'), symbols=symbols)
        return Literal(may_be_poison=bool(_MAY_BE_POISON.search(text)), lanes=_lanes(text), symbols=symbols)

    def folded_symbols(self, op: Operation) -> Sequence[str]:
        return ()  # they are constants already, which the analyses look into

    def indices(self, op: Operation) -> Sequence[SSAValue]:
        return operands_of(op)[1:]

    def alignment(self, op: Operation) -> int | None:
        return alignment_in(form_of(op).text)

    def atomicity(self, op: Operation) -> Atomicity:
        form = form_of(op)
        return _atomicity(form.keywords, form.text)

    def type_tag(self, op: Operation) -> TypeTag | None:
        reference = _attachments(op).get("tbaa")
        return self._known_in(form_of(op).context).types.tag(reference) if reference else None

    def target(self, op: Operation) -> str:
        return form_of(op).context.triple

    def alias_scopes(self, op: Operation) -> Scopes | None:
        attached = _attachments(op)
        own, others = attached.get("alias.scope", ""), attached.get("noalias", "")
        return Scopes(self._scopes(own, op), self._scopes(others, op)) if own or others else None

    def declared_scopes(self, op: Operation) -> Sequence[Scope]:
        found = re.search(r"\(metadata (!\d+)\)", form_of(op).text)
        return self._scopes(found[1], op) if found else ()

    def is_invariant_load(self, op: Operation) -> bool:
        return "invariant.load" in _attachments(op)

    def result_attributes(self, op: Operation) -> str:
        attached, context = _attachments(op), form_of(op).context
        spelt = ["nonnull"] if "nonnull" in attached else []
        for name in ("dereferenceable", "dereferenceable_or_null", "align"):
            if name in attached:
                number = _number_in(context.node(attached[name])[0])
                spelt.append(f"align {number}" if name == "align" else f"{name}({number})")
        ends = context.node(attached["range"]) if "range" in attached else []
        if len(ends) == 2:
            spelt.append(f"range({ends[0]}, {ends[1].split()[-1]})")
        return " ".join(spelt)

    def linkage(self, symbol: Operation) -> frozenset[str]:
        return frozenset(_definition(symbol)[0].split())

    def aliasee(self, symbol: Operation) -> str | None:
        if symbol.name != "global":
            return None
        keywords, _, rest = _definition(symbol)
        found = re.fullmatch(rf", ptr(?: addrspace\(\d+\))? @({NAME})", rest)
        return found[1].strip('"') if found and "alias" in keywords.split() else None

    def variable(self, symbol: Operation) -> Variable | None:
        if symbol.name != "global":
            return None
        before, kind, rest = _definition(symbol)
        keywords = before.split()
        if "global" not in keywords and "constant" not in keywords:
            return None
        stated = re.search(r', align (\d+)[^"]*$', rest)
        alignment = int(stated[1]) if stated else None
        may_be_absent = "extern_weak" in keywords
        is_defined = not may_be_absent and "external" not in keywords
        return Variable(kind, alignment, "constant" in keywords, may_be_absent, is_defined)

    def is_thread_local(self, symbol: Operation) -> bool:
        return " thread_local" in form_of(symbol).text

    def header(self, function: Operation) -> Header:
        form = form_of(function)
        return self._header(form.text, form.context)

    def caller(self, op: Operation) -> Header:
        function = op.parent_op()
        assert function
        return self.header(function)

    def call_site(self, op: Operation) -> CallSite:
        form = form_of(op)
        sites = self._known_in(form.context).call_sites
        if form.text not in sites:
            sites[form.text] = self._read_call(form)
        return sites[form.text]

    def has_semantic_interposition(self, op: Operation) -> bool:
        return form_of(op).context.has_semantic_interposition

    def makes_promises(self, op: Operation) -> bool:
        text = form_of(op).text
        return bool(_HARMLESS_METADATA.sub("", _metadata(op))) or _without_promises(text) != text

    def drop_promises(self, op: Operation) -> None:
        kept = "".join(_HARMLESS_METADATA.findall(_metadata(op)))
        op.properties.pop("metadata", None)
        if kept:
            op.properties["metadata"] = verbatim(kept)
        text = form_of(op).text
        if (plain := _without_promises(text)) != text:
            respell(op, plain)

    def _known_in(self, context: ModuleContext) -> _Known:
        known = self._known.get(context)
        if known is None:
            known = self._known[context] = _Known(_MetadataTypes(context.metadata))
        return known

    def _scopes(self, reference: str, op: Operation) -> tuple[Scope, ...]:
        """Each in the list is `!{name, domain}`, and may have a description after that."""
        context = form_of(op).context
        lists = self._known_in(context).scope_lists
        if reference not in lists:
            lists[reference] = tuple(Scope(scope, context.node(scope)[1]) for scope in context.node(reference))
        return lists[reference]

    def _header(self, line: str, context: ModuleContext) -> Header:
        headers = self._known_in(context).headers
        if line not in headers:
            signature = Signature.of(line)
            keywords, result, _ = split_type(signature.head.partition("@")[0])
            headers[line] = Header(
                Passed(result, keywords),
                tuple(Passed(slot.type, slot.attributes) for slot in signature.parameters),
                context.expanded(signature.attributes),
                signature.variadic,
                _convention(keywords),
                frozenset(keywords.split()),
            )
        return headers[line]

    def _read_call(self, form: Form) -> CallSite:
        target = form.slots[0].value
        name = target[1:].strip('"') if target.startswith("@") else None
        declaration = form.context.signatures.get(name or "")
        # The slots without a type are the operands of bundles, and an `invoke`'s labels.
        arguments = [slot for slot in form.slots[1:] if slot.type]
        attributes, bundles, _ = form.tail.partition(" [ ")
        own = Header(
            Passed(form.result, form.keywords),
            tuple(Passed(slot.type, slot.attributes) for slot in arguments),
            form.context.expanded(attributes.partition("\n")[0]),
            convention=_convention(form.keywords),
        )
        return CallSite(
            name,
            self._header(declaration, form.context) if declaration else None,
            own,
            first_argument=1,
            has_bundles=bool(bundles) and name != "llvm.assume",
            is_assembly_with_effects="sideeffect" in target.partition('"')[0],
            is_volatile=is_block_intrinsic(name) and arguments[3].value != "false",
        )


@lru_cache(maxsize=4096)
def _atomicity(keywords: str, text: str) -> Atomicity:
    return Atomicity("volatile" in keywords, frozenset(_ORDERING.findall(text)))


def _metadata(op: Operation) -> str:
    return attribute_text(op, "metadata") or ""


def _attachments(op: Operation) -> dict[str, str]:
    """The reference of each kind of metadata that the op has."""
    return _attachments_in(_metadata(op))


@lru_cache(maxsize=4096)
def _attachments_in(metadata: str) -> dict[str, str]:
    return dict(_ATTACHMENT.findall(metadata))


def _definition(symbol: Operation) -> tuple[str, str, str]:
    """The keywords of a variable or alias, its type, and what follows."""
    return split_type(form_of(symbol).text.partition(" = ")[2])


def _real(text: str) -> float | None:
    """LLVM prints a decimal only where that is exact, and otherwise the bits of a `double`."""
    if _DECIMAL.fullmatch(text):
        return float(text)
    if bits := _DOUBLE_BITS.fullmatch(text):
        return float(struct.unpack(">d", bytes.fromhex(bits[1].zfill(16)))[0])
    return None


def _without_promises(text: str) -> str:
    return _STRING_OR_PROMISE.sub(lambda found: found[1] or "", text)


def _convention(keywords: str) -> str:
    return " ".join(_CONVENTION.findall(keywords))


def _number_in(operand: str) -> int:
    """As in `i64 4`."""
    return int(operand.split()[-1])


def _lanes(text: str) -> tuple[int, ...]:
    """The numbers in `<i32 1, i32 2>` or `splat (i32 1)`."""
    if not text.startswith(("<", "splat ")):
        return ()
    lanes = [lane.rpartition(" ")[2] for lane in text.removeprefix("splat ").strip("<>()").split(", ")]
    return tuple(map(int, lanes)) if all(map(_INTEGER.fullmatch, lanes)) else ()
