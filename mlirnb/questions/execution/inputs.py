"""Inputs for a function, from its types alone. They are the same on every run."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlirnb.errors import Error
from mlirnb.pipeline.run import Array, Value
from mlirnb.questions.execution.types import Buffer, Parameter, Pointer, Prototype, Scalar, Sizes, Vector

_MOST_ELEMENTS = 1 << 24
_MOST_DYNAMIC_ELEMENTS = 1 << 14
_MOST_BORROWED = 1 << 20
_ELEMENTS_BEHIND_POINTER = 1024
_INT32 = Scalar("i32", np.dtype("int32"), 32)


@dataclass(frozen=True)
class _Recipe:
    """The sizes and ranges of one kind of input."""

    size: int
    """Of each dynamic dimension."""
    scalars: tuple[int, int]
    """The least and the greatest value."""
    elements: tuple[int, int]
    has_mixed_sizes: bool = False
    ascends: bool = False
    """Whether the integer parameters are sorted, as the bounds of a loop are."""
    overlap: int | None = None
    """How many elements each buffer starts after the one before."""
    has_gaps: bool = False
    """Whether dynamic strides skip elements."""
    is_extreme: bool = False
    """Whether half of the numbers are the ends of their type's range, or NaN and the like."""
    first_extreme: int | None = None
    """Which of those each number, and the first element of each array, is sure to be."""
    borrows_sizes: bool = False
    """Whether a dynamic dimension gets the size that another type of its rank states for that axis."""
    ones: Callable[[tuple[int, ...]], float] | None = None
    """If floats are to be 0 or 1 only: the share of ones in an array of some shape."""


# A large program gets only the first few, so those are the most telling.
_RECIPES = (
    _Recipe(4, (2, 3), (-9, 9)),
    _Recipe(5, (1, 4), (1, 9), overlap=0),
    _Recipe(4, (0, 1), (0, 3)),
    _Recipe(3, (-9, -1), (-9, -1)),
    _Recipe(0, (0, 0), (0, 0)),
    _Recipe(1, (1, 1), (1, 1)),
    _Recipe(6, (6, 6), (-99, 99), has_gaps=True),
    _Recipe(6, (1, 5), (-9, 9), overlap=1),
    _Recipe(9, (0, 8), (0, 8), ascends=True),
    _Recipe(7, (1, 2), (-9, 9), has_mixed_sizes=True),
    _Recipe(37, (37, 37), (-99, 99)),
    _Recipe(64, (1, 32), (1, 31), has_gaps=True),
    _Recipe(3, (0, 1), (0, 1)),
    _Recipe(3, (0, 2), (0, 1), overlap=0),
    _Recipe(0, (0, 2), (0, 2)),
    _Recipe(2, (0, 1), (-1, 1), has_mixed_sizes=True),
    _Recipe(4, (-4, 4), (-4, 4)),
    _Recipe(4, (-9, 9), (-1000, 1000), ascends=True),
    _Recipe(8, (0, 3), (-1, 1), is_extreme=True),
    _Recipe(8, (1, 8), (-1, 1), is_extreme=True),
    *(_Recipe(2, (1, 2), (1, 2), is_extreme=True, first_extreme=number) for number in range(4)),
)
_BORROWING_RECIPE = _Recipe(4, (0, 1), (-9, 9), borrows_sizes=True)
# On these, a sum along one axis, or over a whole array, stays so small that even `bf16` does not round it.
_COUNTING_RECIPES = (
    _Recipe(64, (1, 1), (0, 1), ones=lambda shape: min(0.5, 100 / max((1, *shape)))),
    _Recipe(64, (1, 1), (0, 1), ones=lambda shape: 200 / max((1, *shape))),
    _Recipe(64, (1, 1), (0, 1), ones=lambda shape: min(0.5, 100 / max(1, math.prod(shape)))),
)


@dataclass(frozen=True)
class Freedom:
    """What the program allows its inputs, beyond what its parameters say."""

    may_overlap: bool
    may_be_unaligned: bool
    may_be_special: bool
    """Whether floats may be NaN, infinite or -0."""
    has_narrow_floats: bool


def generate(signature: Prototype, freedom: Freedom) -> Iterator[tuple[Value, ...]]:
    seen = set()
    seeded = list(enumerate(_RECIPES))
    if freedom.has_narrow_floats and not freedom.may_be_special:
        seeded[1:1] = enumerate(_COUNTING_RECIPES, len(_RECIPES))
    borrowed = _with_borrowed_sizes(signature)
    if borrowed != signature and _is_modest(borrowed):
        seeded.insert(1, (len(_RECIPES), _BORROWING_RECIPE))
    for seed, recipe in seeded:
        if not freedom.may_overlap:
            recipe = replace(recipe, overlap=None)
        elif recipe.overlap and not freedom.may_be_unaligned:
            recipe = replace(recipe, overlap=0)
        values = _Generator(recipe, freedom, seed).values(borrowed if recipe.borrows_sizes else signature)
        key = tuple((array.shape, array.tobytes()) for array in map(np.asarray, values))
        if key not in seen:
            seen.add(key)
            yield values


def _with_borrowed_sizes(signature: Prototype) -> Prototype:
    """Arrays that go together must agree in size, and often only one of their types states it."""
    stated: dict[tuple[int, int], int] = {}
    for shape in (kind.shape for kind in signature.types if isinstance(kind, Buffer)):
        for axis, size in enumerate(shape):
            if size is not None:
                stated.setdefault((len(shape), axis), size)

    def sized(parameter: Parameter) -> Parameter:
        kind = parameter.type
        if not isinstance(kind, Buffer):
            return parameter
        rank = len(kind.shape)
        shape = tuple(stated.get((rank, axis)) if size is None else size for axis, size in enumerate(kind.shape))
        return replace(parameter, type=replace(kind, shape=shape))

    return replace(signature, parameters=tuple(map(sized, signature.parameters)))


def _is_modest(signature: Prototype) -> bool:
    shapes = (one.type.shape for one in signature.parameters if isinstance(one.type, Buffer))
    return all(math.prod(size or _BORROWING_RECIPE.size for size in shape) <= _MOST_BORROWED for shape in shapes)


class _Generator:
    """Makes the arguments of one input, by a recipe and a seed."""

    def __init__(self, recipe: _Recipe, freedom: Freedom, seed: int) -> None:
        self.recipe, self.freedom, self.seed = recipe, freedom, seed
        self.random = np.random.RandomState(seed)  # NumPy keeps this stream the same in all versions

    def values(self, signature: Prototype) -> tuple[Value, ...]:
        parameters = signature.parameters
        values = list(map(self._value, parameters))
        if self.recipe.ascends:
            for kind in dict.fromkeys(one.type for one in parameters if isinstance(one.type, Scalar)):
                places = [n for n, one in enumerate(parameters) if one.type == kind and not one.range]
                for place, number in zip(places, np.sort(np.array([values[n] for n in places])).tolist(), strict=True):
                    values[place] = number
        if self.recipe.overlap is not None:
            self._overlap(parameters, values, self.recipe.overlap)
        return tuple(values)

    def _value(self, parameter: Parameter) -> Value:
        kind, recipe = parameter.type, self.recipe
        if isinstance(kind, Scalar):
            number: Value = self._numbers(kind, (), recipe.scalars).item()
            if parameter.range and isinstance(number, int):
                return _into_range(number, *parameter.range, kind)
            return number
        if isinstance(kind, Vector):
            return self._numbers(kind.element, kind.shape, recipe.elements)
        if isinstance(kind, Pointer):
            if not recipe.size and not kind.is_nonnull:
                return None
            element = kind.element or _INT32
            length = max(_ELEMENTS_BEHIND_POINTER, math.ceil(kind.dereferenceable / element.stored.itemsize))
            return element.encode(self._numbers(element, (length,), recipe.elements))
        shape = self._shape(kind.array_shape(rank=self.seed % 4))
        if recipe.has_gaps and kind.strides and kind.strides[-1] is None:
            return self._numbers(kind.element, (*shape, 2), recipe.elements)[..., 0]
        return self._numbers(kind.element, shape, recipe.elements)

    def _shape(self, sizes: Sizes) -> tuple[int, ...]:
        size = self.recipe.size
        if dynamic := sizes.count(None):
            size = min(size, max(2, int(_MOST_DYNAMIC_ELEMENTS ** (1 / dynamic))))
        shape = []
        for axis, stated in enumerate(sizes):
            # Mixed sizes follow the axis, so that arrays that go together still agree.
            own = max(size - axis, 1) if self.recipe.has_mixed_sizes else size
            shape.append(own if stated is None else stated)
        return tuple(shape)

    def _numbers(self, kind: Scalar, shape: tuple[int, ...], bounds: tuple[int, int]) -> Array:
        if math.prod(shape) > _MOST_ELEMENTS:
            raise Error(f"an input of the shape {shape} is too large to generate. Give the arguments.")
        low, high = bounds
        numbers: Array
        if kind.dtype.kind == "b":
            numbers = self.random.randint(0, 2, shape) if low != high else np.full(shape, low)
            return np.asarray(numbers).astype(bool)
        if kind.dtype.kind in "fc":
            numbers = self._floats(shape, low, high)
            if kind.dtype.kind == "c":
                numbers = np.stack([numbers, self._floats(shape, low, high)], axis=-1).view("complex128")[..., 0]
        else:
            numbers = self.random.randint(low, high + 1, shape, "int64")
            if self.recipe.is_extreme and kind.text != "index":
                greatest = (1 << kind.bits - 1) - 1
                numbers = self._sprinkle(numbers, [greatest, -greatest - 1, greatest // 2 + 1, -1])
        return kind.decode(kind.encode(np.asarray(numbers).astype(kind.dtype)))

    def _floats(self, shape: tuple[int, ...], low: int, high: int) -> Array:
        """Half are whole, to meet equalities. The rest use all their bits, to show a change in rounding."""
        if self.recipe.ones:
            ones = np.asarray(self.random.random_sample(shape) < self.recipe.ones(shape), "float64")
            ones.flat[:1] = ones.flat[-1:] = 1  # a wrong bound loses the first term or the last
            return ones
        fractions = np.asarray(self.random.uniform(low, high, shape))
        numbers = np.where(self.random.randint(0, 2, shape), fractions, np.round(fractions) + 0.0)
        if self.recipe.is_extreme and self.freedom.may_be_special:
            return self._sprinkle(numbers, [math.nan, math.inf, -math.inf, -0.0])
        return numbers

    def _sprinkle(self, numbers: Array, extremes: list[float] | list[int]) -> Array:
        shape = np.shape(numbers)
        mixed = np.where(self.random.randint(0, 2, shape), self.random.choice(extremes, shape), numbers)
        if self.recipe.first_extreme is not None:
            mixed.flat[:1] = extremes[self.recipe.first_extreme]
        return mixed

    def _overlap(self, parameters: tuple[Parameter, ...], values: list[Value], shift: int) -> None:
        """Makes the arrays of each element type views of one."""
        groups: dict[np.dtype[np.generic], dict[int, Array]] = {}
        for number, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
            if isinstance(value, np.ndarray) and _can_share(parameter, value):
                groups.setdefault(value.dtype, {})[number] = value
        for arrays in groups.values():
            shared = np.concatenate([array.ravel() for array in arrays.values()])
            for position, (number, array) in enumerate(arrays.items()):
                kind = parameters[number].type
                is_aligned = isinstance(kind, Pointer) and kind.alignment > array.itemsize
                start = 0 if is_aligned else min(position * shift, shared.size - array.size)
                values[number] = shared[start : start + array.size].reshape(array.shape)


def _can_share(parameter: Parameter, array: Array) -> bool:
    kind = parameter.type
    if parameter.is_noalias or not isinstance(kind, Buffer):
        return not parameter.is_noalias and isinstance(kind, Pointer)
    if kind.is_tensor or kind.vector or kind.element.stored.itemsize != array.itemsize:
        return False
    row_major = [stride // array.itemsize for stride in array.strides]
    return all(stated in (None, own) for stated, own in zip(kind.strides or row_major, row_major, strict=True))


def _into_range(number: int, low: int, high: int, kind: Scalar) -> int:
    """LLVM's ranges may wrap round."""
    modulus = 1 << kind.bits
    width = (high - low) % modulus
    if (number - low) % modulus < width:
        return number
    return (low + number % width + modulus // 2) % modulus - modulus // 2
