"""What the models may ask about an instruction, whichever notation it is written in.

Types, flags and attributes are always spelt as in LLVM IR: `[4 x double]`, `nsw`, `dereferenceable(8)`.
A reader that does not understand something gives the answer that promises least: a type without a size, no tag,
or an attribute that no model knows, which keeps its op from being speculated.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.llvm.layout import Layout
from mlirnb.semantics.llvm.attributes import CallSite, Header
from mlirnb.semantics.llvm.tbaa import TypeTag
from mlirnb.semantics.scopes import Scope, Scopes


class Literal(NamedTuple):
    """A constant."""

    may_be_poison: bool = False
    integer: int | None = None
    real: float | None = None
    """For a `float` or a `double`."""
    lanes: tuple[int, ...] = ()
    """For a vector whose elements are all known integers: those. A splat has one."""
    address_of: str | None = None
    """The symbol whose address it is."""
    symbols: tuple[str, ...] = ()
    """All those that it mentions."""


class Variable(NamedTuple):
    """A global variable."""

    type: str
    alignment: int | None
    is_constant: bool
    may_be_absent: bool
    """It is `extern_weak`, so its address may be null."""
    is_defined: bool
    """It has an initializer here."""


class Atomicity(NamedTuple):
    """How a load, store or atomic update is ordered against others."""

    is_volatile: bool
    orderings: frozenset[str]
    """Such as `acquire`. A plain access has none, and a `cmpxchg` may have two."""


class Reader(Protocol):
    """Reads the instructions of one notation."""

    def layout(self, op: Operation) -> Layout:
        """The data layout that the op runs under."""

    def operand_type(self, op: Operation, index: int) -> str: ...

    def result_type(self, op: Operation) -> str: ...

    def element_type(self, op: Operation) -> str:
        """The type that it allocates, indexes into, loads, stores or updates."""

    def flags(self, op: Operation) -> set[str]:
        """Such as `nsw`, `inbounds` and `nnan`."""

    def predicate(self, op: Operation) -> str:
        """Of an `icmp` or an `fcmp`."""

    def literal(self, op: Operation) -> Literal | None:
        """`None` if the op is no constant."""

    def folded_symbols(self, op: Operation) -> Sequence[str]:
        """Those whose addresses are operands now, but become constants that the op computes anew in LLVM IR."""

    def indices(self, op: Operation) -> Sequence[SSAValue | int]:
        """Of a `getelementptr`."""

    def alignment(self, op: Operation) -> int | None:
        """That which an `alloca` or an access states. Without one, it has that of its type."""

    def atomicity(self, op: Operation) -> Atomicity: ...

    def type_tag(self, op: Operation) -> TypeTag | None: ...

    def target(self, op: Operation) -> str:
        """The triple, `gpu` for code that is only known to be for some GPU, or else nothing."""

    def alias_scopes(self, op: Operation) -> Scopes | None: ...

    def declared_scopes(self, op: Operation) -> Sequence[Scope]:
        """For a call of `llvm.experimental.noalias.scope.decl`."""

    def is_invariant_load(self, op: Operation) -> bool: ...

    def result_attributes(self, op: Operation) -> str:
        """What the metadata of a `load` or `inttoptr` says of its result, spelt as attributes."""

    def linkage(self, symbol: Operation) -> frozenset[str]:
        """Of a variable or an alias, with its visibility, `dso_local` and `unnamed_addr`."""

    def aliasee(self, symbol: Operation) -> str | None:
        """For an alias of a whole symbol: its name."""

    def variable(self, symbol: Operation) -> Variable | None:
        """`None` for an alias or a function."""

    def is_thread_local(self, symbol: Operation) -> bool: ...

    def header(self, function: Operation) -> Header: ...

    def caller(self, op: Operation) -> Header:
        """The header of the function that the op is in."""

    def call_site(self, op: Operation) -> CallSite: ...

    def has_semantic_interposition(self, op: Operation) -> bool:
        """Whether the dynamic linker may replace any function of the op's module that is not local to its library."""

    def makes_promises(self, op: Operation) -> bool:
        """Whether an access or call has metadata or attributes that make it undefined where they do not hold."""

    def drop_promises(self, op: Operation) -> None: ...
