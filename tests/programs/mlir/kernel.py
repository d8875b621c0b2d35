"""Writes the text of one function, and knows which values are in scope.

Each kernel is called with `%n` as 3, 0 and 2. Where `%n` is zero its other parameters turn hostile: a divisor is zero,
an index is far out of bounds. Only guarded code, which that call skips, may depend on them.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count

TRIPS = (3, 0, 2)


@dataclass(frozen=True)
class Value:
    name: str
    type: str

    def __str__(self):
        return self.name


N = Value("%n", "index")
X = Value("%x", "i32")


def names(values):
    return ", ".join(value.name for value in values)


def types(values):
    return ", ".join(value.type for value in values)


def declared(values):
    """As the parameters of a function or a block."""
    return ", ".join(f"{value}: {value.type}" for value in values)


def typed(values):
    """As the operands of a terminator."""
    return f"{names(values)} : {types(values)}"


@dataclass
class Scope:
    total: Value = X
    """The checksum so far."""
    values: tuple = (X,)
    buffers: tuple = ()
    counters: tuple = ()
    """Indices from 0 to 3."""
    guarded: bool = False
    allows_blocks: bool = True
    depth: int = 0


@dataclass
class Kernel:
    name: str
    rng: object
    scope: Scope = field(default_factory=Scope)
    arguments: dict = field(default_factory=dict)
    """For each parameter after `%n` and `%x`, a function of the caller and `%n` that makes the argument."""
    callees: list = field(default_factory=list)
    prologue: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    shared: dict = field(default_factory=dict)
    numbers: count = field(default_factory=count)

    def chance(self, probability):
        return self.rng.random() < probability

    def fresh(self, kind):
        return Value(f"%v{next(self.numbers)}", kind)

    def label(self):
        return f"^b{next(self.numbers)}"

    def write(self, line):
        self.lines.append(line)

    def emit(self, text, kind="i32"):
        result = self.fresh(kind)
        self.write(f"{result} = {text}")
        return result

    def once(self, text, kind):
        """The result of an op at the function's start, which all who ask for it share."""
        if text not in self.shared:
            self.shared[text] = self.fresh(kind)
            self.prologue.append(f"{self.shared[text]} = {text}")
        return self.shared[text]

    def constant(self, number, kind="index"):
        return self.once(f"arith.constant {number} : {kind}", kind)

    def parameter(self, kind, make_argument):
        parameter = self.fresh(kind)
        self.arguments[parameter] = make_argument
        return parameter

    def unknown(self, kind, usual, hostile):
        """An integer whose value no analysis of the kernel can know."""
        return self.parameter(kind, lambda caller, trips: caller.constant(usual if trips else hostile, kind))

    def arith(self, operation, left, right, flag=None):
        if isinstance(right, int):
            right = self.constant(right, left.type)
        overflow = f" overflow<{flag}>" if flag else ""
        return self.emit(f"arith.{operation} {left}, {right}{overflow} : {left.type}", left.type)

    def compare(self, predicate, left, right):
        if isinstance(right, int):
            right = self.constant(right, left.type)
        return self.emit(f"arith.cmpi {predicate}, {left}, {right} : {left.type}", "i1")

    def convert(self, operation, value, kind):
        return self.emit(f"{operation} {value} : {value.type} to {kind}", kind)

    def resize(self, integer, kind="i32"):
        """Extends it by its sign, or truncates it."""
        if integer.type == kind:
            return integer
        if "index" in (integer.type, kind):
            return self.convert("arith.index_cast", integer, kind)
        return self.convert("arith.extsi" if width(integer.type) < width(kind) else "arith.trunci", integer, kind)

    def load(self, buffer, *indices):
        return self.emit(f"memref.load {buffer}[{names(indices)}] : {buffer.type}")

    def store(self, value, buffer, *indices):
        self.write(f"memref.store {value}, {buffer}[{names(indices)}] : {buffer.type}")

    def call(self, name, *arguments):
        return self.emit(f"func.call @{name}({names(arguments)}) : ({types(arguments)}) -> i32")

    def any_value(self):
        return self.rng.choice(self.scope.values)

    def any_condition(self):
        return self.compare(self.rng.choice(["slt", "ne", "sgt"]), self.any_value(), self.any_value())

    def observe(self, integer):
        """Makes it count in the checksum."""
        value = self.resize(integer)
        self.scope.total = self.arith("addi", self.arith("muli", self.scope.total, 7), value)
        self.scope.values += (value,)
        if self.chance(0.5):
            self.scope.values += (self.scope.total,)

    @contextmanager
    def nested(self, **changes):
        """What is defined inside goes out of scope at the end."""
        outer = self.scope
        self.scope = replace(outer, depth=outer.depth + 1, **changes)
        yield
        self.scope = outer

    @contextmanager
    def outlined(self, *operands):
        """Puts the ops in a function of their own, and observes a call of it. Gives the parameters for `operands`."""
        callee = Kernel(f"{self.name}_{next(self.numbers)}", self.rng)
        parameters = [callee.parameter(operand.type, None) for operand in operands]
        yield callee, parameters
        self.callees.append(callee.text())
        self.observe(self.call(callee.name, N, X, *operands))

    def text(self):
        header = f"func.func @{self.name}({declared([N, X, *self.arguments])}) -> i32 {{"
        return "\n".join([*self.callees, header, *self.prologue, *self.lines, f"return {self.scope.total} : i32", "}"])


def width(kind):
    return 64 if kind == "index" else int(kind.removeprefix("i"))


def greatest(kind):
    return 2 ** (width(kind) - 1) - 1


def wrapped(number, kind):
    """The signed number that the machine holds in its place."""
    half = greatest(kind) + 1
    return (number + half) % (2 * half) - half
