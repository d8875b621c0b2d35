"""Divisors and indices that come from arbitrary arithmetic, and take the one value that an analysis must not rule out.

A formula is evaluated here as the machine would, so that a last addition can steer it to that value.
"""

import operator
from dataclasses import dataclass

from tests.programs.mlir import buffers, control
from tests.programs.mlir.kernel import greatest, width, wrapped

TYPES = ("i8", "i16", "i32", "i32", "i64", "i64", "index")
OVERFLOWING = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "shli": operator.lshift}
SIGNED = {"maxsi": max, "minsi": min, "andi": operator.and_, "ori": operator.or_, "shrsi": operator.rshift}
UNSIGNED = {"maxui": max, "minui": min, "remui": operator.mod, "divui": operator.floordiv, "shrui": operator.rshift}


def unsigned(number, kind):
    return number % 2 ** width(kind)


@dataclass(frozen=True)
class Binary:
    """An op of the value so far and a constant."""

    name: str
    constant: int
    type: str
    flag: str | None = None

    def evaluate(self, number):
        """The machine's result, and whether it is poison."""
        if self.name in SIGNED:
            return SIGNED[self.name](number, self.constant), False
        operands = unsigned(number, self.type), unsigned(self.constant, self.type)
        if self.name in UNSIGNED:
            return wrapped(UNSIGNED[self.name](*operands), self.type), False
        exact = OVERFLOWING[self.name](number, self.constant)
        result = wrapped(exact, self.type)
        if self.flag == "nuw":
            return result, OVERFLOWING[self.name](*operands) != unsigned(result, self.type)
        return result, self.flag == "nsw" and result != exact

    def emit(self, kernel, value):
        return kernel.arith(self.name, value, self.constant, self.flag)


@dataclass(frozen=True)
class Cast:
    name: str
    source: str
    type: str

    def evaluate(self, number):
        if self.name.endswith("ui"):
            number = unsigned(number, self.source)
        return wrapped(number, self.type), False

    def emit(self, kernel, value):
        return kernel.convert(f"arith.{self.name}", value, self.type)


def any_cast(rng, source, target):
    if "index" in (source, target):
        return Cast(rng.choice(["index_cast", "index_castui", "index_castui"]), source, target)
    if width(source) > width(target):
        return Cast("trunci", source, target)
    return Cast(rng.choice(["extsi", "extui"]), source, target)


def any_clamp(rng, kind):
    """An op that narrows the range."""
    constants = {
        "maxsi": rng.randrange(3),
        "minsi": rng.randrange(-1, 9),
        "andi": rng.choice([greatest(kind), 15, -2]),
        "ori": 1,
        "shrsi": 1,
        "shrui": 1,
        "maxui": 1,
        "minui": rng.choice([9, -2]),
        "remui": rng.choice([5, -3]),
        "divui": rng.choice([1, 2]),
    }
    name = rng.choice([*constants, "maxsi", "maxsi", "maxsi", "minsi", "minsi", "andi"])
    return Binary(name, constants[name], kind)


def any_growth(rng, kind):
    """An op that may overflow."""
    name, flag = rng.choice(list(OVERFLOWING)), rng.choice(["nsw", "nsw", "nsw", "nuw", None])
    return Binary(name, rng.choice([1, 2, 4, 6]), kind, flag)


@dataclass(frozen=True)
class Formula:
    """Of one unknown integer."""

    source: str
    steps: tuple

    @property
    def type(self):
        return self.steps[-1].type

    def then(self, *steps):
        return Formula(self.source, self.steps + steps)

    def evaluate(self, number):
        poisoned = False
        for step in self.steps:
            number, poisons = step.evaluate(number)
            poisoned |= poisons
        return number, poisoned

    def inputs(self, poisoned):
        """Of the numbers near zero and near the limits, those that give poison, or those that do not."""
        top = greatest(self.source)
        edges = [0, 1, 2, 5, -1, -2, -4, top, top - 1, top // 2 + 1, top // 4 + 1, top // 7 * 5, -top, -top - 1]
        return [number for number in edges if self.evaluate(number)[1] is poisoned]

    def steered(self, rng, number, result):
        """Goes on to give `result` for `number`."""
        distance = wrapped(result - self.evaluate(number)[0], self.type)
        return self.then(Binary("addi", distance, self.type, rng.choice(["nsw", "nsw", None])))

    def emit(self, kernel, value):
        for step in self.steps:
            value = step.emit(kernel, value)
        return value


def any_formula(rng, target):
    source = rng.choice([target, rng.choice(TYPES), "i64"])
    early = [rng.choice([any_clamp, any_growth])(rng, source) for _ in range(rng.choice([0, 0, 1]))]
    if source != target:
        early.append(any_cast(rng, source, target))
    late = [any_growth(rng, target) for _ in range(rng.randrange(3))]
    return Formula(source, (*early, any_clamp(rng, target), *late))


def hostile_input(rng, formula):
    return rng.choice(formula.inputs(poisoned=True) or formula.inputs(poisoned=False))


def trapping_divisor(rng, kind, trap):
    """A formula, an input for which it is a fit divisor, and one for which the machine makes it `trap`."""
    while True:
        formula = any_formula(rng, kind)
        hostile = hostile_input(rng, formula)
        formula = formula.steered(rng, hostile, trap)
        fit = [number for number in formula.inputs(poisoned=False) if formula.evaluate(number)[0] not in (0, -1)]
        if fit:
            return formula, rng.choice(fit), hostile


def guarded_division(kernel):
    kind = kernel.rng.choice(TYPES)
    operation = kernel.rng.choice(["divsi", "remsi", "divui", "remui", "ceildivsi", "floordivsi"])
    overflows = operation in ("divsi", "remsi") and kernel.chance(0.3)
    formula, usual, hostile = trapping_divisor(kernel.rng, kind, -1 if overflows else 0)
    dividend = kernel.unknown(kind, 117, -greatest(kind) - 1 if overflows else 99)
    divisor = formula.emit(kernel, kernel.unknown(formula.source, usual, hostile))
    kernel.observe(kernel.arith(operation, dividend, divisor))


def guarded_index(kernel):
    """A clamp from above keeps it in bounds, unless the arithmetic before has overflowed."""
    while True:
        scale = Binary("muli", kernel.rng.choice([1, 3, 5]), "index", "nsw")
        formula = any_formula(kernel.rng, "index").then(scale, Binary("minsi", 15, "index"))
        fit = [number for number in formula.inputs(poisoned=False) if formula.evaluate(number)[0] >= 0]
        if fit:
            break
    hostile = hostile_input(kernel.rng, formula)
    at = formula.emit(kernel, kernel.unknown(formula.source, kernel.rng.choice(fit), hostile))
    kernel.observe(kernel.load(buffers.any_flat(kernel), at))


def divisions(kernel):
    with control.guarded_loop(kernel):
        for _ in range(3):
            guarded_division(kernel)
        guarded_index(kernel)
        buffers.disturb(kernel)


def disguised(kernel, at):
    """An index that is `at` on every call."""
    while True:
        formula = any_formula(kernel.rng, "index")
        number = kernel.rng.choice(formula.inputs(poisoned=False) or [0])
        formula = formula.steered(kernel.rng, number, at)
        if number in formula.inputs(poisoned=False):
            return formula.emit(kernel, kernel.unknown(formula.source, number, number))


def indices(kernel):
    """A load and a store meet, though their indices look nothing alike."""
    for _ in range(2):
        buffer, at = buffers.any_flat(kernel), kernel.rng.randrange(16)
        read, write = kernel.rng.sample([kernel.constant(at), disguised(kernel, at)], 2)
        with control.repeated(kernel):
            kernel.observe(kernel.load(buffer, read))
            buffers.bump(kernel, buffer, write)
