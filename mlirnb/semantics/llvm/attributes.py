"""What the attributes of a function and of a call say.

An attribute on either holds for the call. Only the attributes listed here are known to leave a function safe to call
where it was not called before; any other keeps the call where it is.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from mlirnb.semantics.linear import Linear
from mlirnb.semantics.memory import Dereferenceable, Kind

_ATTRIBUTE = re.compile(r'"([^"]*)"(?:="([^"]*)")?|([a-z_]\w*)(?:\((?:[^()]|\([^()]*\))*\))?')
_STRING = re.compile(r'"[^"]*"')
_MEMORY = re.compile(r"\bmemory\(([^)]*)\)")
_DEREFERENCEABLE = re.compile(r"\bdereferenceable\((\d+)\)")
_DEREFERENCEABLE_OR_NULL = re.compile(r"\bdereferenceable_or_null\((\d+)\)")
_RANGE = re.compile(r"\brange\(i\d+ (-?\d{1,98}), (-?\d{1,98})\)")
_ALLOCATED_SIZE = re.compile(r"\ballocsize\((\d+)(?:, ?(\d+))?\)")
_REPLACEABLE = frozenset({"weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally", "common"})
_LOCAL = frozenset({"dso_local", "internal", "private", "hidden", "protected"})
_BLOCK_INTRINSIC = re.compile(r"llvm\.mem(?:cpy|move|set)\.(?:inline\.)?p")
# A body that cannot trap and touches no memory keeps all of these.
_FUNCTION_WORDS = """alwaysinline builtin cold hot inlinehint local_unnamed_addr memory minsize mustprogress nobuiltin
nocallback nofree noinline nomerge nonlazybind norecurse noredzone nosync nounwind optnone optsize speculatable ssp
sspreq sspstrong unnamed_addr uwtable willreturn"""
# Breaking one of these makes a value poison, which is not yet undefined behaviour.
_VALUE_WORDS = """align captures immarg inreg noalias nofpclass nofree nonnull range readnone readonly returned signext
writeonly zeroext"""
_ON_FUNCTIONS, _ON_VALUES = frozenset(_FUNCTION_WORDS.split()), frozenset(_VALUE_WORDS.split())
# These tune the code without changing which machines can run it.
_TUNING = frozenset({"frame-pointer", "min-legal-vector-width", "stack-protector-buffer-size", "tune-cpu"})

PROMISES = frozenset({"noundef", "dereferenceable", "dereferenceable_or_null"})
"""The attributes of a value that make a call undefined if they are broken. A call can drop its own."""
READ_WRITE = frozenset({Kind.READ, Kind.WRITE})
OTHER_MEMORY = ("", "errnomem")
"""The locations in `memory(...)` that the caller can reach, apart from the arguments. The default has no name."""

_KINDS: dict[str, frozenset[Kind]] = {
    "none": frozenset(),
    "read": frozenset({Kind.READ}),
    "write": frozenset({Kind.WRITE}),
    "readwrite": READ_WRITE,
}
_ON_ARGUMENT = {"readnone": "none", "readonly": "read", "writeonly": "write"}


def words_in(attributes: str) -> list[str]:
    """The names of the attributes that are keywords, not strings."""
    return [found[3] for found in _ATTRIBUTE.finditer(attributes) if found[3]]


def strings_in(attributes: str) -> dict[str, str]:
    return {found[1]: found[2] or "" for found in _ATTRIBUTE.finditer(attributes) if found[1]}


def alignment_in(attributes: str) -> int | None:
    found = re.search(r"\balign (\d+)", attributes)
    return int(found[1]) if found else None


def dereferenceable_in(attributes: str) -> Dereferenceable | None:
    """Either form makes a poison pointer undefined behaviour, so `align` and `nonnull` hold for sure beside it."""
    sure, or_null = _DEREFERENCEABLE.search(attributes), _DEREFERENCEABLE_OR_NULL.search(attributes)
    if not sure and not or_null:
        return None
    size = max(int(found[1]) for found in (sure, or_null) if found)
    if sure and "nonnull" not in attributes.split():
        size = int(sure[1])  # in some address spaces null can be dereferenced
    may_be_null = not sure and "nonnull" not in attributes.split()
    return Dereferenceable(size, alignment_in(attributes) or 1, may_be_null)


def range_in(attributes: str) -> Linear | None:
    """What `range` says of an integer, unless that range wraps round as signed numbers."""
    found = _RANGE.search(attributes)
    if not found or int(found[1]) >= int(found[2]):
        return None
    return Linear.between(int(found[1]), int(found[2]) - 1)


def is_replaceable(linkage: frozenset[str], has_semantic_interposition: bool) -> bool:
    """Whether a linker may pick another definition of a symbol."""
    if has_semantic_interposition and not linkage & _LOCAL:
        return True
    return bool(linkage & _REPLACEABLE)


class Passed(NamedTuple):
    """A parameter, an argument or a result."""

    type: str
    attributes: str = ""


@dataclass(frozen=True)
class Header:
    """All of a function but its name and body."""

    result: Passed
    parameters: tuple[Passed, ...]
    attributes: str
    is_variadic: bool = False
    convention: str = ""
    """Empty for C's."""
    linkage: frozenset[str] = frozenset()
    """With its visibility and `dso_local`."""

    @cached_property
    def words(self) -> list[str]:
        return words_in(self.attributes)

    @cached_property
    def parameter_words(self) -> list[str]:
        return [word for parameter in self.parameters for word in words_in(parameter.attributes)]

    def unconsidered_attribute(self) -> str | None:
        on_result = [word for word in words_in(self.result.attributes) if word in PROMISES]
        return _first_unconsidered(self.words, on_result + self.parameter_words)

    def unmet_requirement(self, caller: "Header") -> str | None:
        """A string attribute that the caller lacks, so that its machine may not be able to run this function."""
        granted = strings_in(caller.attributes)
        for name, value in strings_in(self.attributes).items():
            if name == "target-features":
                needed = {feature for feature in value.split(",") if feature.startswith("+")}
                if not needed <= set(granted.get(name, "").split(",")):
                    return name
            elif name not in _TUNING and granted.get(name) != value:
                return name
        return None


@dataclass(frozen=True)
class CallSite:
    """A call, and what its own attributes and its callee's say together."""

    name: str | None
    """The callee's, for a direct call."""
    callee: Header | None
    own: Header
    """The types, convention and attributes that the call itself states."""
    first_argument: int
    """Its position among the operands. The other arguments follow it."""
    has_bundles: bool = False
    """Operand bundles may do anything, whatever the attributes say."""
    is_assembly_with_effects: bool = False
    is_volatile: bool = False
    fixed_length: int | None = None
    """For an intrinsic whose number of bytes is no operand."""

    @cached_property
    def _keywords(self) -> tuple[str, ...]:
        """Those of the call, and those of its callee."""
        return tuple(_without_strings(header.attributes) for header in (self.own, self.callee) if header)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(" ".join(self._keywords).split())

    @cached_property
    def arguments(self) -> list[Passed]:
        """Each with its own attributes and those of its parameter."""
        arguments = list(self.own.parameters)
        declared = self.callee.parameters if self.callee else ()
        for at, (argument, parameter) in enumerate(zip(arguments, declared, strict=False)):
            arguments[at] = Passed(argument.type, f"{argument.attributes} {parameter.attributes}")
        return arguments

    @cached_property
    def result_attributes(self) -> str:
        return " ".join(header.result.attributes for header in (self.own, self.callee) if header)

    @cached_property
    def returned(self) -> int | None:
        """The position of the pointer argument that is also the result."""
        if self.is_thread_local_address:
            return 0
        for at, argument in enumerate(self.arguments):
            if "returned" in argument.attributes.split() and argument.type == self.own.result.type:
                return at if argument.type.startswith("ptr") else None
        return None

    @cached_property
    def size_arguments(self) -> list[int]:
        """By `allocsize`: the positions of the arguments whose product is the size of the memory that it returns."""
        found = _ALLOCATED_SIZE.search(" ".join(self._keywords))
        return [int(position) for position in found.groups() if position] if found else []

    @property
    def is_thread_local_address(self) -> bool:
        return self.name_starts_with("llvm.threadlocal.address")

    @property
    def is_invariant_start(self) -> bool:
        return self.name_starts_with("llvm.invariant.start")

    @property
    def is_scope_declaration(self) -> bool:
        return self.name_starts_with("llvm.experimental.noalias.scope.decl")

    @property
    def is_guard(self) -> bool:
        """A guard does nothing, or else leaves the function for good, to code that may read any memory."""
        return self.name == "llvm.experimental.guard"

    def name_starts_with(self, *prefixes: str) -> bool:
        return self.name is not None and self.name.startswith(prefixes)

    def memory(self, *locations: str) -> frozenset[Kind]:
        """What it may do to any of the locations that `memory(...)` can name."""
        if self.is_guard:
            return _KINDS["read"]
        return READ_WRITE if self.has_bundles else _allowed_at(locations, self._keywords)

    def kinds_through(self, argument: Passed) -> frozenset[Kind]:
        """What it may do through a pointer argument."""
        if "byval(" in argument.attributes:
            return _KINDS["read"]
        words = argument.attributes.split()
        for word, limit in _ON_ARGUMENT.items():
            if word in words:
                return self.memory("argmem") & _KINDS[limit]
        return self.memory("argmem")

    @cached_property
    def may_acquire(self) -> bool:
        """To LLVM an acquire both reads and writes its flag, so `memory(argmem: readwrite)` may hide one."""
        if "nosync" in self.words or any("allockind(" in keywords for keywords in self._keywords):
            return False
        pointers = (argument for argument in self.arguments if argument.type.startswith("ptr"))
        return any(self.kinds_through(pointer) == READ_WRITE for pointer in pointers)

    @cached_property
    def may_free(self) -> bool:
        """Many intrinsics lack `nofree`, but only one that can run other code frees, as `llvm.coro.destroy` does."""
        if "nofree" in self.words:
            return False
        return not self.name_starts_with("llvm.") or Kind.WRITE in self.memory("")

    @cached_property
    def is_barrier(self) -> bool:
        return "convergent" in self.words and "nosync" not in self.words and bool(self.memory(*OTHER_MEMORY))

    @cached_property
    def is_allocator(self) -> bool:
        return "noalias" in self.result_attributes.split()

    @cached_property
    def is_block_intrinsic(self) -> bool:
        """Whether it is a `memcpy`, `memmove` or `memset`, whose third argument is a number of bytes."""
        return is_block_intrinsic(self.name)

    def disagrees_with(self, callee: Header) -> bool:
        """Whether the call's types or calling convention differ from its callee's, which is undefined."""
        declared = [parameter.type for parameter in callee.parameters]
        passed = [argument.type for argument in self.own.parameters]
        if callee.is_variadic:
            del passed[len(declared) :]
        if passed != declared or self.own.result.type != callee.result.type:
            return True
        return self.own.convention != callee.convention

    def unconsidered_attribute(self, callee: Header) -> str | None:
        """The call's own promises can be dropped, but not those on its callee's parameters."""
        on_arguments = [word for word in self.own.parameter_words if word not in PROMISES]
        return _first_unconsidered(self.own.words, on_arguments + callee.parameter_words)


def is_block_intrinsic(name: str | None) -> bool:
    return name is not None and _BLOCK_INTRINSIC.match(name) is not None


@lru_cache(maxsize=1024)
def _without_strings(attributes: str) -> str:
    """A string may hold any text, even that of a keyword."""
    return _STRING.sub("", attributes)


@lru_cache(maxsize=1024)
def _allowed_at(locations: tuple[str, ...], lists: tuple[str, ...]) -> frozenset[Kind]:
    """What each of the lists of attributes allows at any of the locations."""
    allowed = READ_WRITE
    for keywords in lists:
        if found := _MEMORY.search(keywords):
            allowed &= _kinds_at(locations, found[1])
    return allowed


def _kinds_at(locations: tuple[str, ...], memory: str) -> set[Kind]:
    """What a list such as `read, argmem: write` allows at any of the locations."""
    listed = {"": "none"}
    for item in memory.split(", "):
        location, _, kinds = item.rpartition(": ")
        listed[location] = kinds
    return {kind for location in locations for kind in _KINDS[listed.get(location, listed[""])]}


def _first_unconsidered(on_function: list[str], on_values: list[str]) -> str | None:
    unknown = [word for word in on_function if word not in _ON_FUNCTIONS]
    unknown += [word for word in on_values if word not in _ON_VALUES]
    return unknown[0] if unknown else None
