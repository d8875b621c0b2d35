"""The types that can go into a run and come out of it."""

import math
import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from xdsl.dialects.builtin import AffineMapAttr, MemRefType, ReducedPrecisionFloatType
from xdsl.ir.affine import AffineMap

from mlirnb.errors import Error
from mlirnb.ir.attributes import parse_attribute
from mlirnb.ir.syntax import split_list
from mlirnb.pipeline.run import Array

Sizes: TypeAlias = tuple[int | None, ...]
"""`None` is MLIR's `?`."""

_DTYPES = {
    "index": "int64",
    **dict.fromkeys(("f16", "half"), "float16"),
    **dict.fromkeys(("f32", "float", "bf16", "bfloat"), "float32"),
    **dict.fromkeys(("f64", "double"), "float64"),
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}
_INTEGER = re.compile(r"([su]?)i(\d+)")
_SHAPED = re.compile(r"(memref|tensor|vector)<(\*x|(?:(?:\d+|\?)x)*+)(?!\[)(.*)>")
_STRIDED = re.compile(r"strided<\[(.*)\](?:, offset: (.*))?>")
_LLVM_SEQUENCE = re.compile(r"[\[<](\d+) x (.*)[\]>]")


@dataclass(frozen=True)
class Scalar:
    """A number. NumPy has no `bf16`, no `f8` and no odd widths, so those come and go in a wider type."""

    text: str
    dtype: np.dtype[np.generic]
    bits: int

    @staticmethod
    def parse(text: str) -> "Scalar | None":
        if text in _DTYPES:
            dtype = np.dtype(_DTYPES[text])
            return Scalar(text, dtype, 16 if text.startswith("bf") else 8 * dtype.itemsize)
        if byte_float(text):
            return Scalar(text, np.dtype("float32"), 8)
        integer = _INTEGER.fullmatch(text)
        if not integer or not 0 < int(integer[2]) <= 64:
            return None
        bits = int(integer[2])
        name = f"{'u' if integer[1] == 'u' else ''}int{max(8, _next_power_of_two(bits))}"
        return Scalar(text, np.dtype("bool" if bits == 1 else name), bits)

    @property
    def is_bfloat(self) -> bool:
        return self.text.startswith("bf")

    @property
    def stored(self) -> np.dtype[np.generic]:
        """How it lies in memory."""
        if self.is_bfloat:
            return np.dtype("uint16")
        return np.dtype("uint8") if self.bits == 1 or byte_float(self.text) else self.dtype

    def encode(self, values: Array) -> Array:
        if self.is_bfloat:
            bits = values.astype("float32").view("uint32")
            rounded: Array = ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype("uint16")
            return np.asarray(rounded)
        if narrow := byte_float(self.text):
            distinct, places = np.unique(values.astype("float32").view("uint32"), return_inverse=True)
            return np.asarray(np.frombuffer(narrow.pack(distinct.view("float32").tolist()), "uint8")[places])
        if self.bits < 8 * self.stored.itemsize:  # LLVM loads an `i4` only from a byte that is zero above it
            return np.asarray(values.astype(self.stored) & ((1 << self.bits) - 1))
        return values

    def decode(self, stored: Array) -> Array:
        if self.is_bfloat:
            return np.asarray(stored.astype("uint32") << 16).view("float32")
        if narrow := byte_float(self.text):
            return np.asarray(np.array(narrow.unpack(bytes(range(256)), 256), "float32")[stored.astype("uint8")])
        if spare := 8 * self.stored.itemsize - self.bits:
            return np.asarray(stored << spare >> spare).astype(self.dtype)  # type: ignore[operator]
        return stored.copy()


def byte_float(text: str) -> ReducedPrecisionFloatType | None:
    """xDSL knows the encodings of the `f8` types."""
    kind = parse_attribute(text) if text.startswith("f8E") else None
    return kind if isinstance(kind, ReducedPrecisionFloatType) else None


BYTE = Scalar("i8", np.dtype("int8"), 8)


@dataclass(frozen=True)
class Vector:
    """A vector, which is passed as an array."""

    text: str
    element: Scalar
    shape: tuple[int, ...]

    @property
    def rows(self) -> int:
        return math.prod(self.shape[:-1])

    @property
    def lanes(self) -> int:
        return self.shape[-1] if self.shape else 1

    @property
    def row_size(self) -> int:
        """In bytes. Each row is an LLVM vector, whose size is a power of two."""
        return _next_power_of_two(math.ceil(self.lanes * self.element.bits / 8))

    @property
    def stored(self) -> np.dtype[np.generic]:
        """The whole vector as one opaque element."""
        return np.dtype(f"V{self.rows * self.row_size}")

    def encode(self, values: Array) -> Array:
        """The last axes of `values` are the vector's. Any before them stay."""
        outer = values.shape[: values.ndim - len(self.shape)]
        rows = self.element.encode(values).reshape(math.prod(outer) * self.rows, self.lanes)
        if self.element.bits == 1:
            rows = np.packbits(rows.astype(bool), axis=1, bitorder="little")
        data = np.ascontiguousarray(rows).view("uint8")
        padded = np.pad(data, ((0, 0), (0, self.row_size - data.shape[1])))
        return padded.ravel().view(self.stored).reshape(outer)

    def decode(self, stored: Array) -> Array:
        rows: Array = np.frombuffer(stored.tobytes(), "uint8").reshape(stored.size * self.rows, self.row_size)
        if self.element.bits == 1:
            rows = np.unpackbits(rows.astype("uint8"), axis=1, bitorder="little")
        lanes = self.element.decode(rows.view(self.element.stored)[:, : self.lanes])
        return lanes.reshape((*stored.shape, *self.shape))


@dataclass(frozen=True)
class Buffer:
    """A memref or tensor. If it holds vectors, their axes come last in its array."""

    text: str
    element: Scalar
    shape: Sizes
    strides: Sizes | None = None
    """In elements. `None` is row-major."""
    offset: int | None = 0
    vector: Vector | None = None
    is_ranked: bool = True

    @property
    def cell(self) -> Scalar | Vector:
        """What an index names."""
        return self.vector or self.element

    def array_shape(self, rank: int) -> Sizes:
        """`rank` counts only if it is unranked."""
        own = self.shape if self.is_ranked else (None,) * rank
        return (*own, *self.vector.shape) if self.vector else own

    @property
    def field_count(self) -> int:
        """In LLVM IR it is a descriptor's fields or, if it is unranked, the rank and a pointer to them."""
        return 3 + 2 * len(self.shape) if self.is_ranked else 2

    @property
    def is_tensor(self) -> bool:
        return self.text.startswith("tensor")


@dataclass(frozen=True)
class Pointer:
    """LLVM's `ptr`. It takes any array; `element` is a guess at what the function keeps there."""

    element: Scalar | None = None
    dereferenceable: int = 0
    is_nonnull: bool = False
    alignment: int = 1
    text = "ptr"


Type: TypeAlias = Scalar | Vector | Buffer | Pointer


@dataclass(frozen=True)
class Parameter:
    """A parameter of the entry function, with what the IR promises about it."""

    name: str
    type: Type
    is_noalias: bool = False
    range: tuple[int, int] | None = None
    """The least value that it may have, and one more than the greatest."""


@dataclass(frozen=True)
class Prototype:
    """The entry function as its caller sees it."""

    name: str
    parameters: tuple[Parameter, ...]
    results: tuple[Type, ...]

    @property
    def types(self) -> tuple[Type, ...]:
        return (*(parameter.type for parameter in self.parameters), *self.results)

    @property
    def lowered_count(self) -> int:
        """How many parameters it has in LLVM IR, where each field of a memref's descriptor is one."""
        types = [parameter.type for parameter in self.parameters]
        return sum(kind.field_count if isinstance(kind, Buffer) else 1 for kind in types)


def mlir_type(text: str) -> Type:
    if scalar := Scalar.parse(text):
        return scalar
    if text.startswith("!llvm.ptr"):
        return Pointer()
    shaped = split_shaped(text)
    if not shaped:
        raise _unsupported(text)
    shape, inner, rest = shaped
    cell = mlir_type(inner) if inner.startswith("vector") else Scalar.parse(inner)
    if shape is None and isinstance(cell, Scalar):
        return Buffer(text, cell, (), is_ranked=False)
    if shape is None or not isinstance(cell, Scalar | Vector):
        raise _unsupported(text)
    element, vector = (cell.element, cell) if isinstance(cell, Vector) else (cell, None)
    if text.startswith("vector"):
        return _vector(text, element, tuple(size or 0 for size in shape))
    if text.startswith("tensor") or not rest or not rest[0].startswith(("strided", "affine_map")):
        return Buffer(text, element, shape, vector=vector)
    layout = strided_layout(text)
    if not layout:
        raise _unsupported(text)
    return Buffer(text, element, shape, *layout, vector)


def split_shaped(text: str) -> tuple[Sizes | None, str, list[str]] | None:
    """A type's shape, if it is ranked, its element, and what follows them: a layout, a memory space."""
    found = _SHAPED.fullmatch(text)
    if not found:
        return None
    element, *rest = split_list(found[3])
    shape = None if found[2] == "*x" else _sizes(found[2].split("x")[:-1])
    return shape, element, rest


def strided_layout(memref: str) -> tuple[Sizes, int | None] | None:
    """The strides and offset of a memref type that states a layout, if that has strides."""
    shaped = split_shaped(memref)
    if not shaped or not shaped[2]:
        return None
    if strided := _STRIDED.fullmatch(shaped[2][0]):
        return _sizes(split_list(strided[1])), _sizes([strided[2] or "0"])[0]
    kind = parse_attribute(memref)
    if isinstance(kind, MemRefType) and isinstance(kind.layout, AffineMapAttr):
        return _linear_layout(kind.layout.data)
    return None


def _linear_layout(layout: AffineMap) -> tuple[Sizes, int | None] | None:
    """Reads the strides off a map by trying it: a stride is dynamic if it changes with the symbols."""
    if len(layout.results) != 1 or re.search("mod|div", str(layout)):
        return None
    units = [[int(n == d) for n in range(layout.num_dims)] for d in range(-1, layout.num_dims)]
    trials = [[layout.eval(unit, [symbol] * layout.num_symbols)[0] for unit in units] for symbol in (2, 3)]
    first, second = ([offset, *(place - offset for place in places)] for offset, *places in trials)
    offset, *strides = (a if a == b else None for a, b in zip(first, second, strict=True))
    return tuple(strides), offset


def llvm_type(text: str) -> Type:
    if text.startswith("ptr"):
        return Pointer()
    shape, element = llvm_elements(text)
    if not element or (shape and "<" not in text):
        raise _unsupported(text)
    return _vector(text, element, shape) if shape else element


def llvm_elements(text: str) -> tuple[tuple[int, ...], Scalar | None]:
    """The shape of nested arrays and vectors, and the number that they hold."""
    shape = []
    while sequence := _LLVM_SEQUENCE.fullmatch(text):
        shape.append(int(sequence[1]))
        text = sequence[2]
    return tuple(shape), Scalar.parse(text)


def _vector(text: str, element: Scalar, shape: tuple[int, ...]) -> Vector:
    if element.bits not in (1, 8 * element.stored.itemsize):
        raise _unsupported(text)
    return Vector(text, element, shape)


def _sizes(texts: list[str]) -> Sizes:
    return tuple(None if text == "?" else int(text) for text in texts)


def _next_power_of_two(number: int) -> int:
    return 1 << (number - 1).bit_length()


def _unsupported(text: str) -> Error:
    return Error(f"a value of type {text} cannot go into a run or come out of it")
