"""The words in which ops describe memory: effects, roots and views."""

from collections.abc import Callable, Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol, TypeAlias

from xdsl.ir import Operation, SSAValue

from mlirnb.semantics.linear import Linear

Box: TypeAlias = tuple[Linear, ...]
"""Part of a buffer: the indices in each dimension, or for a pointer the byte offsets."""


class Facts(Protocol):
    """What a description may ask of the analyses."""

    trusts_no_wrap: bool
    """Whether integers are taken not to wrap where the IR says so. That holds only for code that really runs."""

    def integer(self, value: SSAValue) -> Linear:
        """The value, read as a signed number."""

    def symbol(self, user: Operation, name: str | None) -> Operation | None:
        """The function or global that `name` means where `user` stands."""


class Kind(StrEnum):
    """What an effect does to memory."""

    READ = auto()
    WRITE = auto()
    ALLOCATE = auto()
    FREE = auto()


class Storage(Enum):
    """Where the memory of a root comes from."""

    HEAP = auto()
    STACK = auto()
    GLOBAL = auto()
    ARGUMENT = auto()
    UNKNOWN = auto()
    """Any memory whose address code elsewhere can have."""
    ANY = auto()
    """Even memory whose address never leaves its function."""
    HIDDEN = auto()
    """State that the IR has no address for, such as an output stream."""

    __hash__ = object.__hash__  # an enum's own is written in Python, and roots are hashed often


class Root(NamedTuple):
    """A piece of memory that is no view of another."""

    storage: Storage
    subject: SSAValue | str | None = None
    """The value that introduces it, or a global's name."""
    shape: tuple[int | None, ...] | None = None
    """How much of it is surely there, in the units of a `Box`."""
    alignment: int = 1
    exclusive: bool = False
    """An argument that nothing else overlaps."""
    constant: bool = False
    """Nothing changes it. For an argument, that is so while its function runs."""
    is_copy: bool = False
    """An argument that points at a copy of what the caller passed."""
    capacity: int | None = None
    """How many bytes it has at most."""
    space: "Tag | None" = None
    """For a global: the GPU's memory space that it is in. Any other root's type says so."""


VISIBLE, EVERYTHING, HIDDEN = Root(Storage.UNKNOWN), Root(Storage.ANY), Root(Storage.HIDDEN)
ERRNO = Root(Storage.UNKNOWN, capacity=4)
"""C's `errno`: an `int` that any pointer may reach, but that is no function's own memory."""


class Dereferenceable(NamedTuple):
    """A promise about the memory behind a pointer, from the moment that the pointer is made."""

    size: int
    """In bytes."""
    alignment: int
    may_be_null: bool = False
    """If so, the promise holds only where the pointer is not."""


class View(NamedTuple):
    """Another name for memory of `base`."""

    base: SSAValue
    lift: Callable[[Box], Box | None] | None = None
    """Turns a part of the view into that part of the base. By default they are the same."""
    contained: bool = True
    """Whether it stays inside the base's bounds where `lift` gives no answer."""


class Choice(NamedTuple):
    """One of several values, as control flow or a condition decides."""

    options: Sequence[SSAValue]


Provenance: TypeAlias = Root | View | Choice


class Tag(Protocol):
    """A promise, such as a TBAA tag, that sets accesses apart whatever their addresses."""

    def apart_from(self, other: "Tag") -> str | None:
        """The reason why accesses with these tags never overlap."""


class Effect(NamedTuple):
    """One thing that an op does to one piece of memory."""

    kind: Kind
    target: SSAValue | Root
    extent: Callable[[Facts], Box | None] | None = None
    """The part of the target: by default all of it; if this gives `None`, anywhere in its root."""
    alignment: int = 1
    tag: Tag | None = None
    certain: bool = True
    """False where the op only may do this: a call by its attributes, a store by its mask."""
    size: int = 0
    """How many bytes it covers at least, all in one piece of memory."""
    immutable_by: str | None = None
    """For a read: the mark by which the op promises that this memory never changes."""


def unknown_lift(box: Box) -> None:
    """The `lift` of a view whose indices cannot be turned into those of its base."""


def anywhere(facts: Facts) -> None:
    """The extent of an effect that may be anywhere in its target's root."""


def touches(*roots: Root) -> list[Effect]:
    """The effects of an op that may do anything to these roots."""
    return [Effect(kind, root, certain=False) for root in roots for kind in (Kind.READ, Kind.WRITE, Kind.FREE)]
