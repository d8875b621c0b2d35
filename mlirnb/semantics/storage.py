"""Which ops allocate and copy whole buffers, and what the IR says of a buffer's size."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from mlirnb.ir.attributes import attribute_text, integers_in, symbol_name, text_of
from mlirnb.ir.build import operands_of
from mlirnb.ir.message import Code, Message
from mlirnb.ir.traverse import definer
from mlirnb.semantics.bufferizable.causes import Cause
from mlirnb.semantics.memory import Facts, Kind
from mlirnb.semantics.model import UNDESCRIBED
from mlirnb.semantics.registry import model_of
from mlirnb.semantics.shapes import DYNAMIC, element_bytes, is_memref, segments, shape_of, shaped

_FORTRAN_ARRAY = re.compile(r"(?:!fir\.(?:ref|heap|ptr|box|class)<)+!fir\.array<((?:[\d?]+x)+)(.*)")
_VECTOR = re.compile(r"vector<((?:\d+x)*)(\w+)>")
_LOGICAL = re.compile(r"!fir\.logical<(\d+)>")
_CHARACTERS = re.compile(r"!fir\.char<(\d+)(?:,(\d+))?>")
_ALLOCATABLE = "!fir.ref<!fir.box<!fir.heap<!fir.array<"
_ASSIGN, _COPY_IN, _COPY_OUT = "_FortranAAssign", "_FortranACopyInAssign", "_FortranACopyOutAssign"
_FORTRAN_ASSIGNMENTS = (_ASSIGN, _COPY_IN, _COPY_OUT, "_FortranAAssignTemporary", "_FortranAShallowCopyDirect")
_SAME_SHAPE = ("memref.cast", "memref.memory_space_cast", "bufferization.clone", "fir.convert", "fir.declare")


class Transfer(NamedTuple):
    """What a copy reads and writes."""

    source: SSAValue
    target: SSAValue


class Dimension(NamedTuple):
    """A size that only a buffer's descriptor knows."""

    buffer: SSAValue
    position: int


Extent = int | SSAValue | Dimension


def allocated_by(op: Operation) -> list[SSAValue]:
    """The buffers that the op itself makes. A scalar variable or a descriptor is no buffer."""
    if not any(map(_is_buffer, op.results)):
        return []
    if op.name == "gpu.alloc":
        return [op.results[0]]
    targets = (effect.target for effect in model_of(op).effects(op) if effect.kind is Kind.ALLOCATE)
    return [target for target in targets if isinstance(target, SSAValue) and _is_buffer(target)]


def _is_buffer(value: SSAValue) -> bool:
    kind = text_of(value.type)
    if kind.startswith("!fir.heap<"):
        return True
    return is_memref(value) or kind.startswith("!fir.ref<!fir.array<")


def transfer_of(op: Operation) -> Transfer | None:
    """For an op that does nothing but copy one buffer to another."""
    if op.name in ("memref.copy", "fir.copy"):
        return Transfer(op.operands[0], op.operands[1])
    if op.name == "gpu.memcpy":
        return Transfer(op.operands[-1], op.operands[-2])
    if op.name == "bufferization.clone":
        return Transfer(op.operands[0], op.results[0])
    if op.name == "fir.call" and symbol_name(op, "callee") in _FORTRAN_ASSIGNMENTS:
        target, source = operands_of(op)[:2]
        # An argument that the callee cannot change is copied "back" to a null pointer, which only frees the temporary.
        has_target = definer(_typed(target)).name != "fir.zero_bits"
        return Transfer(source, target) if has_target and _fortran_array(_typed(source)) else None
    return None


def allocating_runtime_call(op: Operation) -> str | None:
    """The function of Flang's runtime that the op calls, if that may allocate an array.

    One that is given an allocatable may put its result there. An assignment makes a temporary if its sides overlap.
    """
    callee = symbol_name(op, "callee") if op.name == "fir.call" else None
    if not callee or not callee.startswith("_FortranA") or not op.operands:
        return None
    if "Deallocate" in callee or callee == _COPY_OUT:
        return None
    is_given_allocatable = text_of(_typed(op.operands[0]).type).startswith(_ALLOCATABLE)
    return callee if is_given_allocatable or (callee == _ASSIGN and transfer_of(op)) else None


def is_copying_computation(op: Operation) -> bool:
    """It copies, but is lowered to loops like any other computation, and so is not counted as a copy."""
    return op.name == "linalg.copy"


def may_allocate_unseen(op: Operation) -> bool:
    """Whether it gives a buffer, and has no description that says from where."""
    return any(map(is_memref, op.results)) and model_of(op) is UNDESCRIBED and not allocated_by(op)


def awaits_memory(value: SSAValue) -> bool:
    """Whether it is one of Flang's array expressions, which may or may not become a temporary."""
    return text_of(value.type).startswith("!hlfir.expr<")


def why_in_input(op: Operation) -> tuple[Cause, Message]:
    """The reason for an allocation or a copy that no pass of the pipeline made."""
    if (attribute_text(op, "bindc_name") or "").startswith('".tmp'):
        return Cause.TEMPORARY, Message("Flang keeps an array's value in a temporary before it uses it.")
    if symbol_name(op, "callee") == _COPY_IN:
        return Cause.TEMPORARY, Message("An argument that is not contiguous is copied to a temporary for the call.")
    if symbol_name(op, "callee") == _COPY_OUT:
        return Cause.TEMPORARY, Message("The temporary for an argument that is not contiguous is copied back.")
    if op.name == "fir.call":
        return Cause.ASSIGNMENT, Message("Flang has its runtime copy the array.")
    return Cause.INPUT, Message("This {} is in the input.", Code(op.name))


def bytes_per_element(buffer: SSAValue) -> int | None:
    if found := shaped(buffer):
        return _element_size(found.element)
    array = _fortran_array(_typed(buffer))
    return _element_size(array[2]) if array else None


def _element_size(kind: str) -> int | None:
    if logical := _LOGICAL.match(kind):
        return int(logical[1])
    if characters := _CHARACTERS.match(kind):
        return int(characters[1]) * int(characters[2] or 1)
    if vector := _VECTOR.fullmatch(kind):
        lanes, each = math.prod(map(int, vector[1].split("x")[:-1])), element_bytes(vector[2])
        if vector[2] in ("i1", "i2", "i4"):  # a vector packs its lanes
            return math.ceil(lanes * int(vector[2][1:]) / 8)
        return lanes * each if each else None
    return element_bytes(kind)


def extents_of(buffer: SSAValue, facts: Facts) -> Sequence[Extent] | None:
    """The size of each dimension, traced to where it is first given. `None` if not even their number is known."""
    shape = _shape(_typed(buffer))
    if shape is None:
        return None
    return [traced(Dimension(_typed(buffer), position), facts) for position in range(len(shape))]


def traced(extent: Extent, facts: Facts) -> Extent:
    while not isinstance(extent, int):
        earlier = _given_size(extent) if isinstance(extent, Dimension) else _queried_size(extent, facts)
        if earlier is None:
            break
        extent = earlier
    return extent


def _given_size(dimension: Dimension) -> Extent | None:
    """What the buffer's type, or the op that makes it, says of the dimension."""
    buffer, position = dimension
    shape, op = _shape(buffer), buffer.owner
    if shape is None or not 0 <= position < len(shape):
        return None
    if shape[position] is not None:
        return shape[position]
    if not isinstance(op, Operation):
        return None
    dynamic_before = shape[:position].count(None)
    if op.name in ("memref.alloc", "memref.alloca"):
        return op.operands[dynamic_before]
    if op.name == "memref.realloc":
        return op.operands[1]
    if op.name == "gpu.alloc":
        return segments(op)[1][dynamic_before]
    if op.name in ("fir.allocmem", "fir.alloca") and _is_buffer(buffer):
        return segments(op)[-1][dynamic_before]
    if op.name == "memref.subview" and integers_in(op, "static_sizes").count(DYNAMIC) == shape.count(None):
        return segments(op)[2][dynamic_before]
    is_whole_box = op.name == "fir.embox" and not segments(op)[2]
    if (op.name in _SAME_SHAPE or is_whole_box) and len(_shape(op.operands[0]) or ()) == len(shape):
        return Dimension(op.operands[0], position)
    return None


def _queried_size(size: SSAValue, facts: Facts) -> Extent | None:
    if (constant := facts.integer(size).constant) is not None:
        return max(constant, 0)
    op = definer(size)
    if op.name == "memref.dim" and (position := facts.integer(op.operands[1]).constant) is not None:
        return Dimension(op.operands[0], position)
    if op.name == "fir.box_dims" and size is op.results[1]:
        position = facts.integer(op.operands[1]).constant
        return Dimension(op.operands[0], position) if position is not None else None
    return None


def _typed(buffer: SSAValue) -> SSAValue:
    """The buffer before any casts that hide its shape."""
    while _shape(buffer) is None and isinstance(buffer.owner, Operation) and buffer.owner.name in _SAME_SHAPE:
        buffer = buffer.owner.operands[0]
    return buffer


def _shape(buffer: SSAValue) -> tuple[int | None, ...] | None:
    if array := _fortran_array(buffer):
        return tuple(int(size) if size.isdigit() else None for size in array[1].split("x")[:-1])
    return shape_of(buffer)


def _fortran_array(value: SSAValue) -> re.Match[str] | None:
    return _FORTRAN_ARRAY.match(text_of(value.type))


def is_lowered(generic_text: str) -> bool:
    """Whether the IR computes addresses in the LLVM dialect, as it does once its buffers have become pointers."""
    return '"llvm.getelementptr"' in generic_text
