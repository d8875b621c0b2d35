"""The source's types, as debug info describes them. Sizes and offsets are in bytes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from mlirnb.ir.llvm.context import ModuleContext
from mlirnb.ir.llvm.metadata import Metadata, Node

_TRANSPARENT = {f"DW_TAG_{tag}" for tag in ("typedef", "const_type", "volatile_type", "restrict_type", "atomic_type")}
_REFERENCES = ("DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")
_RUST_LIBRARY = ("core", "alloc", "std")
_RUST_SLICES = ("&[", "&mut [", "*const [", "*mut [", "alloc::boxed::Box<[")
_MAX_DEPTH = 64


class Member(NamedTuple):
    """A field of a struct, or a base class, which has no name."""

    name: str
    offset: int
    size: int
    type: "DebugType"


@dataclass(frozen=True)
class DebugType:
    """A type without its typedefs and qualifiers. One that is not known has no tag and no size."""

    context: ModuleContext
    reference: str
    indexed: int = 0
    """How many dimensions of an array have been indexed to get this type."""

    @staticmethod
    def of(context: ModuleContext, reference: str) -> "DebugType":
        for _ in range(_MAX_DEPTH):
            node = context.metadata.node(reference)
            if node.field("tag") not in _TRANSPARENT:
                break
            reference = node.field("baseType")
        return DebugType(context, reference)

    @property
    def _metadata(self) -> Metadata:
        return self.context.metadata

    @property
    def _node(self) -> Node:
        return self._metadata.node(self.reference)

    @property
    def name(self) -> str:
        return self._node.string("name")

    @property
    def is_reference(self) -> bool:
        return self._node.field("tag") in _REFERENCES

    @property
    def is_pointer(self) -> bool:
        """References are pointers too."""
        return self.is_reference or self._node.field("tag") == "DW_TAG_pointer_type"

    @property
    def is_array(self) -> bool:
        return self._node.field("tag") == "DW_TAG_array_type"

    @property
    def is_struct(self) -> bool:
        return self._node.field("tag") in ("DW_TAG_structure_type", "DW_TAG_class_type")

    @property
    def is_rust_slice(self) -> bool:
        return self.is_struct and self.name.startswith(_RUST_SLICES)

    @property
    def is_library(self) -> bool:
        if place := self.context.locations.place(self.reference):
            return place.is_library
        # rustc gives a type no file.
        scopes = scope_names(self._metadata, self._node)
        return self.is_rust_slice or (bool(scopes) and scopes[0] in _RUST_LIBRARY)

    @property
    def size(self) -> int:
        """0 if it is not fixed, or not known."""
        if not (self.is_array and self.indexed):
            return self._node.number("size") // 8
        return self._dimensions[self.indexed].number("count") * self.element.size

    @property
    def _dimensions(self) -> list[Node]:
        return [self._metadata.node(subrange) for subrange in self._metadata.operands(self._node.field("elements"))]

    @property
    def element(self) -> "DebugType":
        """What a pointer points at, or what one index into an array gives."""
        if self.is_array and self.indexed + 1 < min(len(self._dimensions), _MAX_DEPTH):
            return replace(self, indexed=self.indexed + 1)
        return DebugType.of(self.context, self._node.field("baseType"))

    @property
    def template_argument(self) -> "DebugType | None":
        """The first one: `float` in `vector<float>`."""
        for parameter in self._metadata.operands(self._node.field("templateParams"))[:1]:
            return DebugType.of(self.context, self._metadata.node(parameter).field("type"))
        # Of a class that another file defines, clang gives only the name.
        written = self.name.partition("<")[2].partition(",")[0]
        basic = self._metadata.basic_types.get(written)
        return DebugType(self.context, basic) if basic else None

    @property
    def members(self) -> list[Member]:
        """Those that have whole bytes of their own at a fixed place, and that the source can name."""
        known = self.context.members
        if self.reference not in known:
            known[self.reference] = self._read_members()
        return known[self.reference]

    def _read_members(self) -> list[Member]:
        members = []
        for node in map(self._metadata.node, self._metadata.operands(self._node.field("elements"))):
            flags = node.field("flags")
            if node.field("tag") not in ("DW_TAG_member", "DW_TAG_inheritance"):
                continue
            if any(flag in flags for flag in ("StaticMember", "BitField", "Virtual", "Artificial")):
                continue
            kind = DebugType.of(self.context, node.field("baseType"))
            size = node.number("size") // 8 or kind.size
            members.append(Member(node.string("name"), node.number("offset") // 8, size, kind))
        return members


def scope_names(metadata: Metadata, node: Node) -> list[str]:
    """The namespaces, classes and modules around a declaration, from the outside in. One may have no name."""
    names: list[str] = []
    scope = metadata.node(node.field("scope"))
    while scope.kind not in ("", "DIFile", "DICompileUnit") and len(names) < _MAX_DEPTH:
        names.append(scope.string("name"))
        scope = metadata.node(scope.field("scope"))
    return names[::-1]
