"""Python's values to the bytes that a program takes, and its bytes back to values."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.array_utils import byte_bounds

from mlirnb.engines.runner import ARGUMENTS_LIMIT, POINTER_SIZE, Address, Descriptor, Field, Memory, ResultSlot
from mlirnb.errors import Error
from mlirnb.pipeline.run import Array, Value
from mlirnb.questions.execution.types import Buffer, Pointer, Prototype, Scalar, Type, Vector

_PAGE = 4096
_INDEX = Scalar("index", np.dtype("int64"), 64)


def accept(signature: Prototype, given: Sequence[object]) -> tuple[Value, ...]:
    """The arguments as values of the parameters' types. An array that fits is not copied."""
    parameters = signature.parameters
    if len(given) != len(parameters):
        listed = ", ".join(f"{parameter.name}: {parameter.type.text}" for parameter in parameters)
        wanted = "1 argument" if len(parameters) == 1 else f"{len(parameters)} arguments"
        raise Error(f"@{signature.name}({listed}) takes {wanted}, not {len(given)}")
    values = []
    for parameter, value in zip(parameters, given, strict=True):
        try:
            values.append(_accept(parameter.type, value))
        except Error as error:
            raise Error(f"{parameter.name} of @{signature.name} is {parameter.type.text}, but {error.cause}") from None
    return tuple(values)


def _accept(kind: Type, value: object) -> Value:
    if isinstance(kind, Scalar):
        return _number(kind, value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value)
    if isinstance(kind, Pointer):
        if value is None or (isinstance(value, np.ndarray) and not value.dtype.hasobject):
            return value
        raise Error(f"it was given a {type(value).__name__}. Give a NumPy array, or None for null.")
    array = _array(kind.element, value)
    shape = kind.array_shape(array.ndim) if isinstance(kind, Buffer) else kind.shape
    fits = array.ndim == len(shape) and all(a in (None, b) for a, b in zip(shape, array.shape, strict=True))
    if not fits:
        raise Error(f"the array has the shape {array.shape}")
    return array


def _number(kind: Scalar, value: object) -> bool | int | float | complex:
    if kind.dtype.kind == "c" and isinstance(value, numbers.Complex):
        return complex(value)
    if (
        kind.dtype.kind == "f"
        and isinstance(value, numbers.Real)
        and not (isinstance(value, int) and value >> 1023 > 0)
    ):
        return float(value)
    if kind.dtype.kind in "cf" or not isinstance(value, numbers.Integral):
        raise Error(f"it was given a {type(value).__name__}")
    # An integer without a sign may be written either way.
    number = int(value)
    if not -(1 << kind.bits - 1) <= number < 1 << kind.bits:
        raise Error(f"{number} does not fit")
    wrapped: int = kind.decode(np.array(number % (1 << kind.bits), "uint64").astype(kind.stored)).item()
    return wrapped


def _array(element: Scalar, value: object) -> Array:
    if isinstance(value, np.ndarray | np.generic):
        array: Array = np.asarray(value)
        differs_in_sign = {array.dtype.kind, element.dtype.kind} == {"i", "u"} and array.dtype.isnative
        if differs_in_sign and array.itemsize == element.dtype.itemsize:
            return array.view(element.dtype)
        if array.dtype != element.dtype:
            raise Error(f"the array holds {array.dtype}. Convert it with .astype('{element.dtype}').")
        return array
    items = np.array(value, dtype=object)
    with np.errstate(over="ignore"):
        return np.array([_number(element, item) for item in items.flat], element.dtype).reshape(items.shape)


@dataclass(frozen=True)
class _View:
    """Where an array lies in the arguments' memory, in bytes."""

    buffer: int
    start: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[np.generic]

    def of(self, data: bytes | bytearray) -> Array:
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        return np.ndarray(self.shape, self.dtype, data, self.start, self.strides)


class Binding:
    """The arguments of one call, laid out in memory. Arrays that overlap in Python overlap in the same way there."""

    def __init__(self, signature: Prototype, values: Sequence[Value]) -> None:
        self._types = [parameter.type for parameter in signature.parameters]
        self._values = values
        self._views: dict[int, _View] = {}
        self._end = 0
        self.buffers: dict[int, bytes] = {}
        arrays = {
            number: value
            for number, (kind, value) in enumerate(zip(self._types, values, strict=True))
            if isinstance(value, np.ndarray) and isinstance(kind, Buffer | Pointer)
        }
        for group in self._overlapping(arrays):
            self._place({number: arrays[number] for number in group}, signature)
        self.parameters = [field for number in range(len(values)) for field in self._fields(number)]

    def _overlapping(self, arrays: dict[int, Array]) -> list[list[int]]:
        groups: list[list[int]] = []
        for number in arrays:
            touched = [group for group in groups if any(self._overlap(arrays, number, other) for other in group)]
            groups = [group for group in groups if group not in touched]
            groups.append([other for group in touched for other in group] + [number])
        return groups

    def _overlap(self, arrays: dict[int, Array], first: int, second: int) -> bool:
        types = self._types[first], self._types[second]
        if any(isinstance(kind, Buffer) and kind.is_tensor for kind in types):
            return False  # a tensor is a value
        return bool(np.shares_memory(arrays[first], arrays[second]))

    def _place(self, arrays: dict[int, Array], signature: Prototype) -> None:
        stored = {number: _stored(self._types[number], array) for number, array in arrays.items()}
        strides = {number: _strides(self._types[number], array) for number, array in stored.items()}
        starts = _starts(arrays, stored, strides)
        if starts is None:
            names = " and ".join(signature.parameters[number].name for number in sorted(arrays))
            raise Error(f"the arrays for {names} overlap, and their strides are not those that the types demand")
        lead = max(_static_offset(self._types[number]) * array.itemsize for number, array in stored.items())
        at = (self._end + lead) // _PAGE * _PAGE + 2 * _PAGE
        size = max(starts[number] + _span(array, strides[number]) for number, array in stored.items())
        self._end = at + size
        if self._end > ARGUMENTS_LIMIT:
            raise Error(f"the arguments are larger than the limit of {ARGUMENTS_LIMIT >> 30} GB")
        data = bytearray(size)
        for number, array in stored.items():
            self._views[number] = _View(at, starts[number], array.shape, strides[number], array.dtype)
            self._views[number].of(data)[...] = array
        self.buffers[at] = bytes(data)

    def _fields(self, number: int) -> Sequence[Field | Descriptor]:
        kind, value, view = self._types[number], self._values[number], self._views.get(number)
        if isinstance(kind, Scalar):
            return [_encode_number(kind, value)]
        if isinstance(kind, Vector):
            return [kind.encode(np.asarray(value)).tobytes()]
        if not view:
            return [bytes(8)]
        if isinstance(kind, Pointer):
            return [Address(view.buffer + view.start)]
        size = view.dtype.itemsize
        offset = view.start // size if kind.offset is None else kind.offset
        base = Address(view.buffer + view.start - offset * size)
        numbers = [offset, *view.shape, *(stride // size for stride in view.strides)]
        fields: list[Field] = [base, base, *(_encode_number(_INDEX, number) for number in numbers)]
        return fields if kind.is_ranked else [_encode_number(_INDEX, len(view.shape)), Descriptor(fields)]

    def after(self, buffers: dict[int, Memory]) -> tuple[Value, ...]:
        """The arguments after the call. A tensor is as it was, even if its buffer has been reused."""
        values = [value.copy() if isinstance(value, np.ndarray) else value for value in self._values]
        for number, view in self._written_views().items():
            kind, array = self._types[number], view.of(buffers[view.buffer].data)
            values[number] = kind.cell.decode(array) if isinstance(kind, Buffer) else array.copy()
        return tuple(values)

    @property
    def pointer_starts(self) -> dict[int, int]:
        """Where each `ptr` argument that is not null points, by its position."""
        return {n: view.buffer + view.start for n, view in self._views.items() if isinstance(self._types[n], Pointer)}

    def behind_pointers(self, buffers: dict[int, Memory]) -> dict[int, Memory]:
        """What each `ptr` argument points to after the call, by its position."""
        memories = {}
        for number in self.pointer_starts:
            view = self._views[number]
            whole = buffers[view.buffer]
            data = view.of(whole.data).tobytes()
            offsets = range(view.start, view.start + len(data) - POINTER_SIZE + 1)
            links = {at - view.start: link for at, link in whole.links.items() if at in offsets}
            memories[number] = Memory(data, b"", links=links)
        return memories

    def holds_undefined(self, buffers: dict[int, Memory]) -> bool:
        return any(1 in buffers[view.buffer].undefined for view in self._written_views().values())

    def _written_views(self) -> dict[int, _View]:
        tensors = {n for n, kind in enumerate(self._types) if isinstance(kind, Buffer) and kind.is_tensor}
        return {number: view for number, view in self._views.items() if number not in tensors}


def _stored(kind: Type, array: Array) -> Array:
    return kind.cell.encode(array) if isinstance(kind, Buffer) else array


def _static_offset(kind: Type) -> int:
    return max(kind.offset or 0, 0) if isinstance(kind, Buffer) else 0


def _strides(kind: Type, array: Array) -> tuple[int, ...]:
    """In bytes: those that the type states. Where it leaves them open, the array's own if they fit."""
    stated = kind.strides if isinstance(kind, Buffer) else None
    if stated is not None:
        if any(stride is not None and stride < 0 for stride in stated):
            raise Error(f"an argument cannot have negative strides, as in {kind.text}")
        own = [stride / array.itemsize for stride in array.strides]
        if all(a > 0 and a.is_integer() and b in (None, a) for a, b in zip(own, stated, strict=True)):
            return array.strides
    wanted = stated or (None,) * array.ndim
    strides = [(stride or 0) * array.itemsize for stride in wanted]
    for axis in reversed(range(array.ndim)):
        if wanted[axis] is None:
            strides[axis] = array.itemsize + _reach(array.shape, strides)
    return tuple(strides)


def _reach(shape: Sequence[int], strides: Sequence[int]) -> int:
    return sum(max(size - 1, 0) * stride for size, stride in zip(shape, strides, strict=True))


def _span(array: Array, strides: Sequence[int]) -> int:
    return array.itemsize + _reach(array.shape, strides) if array.size else 0


def _starts(
    arrays: dict[int, Array], stored: dict[int, Array], strides: dict[int, tuple[int, ...]]
) -> dict[int, int] | None:
    """Where each of some overlapping arrays starts, or `None` if their new strides would change the overlap."""
    if len({(byte_bounds(array), array.shape, array.strides, strides[n]) for n, array in arrays.items()}) == 1:
        return dict.fromkeys(arrays, 0)
    for number, array in arrays.items():
        pairs = zip(array.shape, array.strides, strides[number], strict=False)
        if array.itemsize != stored[number].itemsize or any(size > 1 and old != new for size, old, new in pairs):
            return None
    lowest = min(byte_bounds(array)[0] for array in arrays.values())
    return {number: byte_bounds(array)[0] - lowest for number, array in arrays.items()}


def _encode_number(kind: Scalar, value: Value) -> bytes:
    with np.errstate(over="ignore"):
        return kind.encode(np.array(value, kind.dtype)).tobytes()


def slot_for(kind: Type) -> ResultSlot:
    if isinstance(kind, Buffer):
        return ResultSlot(kind.cell.stored.itemsize, len(kind.shape) if kind.is_ranked else "unranked")
    return ResultSlot(POINTER_SIZE if isinstance(kind, Pointer) else kind.stored.itemsize)


def decode(kind: Type, memory: Memory) -> Value:
    """A result. A pointer comes back as its address."""
    if isinstance(kind, Buffer):
        return kind.cell.decode(_view_in(memory, kind.cell.stored).of(memory.data))
    if isinstance(kind, Vector):
        return kind.decode(np.frombuffer(memory.data, kind.stored).reshape(()))
    scalar = kind if isinstance(kind, Scalar) else _INDEX
    number: Value = scalar.decode(np.frombuffer(memory.data, scalar.stored)).item()
    return number


def is_undefined(kind: Type, memory: Memory) -> bool:
    """Whether a returned buffer has an element that is poison or was never written."""
    if not isinstance(kind, Buffer) or not memory.undefined:
        return False
    marks = _view_in(memory, np.dtype(f"V{kind.cell.stored.itemsize}")).of(memory.undefined).tobytes()
    if kind.vector:  # only the first lane counts, since a row may end in padding
        marks = marks[:: kind.vector.row_size]
    return 1 in marks


def _view_in(memory: Memory, dtype: np.dtype[np.generic]) -> _View:
    return _View(0, memory.start, memory.shape, memory.strides, dtype)
