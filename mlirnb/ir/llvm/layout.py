"""Sizes and offsets of LLVM types under a data layout."""

import re
from functools import lru_cache
from typing import NamedTuple

from mlirnb.ir.llvm.syntax import address_space
from mlirnb.ir.syntax import split_list

_DEFAULTS = "i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0-p:64:64"
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}
_SEQUENCE = re.compile(r"[\[<](\d+) x (.*)[\]>]")


class Measure(NamedTuple):
    """In bytes."""

    stored: int
    alignment: int
    offsets: tuple[int, ...] = ()
    """Of a struct's fields."""

    @property
    def allocated(self) -> int:
        return _aligned(self.stored, self.alignment)


def _aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def primitive_bits(kind: str) -> int:
    """As LLVM's `getPrimitiveSizeInBits`: zero for pointers and aggregates."""
    if kind.startswith("<") and (found := _SEQUENCE.fullmatch(kind)):
        return int(found[1]) * primitive_bits(found[2])
    if kind.startswith("i") and kind[1:].isdigit():
        return int(kind[1:])
    return _FLOAT_BITS.get(kind, 0)


class Layout:
    """A data layout string, with the module's named types. What the string leaves out is as in LLVM's defaults."""

    def __init__(self, text: str, types: dict[str, str]) -> None:
        self.text, self.types = text, types
        self._rules: dict[tuple[str, int], list[int]] = {}
        for letter, size, numbers in re.findall(
            r"(?:^|-)([ifvap])[ue]*(\d*)(?:\(\w+\))?:([\d:]+)", f"{_DEFAULTS}-{text}"
        ):
            self._rules[letter, int(size or 0)] = [int(number) for number in numbers.split(":") if number]
        self._measures: dict[str, Measure | None] = {}

    @property
    def is_default(self) -> bool:
        """Whether it gives each type the size and alignment that no layout at all would."""
        defaults = Layout("", {})
        if self._rules.keys() != defaults._rules.keys() or self.index_bits("ptr") != defaults.index_bits("ptr"):
            return False
        return all(self._rules[key][: len(rule)] == rule for key, rule in defaults._rules.items())

    def greatest_alignment(self, kind: str) -> int:
        """The most that an access of the type can need, if it states no alignment."""
        measure = self.measure(kind)
        return measure.alignment if measure else 1

    def _pointer(self, kind: str) -> list[int]:
        return self._rules.get(("p", address_space(kind) or 0)) or self._rules["p", 0]

    def index_bits(self, pointer: str) -> int:
        rule = self._pointer(pointer)
        return rule[3] if len(rule) > 3 else rule[0]

    def fields(self, kind: str) -> list[str] | None:
        return _fields_of(self.types.get(kind, kind))

    def member(self, kind: str, index: int) -> str:
        fields, sequence = self.fields(kind), _SEQUENCE.fullmatch(self.types.get(kind, kind))
        if fields:
            return fields[index]
        return sequence[2] if sequence else "void"

    def measure(self, kind: str) -> Measure | None:
        """`None` for a type without a fixed size."""
        if kind not in self._measures:
            try:
                self._measures[kind] = self._measure(self.types.get(kind, kind))
            except RecursionError:
                self._measures[kind] = None
        return self._measures[kind]

    def _measure(self, kind: str) -> Measure | None:
        if kind.startswith("ptr"):
            return Measure(self._pointer(kind)[0] // 8, self._pointer(kind)[1] // 8)
        if (fields := self.fields(kind)) is not None:
            return self._struct(fields, packed=kind.startswith("<"))
        if sequence := _SEQUENCE.fullmatch(kind):
            count, element = int(sequence[1]), self.measure(sequence[2])
            if not element:
                return None
            if kind.startswith("["):
                return Measure(count * element.allocated, element.alignment)
            return self._primitive("v", primitive_bits(kind) or count * element.stored * 8)
        return self._primitive("i" if kind.startswith("i") else "f", primitive_bits(kind))

    def _primitive(self, letter: str, bits: int) -> Measure | None:
        """An integer, a float or a vector, by the letter of its rules."""
        if not bits:
            return None
        size = (bits + 7) // 8
        if letter == "i":  # the next wider integer that has a rule, or else the widest
            widths = sorted(width for rule, width in self._rules if rule == "i")
            bits = next((width for width in widths if width >= bits), widths[-1])
        rule = self._rules.get((letter, bits))
        return Measure(size, rule[0] // 8 if rule else 1 << (size - 1).bit_length())

    def _struct(self, fields: list[str], packed: bool) -> Measure | None:
        end, alignment, offsets = 0, 1, []
        for field in map(self.measure, fields):
            if not field:
                return None
            own = 1 if packed else field.alignment
            offsets.append(_aligned(end, own))
            end, alignment = offsets[-1] + field.allocated, max(alignment, own)
        least = 1 if packed else self._rules["a", 0][0] // 8
        return Measure(_aligned(end, alignment), max(alignment, least), tuple(offsets))


class CommonLayout(Layout):
    """For a module that may run under the default layout or under `text`: it knows only what both agree on."""

    def __init__(self, text: str, types: dict[str, str]) -> None:
        super().__init__("", types)
        self._default, self._other = Layout("", types), Layout(text, types)

    def index_bits(self, pointer: str) -> int:
        return min(super().index_bits(pointer), self._other.index_bits(pointer))

    def greatest_alignment(self, kind: str) -> int:
        return max(self._default.greatest_alignment(kind), self._other.greatest_alignment(kind))

    def _measure(self, kind: str) -> Measure | None:
        own, other = super()._measure(kind), self._other.measure(kind)
        if not own or not other:
            return None
        if (own.stored, own.allocated, own.offsets) != (other.stored, other.allocated, other.offsets):
            return None
        return own._replace(alignment=min(own.alignment, other.alignment))


@lru_cache(maxsize=1024)
def _fields_of(body: str) -> list[str] | None:
    return split_list(body[body.index("{") + 1 : body.rindex("}")]) if body.startswith(("{", "<{")) else None
