"""What MLIR's builtin types say about sizes, read from their text."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, cast

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import integers_in, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.syntax import split_list
from mlirnb.semantics.linear import BufferSize, Linear, Symbol
from mlirnb.semantics.memory import Box, Facts

DYNAMIC = -(2**63)
"""Stands for an operand in a list of static offsets, sizes or strides."""
LARGEST_SIZE = 2**62
MODEST_WORK = 2**20
"""The most trips or elements that a speculated op may have. A guard may be all that keeps the number small."""
_ADDRESS = re.compile(r"memref<|ptr|!llvm\.ptr|!fir\.(?:ref|ptr|heap|llvm_ptr|box|class|boxchar)<")
_SHAPED = re.compile(r"(memref|tensor|vector)<((?:(?:\d+|\?|\*|\[\d+\])x)*)(.*)>", re.DOTALL)


class Shaped(NamedTuple):
    """The parts of a memref, tensor or vector type."""

    kind: str
    shape: tuple[int | None, ...] | None
    """`None` if unranked, and with `None` for each dynamic or scalable size."""
    element: str
    layout: str | None


@lru_cache(maxsize=4096)
def _shaped(text: str) -> Shaped | None:
    found = _SHAPED.fullmatch(text)
    if not found:
        return None
    shape = tuple(int(size) if size.isdigit() else None for size in found[2].split("x")[:-1])
    element, *rest = split_list(found[3])
    layout = next((item for item in rest if item.startswith(("strided<", "affine_map<"))), None)
    return Shaped(found[1], None if "*" in found[2] else shape, element, layout)


def shaped(value: SSAValue) -> Shaped | None:
    return _shaped(text_of(value.type))


def shape_of(value: SSAValue) -> tuple[int | None, ...] | None:
    found = shaped(value)
    return found.shape if found else None


def static_shape(value: SSAValue) -> tuple[int, ...] | None:
    """The shape, if all its sizes are known."""
    shape = shape_of(value)
    if shape is None or None in shape:
        return None
    return cast("tuple[int, ...]", shape)


def is_memref(value: SSAValue) -> bool:
    return text_of(value.type).startswith("memref<")


def is_tensor(value: SSAValue) -> bool:
    return text_of(value.type).startswith("tensor<")


def is_address(value: SSAValue) -> bool:
    """Whether the value can point at memory: a memref, a pointer or a descriptor."""
    return bool(_ADDRESS.match(text_of(value.type)))


def whole(value: SSAValue) -> Box | None:
    """Every element of a ranked buffer."""
    shape = shape_of(value)
    if shape is None:
        return None
    return tuple(Linear.span(LARGEST_SIZE if size is None else size) for size in shape)


def within(box: Box, shape: tuple[int | None, ...] | None) -> bool:
    """Whether every index in the box is sure to be inside the shape."""
    if shape is None or len(shape) != len(box):
        return False
    return all(size is not None and at.low >= 0 and at.high < size for at, size in zip(box, shape, strict=True))


def is_implied(source: SSAValue, result: SSAValue) -> bool:
    """Whether the type of a cast's result says nothing about sizes and strides that its source's type does not."""
    before, after = shaped(source), shaped(result)
    assert before and after
    if after.shape is None:
        return True
    if before.shape is None:
        return False
    sizes_follow = all(new is None or new == old for old, new in zip(before.shape, after.shape, strict=True))
    # The verifier holds static strides to each other, so only a dynamic one can be guessed wrong.
    has_dynamic_strides = "?" in before.layout if before.layout else None in before.shape[1:]
    claims_no_layout = after.layout is not None and "offset: ?" in after.layout and not re.search(r"\d", after.layout)
    return sizes_follow and (before.layout == after.layout or not has_dynamic_strides or claims_no_layout)


def is_size(number: Linear) -> bool:
    """Whether it is sure to be in the range that the sizes of existing buffers have."""
    return number.low >= 0 and number.high <= LARGEST_SIZE


def is_modest(*counts: Linear) -> bool:
    """Whether work of the product of these counts may be done in vain: it is small, or in step with one buffer."""
    product, buffers = 1, 0
    for count in counts:
        sizes: dict[Symbol, int] = {
            symbol: factor for symbol, factor in count.terms.items() if isinstance(symbol, BufferSize)
        }
        rest = count - Linear(0, sizes)
        per_element = sum(factor for factor in sizes.values() if factor > 0)
        product *= max(rest.high, 0) + per_element
        if per_element:
            buffers += 1
    return product <= MODEST_WORK and buffers <= 1


def may_overlap_itself(value: SSAValue) -> bool:
    """Whether two indices of the buffer may be one element, as with a stride of zero."""
    found = shaped(value)
    if not found or not found.layout:
        return False
    listed = re.match(r"strided<\[([-\d, ]*)\]", found.layout)
    if not listed or found.shape is None:
        return True
    strides = [abs(int(stride)) for stride in split_list(listed[1])]
    # Each stride has to step over all that the smaller ones can reach.
    reach: float = 0
    for stride, size in sorted(zip(strides, found.shape, strict=True), key=lambda pair: pair[0]):
        if size != 1 and stride <= reach:
            return True
        reach += stride * (math.inf if size is None else size - 1)
    return False


def integer_width(value: SSAValue) -> int | None:
    """In bits, for a signless integer or an `index`."""
    return _integer_width(text_of(value.type))


@lru_cache(maxsize=4096)
def _integer_width(text: str) -> int | None:
    if text == "index":
        return 64
    if re.fullmatch(r"i[1-9]\d*", text):
        return int(text[1:])
    return None


def size_in_bytes(value: SSAValue) -> int | None:
    shape, found = static_shape(value), shaped(value)
    if shape is None or found is None:
        return None
    element = element_bytes(found.element)
    return math.prod(shape) * element if element else None


def element_bytes(text: str) -> int | None:
    """The size of a number of this type, rounded up to whole bytes."""
    if text.startswith("complex<"):
        part = element_bytes(text.removeprefix("complex<").removesuffix(">"))
        return 2 * part if part else None
    bits = re.match(r"(?:[su]?i|[bt]?f)(\d+)", "i64" if text == "index" else text)
    return (int(bits[1]) + 7) // 8 if bits else None


def grouped(values: Iterable[SSAValue], sizes: Iterable[int]) -> list[tuple[SSAValue, ...]]:
    """The values, cut into groups of these sizes."""
    rest = iter(values)
    return [tuple(islice(rest, size)) for size in sizes]


def segments(op: Operation) -> list[tuple[SSAValue, ...]]:
    """The operands in the groups that `operandSegmentSizes` gives."""
    return grouped(operands_of(op), integers_in(op, "operandSegmentSizes"))


def mixed(op: Operation, attribute: str, operands: tuple[SSAValue, ...], facts: Facts) -> list[Linear]:
    """A list of numbers, of which some are in the attribute and the rest are operands."""
    dynamic = iter(operands)
    return [facts.integer(next(dynamic)) if n == DYNAMIC else Linear(n) for n in integers_in(op, attribute)]


class Slice(NamedTuple):
    """The part of a buffer or tensor that an op such as `memref.subview` selects."""

    offsets: list[Linear]
    sizes: list[Linear]
    strides: list[Linear]

    @staticmethod
    def of(op: Operation, facts: Facts) -> "Slice":
        names = ("static_offsets", "static_sizes", "static_strides")
        return Slice(*(mixed(op, name, group, facts) for name, group in zip(names, segments(op)[-3:], strict=True)))

    def box(self, indices: Box | None = None) -> Box:
        """Where the slice's `indices`, by default all of them, are in the source."""
        if indices is None:
            indices = tuple(Linear.span(min(size.high, LARGEST_SIZE)) for size in self.sizes)
        dimensions = zip(self.offsets, indices, self.strides, strict=True)
        return tuple(offset + index.times(stride) for offset, index, stride in dimensions)
