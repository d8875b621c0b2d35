"""Matches the pointers that two calls leave behind. Addresses mean nothing: what counts is what they lead to."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlirnb.engines.runner import POINTER_SIZE, Link, Memory
from mlirnb.ir.message import counted
from mlirnb.pipeline.run import Array
from mlirnb.questions.execution.types import BYTE, Scalar

Root = tuple[str, int | str]
"""`result` or `argument` and its position, or `address` and the name of a global variable."""


@dataclass(frozen=True)
class Pointers:
    """The results, arguments and variables that may hold pointers after a call, and the objects that those lead to."""

    roots: Mapping[Root, Memory] = field(default_factory=dict)
    objects: Sequence[Memory] = ()
    element: Scalar = BYTE
    """A guess at what the objects hold."""
    arguments: Mapping[int, int] = field(default_factory=dict)
    """Where each `ptr` argument starts in the arguments' memory, by its position."""


class Stray(NamedTuple):
    """A pointer that leads somewhere else than in the first stage."""

    subject: str
    expected: str
    actual: str


class Matching:
    """Walks the memory of two calls side by side. It gives that of `other`, with the addresses of `first` in it."""

    def __init__(self, first: Pointers, other: Pointers, names: Mapping[Root, str]) -> None:
        self.roots: dict[Root, bytes] = {}
        self.objects: dict[int, tuple[str, Array]] = {}
        """A name and the elements for each, by its number in `first`."""
        self.strays: list[Stray] = []
        self._arguments = {start: names["argument", number] for number, start in first.arguments.items()}
        self._pending: deque[tuple[int, int, str, str]] = deque()
        self._partners: dict[int, int] = {}
        for root, memory in first.roots.items():
            if root not in other.roots:
                continue
            if root[0] == "address":
                name = f"@{root[1]}"
                self._match(memory, other.roots[root], name, f"the memory of {name}", is_pointer=True)
            elif root in names:
                name, is_result = names[root], root[0] == "result"
                behind = f"the memory behind {name}" if is_result else f"memory that {name} leads to"
                self.roots[root] = self._match(memory, other.roots[root], name, behind, is_pointer=is_result)
            else:
                continue
            self._match_pending(first, other, name)

    def _match_pending(self, first: Pointers, other: Pointers, name: str) -> None:
        while self._pending:
            own, theirs, pointer, subject = self._pending.popleft()
            if own not in self.objects:
                self._partners[own] = theirs
                data = self._match(first.objects[own], other.objects[theirs], subject, f"memory that {name} leads to")
                self.objects[own] = subject, _elements(data, first.element)
            elif other.objects[theirs].data != other.objects[self._partners[own]].data:  # a constant may be copied
                self.strays.append(Stray(pointer, f"one in {self.objects[own][0]}", "an address in another object"))

    def _match(self, first: Memory, other: Memory, name: str, behind: str, is_pointer: bool = False) -> bytes:
        """Gives the bytes of `other`, but those of `first` where that is undefined, or at a pointer or a NaN."""
        if len(first.data) != len(other.data):
            return other.data
        undefined = np.frombuffer(first.undefined.ljust(len(first.data), b"\0"), "bool")
        kept = undefined | _both_nan(first.data, other.data)
        for at in sorted({*first.links, *other.links}):
            word = slice(at, at + POINTER_SIZE)
            kept[word] = True
            expected, actual = first.links.get(at), other.links.get(at)
            if undefined[word].any() or (expected and expected.target == "elsewhere"):
                continue
            pointer = name if is_pointer else f"the pointer at byte {at} of {name}"
            if expected and actual and isinstance(expected.target, int) and isinstance(actual.target, int):
                self._pending.append((expected.target, actual.target, pointer, behind))
            before, after = self._describe(expected, first.data[word]), self._describe(actual, other.data[word])
            if before != after and first.data[word] != other.data[word]:
                self.strays.append(Stray(pointer, before, after))
        return np.where(kept, np.frombuffer(first.data, "uint8"), np.frombuffer(other.data, "uint8")).tobytes()

    def _describe(self, link: Link | None, word: bytes) -> str:
        if not any(word):
            return "null"
        if not link or link.target == "elsewhere":
            return "no object's address"
        offset, holder = link.offset, "an object"
        if link.target == "arguments" and self._arguments:
            start = min(self._arguments, key=lambda start: (start > link.offset, abs(link.offset - start)))
            offset, holder = offset - start, self._arguments[start]
        return f"{counted(offset, 'byte')} into {holder}" if offset else f"the start of {holder}"


def _both_nan(first: bytes, other: bytes) -> NDArray[np.bool_]:
    """The bytes of floats that are a NaN in both, whatever type the memory is read as.

    One must be the NaN that arithmetic gives, of either sign. Other such bits are more likely a negative integer.
    """
    marks = np.zeros(len(first), "bool")
    for size in (4, 8):
        own, theirs = (np.frombuffer(data, f"f{size}", len(data) // size) for data in (first, other))
        usual = np.array([np.nan, -np.nan], own.dtype).view(f"u{size}")
        is_usual = np.isin(own.view(usual.dtype), usual) | np.isin(theirs.view(usual.dtype), usual)
        marks[: own.nbytes] |= np.repeat(np.isnan(own) & np.isnan(theirs) & is_usual, size)
    return marks


def _elements(data: bytes, element: Scalar) -> Array:
    padding = bytes(-len(data) % element.stored.itemsize)
    return element.decode(np.frombuffer(data + padding, element.stored))
