"""How much memory an allocation of a fixed size takes, read from its type. Padding is not counted."""

import math
import re

from xdsl.ir import SSAValue

from mlirnb.ir.attributes import text_of
from mlirnb.ir.syntax import split_list
from mlirnb.ir.traverse import definer
from mlirnb.semantics.memory import Root
from mlirnb.semantics.shapes import element_bytes, shaped

_FORTRAN_ADDRESS = re.compile(r"!fir\.(?:ref|heap|ptr)<(.*)>")
_ARRAY = re.compile(r"(?:vector|!fir\.array)<((?:\d+x)*)(.*)>")
_KINDED = re.compile(r"!fir\.(?:char|logical)<(\d+)(?:,(\d+))?>")
_RECORD = re.compile(r"!fir\.type<[^{]*\{(.*)\}>")
_POINTER_BYTES = 8
_DESCRIPTOR_BYTES = 400  # enough for Fortran's greatest rank


def allocation_size(root: Root) -> int | None:
    """In bytes. `None` if that depends on a value, or the type does not tell."""
    buffer = root.subject
    assert isinstance(buffer, SSAValue)
    if memref := shaped(buffer):
        # A layout may leave gaps of any size between the elements.
        return None if memref.layout else _times(memref.shape, _bytes_of(memref.element))
    if variable := _FORTRAN_ADDRESS.fullmatch(text_of(buffer.type)):
        return None if definer(buffer).operands else _bytes_of(variable[1])
    return _times(root.shape, 1)  # what an LLVM pointer points to is a row of bytes


def _bytes_of(kind: str) -> int | None:
    if array := _ARRAY.fullmatch(kind):
        return _times(tuple(map(int, array[1].split("x")[:-1])), _bytes_of(array[2]))
    if kinded := _KINDED.fullmatch(kind):
        return int(kinded[1]) * int(kinded[2] or 1)
    if record := _RECORD.fullmatch(kind):
        fields = [_bytes_of(field.partition(":")[2]) for field in split_list(record[1])]
        return None if None in fields else sum(filter(None, fields))
    if kind.startswith(("!fir.box<", "!fir.class<", "memref<")):
        return _DESCRIPTOR_BYTES
    if _FORTRAN_ADDRESS.fullmatch(kind) or kind.startswith("!llvm.ptr"):
        return _POINTER_BYTES
    return element_bytes(kind)


def _times(shape: tuple[int | None, ...] | None, each: int | None) -> int | None:
    if shape is None or each is None:
        return None
    sizes = [size for size in shape if size is not None]
    return math.prod(sizes) * each if len(sizes) == len(shape) else None
