"""Reads MLIR's `llvm` dialect: each op says what it would after translation to LLVM IR."""

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, dictionary_text, entries, integers_in, symbol_name, text_of, verbatim
from mlirnb.ir.build import operands_of
from mlirnb.ir.llvm.layout import Layout
from mlirnb.ir.llvm.target import UnknownLayout
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import ancestors, children, definer
from mlirnb.semantics.llvm.attributes import CallSite, Header
from mlirnb.semantics.llvm.instruction import Atomicity, Literal, Variable
from mlirnb.semantics.llvm.readers.dialect_attributes import has_promise, without_promises
from mlirnb.semantics.llvm.readers.dialect_calls import read_call, read_header, read_intrinsic, read_linkage
from mlirnb.semantics.llvm.readers.dialect_types import (
    UNKNOWN_TYPE,
    inside,
    llvm_type,
    module_layout,
    scopes_in,
    type_tag,
)
from mlirnb.semantics.llvm.tbaa import TypeTag
from mlirnb.semantics.scopes import Scope, Scopes

METADATA = (
    "access_groups",
    "alias_scopes",
    "dereferenceable",
    "invariant",
    "invariantGroup",
    "noalias_scopes",
    "nontemporal",
    "tbaa",
)
"""The attributes of an access or call that become metadata, all of which may hold only where the op stands."""

_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
_ORDERINGS = {1: "unordered", 2: "monotonic", 4: "acquire", 5: "release", 6: "acq_rel", 7: "seq_cst"}
_UNIT_FLAGS = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}
_FLAG_BITS = {"overflowFlags": ("nsw", "nuw"), "noWrapFlags": ("inbounds", "nusw", "nuw")}
_ADDRESS_EXPRESSIONS = ("llvm.getelementptr", "llvm.addrspacecast", "llvm.bitcast", "llvm.ptrtoint", "llvm.inttoptr")
_DYNAMIC_INDEX = -(2**31)
_INTEGER = re.compile(r"(-?\d{1,98}) : (?:i\d+|index)")
_REAL = re.compile(r"(-?\d+\.\d+(?:[eE][-+]?\d+)?) : (f32|f64)")
_INTEGER_LANES = re.compile(r"dense<\[?(-?\d{1,98}(?:, -?\d{1,98})*)\]?> : (vector<\d+xi\d+>)")
_VALUE_LISTS = ("arg_attrs", "res_attrs")
_INTRINSIC_OP = "llvm.intr."


class _Scope(NamedTuple):
    """What a module declares. It holds its ops weakly, or it would keep the module alive."""

    functions: WeakValueDictionary[str | None, Operation]
    has_semantic_interposition: bool


class DialectReader:
    """The `Reader` of the `llvm` dialect, whose ops may stand among those of any other."""

    def __init__(self) -> None:
        self._scopes: WeakKeyDictionary[Operation, _Scope] = WeakKeyDictionary()

    def layout(self, op: Operation) -> Layout:
        for module in filter(_is_module, ancestors(op)):
            text = symbol_name(module, "llvm.data_layout") or ""
            specification = attribute_text(module, "dlti.dl_spec") or ""
            triple = symbol_name(module, "llvm.target_triple") or ""
            if text or specification or triple:
                return module_layout(text, specification, triple)
            if module.name != "builtin.module":
                return _DEVICE_LAYOUT
        return module_layout("", "", "")

    def operand_type(self, op: Operation, index: int) -> str:
        return llvm_type(text_of(operands_of(op)[index].type))

    def result_type(self, op: Operation) -> str:
        return llvm_type(text_of(op.results[0].type))

    def element_type(self, op: Operation) -> str:
        if op.name == "llvm.load":
            return self.result_type(op)
        if op.name == "llvm.store":
            return self.operand_type(op, 0)
        if op.name in ("llvm.atomicrmw", "llvm.cmpxchg"):
            return self.operand_type(op, 1)
        return llvm_type(attribute_text(op, "elem_type") or UNKNOWN_TYPE)

    def flags(self, op: Operation) -> set[str]:
        flags = set()
        for name, value in entries(_text(op)).items():
            if name in _UNIT_FLAGS:
                flags.add(_UNIT_FLAGS[name])
            elif name in _FLAG_BITS and value[0].isdigit():
                bits = int(value.partition(" ")[0])
                flags.update(flag for at, flag in enumerate(_FLAG_BITS[name]) if bits & (1 << at))
            elif name in ("fastmathFlags", "overflowFlags"):
                flags.update(split_list(inside(value)))
        return flags

    def predicate(self, op: Operation) -> str:
        predicates = _FLOAT_PREDICATES.split() if op.name == "llvm.fcmp" else _PREDICATES
        return predicates[integers_in(op, "predicate")[0]]

    def literal(self, op: Operation) -> Literal | None:
        if op.name == "llvm.mlir.constant":
            return _constant(attribute_text(op, "value") or "", text_of(op.results[0].type))
        if op.name == "llvm.mlir.zero":
            return Literal(integer=0)
        if op.name == "llvm.mlir.addressof" and (name := symbol_name(op, "global_name")):
            return Literal(address_of=name, symbols=(name,))
        return None

    def folded_symbols(self, op: Operation) -> Sequence[str]:
        symbols: list[str] = []
        pending, seen = list(operands_of(op)), set(operands_of(op))
        for value in pending:
            source = definer(value)
            if literal := self.literal(source):
                symbols += literal.symbols
            elif source.name in _ADDRESS_EXPRESSIONS and source.operands[0] not in seen:
                seen.add(source.operands[0])
                pending.append(source.operands[0])
        return symbols

    def indices(self, op: Operation) -> Sequence[SSAValue | int]:
        dynamic = iter(operands_of(op)[1:])
        listed = integers_in(op, "rawConstantIndices")
        return [next(dynamic) if index == _DYNAMIC_INDEX else index for index in listed]

    def alignment(self, op: Operation) -> int | None:
        return next(iter(integers_in(op, "alignment")), None)

    def atomicity(self, op: Operation) -> Atomicity:
        codes = (
            code for name in ("ordering", "success_ordering", "failure_ordering") for code in integers_in(op, name)
        )
        orderings = frozenset(_ORDERINGS.get(code, "seq_cst") for code in codes if code)
        return Atomicity(_has(op, "volatile_"), orderings)

    def type_tag(self, op: Operation) -> TypeTag | None:
        return type_tag(attribute_text(op, "tbaa") or "[]")

    def target(self, op: Operation) -> str:
        for module in filter(_is_module, ancestors(op)):
            if triple := symbol_name(module, "llvm.target_triple"):
                return triple
            if module.name != "builtin.module":
                return "gpu" if module.name == "gpu.module" else ""
        return ""

    def alias_scopes(self, op: Operation) -> Scopes | None:
        own, others = attribute_text(op, "alias_scopes"), attribute_text(op, "noalias_scopes")
        return Scopes(scopes_in(own or "[]"), scopes_in(others or "[]")) if own or others else None

    def declared_scopes(self, op: Operation) -> Sequence[Scope]:
        return scopes_in(f"[{attribute_text(op, 'scope') or ''}]")

    def is_invariant_load(self, op: Operation) -> bool:
        return _has(op, "invariant")

    def result_attributes(self, op: Operation) -> str:
        promise = entries(inside(attribute_text(op, "dereferenceable") or ""))
        if "bytes" not in promise:
            return ""
        name = "dereferenceable_or_null" if promise.get("mayBeNull") == "true" else "dereferenceable"
        return f"{name}({promise['bytes']})"

    def linkage(self, symbol: Operation) -> frozenset[str]:
        linkage = read_linkage(entries(_text(symbol)))
        return linkage | {"unnamed_addr"} if integers_in(symbol, "unnamed_addr") == (2,) else linkage

    def aliasee(self, symbol: Operation) -> str | None:
        if symbol.name != "llvm.mlir.alias":
            return None
        address = definer(children(symbol)[-1].operands[0])
        return symbol_name(address, "global_name") if address.name == "llvm.mlir.addressof" else None

    def variable(self, symbol: Operation) -> Variable | None:
        if symbol.name != "llvm.mlir.global":
            return None
        kind = llvm_type(attribute_text(symbol, "global_type") or UNKNOWN_TYPE)
        may_be_absent = "extern_weak" in (attribute_text(symbol, "linkage") or "")
        is_defined = _has(symbol, "value") or bool(children(symbol))
        return Variable(kind, self.alignment(symbol), _has(symbol, "constant"), may_be_absent, is_defined)

    def is_thread_local(self, symbol: Operation) -> bool:
        return _has(symbol, "thread_local_")

    def header(self, function: Operation) -> Header:
        return read_header(_text(function))

    def caller(self, op: Operation) -> Header:
        """Another dialect's function hands its attributes on when it is lowered."""
        function = next((outer for outer in ancestors(op) if _has(outer, "function_type")), None)
        return read_header(_text(function) if function else "")

    def call_site(self, op: Operation) -> CallSite:
        operands = tuple(text_of(operand.type) for operand in operands_of(op))
        result = text_of(op.results[0].type) if op.results else "void"
        if op.name.startswith(_INTRINSIC_OP):
            return read_intrinsic(op.name.removeprefix(_INTRINSIC_OP), _text(op), operands, result)
        name = symbol_name(op, "intrin" if op.name == "llvm.call_intrinsic" else "callee")
        callee = self._scope(op).functions.get(name) if name else None
        return read_call(name, _text(callee) if callee else None, _text(op), operands, result)

    def has_semantic_interposition(self, op: Operation) -> bool:
        return self._scope(op).has_semantic_interposition

    def makes_promises(self, op: Operation) -> bool:
        if any(_has(op, name) for name in METADATA):
            return True
        return any(has_promise(attribute_text(op, name) or "[]") for name in _VALUE_LISTS)

    def drop_promises(self, op: Operation) -> None:
        for attributes in (op.properties, op.attributes):
            for name in METADATA:
                if name in entries(dictionary_text(attributes)):
                    del attributes[name]
            for name in _VALUE_LISTS:
                listed = entries(dictionary_text(attributes)).get(name, "[]")
                if has_promise(listed):
                    attributes[name] = verbatim(without_promises(listed))

    def _scope(self, op: Operation) -> _Scope:
        module = next(filter(_is_module, ancestors(op)), op)
        if module not in self._scopes:
            ops = children(module)
            functions = WeakValueDictionary({symbol_name(child): child for child in ops if child.name == "llvm.func"})
            flags = " ".join(_text(child) for child in ops if child.name == "llvm.module_flags")
            self._scopes[module] = _Scope(functions, '"SemanticInterposition", 1' in flags)
        return self._scopes[module]


_DEVICE_LAYOUT = UnknownLayout({})
"""For a `gpu.module` or the like that does not say what it is compiled for."""


def _is_module(op: Operation) -> bool:
    return op.name.endswith("module")


def _has(op: Operation, name: str) -> bool:
    return attribute_text(op, name) is not None


def _text(op: Operation) -> str:
    """All of the op's properties and attributes, as the text of one dictionary."""
    properties, attributes = dictionary_text(op.properties), dictionary_text(op.attributes)
    if properties and attributes:
        return f"{properties}, {attributes}"
    return properties or attributes


def _rounded_to_single(number: float) -> float:
    """MLIR prints only as many digits as tell an `f32` from its neighbours."""
    return float(struct.unpack("f", struct.pack("f", number))[0])


def _constant(value: str, kind: str) -> Literal:
    """The value's type may differ from the result's. A number is then sign-extended or truncated."""
    if value in ("true", "false") and kind == "i1":
        return Literal(integer=int(value == "true"))
    if number := _INTEGER.fullmatch(value):
        return Literal(integer=int(number[1]))
    if (real := _REAL.fullmatch(value)) and real[2] == kind:
        return Literal(real=_rounded_to_single(float(real[1])) if kind == "f32" else float(real[1]))
    if (lanes := _INTEGER_LANES.fullmatch(value)) and lanes[2] == kind:
        return Literal(lanes=tuple(map(int, lanes[1].split(", "))))
    return Literal(may_be_poison="#llvm.undef" in value or "#llvm.poison" in value)
